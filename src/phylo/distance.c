#include "base/error.h"
#include "base/triangle_rows.h"
#include "io/table.h"
#include "phylo/packed.h"
#include "profile/alignment.h"

#include <math.h>
#include <stdio.h>

typedef struct {
    sw_packed_alignment packed;
    double *distances, *variances;
} squares;

static void fill_row_and_column(const sw_packed_alignment *packed, size_t i, bool variance, double *square) {
    const size_t count = packed->alignment->count;
    for (size_t first = 0; first <= i; first += SW_COMPARED_AT_ONCE)
        sw_compare_rows(packed, i, first, SW_MIN(SW_COMPARED_AT_ONCE, i + 1 - first), variance,
                        square + i * count + first);
    for (size_t j = 0; j < i; j++) square[j * count + i] = square[i * count + j];
}

static bool fill_squares(void *context, size_t row) {
    const squares *s = context;
    if (s->distances) fill_row_and_column(&s->packed, row, false, s->distances);
    if (s->variances) fill_row_and_column(&s->packed, row, true, s->variances);
    return true;
}

swathe_status swathe_distances(const swathe_alignment *alignment, const swathe_distance_options *options,
                               double *distances, double *variances, swathe_error *err) {
    squares s = {.distances = distances, .variances = variances};
    const sw_triangle_rows rows = {alignment->count, fill_squares, &s, options->threads, &options->observer};
    swathe_status status = sw_packed_init(alignment, options, variances != NULL, &s.packed, err);
    if (status == SWATHE_OK) status = sw_for_triangle_rows(&rows, err);
    sw_packed_free(&s.packed);
    return status;
}

typedef struct {
    sw_packed_alignment packed;
    bool variances;
    size_t saturated, disjoint; /* each pair counts twice */
} square_writer;

/* Each pair is worked out for both of its rows, so that none need be kept. */
static bool put_row(void *context, size_t row, sw_text *text) {
    square_writer *w = context;
    const swathe_alignment *alignment = w->packed.alignment;
    if (!sw_appendf(text, "%-*s", SW_PHYLIP_NAME, alignment->rows[row].name) ||
        !sw_reserve_more(text, alignment->count * SW_CELL_ROOM + 1))
        return false;
    char *to = text->at + text->count;
    size_t saturated = 0, disjoint = 0;
    for (size_t first = 0; first < alignment->count; first += SW_COMPARED_AT_ONCE) {
        const size_t count = SW_MIN(SW_COMPARED_AT_ONCE, alignment->count - first);
        double values[SW_COMPARED_AT_ONCE];
        sw_compare_rows(&w->packed, row, first, count, w->variances, values);
        for (size_t i = 0; i < count; i++) {
            *to = ' ';
            to = sw_put_measure(to + 1, values[i]);
            saturated += isinf(values[i]) != 0, disjoint += isnan(values[i]) != 0;
        }
    }
    *to++ = '\n';
    text->count = (size_t)(to - text->at);
    __atomic_fetch_add(&w->saturated, saturated, __ATOMIC_RELAXED);
    __atomic_fetch_add(&w->disjoint, disjoint, __ATOMIC_RELAXED);
    return true;
}

swathe_status swathe_distances_write(const swathe_alignment *alignment, const swathe_distance_options *options,
                                     bool variances, const char *path, swathe_error *err) {
    square_writer w = {.variances = variances};
    char header[SW_CELL_ROOM];
    snprintf(header, sizeof header, "%5zu\n", alignment->count);
    const sw_table table = {path,    header, alignment->count, alignment->count * sizeof " 0.00000",
                            put_row, &w,     options->threads, &options->observer};
    swathe_status status = sw_packed_init(alignment, options, variances, &w.packed, err);
    if (status == SWATHE_OK) status = sw_table_write(&table, err);
    if (status == SWATHE_OK && w.saturated)
        sw_notify(&options->observer, SWATHE_NOTICE_WARNING, "pairs that are saturated under model %s: %zu",
                  sw_model_name(w.packed.model.kind), w.saturated / 2);
    if (status == SWATHE_OK && w.disjoint)
        sw_notify(&options->observer, SWATHE_NOTICE_WARNING, "pairs with no column in common, written as NA: %zu",
                  w.disjoint / 2);
    sw_packed_free(&w.packed);
    return status;
}
