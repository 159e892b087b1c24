/* Several machines' results side by side, as a table and a chart. */
#include "bench/results.h"
#include "io/lines.h"
#include "io/output.h"
#include "io/path.h"
#include "io/svg.h"

#include <jansson.h>
#include <stdlib.h>
#include <swathe/bench.h>

enum { MOST_MACHINES = 32, MOST_RESULTS = 5000 };
enum { WIDTH = 860, MARGIN = 24, BARS_LEFT = 200, BARS_WIDTH = 500, BAR = 13, GROUP_GAP = 12, LEGEND_LINE = 20 };
static const char BEST[] = "best";

/* The strings belong to the machines' JSON. A value of 0 was not measured. */
typedef struct {
    const char *name, *tier, *unit;
    double values[MOST_MACHINES];
} row;

typedef struct {
    size_t count;
    json_t *documents[MOST_MACHINES];
    swathe_error labels[MOST_MACHINES]; /* as errors, so that they are single lines */
    SW_ARRAY(row) rows;
} comparison;

static bool lower_is_better(const row *r) { return strcmp(r->unit, "ns") == 0; }

/* A new row goes after the last of its name. NULL when out of memory. */
static row *row_for(comparison *c, const char *name, const char *tier, const char *unit) {
    size_t place = c->rows.count;
    for (size_t i = 0; i < c->rows.count; i++) {
        if (strcmp(c->rows.at[i].name, name) != 0) continue;
        if (strcmp(c->rows.at[i].tier, tier) == 0) return &c->rows.at[i];
        place = i + 1;
    }
    if (!sw_reserve_more(&c->rows, 1)) return NULL;
    memmove(c->rows.at + place + 1, c->rows.at + place, (c->rows.count++ - place) * sizeof(row));
    c->rows.at[place] = (row){name, tier, unit, {0}};
    return &c->rows.at[place];
}

static bool add_result(comparison *c, size_t machine, const char *name, const char *tier, const char *unit,
                       double value) {
    row *r = row_for(c, name, BEST, unit);
    if (!r) return false;
    if (r->values[machine] == 0 || (value < r->values[machine]) == lower_is_better(r)) r->values[machine] = value;
    if (strcmp(tier, "any") == 0) return true;
    if ((r = row_for(c, name, tier, unit))) r->values[machine] = value;
    return r;
}

static bool is_one_field(const char *text) { return !strpbrk(text, "\t\r\n"); }

static swathe_status add_machine(comparison *c, const char *path, swathe_error *err) {
    const size_t machine = c->count++;
    sw_text text = {0};
    json_error_t reason;
    const swathe_status status = sw_read_lines(path, &text, err);
    json_t *results, *document = c->documents[machine] =
                         status == SWATHE_OK ? json_loadb(text.at, text.count - (text.count > 0), 0, &reason) : NULL;
    free(text.at);
    if (status != SWATHE_OK) return status;
    if (!document) return sw_fail(err, SWATHE_ERR_FORMAT, "%s: line %d: not JSON: %s", path, reason.line, reason.text);
    if (json_integer_value(json_object_get(document, "format")) > SW_RESULTS_VERSION)
        return sw_fail(err, SWATHE_ERR_FORMAT, "%s: written by a later version of swathe", path);
    int version, threads;
    const char *swathe, *cpu, *name, *tier, *unit;
    if (json_unpack_ex(document, &reason, 0, SW_MACHINE_JSON(&version, &swathe, &cpu, &threads, &results)) != 0)
        return sw_fail(err, SWATHE_ERR_FORMAT, "%s: not from swathe bench --json: %s", path, reason.text);
    if (!json_array_size(results) || json_array_size(results) > MOST_RESULTS)
        return sw_fail(err, SWATHE_ERR_FORMAT, "%s: expected from 1 to %d results", path, MOST_RESULTS);
    sw_describe(&c->labels[machine], "%.40s: %.80s, %d thread%s", sw_file_name(path), cpu, threads,
                threads == 1 ? "" : "s");
    for (size_t i = 0; i < json_array_size(results); i++) {
        double value;
        if (json_unpack(json_array_get(results, i), SW_RESULT_JSON("F", &name, &tier, &value, &unit)) != 0 ||
            value <= 0 || !is_one_field(name) || !is_one_field(tier) || !is_one_field(unit))
            return sw_fail(err, SWATHE_ERR_FORMAT,
                           "%s: result %zu: expected a case, a tier, a unit and a positive value", path, i + 1);
        if (!add_result(c, machine, name, tier, unit, value)) return sw_fail_memory(err);
        const row *best = row_for(c, name, BEST, unit);
        if (best && strcmp(best->unit, unit) != 0)
            return sw_fail(err, SWATHE_ERR_FORMAT, "%s: result %zu: %s is in %s here, but in %s before", path, i + 1,
                           name, unit, best->unit);
    }
    return SWATHE_OK;
}

