/* Fills a triangle with an alignment's distances, and then fills its holes. */
#include "phylo/taxa.h"

#include "base/triangle_rows.h"

#include <math.h>
#include <stdlib.h>

enum { NEIGHBOURS = 8, WORTH_THREADS = 1 << 22 /* words compared */ };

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

/* The closest first. */
typedef struct {
    uint32_t taxa[NEIGHBOURS], count;
    float distances[NEIGHBOURS];
} neighbours;

static void consider(neighbours *near, size_t taxon, float distance) {
    if (near->count == NEIGHBOURS && distance >= near->distances[NEIGHBOURS - 1]) return;
    near->count += near->count < NEIGHBOURS;
    size_t at = near->count - 1;
    for (; at && near->distances[at - 1] > distance; at--)
        near->taxa[at] = near->taxa[at - 1], near->distances[at] = near->distances[at - 1];
    near->taxa[at] = (uint32_t)taxon, near->distances[at] = distance;
}

/* The ultrametric estimate (De Soete 1984), by way of the closest neighbour that has a distance to `other`. */
static float estimate(const sw_triangle *distances, const neighbours *near, size_t other) {
    for (size_t k = 0; k < near->count; k++) {
        const float onward = *sw_triangle_at(distances, near->taxa[k], other);
        if (isfinite(onward)) return fmaxf(near->distances[k], onward);
    }
    return INFINITY;
}

bool sw_fill_holes(sw_triangle *distances, sw_holes *holes) {
    const size_t count = distances->count, cells = count * (count - 1) / 2;
    unsigned any = 0;
    for (size_t k = 0; k < cells; k++) any |= !(distances->cells[k] < INFINITY);
    *holes = (sw_holes){0};
    if (!any) return true;
    neighbours *near = calloc(count, sizeof *near);
    if (!near) return false;
    float largest = 0;
    for (size_t i = 1; i < count; i++) {
        for (size_t j = 0; j < i; j++) {
            const float d = sw_triangle_row(distances, i)[j];
            if (isfinite(d)) largest = SW_MAX(largest, d), consider(&near[i], j, d), consider(&near[j], i, d);
            else if (isnan(d)) holes->unknown++;
            else if (!holes->saturated++) holes->first_saturated[0] = j, holes->first_saturated[1] = i;
        }
    }
    for (size_t i = 1; i < count; i++) {
        for (size_t j = 0; j < i; j++) {
            float *d = sw_triangle_row(distances, i) + j;
            if (!isfinite(*d))
                *d = fminf(fminf(estimate(distances, &near[i], j), estimate(distances, &near[j], i)), largest);
        }
    }
    free(near);
    return true;
}
