/* Every tier's window kernels give the scalar one's results. */
#include "simd/windows.h"
#include "support/check.h"

#include <string.h>

enum { LONGEST = 400, FARTHEST = 40, MOST_TESTS = 6, MOST_CHUNKS = 5, WORDS = 20 };

static bool sift_matches_scalar(swathe_tier tier, sw_random *random) {
    sw_sieve_test tests[MOST_TESTS];
    uint8_t codes[LONGEST + SW_SIEVE_STEP + FARTHEST];
    uint32_t want[LONGEST + SW_SIEVE_STEP], got[LONGEST + SW_SIEVE_STEP];
    const sw_sieve sieve = {tests, sw_random_below(random, MOST_TESTS + 1), sw_random_below(random, 2)};
    for (size_t k = 0; k < sieve.count; k++) {
        tests[k].offset = sw_random_below(random, FARTHEST);
        for (size_t code = 0; code < SW_SIEVE_CODES; code++)
            tests[k].losses[code] = (uint8_t)(51 * sw_random_below(random, 6) - code % 2);
    }
    for (size_t i = 0; i < sizeof codes; i++)
        codes[i] = (uint8_t)sw_random_below(random, sieve.narrow ? 16 : SW_SIEVE_CODES);
    const size_t count = sw_random_below(random, LONGEST);
    const size_t found = sw_window_kernels_for(SWATHE_TIER_SCALAR)->sift(&sieve, codes, count, want);
    return sw_window_kernels_for(tier)->sift(&sieve, codes, count, got) == found &&
           memcmp(want, got, found * sizeof *got) == 0;
}

static bool trials_match_scalar(swathe_tier tier, sw_random *random) {
    int8_t scores[MOST_CHUNKS * WORDS][SW_TRIAL_LANES], starts[FARTHEST], want[SW_TRIAL_LANES], got[SW_TRIAL_LANES];
    uint8_t words[FARTHEST + 4 * MOST_CHUNKS];
    const sw_trials trials = {(const int8_t(*)[SW_TRIAL_LANES])scores, 1 + sw_random_below(random, MOST_CHUNKS),
                              1 + sw_random_below(random, 4), WORDS};
    for (size_t i = 0; i < sizeof scores; i++)
        scores[i / SW_TRIAL_LANES][i % SW_TRIAL_LANES] = (int8_t)((int)sw_random_below(random, 160) - 100);
    for (size_t i = 0; i < sizeof words; i++) words[i] = (uint8_t)sw_random_below(random, WORDS);
    for (size_t i = 0; i < sizeof starts; i++) starts[i] = (int8_t)(INT8_MIN + 32 * (int)sw_random_below(random, 6));
    const size_t count = sw_random_below(random, FARTHEST);
    sw_window_kernels_for(SWATHE_TIER_SCALAR)->try_windows(&trials, words, starts, count, want);
    sw_window_kernels_for(tier)->try_windows(&trials, words, starts, count, got);
    return memcmp(want, got, sizeof want) == 0;
}

int main(void) {
    static const property properties[] = {{"sift_matches_scalar", sift_matches_scalar, 200},
                                          {"trials_match_scalar", trials_match_scalar, 100}};
    return check_on_every_tier(properties, sizeof properties / sizeof *properties);
}
