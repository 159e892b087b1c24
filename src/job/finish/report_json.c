/* MultiQC's custom content holds one plot a file. It shows the figures, as a table that joins all samples, and passes
 * over the charts' values. */
#include "job/finish/report.h"

#include <swathe/core.h>

#include <jansson.h>
#include <stdlib.h>

enum { SIGNIFICANT_DIGITS = 6 };

static json_t *series_as_json(const sw_series *series) {
    json_t *values = json_array();
    bool fits = values;
    for (size_t i = 0; fits && i < series->count; i++)
        fits = json_array_append_new(values, json_real(series->values[i])) == 0;
    json_t *whole =
        fits ? json_pack("{ss sI sO}", "name", series->name, "first_x", (json_int_t)series->first, "y", values) : NULL;
    json_decref(values);
    return whole;
}

static bool add_chart(json_t *charts, const sw_chart *chart) {
    json_t *whole =
        json_pack("{ss ss ss s[]}", "title", chart->title, "x", chart->x_label, "y", chart->y_label, "series");
    bool fits = json_object_set_new(charts, chart->key, whole) == 0;
    for (size_t i = 0; fits && i < chart->series_count; i++)
        fits = json_array_append_new(json_object_get(whole, "series"), series_as_json(chart->series + i)) == 0;
    return fits;
}

static bool add_figure(json_t *row, json_t *headers, const sw_figure *figure) {
    json_t *header = json_pack("{ss ss ss so si}", "title", figure->title, "description", figure->meaning, "suffix",
                               figure->unit, "format", json_sprintf("{:,.%df}", figure->decimals), "min", 0);
    return json_object_set_new(headers, figure->key, header) == 0 &&
           json_object_set_new(row, figure->key,
                               figure->decimals ? json_real(figure->value) : json_integer((json_int_t)figure->value)) ==
               0;
}

/* MultiQC puts a row's name into its page as it is, so markup must not get there. JSON must also be UTF-8. */
static char *name_for_multiqc(sw_span sample, bool is_utf8) {
    char *name = strndup(sample.at, (size_t)sample.length);
    for (char *c = name; c && *c; c++)
        if (strchr("<>&\"'\\`", *c) || (unsigned char)*c < ' ' || (!is_utf8 && (unsigned char)*c > '~')) *c = '_';
    return name;
}

static int append_chunk(const char *bytes, size_t size, void *out) { return sw_append(out, bytes, size) ? 0 : -1; }

bool sw_write_report_json(sw_text *out, const sw_report_content *content) {
    json_t *sample = json_stringn(content->sample.at, (size_t)content->sample.length);
    char *name = name_for_multiqc(content->sample, sample);
    json_t *root = json_pack("{ss ss ss ss s{ss ss} s{} s{s{}} ss so? s{}}", "id", "swathe", "section_name", "swathe",
                             "description", "mapped the reads.", "plot_type", "table", "pconfig", "id", "swathe_table",
                             "namespace", "swathe", "headers", "data", name, "version", swathe_version(), "sample",
                             sample, "charts");
    bool fits = root;
    for (size_t i = 0; fits && i < content->figure_count; i++)
        fits = add_figure(json_object_get(json_object_get(root, "data"), name), json_object_get(root, "headers"),
                          content->figures + i);
    for (size_t i = 0; fits && i < content->chart_count; i++)
        fits = add_chart(json_object_get(root, "charts"), content->charts + i);
    fits = fits && json_dump_callback(root, append_chunk, out, JSON_REAL_PRECISION(SIGNIFICANT_DIGITS)) == 0 &&
           sw_push(out, '\n');
    json_decref(root);
    free(name);
    return fits;
}
