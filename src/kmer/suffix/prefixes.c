/* The LCP array. In text order, each suffix shares at most one letter less with the row above than the one before did.
 * So a sample of them, which stays in the cache, gives all the others a start (Karkkainen, Manzini and Puglisi). */
#include "base/error.h"
#include "base/machine.h"
#include "kmer/suffix/tree.h"
#include "simd/packed.h"

enum { SPACING = 16, AHEAD = 32, ROWS_PER_THREAD = 1 << 16, ROWS_PER_REPORT = 1 << 22 };

/* How many of 8 letters match. Terminators match nothing, not even each other. */
static inline int32_t shared_in_word(const char *a, const char *b) {
    const uint64_t ones = UINT64_MAX / UINT8_MAX, word = sw_load_word(a);
    const uint64_t stops = (word ^ sw_load_word(b)) | ((word - ones) & ~word & ones << 7);
    return __builtin_ctzll(stops | (uint64_t)1 << 63) / 8 + !stops;
}

/* Two words at a time, so that the first step nearly always ends it. */
static inline int32_t shared_letters(const char *a, const char *b) {
    for (int32_t count = 0;; count += 16) {
        const int32_t first = shared_in_word(a + count, b + count),
                      second = shared_in_word(a + count + 8, b + count + 8);
        const int32_t both = first + (second & -(first / 8));
        if (both < 16) return count + both;
    }
}

/* For each sampled offset, finds the suffix in the row above, and replaces that with the letters that they share. */
static void measure_sample(const swathe_suffix_tree *tree, int32_t *sample, int32_t count, int threads) {
    const int32_t rows = tree->rows, *suffixes = tree->suffixes;
    const char *text = tree->text;
#pragma omp parallel num_threads(threads)
    {
        int32_t shared = 0;
#pragma omp for schedule(static)
        for (int32_t row = 0; row < rows; row++)
            if (suffixes[row] % SPACING == 0) sample[suffixes[row] / SPACING] = row ? suffixes[row - 1] : rows;
#pragma omp for schedule(static)
        for (int32_t i = 0; i < count; i++) {
            if (i + AHEAD < count) __builtin_prefetch(text + __atomic_load_n(sample + i + AHEAD, __ATOMIC_RELAXED));
            shared += shared_letters(text + i * SPACING + shared, text + sample[i] + shared);
            __atomic_store_n(sample + i, shared, __ATOMIC_RELAXED);
            shared = SW_MAX(shared - SPACING, 0);
        }
    }
}

static inline int32_t least_shared(const int32_t *sample, uint32_t offset) {
    const int32_t least = sample[offset / SPACING] - (int32_t)(offset % SPACING);
    return least & -(least > 0);
}

static void measure_rows(const swathe_suffix_tree *tree, const int32_t *sample, int32_t begin, int32_t end,
                         int threads) {
    const int32_t *suffixes = tree->suffixes, last_fetching = tree->rows - 2 * AHEAD;
    const char *text = tree->text;
    int32_t *lcp = tree->lcp;
#pragma omp parallel for num_threads(threads) schedule(static)
    for (int32_t row = begin; row < end; row++) {
        if (row < last_fetching) {
            const char *ahead = text + least_shared(sample, (uint32_t)suffixes[row + AHEAD]);
            __builtin_prefetch(sample + (uint32_t)suffixes[row + 2 * AHEAD] / SPACING);
            for (int i = 0; i < 4; i++) __builtin_prefetch(ahead + suffixes[row + AHEAD - i / 2] + i % 2 * 15);
        }
        const int32_t least = least_shared(sample, (uint32_t)suffixes[row]);
        lcp[row] = least + shared_letters(text + suffixes[row] + least, text + suffixes[row - 1] + least);
    }
}

swathe_status sw_measure_prefixes(swathe_suffix_tree *tree, const swathe_suffix_tree_options *options,
                                  swathe_error *err) {
    const int threads = sw_threads_for(options->threads, (uint64_t)tree->rows / ROWS_PER_THREAD);
    const int32_t count = (tree->rows - 1) / SPACING + 1;
    int32_t *sample = sw_pages_take((size_t)count * sizeof *sample);
    if (!sample) return sw_fail_memory(err);
    measure_sample(tree, sample, count, threads);
    swathe_status status = SWATHE_OK;
    for (int32_t begin = 1, end; begin < tree->rows && status == SWATHE_OK; begin = end) {
        end = SW_MIN(begin + ROWS_PER_REPORT, tree->rows);
        measure_rows(tree, sample, begin, end, threads);
        const swathe_progress progress = {"comparing", "suffixes", (uint64_t)end, (double)end / tree->rows};
        status = sw_report(&options->observer, progress, err);
    }
    sw_pages_free(sample, (size_t)count * sizeof *sample);
    return status;
}
