/* Scores for every window of a text, as saturating sums of looked-up bytes. */
#ifndef SW_SIMD_WINDOWS_H
#define SW_SIMD_WINDOWS_H

#include "simd/tiers.h"

enum {
    SW_SIEVE_CODES = 32,
    SW_SIEVE_STEP = 2 * SW_WIDEST_VECTOR, /* the text is read in whole steps, and on to the farthest offset */
    SW_SIEVE_FAILED = UINT8_MAX,
    SW_TRIAL_LANES = SW_WIDEST_VECTOR,
    SW_NO_WINDOW = INT8_MIN
};

/* What the code at this offset in a window loses. */
typedef struct {
    uint8_t losses[SW_SIEVE_CODES];
    size_t offset;
} sw_sieve_test;

/* One motif, in the lanes of many windows. A window passes if its losses add up to less than SW_SIEVE_FAILED. */
typedef struct {
    sw_sieve_test *tests;
    size_t count;
    bool narrow; /* all codes are below 16 */
} sw_sieve;

/* Many motifs, in the lanes of one window. A motif scores each of its `chunks` by the word that starts it. */
typedef struct {
    const int8_t (*scores)[SW_TRIAL_LANES]; /* by chunk, then by word */
    size_t chunks, chunk_width, word_count;
} sw_trials;

typedef struct {
    /* Lists the starts below `count` that pass, rising, and returns how many. `passed` has SW_SIEVE_STEP to spare. */
    size_t (*sift)(const sw_sieve *sieve, const uint8_t *codes, size_t count, uint32_t *passed);
    /* Each lane's best score among the windows, which begin with their `starts` unless that is SW_NO_WINDOW. */
    void (*try_windows)(const sw_trials *trials, const uint8_t *words, const int8_t *starts, size_t count,
                        int8_t best[SW_TRIAL_LANES]);
} sw_window_kernels;

static inline const sw_window_kernels *sw_window_kernels_for(swathe_tier tier) {
    SW_RETURN_TIER_TABLE(sw_window_kernels, sw_windows, tier);
}

#endif
