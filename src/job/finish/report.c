#include "job/finish/report.h"

#include "base/arena.h"
#include "io/path.h"

enum { END_CYCLES = 10 };

sw_report_kind sw_report_kind_of(const char *path) {
    if (sw_has_ending(path, ".json")) return SW_REPORT_JSON;
    return sw_has_ending(path, ".html") || sw_has_ending(path, ".htm") ? SW_REPORT_PAGE : SW_REPORT_UNKNOWN;
}

static uint64_t sum(const uint64_t *counts, size_t begin, size_t end) {
    uint64_t total = 0;
    for (size_t i = begin; i < end; i++) total += counts[i];
    return total;
}

static double percent(uint64_t part, uint64_t whole) { return whole ? 100 * (double)part / (double)whole : 0; }

static size_t insert_quantile(const sw_statistics *s, double share) {
    const double wanted = share * (double)sum(s->inserts, 0, SW_COUNTED_INSERTS);
    size_t size = 0;
    for (uint64_t seen = s->inserts[0]; (double)seen < wanted;) seen += s->inserts[++size];
    return size;
}

static size_t cycle_count(const sw_cycle_counts *mate) {
    size_t count = 0;
    while (count < SW_COUNTED_CYCLES && mate->reads[count]) count++;
    return count;
}

static double mismatches_at_end(const sw_statistics *s, bool last) {
    uint64_t mismatches = 0, bases = 0;
    for (const sw_cycle_counts *mate = s->cycles; mate < s->cycles + 2; mate++) {
        const size_t count = cycle_count(mate), span = SW_MIN(count, END_CYCLES), begin = last ? count - span : 0;
        mismatches += sum(mate->mismatches, begin, begin + span);
        bases += sum(mate->reads, begin, begin + span) - sum(mate->clipped, begin, begin + span);
    }
    return percent(mismatches, bases);
}

static void list_figures(sw_report_content *c, const sw_statistics *s, const uint64_t *duplicates) {
    const uint64_t aligned = s->bases - s->clipped_bases;
    const struct {
        bool shown;
        sw_figure figure;
    } all[] = {
        {true, {"reads", "Reads", "", "each mate counts", 0, (double)s->reads}},
        {true, {"mapped", "Mapped", "%", "of all reads", 2, percent(s->mapped, s->reads)}},
        {true,
         {"mapq_20", "MAPQ 20+", "%", "of all reads", 2,
          percent(sum(s->mapqs, SW_CONFIDENT_MAPQ, SW_COUNTED_MAPQS), s->reads)}},
        {true, {"mapq_0", "MAPQ 0", "%", "of all reads: mapped, but ambiguous", 2, percent(s->mapqs[0], s->reads)}},
        {s->paired, {"proper", "Proper pairs", "%", "of paired reads", 2, percent(s->proper, s->paired)}},
        {s->proper, {"insert_median", "Insert size", "", "median of proper pairs", 0, (double)insert_quantile(s, 0.5)}},
        {s->proper,
         {"insert_spread", "Insert spread", "", "interquartile range", 0,
          (double)(insert_quantile(s, 0.75) - insert_quantile(s, 0.25))}},
        {true, {"mismatches", "Mismatches", "%", "of aligned bases", 3, percent(s->mismatches, aligned)}},
        {true, {"mismatches_early", "Early mismatches", "%", "in the first 10 cycles", 3, mismatches_at_end(s, false)}},
        {true, {"mismatches_late", "Late mismatches", "%", "in the last 10 cycles", 3, mismatches_at_end(s, true)}},
        {true, {"gaps", "Gaps", "%", "for each aligned base", 4, percent(s->gaps, aligned)}},
        {true, {"clipped_reads", "Clipped reads", "%", "of mapped reads", 2, percent(s->clipped_reads, s->mapped)}},
        {true,
         {"clipped_bases", "Clipped bases", "%", "of mapped reads' bases", 2, percent(s->clipped_bases, s->bases)}},
        {true, {"split", "Split reads", "%", "of mapped reads", 2, percent(s->split, s->mapped)}},
        {duplicates,
         {"duplicates", "Duplicates", "%", "of mapped reads", 2, percent(duplicates ? *duplicates : 0, s->mapped)}},
    };
    _Static_assert(SW_COUNT_OF(all) <= SW_MOST_FIGURES, "there is room for all");
    for (size_t i = 0; i < SW_COUNT_OF(all); i++)
        if (all[i].shown) c->figures[c->figure_count++] = all[i].figure;
}

