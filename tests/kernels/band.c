/* The band kernels fill every cell as the scalar definition does. */
#include "simd/band.h"
#include "support/check.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_ROWS = 120, MOST_WIDTH = 40, CODES = MOST_ROWS + MOST_WIDTH + 16 };
enum { CELL_BYTES = MOST_ROWS * (MOST_WIDTH + 1) * SW_WIDEST_VECTOR };

static uint8_t queries[SW_BAND_MOST_LANES][CODES], targets[SW_BAND_MOST_LANES][CODES];
static _Alignas(SW_WIDEST_VECTOR) uint8_t got[CELL_BYTES], scratch[(2 * MOST_ROWS + 4 * MOST_WIDTH + 40) * 64];
static uint32_t wanted[MOST_ROWS * (MOST_WIDTH + 1)];

/* A query that follows its target, with mismatches, gaps and ambiguous bases. */
static void draw_job(sw_random *random, size_t width, uint8_t *query, uint8_t *target) {
    uint32_t rarity = 3 + sw_random_below(random, 60), outside = sw_random_below(random, 8 * CODES);
    for (size_t i = 0; i < CODES; i++) {
        target[i] = sw_random_below(random, 50) ? (uint8_t)sw_random_below(random, 4) : SW_BAND_AMBIGUOUS;
        if (i >= outside) target[i] = SW_BAND_OUTSIDE;
    }
    for (size_t i = 0, at = width / 2; i < CODES; i++, at++) {
        if (!sw_random_below(random, 2 * rarity)) at += CODES - 4 + sw_random_below(random, 9);
        query[i] =
            (uint8_t)(3 - (sw_random_below(random, rarity) ? target[at % CODES] & 3U : sw_random_below(random, 4)));
        if (!sw_random_below(random, 80)) query[i] = SW_BAND_AMBIGUOUS;
    }
}

static sw_band_batch draw_batch(sw_random *random) {
    uint32_t scale = sw_random_below(random, 4) ? 6 : 60, match = 1 + sw_random_below(random, scale / 2);
    uint32_t extend = sw_random_below(random, scale);
    sw_band_batch batch = {.rows = 1 + sw_random_below(random, MOST_ROWS),
                           .width = 1 + sw_random_below(random, MOST_WIDTH),
                           .losses = {match, match + sw_random_below(random, scale), match + 1,
                                      extend + sw_random_below(random, 2 * scale), extend,
                                      match + extend + sw_random_below(random, 2 * scale), match + extend},
                           .cells = got,
                           .scratch = scratch};
    for (size_t lane = 0; lane < SW_BAND_MOST_LANES; lane++) {
        draw_job(random, batch.width, queries[lane], targets[lane]);
        batch.queries[lane] = queries[lane];
        batch.targets[lane] = targets[lane];
        batch.start_clips[lane] = sw_random_below(random, 2 * scale);
        batch.widths[lane] = (uint32_t)batch.width - (lane % 2 ? sw_random_below(random, (uint32_t)batch.width) : 0);
    }
    return batch;
}

static bool matches_scalar(const sw_band_kernel *kernel, sw_random *random) {
    sw_band_batch batch = draw_batch(random), alone = batch;
    kernel->fill(&batch);
    uint32_t full = kernel->cell_bytes == 1 ? UINT8_MAX : UINT16_MAX;
    alone.cells = wanted;
    for (size_t lane = 0; lane < kernel->lanes; lane++) {
        alone.queries[0] = batch.queries[lane];
        alone.targets[0] = batch.targets[lane];
        alone.start_clips[0] = batch.start_clips[lane];
        alone.widths[0] = batch.widths[lane];
        sw_band_kernels_for(SWATHE_TIER_SCALAR)->widths[0].fill(&alone);
        for (size_t cell = 0; cell < batch.rows * (batch.width + 1); cell++) {
            uint32_t credit = 0, loss = UINT32_MAX - wanted[cell];
            memcpy(&credit, got + (cell * kernel->lanes + lane) * kernel->cell_bytes, kernel->cell_bytes);
            if (credit != (loss < full ? full - loss : 0)) return false;
        }
    }
    return true;
}

static bool narrow(swathe_tier tier, sw_random *r) { return matches_scalar(&sw_band_kernels_for(tier)->widths[0], r); }
static bool wide(swathe_tier tier, sw_random *r) { return matches_scalar(&sw_band_kernels_for(tier)->widths[1], r); }

int main(void) {
    static const property properties[] = {{"8-bit band", narrow, 100}, {"16-bit band", wide, 100}};
    return check_on_every_tier(properties, sizeof properties / sizeof *properties);
}
