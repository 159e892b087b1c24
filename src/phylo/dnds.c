#include "base/error.h"
#include "base/triangle_rows.h"
#include "io/table.h"
#include "phylo/codons.h"

#include <math.h>
#include <stdlib.h>

enum { ROW_BYTES = 128 };

static swathe_codon_changes changes_of(double sites, uint64_t parts) {
    const double changes = (double)parts / SW_CHANGE_PARTS, proportion = sites > 0 ? changes / sites : NAN;
    const double remainder = 1 - proportion * 4 / 3;
    return (swathe_codon_changes){sites, changes, proportion, remainder < 1e-12 ? INFINITY : 0 - 0.75 * log(remainder)};
}

static swathe_dnds compare(const sw_codons *codons, size_t first, size_t second, size_t begin, size_t end) {
    const uint8_t *a = codons->rows + first * codons->length, *b = codons->rows + second * codons->length;
    uint64_t count = 0, silent_neighbours = 0, neighbours = 0, silent_parts = 0, other_parts = 0;
    for (size_t i = begin; i < end; i++) {
        const sw_codon_pair *pair = &codons->pairs[a[i]][b[i]];
        count += pair->neighbours > 0;
        silent_neighbours += pair->silent_neighbours, neighbours += pair->neighbours;
        silent_parts += pair->silent_parts, other_parts += pair->other_parts;
    }
    const double sites = 3.0 * (double)count,
                 silent = count ? sites * (double)silent_neighbours / (double)neighbours : 0;
    swathe_dnds result = {count, changes_of(silent, silent_parts), changes_of(sites - silent, other_parts), NAN};
    const double ds = result.synonymous.distance, dn = result.nonsynonymous.distance;
    if (isfinite(ds) && isfinite(dn) && ds > 0) result.ratio = dn / ds;
    return result;
}

typedef struct {
    sw_codons *codons;
    size_t count;
    swathe_dnds *results;
} pair_list;

static bool compare_with_later(void *context, size_t i) {
    const pair_list *list = context;
    swathe_dnds *to = list->results + i * (2 * list->count - i - 1) / 2;
    for (size_t j = i + 1; j < list->count; j++) *to++ = compare(list->codons, i, j, 0, list->codons->length);
    return true;
}

swathe_status swathe_dnds_pairs(const swathe_alignment *alignment, const swathe_dnds_options *options, swathe_dnds *out,
                                swathe_error *err) {
    pair_list list = {.count = alignment->count, .results = out};
    const sw_triangle_rows rows = {list.count, compare_with_later, &list, options->threads, &options->observer};
    swathe_status status = sw_codons_read(alignment, options, &list.codons, err);
    if (status == SWATHE_OK) status = sw_for_triangle_rows(&rows, err);
    free(list.codons);
    return status;
}

typedef struct {
    const swathe_alignment *alignment;
    const sw_codons *codons;
    size_t window, step;
} pair_writer;

/* Part i * count + j is a pair if i is below j. The last window may be short, so that no codon is left out. */
static bool put_pair(void *context, size_t part, sw_text *text) {
    const pair_writer *w = context;
    const size_t i = part / w->alignment->count, j = part % w->alignment->count, length = w->codons->length;
    for (size_t begin = 0, end = 0; i < j && begin < length && end < length; begin += w->step) {
        end = SW_MIN(begin + w->window, length);
        const swathe_dnds r = compare(w->codons, i, j, begin, end);
        const swathe_codon_changes s = r.synonymous, n = r.nonsynonymous;
        const uint64_t counts[] = {begin + 1, end, r.codons};
        const double measures[] = {s.sites,      n.sites,    s.changes,  n.changes, s.proportion,
                                   n.proportion, s.distance, n.distance, r.ratio};
        if (!sw_append_name(text, w->alignment->rows[i].name) || !sw_push(text, '\t') ||
            !sw_append_name(text, w->alignment->rows[j].name) || !sw_append_counts(text, counts, SW_COUNT_OF(counts)) ||
            !sw_append_measures(text, measures, SW_COUNT_OF(measures)) || !sw_push(text, '\n'))
            return false;
    }
    return true;
}

swathe_status swathe_dnds_write(const swathe_alignment *alignment, const swathe_dnds_options *options, const char *path,
                                swathe_error *err) {
    if (options->step && !options->window) return sw_fail(err, SWATHE_ERR_ARGUMENT, "a step needs a window");
    sw_codons *codons;
    swathe_status status = sw_codons_read(alignment, options, &codons, err);
    if (status == SWATHE_OK) {
        const size_t window = options->window ? options->window : codons->length;
        pair_writer w = {alignment, codons, window, options->step ? options->step : window};
        const sw_table table = {.path = path,
                                .header = "#first\tsecond\tstart\tend\tcodons\tS\tN\tSd\tNd\tpS\tpN\tdS\tdN\tdN/dS\n",
                                .parts = alignment->count * alignment->count,
                                .part_size = ROW_BYTES * (codons->length / w.step),
                                .put_part = put_pair,
                                .context = &w,
                                .threads = options->threads,
                                .observer = &options->observer};
        status = sw_table_write(&table, err);
    }
    free(codons);
    return status;
}