/* NULL when out of memory. */
static double *add_series(sw_chart *chart, sw_arena *memory, const char *name, size_t first, size_t count) {
    chart->series[chart->series_count] = (sw_series){name, first, count, sw_arena_take(memory, count * sizeof(double))};
    return chart->series[chart->series_count++].values;
}

static bool add_histogram(sw_report_content *c, sw_arena *memory, sw_chart chart, const uint64_t *counts, size_t first,
                          size_t last, uint64_t total) {
    double *values = add_series(&chart, memory, "all", first, last + 1 - first);
    for (size_t i = first; values && i <= last; i++) values[i - first] = percent(counts[i], total);
    c->charts[c->chart_count++] = chart;
    return values;
}

static bool add_cycle_charts(sw_report_content *c, sw_arena *memory, const sw_statistics *s) {
    sw_chart *charts = c->charts + c->chart_count;
    charts[0] = (sw_chart){"mismatches_by_cycle", "Mismatches by cycle", "cycle", .y_label = "% of aligned bases"};
    charts[1] = (sw_chart){"gaps_by_cycle", "Gaps by cycle", "cycle", .y_label = "% of aligned bases"};
    charts[2] = (sw_chart){"clipping_by_cycle", "Clipping by cycle", "cycle", .y_label = "% of mapped reads"};
    c->chart_count += 3;
    for (const sw_cycle_counts *mate = s->cycles; mate < s->cycles + 2; mate++) {
        const size_t count = cycle_count(mate);
        const uint64_t *parts[] = {mate->mismatches, mate->gaps, mate->clipped};
        for (size_t kind = 0; count && kind < SW_COUNT_OF(parts); kind++) {
            double *values = add_series(charts + kind, memory, mate == s->cycles ? "read 1" : "read 2", 1, count);
            if (!values) return false;
            for (size_t i = 0; i < count; i++)
                values[i] =
                    percent(parts[kind][i], mate->reads[i] - (parts[kind] == mate->clipped ? 0 : mate->clipped[i]));
        }
    }
    return true;
}

static bool list_charts(sw_report_content *c, sw_arena *memory, const sw_statistics *s) {
    const sw_chart mapq = {"mapq", "Mapping quality", "MAPQ", "% of mapped reads", .bars = true};
    const sw_chart inserts = {"insert_sizes", "Insert sizes", "bases", .y_label = "% of proper pairs"};
    return add_histogram(c, memory, mapq, s->mapqs, 0, SW_COUNTED_MAPQS - 1, s->mapped) &&
           (!s->proper || add_histogram(c, memory, inserts, s->inserts, 0, insert_quantile(s, 1), s->proper / 2)) &&
           add_cycle_charts(c, memory, s);
}

bool sw_write_report(sw_text *out, sw_report_kind kind, sw_span sample, const sw_statistics *statistics,
                     const uint64_t *duplicates) {
    sw_report_content content = {.sample = sample};
    sw_arena memory = {0};
    list_figures(&content, statistics, duplicates);
    const bool written = (!statistics->mapped || list_charts(&content, &memory, statistics)) &&
                         (kind == SW_REPORT_PAGE ? sw_write_report_page : sw_write_report_json)(out, &content);
    sw_arena_free(&memory);
    return written;
}
