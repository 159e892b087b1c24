#include "simd/band.h"

static uint32_t lose(uint32_t credit, uint32_t loss) { return credit > loss ? credit - loss : 0; }
static uint32_t better(uint32_t a, uint32_t b) { return a > b ? a : b; }

static void fill(const sw_band_batch *batch) {
    const size_t width = batch->width;
    const sw_band_losses losses = batch->losses;
    const uint8_t *query = batch->queries[0], *target = batch->targets[0];
    uint32_t *best = batch->scratch, *inserting = best + width, *cells = batch->cells, by_sum[2 * SW_BAND_OUTSIDE + 1];
    for (unsigned sum = 0; sum <= 2 * SW_BAND_OUTSIDE; sum++) by_sum[sum] = sw_band_pair_loss(&losses, sum, UINT32_MAX);
    for (size_t column = 0; column < width; column++) best[column] = UINT32_MAX;
    for (size_t column = 0; column <= width; column++) inserting[column] = 0;
    uint32_t start = UINT32_MAX - batch->start_clips[0];
    for (size_t row = 0; row < batch->rows; row++, cells += width + 1) {
        uint32_t deleting = 0, row_best = 0;
        for (size_t column = 0; column < width; column++) {
            uint32_t paired = lose(better(best[column], start), by_sum[query[row] + target[row + column]]);
            if (column >= batch->widths[0]) paired = 0;
            uint32_t inserted = inserting[column + 1];
            cells[column] = paired;
            row_best = better(row_best, paired);
            best[column] = better(better(paired, inserted), deleting);
            inserting[column] = better(lose(inserted, losses.insertion_next), lose(paired, losses.insertion_first));
            deleting = better(lose(deleting, losses.deletion_next), lose(paired, losses.deletion_first));
        }
        cells[width] = row_best;
        start = lose(start, losses.unaligned_base);
    }
}

const sw_band_kernels sw_band_scalar = {{{1, sizeof(uint32_t), fill}}};
