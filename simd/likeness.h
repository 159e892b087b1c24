/* Quick measures of how alike sequences are, for guide trees and segments. */
#ifndef SW_SIMD_LIKENESS_H
#define SW_SIMD_LIKENESS_H

#include "simd/tiers.h"

/* A word's top bit is left free for the carry. */
enum { SW_SUBSEQUENCE_LANES = 32, SW_SUBSEQUENCE_BITS = 63 };

typedef struct {
    uint64_t lane[SW_SUBSEQUENCE_LANES];
} sw_lane_words;

typedef struct {
    /* The length of the longest common subsequence of `text` and each lane's pattern, by bit vectors (Hyyro 2004).
     * masks[code * words + w] marks the pattern's letters that match the code. `memory` has `words` items. */
    void (*common_subsequences)(const sw_lane_words *masks, size_t words, const uint8_t *text, size_t length,
                                sw_lane_words *memory, uint32_t *lengths);
    /* How many bits are set in both. */
    uint32_t (*common_bits)(const uint64_t *a, const uint64_t *b, size_t words);
    /* Of two aligned rows in which 0 is a gap: the columns with two letters, and with two equal ones. `length` is a
     * multiple of SW_WIDEST_VECTOR. */
    void (*compare_rows)(const uint8_t *a, const uint8_t *b, size_t length, uint32_t *paired, uint32_t *equal);
    /* The best score of an ungapped segment on each diagonal, up to 16,000. scores[code * columns + j] is for the code
     * against column j. Cell (i, j) is on diagonal length - 1 - i + j. Both `running` and `best` start zeroed. */
    void (*best_segments)(const int8_t *scores, size_t columns, const uint8_t *text, size_t length, int16_t *running,
                          int16_t *best);
} sw_likeness_kernels;

static inline const sw_likeness_kernels *sw_likeness_kernels_for(swathe_tier tier) {
    SW_RETURN_TIER_TABLE(sw_likeness_kernels, sw_likeness, tier);
}

#endif
