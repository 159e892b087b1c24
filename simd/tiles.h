/* The edit distance's table in tiles of 64 by 64 cells, by Myers's bit-parallel method (1999). Neighbouring cells
 * differ by at most 1, so a tile's edge is two words. The tiles of one anti-diagonal do not depend on each other. */
#ifndef SW_SIMD_TILES_H
#define SW_SIMD_TILES_H

#include "simd/pairs.h"

enum { SW_TILE = 64, SW_MOST_TILE_LANES = 16 };

/* A bit for each cell that is 1 more than the one before, and for each that is 1 less. */
typedef struct {
    uint64_t rises, falls;
} sw_edge;

static inline int32_t sw_edge_change(sw_edge edge, int32_t cells) {
    const uint64_t mask = UINT64_MAX >> (SW_TILE - cells);
    return __builtin_popcountll(edge.rises & mask) - __builtin_popcountll(edge.falls & mask);
}

/* The two bits of 64 bases' codes. */
typedef struct {
    uint64_t low, high;
} sw_base_bits;

/* Moves `down`, a column, one letter along the target. That takes the lowest bit off `across`, the edge above, and adds
 * one of the edge below as its highest. */
static inline void sw_tile_step(sw_base_bits query, sw_base_bits *target, sw_edge *down, sw_edge *across) {
    const uint64_t top = (uint64_t)1 << (SW_TILE - 1), rise_in = across->rises & 1, fall_in = across->falls & 1;
    const uint64_t equal = ~((query.low ^ -(target->low & 1)) | (query.high ^ -(target->high & 1)));
    const uint64_t level_from_left = equal | down->falls, seeds = equal | fall_in;
    const uint64_t level_from_above = (((seeds & down->rises) + down->rises) ^ down->rises) | seeds;
    uint64_t rises = down->falls | ~(level_from_above | down->rises), falls = down->rises & level_from_above;
    across->rises = across->rises >> 1 | (rises & top), across->falls = across->falls >> 1 | (falls & top);
    rises = rises << 1 | rise_in, falls = falls << 1 | fall_in;
    down->rises = falls | ~(level_from_left | rises), down->falls = rises & level_from_left;
    target->low >>= 1, target->high >>= 1;
}

/* Tiles along an anti-diagonal. The first four arrays have SW_MOST_TILE_LANES more entries that can be read. */
struct sw_tiles {
    const sw_base_bits *query, *target;
    sw_edge *down, *across; /* the left and upper edges, to be replaced by the right and lower ones */
    int32_t *corners;       /* at every second entry: the cell before the first, to be replaced by the last */
    int32_t count;
};

#endif
