/* Plain loops over lanes, which the compiler turns into each tier's vectors. */
#include "simd/likeness.h"

enum { LANES = SW_SUBSEQUENCE_LANES, BITS = SW_SUBSEQUENCE_BITS, HIGHEST_SEGMENT = 16000 };

static void common_subsequences(const sw_lane_words *restrict masks, size_t words, const uint8_t *restrict text,
                                size_t length, sw_lane_words *restrict unused, uint32_t *restrict lengths) {
    const uint64_t all = UINT64_MAX >> (64 - BITS);
    for (size_t w = 0; w < words; w++)
        for (int l = 0; l < LANES; l++) unused[w].lane[l] = all;
    for (size_t i = 0; i < length; i++) {
        const sw_lane_words *mask = masks + text[i] * words;
        uint64_t carry[LANES] = {0};
        for (size_t w = 0; w < words; w++) {
            for (int l = 0; l < LANES; l++) {
                const uint64_t bits = unused[w].lane[l], matched = bits & mask[w].lane[l];
                const uint64_t sum = bits + matched + carry[l];
                carry[l] = sum >> BITS;
                unused[w].lane[l] = (sum & all) | (bits ^ matched);
            }
        }
    }
    for (int l = 0; l < LANES; l++) lengths[l] = (uint32_t)(words * BITS);
    for (size_t w = 0; w < words; w++)
        for (int l = 0; l < LANES; l++) lengths[l] -= (uint32_t)__builtin_popcountll(unused[w].lane[l]);
}

static uint32_t common_bits(const uint64_t *a, const uint64_t *b, size_t words) {
    uint32_t count = 0;
    for (size_t w = 0; w < words; w++) count += (uint32_t)__builtin_popcountll(a[w] & b[w]);
    return count;
}

static void compare_rows(const uint8_t *a, const uint8_t *b, size_t length, uint32_t *paired, uint32_t *equal) {
    enum { WIDTH = SW_WIDEST_VECTOR, ROUND = UINT8_MAX * WIDTH };
    uint32_t all_paired = 0, all_equal = 0;
    for (size_t first = 0; first < length; first += ROUND) {
        uint8_t pairs[WIDTH] = {0}, equals[WIDTH] = {0};
        for (size_t at = first; at < length && at < first + ROUND; at += WIDTH)
            for (size_t l = 0; l < WIDTH; l++) {
                pairs[l] += (a[at + l] != 0) & (b[at + l] != 0);
                equals[l] += (a[at + l] != 0) & (a[at + l] == b[at + l]);
            }
        for (size_t l = 0; l < WIDTH; l++) all_paired += pairs[l], all_equal += equals[l];
    }
    *paired = all_paired, *equal = all_equal;
}

static void best_segments(const int8_t *restrict scores, size_t columns, const uint8_t *restrict text, size_t length,
                          int16_t *restrict running, int16_t *restrict best) {
    for (size_t i = 0; i < length; i++) {
        const int8_t *row = scores + text[i] * columns;
        for (size_t j = 0, d = length - 1 - i; j < columns; j++, d++) {
            int16_t score = (int16_t)(running[d] + row[j]);
            score = score < 0 ? 0 : score;
            running[d] = score = score > HIGHEST_SEGMENT ? HIGHEST_SEGMENT : score;
            best[d] = score > best[d] ? score : best[d];
        }
    }
}

const sw_likeness_kernels SW_TIER_TABLE(sw_likeness) = {common_subsequences, common_bits, compare_rows, best_segments};
