/* The definitions of the window kernels. */
#include "simd/windows.h"

#include "simd/pairs.h"

static size_t sift(const sw_sieve *sieve, const uint8_t *codes, size_t count, uint32_t *passed) {
    size_t found = 0;
    for (size_t start = 0; start < count; start++) {
        size_t lost = 0;
        for (size_t k = 0; k < sieve->count; k++) lost += sieve->tests[k].losses[codes[start + sieve->tests[k].offset]];
        if (lost < SW_SIEVE_FAILED) passed[found++] = (uint32_t)start;
    }
    return found;
}

static void try_windows(const sw_trials *trials, const uint8_t *words, const int8_t *starts, size_t count,
                        int8_t best[SW_TRIAL_LANES]) {
    for (size_t lane = 0; lane < SW_TRIAL_LANES; lane++) {
        int32_t most = INT8_MIN;
        for (size_t i = 0; i < count; i++) {
            int32_t sum = (int32_t)starts[i];
            for (size_t chunk = 0; chunk < trials->chunks; chunk++) {
                sum += trials->scores[chunk * trials->word_count + words[i + chunk * trials->chunk_width]][lane];
                sum = sw_least(sw_most(sum, INT8_MIN), INT8_MAX);
            }
            if (starts[i] != SW_NO_WINDOW) most = sw_most(most, sum);
        }
        best[lane] = (int8_t)most;
    }
}

const sw_window_kernels sw_windows_scalar = {sift, try_windows};