static swathe_status write_table(const comparison *c, const char *path, swathe_error *err) {
    sw_text text = {0};
    bool done = sw_appendf(&text, "#case\ttier\tunit");
    for (size_t m = 0; m < c->count; m++) done &= sw_appendf(&text, "\t%s", c->labels[m].message);
    for (const row *r = c->rows.at; r < c->rows.at + c->rows.count; r++) {
        done &= sw_appendf(&text, "\n%s\t%s\t%s", r->name, r->tier, r->unit);
        for (size_t m = 0; m < c->count; m++)
            done &= sw_appendf(&text, r->values[m] > 0 ? "\t%.2f" : "\t-", r->values[m]);
    }
    return sw_output_save_text(path, &text, done && sw_appendf(&text, "\n"), err);
}

static bool is_charted(const row *r) { return r->tier == BEST && !strchr(r->name, '/'); }

static void draw_group(const comparison *c, const row *r, double top, sw_svg *svg) {
    const sw_svg_font small = {.size = 11, .colour = SW_SVG_FAINT};
    double largest = 0;
    for (size_t m = 0; m < c->count; m++) largest = SW_MAX(largest, r->values[m]);
    sw_svg_line(svg, MARGIN, top - GROUP_GAP / 2.0, WIDTH - MARGIN, top - GROUP_GAP / 2.0, SW_SVG_GRID, 1);
    sw_svg_text(svg, BARS_LEFT - 10, top + (double)c->count * BAR / 2 + 4, (sw_svg_font){.anchor = SW_SVG_END}, "%.26s",
                r->name);
    for (size_t m = 0; m < c->count; m++) {
        const double length = BARS_WIDTH * (r->values[m] / largest), y = top + (double)m * BAR;
        sw_svg_rect(svg, BARS_LEFT, y + 1, length, BAR - 2, sw_svg_colour(m));
        if (r->values[m] == 0) sw_svg_text(svg, BARS_LEFT, y + BAR - 3, small, "not measured");
        else
            sw_svg_text(svg, BARS_LEFT + length + 6, y + BAR - 3, small, "%.1f %s%s", r->values[m], r->unit,
                        lower_is_better(r) ? " (less is better)" : "");
    }
}

static swathe_status draw_chart(const comparison *c, const char *path, swathe_error *err) {
    static const char title[] = "swathe bench: each machine's best tier";
    const double group = (double)c->count * BAR + GROUP_GAP, legend = 72;
    double top = legend + (double)c->count * LEGEND_LINE + GROUP_GAP, height = top + MARGIN / 2.0;
    for (size_t i = 0; i < c->rows.count; i++) height += is_charted(&c->rows.at[i]) ? group : 0;
    sw_svg svg = sw_svg_begin(WIDTH, height, title);
    sw_svg_text(&svg, MARGIN, 34, (sw_svg_font){.size = 18, .bold = true}, title);
    sw_svg_text(
        &svg, MARGIN, 54, (sw_svg_font){.colour = SW_SVG_FAINT},
        "Each case has its own scale. GCUPS are billions of table cells a second, on one thread but for all-threads.");
    for (size_t m = 0; m < c->count; m++) {
        sw_svg_rect(&svg, MARGIN, legend + (double)m * LEGEND_LINE, BAR, BAR, sw_svg_colour(m));
        sw_svg_text(&svg, MARGIN + BAR + 8, legend + (double)m * LEGEND_LINE + BAR - 2, (sw_svg_font){0}, "%s",
                    c->labels[m].message);
    }
    for (const row *r = c->rows.at; r < c->rows.at + c->rows.count; r++)
        if (is_charted(r)) draw_group(c, r, top, &svg), top += group;
    return sw_svg_save(&svg, path, err);
}

swathe_status swathe_bench_compare(const char *const *paths, size_t count, const char *table, const char *chart,
                                   swathe_error *err) {
    if (!count || count > MOST_MACHINES)
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "expected from 1 to %d JSON files to compare", MOST_MACHINES);
    const char *const outputs[] = {table ? table : "-", chart};
    comparison c = {0};
    swathe_status status = SWATHE_OK;
    for (size_t i = 0; status == SWATHE_OK && i < count; i++) {
        status = sw_outputs_check(outputs, SW_COUNT_OF(outputs), paths[i], err);
        if (status == SWATHE_OK) status = add_machine(&c, paths[i], err);
    }
    if (status == SWATHE_OK && chart) status = draw_chart(&c, chart, err);
    if (status == SWATHE_OK) status = write_table(&c, table, err);
    for (size_t i = 0; i < c.count; i++) json_decref(c.documents[i]);
    free(c.rows.at);
    return status;
}
