/* Deals the words of a sequence into bins by their minimizers, so that neighbours mostly share a bin, and a word has
 * the same bin wherever and on whichever strand it occurs. */
#ifndef SW_SIMD_MINIMIZERS_H
#define SW_SIMD_MINIMIZERS_H

#include "simd/tiers.h"

enum { SW_BIN_BITS = 12, SW_BINS = 1 << SW_BIN_BITS, SW_MOST_DEALT = 1024, SW_LONGEST_DEALT_WORD = 64 };

/* Groups of neighbouring words that share a bin. */
typedef struct {
    uint16_t starts[SW_MOST_DEALT + 1]; /* ends with the number of words */
    uint16_t bins[SW_MOST_DEALT + 16];  /* of each word */
} sw_dealing;

typedef struct {
    /* Deals `count` words of `length` bases, from 2 up, and returns the number of groups. `bases` are packed. */
    size_t (*deal)(const uint8_t *bases, int64_t first, size_t count, unsigned length, sw_dealing *out);
} sw_minimizer_kernels;

static inline const sw_minimizer_kernels *sw_minimizer_kernels_for(swathe_tier tier) {
    SW_RETURN_TIER_TABLE(sw_minimizer_kernels, sw_minimizers, tier);
}

#endif
