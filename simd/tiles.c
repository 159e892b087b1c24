/* Plain loops over lanes, which the compiler turns into each tier's vectors. */
#include "simd/tiles.h"

#include "simd/gotoh.h"

enum { LANES = 2 * sizeof(vec) / sizeof(uint64_t) }; /* one vector alone would wait for its own results */

/* Fills `count` tiles from `first`. */
static void fill(const sw_tiles *t, int32_t first, int32_t count) {
    _Alignas(SW_WIDEST_VECTOR) uint64_t words[8][LANES];
    for (int i = 0; i < LANES; i++) {
        words[0][i] = t->query[first + i].low, words[1][i] = t->query[first + i].high;
        words[2][i] = t->target[first + i].low, words[3][i] = t->target[first + i].high;
        words[4][i] = t->down[first + i].rises, words[5][i] = t->down[first + i].falls;
        words[6][i] = t->across[first + i].rises, words[7][i] = t->across[first + i].falls;
    }
    for (int column = 0; column < SW_TILE; column++)
#pragma GCC unroll 1
        for (int i = 0; i < LANES; i++) {
            sw_base_bits target = {words[2][i], words[3][i]};
            sw_edge down = {words[4][i], words[5][i]}, across = {words[6][i], words[7][i]};
            sw_tile_step((sw_base_bits){words[0][i], words[1][i]}, &target, &down, &across);
            words[2][i] = target.low, words[3][i] = target.high;
            words[4][i] = down.rises, words[5][i] = down.falls, words[6][i] = across.rises, words[7][i] = across.falls;
        }
    for (int32_t i = 0, tile = first; i < count; i++, tile++) {
        t->down[tile] = (sw_edge){words[4][i], words[5][i]};
        t->corners[2 * tile] += sw_edge_change(t->across[tile], SW_TILE) + sw_edge_change(t->down[tile], SW_TILE);
        t->across[tile] = (sw_edge){words[6][i], words[7][i]};
    }
}

void SW_TIER_TABLE(sw_fill_tiles)(const sw_tiles *tiles) {
    for (int32_t first = 0; first < tiles->count; first += LANES)
        fill(tiles, first, sw_least(tiles->count - first, LANES));
}
