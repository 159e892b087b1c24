/* Fills a triangle with an alignment's distances. */
#include "phylo/taxa.h"

#include "base/triangle_rows.h"

enum { WORTH_THREADS = 1 << 22 /* words compared */ };

typedef struct {
    const sw_packed_alignment *packed;
    sw_triangle *distances;
} filler;

static bool fill_row(void *context, size_t row) {
    const filler *f = context;
    for (size_t first = 0; first < row; first += SW_COMPARED_AT_ONCE) {
        const size_t count = SW_MIN(SW_COMPARED_AT_ONCE, row - first);
        double values[SW_COMPARED_AT_ONCE];
        sw_compare_rows(f->packed, row, first, count, false, values);
        for (size_t j = 0; j < count; j++) sw_triangle_row(f->distances, row)[first + j] = (float)values[j];
    }
    return true;
}

swathe_status sw_fill_distances(const sw_packed_alignment *packed, int threads, const swathe_observer *observer,
                                sw_triangle *distances, swathe_error *err) {
    if (distances->count * distances->count * packed->row_size < WORTH_THREADS) threads = 1;
    return sw_for_triangle_rows(
        &(sw_triangle_rows){distances->count, fill_row, &(filler){packed, distances}, threads, observer}, err);
}
