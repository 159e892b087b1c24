/* Estimates the distances that are saturated or unknown. */
#include "phylo/taxa.h"

#include <math.h>
#include <stdlib.h>

enum { NEIGHBOURS = 8 };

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
