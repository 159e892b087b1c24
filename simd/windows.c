#include "simd/windows.h"

#include "simd/gotoh.h"

enum { STEP_VECTORS = SW_SIEVE_STEP / VEC_BYTES, TRIAL_VECTORS = SW_TRIAL_LANES / VEC_BYTES };

SPECIALISED size_t sift_as(bool narrow, const sw_sieve *sieve, const uint8_t *codes, size_t count, uint32_t *passed) {
    const sw_sieve_test *tests = sieve->tests, *end = tests + sieve->count;
    const vec failed = vec_splat_u8(SW_SIEVE_FAILED);
    size_t found = 0;
    for (size_t first = 0; first < count; first += SW_SIEVE_STEP) {
        vec lost[STEP_VECTORS], least = failed;
        for (size_t v = 0; v < STEP_VECTORS; v++) lost[v] = vec_zero();
        for (const sw_sieve_test *test = tests; test < end; test++) {
            for (size_t v = 0; v < STEP_VECTORS; v++) {
                const vec index = vec_load(codes + first + test->offset + v * VEC_BYTES);
                lost[v] = vec_add_sat_u8(lost[v], narrow ? vec_lookup(vec_load_table(test->losses), index)
                                                         : vec_lookup_long(test->losses, 2, index));
            }
        }
        const uint64_t all = vec_equal_bits(failed, failed);
        for (size_t v = 0; v < STEP_VECTORS; v++) least = vec_min_u8(least, lost[v]);
        if (vec_equal_bits(least, failed) == all) continue;
        for (size_t v = 0; v < STEP_VECTORS; v++)
            for (uint64_t bits = vec_equal_bits(lost[v], failed) ^ all; bits; bits &= bits - 1)
                passed[found++] = (uint32_t)(first + v * VEC_BYTES + (size_t)__builtin_ctzll(bits));
    }
    while (found && passed[found - 1] >= count) found--;
    return found;
}

static size_t sift(const sw_sieve *sieve, const uint8_t *codes, size_t count, uint32_t *passed) {
    return sieve->narrow ? sift_as(true, sieve, codes, count, passed) : sift_as(false, sieve, codes, count, passed);
}

static void try_windows(const sw_trials *trials, const uint8_t *words, const int8_t *starts, size_t count,
                        int8_t best[SW_TRIAL_LANES]) {
    const sw_trials t = *trials;
    vec most[TRIAL_VECTORS], sum[TRIAL_VECTORS];
    for (size_t v = 0; v < TRIAL_VECTORS; v++) most[v] = cells_bottom(1);
    for (size_t i = 0; i < count; i++) {
        if (starts[i] == SW_NO_WINDOW) continue;
        for (size_t v = 0; v < TRIAL_VECTORS; v++) sum[v] = cells_splat(1, starts[i]);
        for (size_t chunk = 0; chunk < t.chunks; chunk++) {
            const int8_t *scores = t.scores[chunk * t.word_count + words[i + chunk * t.chunk_width]];
            for (size_t v = 0; v < TRIAL_VECTORS; v++) sum[v] = cells_add(1, sum[v], vec_load(scores + v * VEC_BYTES));
        }
        for (size_t v = 0; v < TRIAL_VECTORS; v++) most[v] = cells_max(1, most[v], sum[v]);
    }
    for (size_t v = 0; v < TRIAL_VECTORS; v++) vec_store(best + v * VEC_BYTES, most[v]);
}

const sw_window_kernels SW_TIER_TABLE(sw_windows) = {sift, try_windows};
