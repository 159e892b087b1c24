/* Gotoh's recurrence for a read in a band of the reference, one job per lane.
 *
 * Cells hold credit: the cell type's largest value less the loss against a perfect match of the read so far. Losses
 * only grow, so 8 bits serve a read of any length that loses under 255, and a cell that reaches 0 is simply dead.
 * Cell (row, column) aligns query[row] with target[row + column]. Gaps open from aligned pairs only, and the read may
 * start at any row by paying for a clip. Only the cells of aligned pairs are kept: they are enough to trace back. */
#ifndef SW_SIMD_BAND_H
#define SW_SIMD_BAND_H

#include "simd/tiers.h"

/* Target codes are 0 to 3 for A, C, G, T; query codes are those of the complement, so a match sums to 3. */
enum { SW_BAND_MATCH_SUM = 3, SW_BAND_AMBIGUOUS = 7, SW_BAND_OUTSIDE = 15, SW_BAND_MOST_LANES = SW_WIDEST_VECTOR };

/* Losses. Vector kernels need each below 255. */
typedef struct {
    uint32_t unaligned_base, mismatch, ambiguous;
    uint32_t deletion_first, deletion_next, insertion_first, insertion_next;
} sw_band_losses;

typedef struct {
    sw_band_losses losses;
    size_t rows, width;
    /* Each lane's codes: `rows` and `rows + width - 1` of them, and 16 more that are readable.
     * All SW_BAND_MOST_LANES must be set; spare lanes may repeat another. */
    const uint8_t *queries[SW_BAND_MOST_LANES], *targets[SW_BAND_MOST_LANES];
    uint32_t start_clips[SW_BAND_MOST_LANES];
    uint32_t widths[SW_BAND_MOST_LANES]; /* a lane's cells from this column on are dead */
    /* Aligned to SW_WIDEST_VECTOR. Each row has `width` cells and then the best of them; each cell has every lane. */
    void *cells;
    void *scratch; /* aligned too, of sw_band_scratch_bytes */
} sw_band_batch;

static inline size_t sw_band_scratch_bytes(size_t rows, size_t width) {
    return (2 * rows + 4 * width + 40) * SW_WIDEST_VECTOR;
}

typedef struct {
    size_t lanes, cell_bytes;
    void (*fill)(const sw_band_batch *batch);
} sw_band_kernel;

/* 8-bit cells, then 16-bit. The scalar tier has only the first, with 32-bit cells: it is the definition. */
typedef struct {
    sw_band_kernel widths[2];
} sw_band_kernels;

static inline const sw_band_kernels *sw_band_kernels_for(swathe_tier tier) {
    SW_RETURN_TIER_TABLE(sw_band_kernels, sw_band, tier);
}

/* The loss of aligning two codes; `dead` outside the reference. */
static inline uint32_t sw_band_pair_loss(const sw_band_losses *losses, unsigned sum, uint32_t dead) {
    if (sum == SW_BAND_MATCH_SUM) return 0;
    return sum < SW_BAND_AMBIGUOUS ? losses->mismatch : sum < SW_BAND_OUTSIDE ? losses->ambiguous : dead;
}

#endif
