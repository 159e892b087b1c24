/* The wavefront shape, for the global alignment of near-identical DNA. It counts the loss against a perfect match,
 * which never falls along a diagonal. Front s holds, for each diagonal, the last column whose loss is at most s; so the
 * work grows with the square of the differences, and hardly with the length. */
#ifndef SW_SIMD_WAVEFRONT_H
#define SW_SIMD_WAVEFRONT_H

#include "simd/pairs.h"

/* A cell's score is (gain * (row + column) - unit * loss) / 2. `mismatch` and `extend` are above 0. */
typedef struct {
    int32_t unit, mismatch, open, extend;
} sw_losses;

struct sw_wavefront {
    const sw_pair *pair; /* plain, and without N */
    sw_losses losses;
    int32_t most_loss;
    void *memory; /* of the layout's `bytes`, aligned to SW_WIDEST_VECTOR */
    /* Set by the kernel. Each front is indexed by column - row. */
    int32_t loss, *const *fronts;
};

/* How far from the main diagonal a loss can lead. */
static inline int32_t sw_wavefront_reach(sw_losses losses, int32_t loss) {
    return sw_most(0, loss - losses.open) / losses.extend;
}

/* The empty cells on both sides of a front, which later fronts and whole vectors read. */
static inline size_t sw_wavefront_margin(sw_losses losses) {
    return (size_t)(sw_most(losses.mismatch, losses.open) / losses.extend) + 3 + SW_WIDEST_VECTOR / sizeof(int32_t);
}

typedef struct {
    uint8_t *query, *target;
    int32_t **fronts, *gaps, *cells;
    size_t padding, gap_row, bytes;
} sw_wavefront_layout;

static inline sw_wavefront_layout sw_wavefront_lay_out(const sw_wavefront *wave) {
    const size_t fronts = (size_t)wave->most_loss + 1, reach = (size_t)wave->most_loss / (size_t)wave->losses.extend;
    const size_t margin = sw_wavefront_margin(wave->losses);
    sw_carver carver = {wave->memory, 0};
    sw_wavefront_layout layout = {.padding = fronts + 2 * (size_t)SW_WIDEST_VECTOR,
                                  .gap_row = 2 * reach + 1 + SW_WIDEST_VECTOR / sizeof(int32_t)};
    layout.query = sw_carve(&carver, (size_t)wave->pair->rows + layout.padding);
    layout.target = sw_carve(&carver, (size_t)wave->pair->columns + layout.padding);
    layout.fronts = sw_carve(&carver, fronts * sizeof *layout.fronts);
    layout.gaps = sw_carve(&carver, 2 * (size_t)wave->losses.extend * layout.gap_row * sizeof(int32_t));
    layout.cells = sw_carve(&carver, (fronts + 4) * (reach + 2 + margin) * sizeof(int32_t));
    layout.bytes = carver.used;
    return layout;
}

/* A cell's loss, or -1 if that is above the pair's. */
static inline int32_t sw_wavefront_loss(const sw_wavefront *wave, int32_t row, int32_t column) {
    const int32_t diagonal = column - row, away = sw_most(diagonal, -diagonal);
    int32_t least = away ? wave->losses.open + away * wave->losses.extend : 0, most = wave->loss + 1;
    while (least < most) {
        const int32_t middle = (least + most) / 2;
        if (wave->fronts[middle][diagonal] >= column) most = middle;
        else least = middle + 1;
    }
    return least > wave->loss ? -1 : least;
}

#endif
