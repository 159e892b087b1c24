/* Neighbour joining and UPGMA over distances in memory. Both are exact, and take about quadratic time. */
#ifndef SW_PHYLO_JOIN_H
#define SW_PHYLO_JOIN_H

#include <swathe/core.h>

/* The distances below the diagonal, row after row: 200 MB for 10,000 taxa. */
typedef struct {
    float *cells;
    size_t count;
} sw_triangle;

static inline size_t sw_triangle_size(size_t count) { return count * (count - 1) / 2 * sizeof(float); }

/* All zero at first. False when out of memory. */
bool sw_triangle_init(sw_triangle *triangle, size_t count);
void sw_triangle_free(sw_triangle *triangle);

/* The distances from taxon i to taxa 0 to i - 1. */
static inline float *sw_triangle_row(const sw_triangle *triangle, size_t i) {
    return triangle->cells + i * (i - 1) / 2;
}

/* i and j differ. */
static inline float *sw_triangle_at(const sw_triangle *triangle, size_t i, size_t j) {
    return i > j ? sw_triangle_row(triangle, i) + j : sw_triangle_row(triangle, j) + i;
}

/* Nodes below `count` are the taxa, and join k makes node count + k. So children come first, and the root last. */
typedef struct {
    uint32_t child[2];
    double length[2]; /* of the branch down to each child */
} sw_join;

/* Writes count - 1 joins, and leaves the distances spoilt. They must be finite. Joining neighbours can give negative
 * lengths, and gives no true root: the last join halves the last branch. `observer` may be NULL. */
swathe_status sw_join_all(sw_triangle *distances, bool neighbours, const swathe_observer *observer, sw_join *joins,
                          swathe_error *err);

/* UPGMA without an observer. False when out of memory. */
static inline bool sw_join_upgma(sw_triangle *distances, sw_join *joins) {
    return sw_join_all(distances, false, NULL, joins, NULL) == SWATHE_OK;
}

#endif
