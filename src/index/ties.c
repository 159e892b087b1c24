#include "index/ties.h"

#include "base/random.h"
#include "index/sort.h"

enum {
    LOOK_AHEAD = 48,
    FEW_TO_COMPARE = 4,
    WORTH_A_TASK = 1 << 16,
    FEW_RUNS = 4,
    CACHED_TIE = 2048,
    DEEPEST_SPLIT = 160
};

/* What sorting ties needs, in one place that the entries cannot alias. */
typedef struct {
    sw_sort_text text;
    const sw_cover *cover;
    const uint32_t *ranks;
    uint64_t key_mask;
    unsigned key_bases;
    uint64_t *scratch;
} tie_sorter;

/* Compares two suffixes whose first `depth` bases are equal. Only without ranks can it return 0. */
static inline __attribute__((always_inline)) int compare(const tie_sorter *sorter, uint64_t first, uint64_t second,
                                                         uint64_t depth) {
    const uint64_t a = sw_entry_position(first, sorter->key_mask), b = sw_entry_position(second, sorter->key_mask);
    const uint64_t distance = sorter->ranks ? sw_cover_distance(sorter->cover, a, b) : sw_cover_period(sorter->cover);
    const uint64_t shorter = sorter->text.length - SW_MAX(a, b), limit = SW_MIN(distance, shorter);
    for (; depth < limit; depth += SW_WORD_BASES) {
        uint64_t x = sw_text_word(&sorter->text, a + depth), y = sw_text_word(&sorter->text, b + depth);
        /* Without ranks, exactly a period must be compared, or ties would not be transitive. */
        if (x != y && (sorter->ranks || depth + (unsigned)__builtin_clzll(x ^ y) / 2 < distance)) return x < y ? -1 : 1;
    }
    if (shorter < distance + (sorter->ranks != NULL)) return a > b ? -1 : 1;
    if (!sorter->ranks) return 0;
    return sorter->ranks[sw_cover_index(sorter->cover, a + distance)] <
                   sorter->ranks[sw_cover_index(sorter->cover, b + distance)]
               ? -1
               : 1;
}

static void reverse(uint64_t *entries, size_t count) {
    for (size_t i = 0; i < count / 2; i++) {
        uint64_t entry = entries[i];
        entries[i] = entries[count - 1 - i];
        entries[count - 1 - i] = entry;
    }
}

/* Makes the longest run at the start ascend, and returns its length. */
static size_t take_run(const tie_sorter *sorter, uint64_t *entries, size_t count, uint64_t depth) {
    if (count < 2) return count;
    bool descending = compare(sorter, entries[0], entries[1], depth) > 0;
    size_t length = 2;
    while (length < count && (compare(sorter, entries[length - 1], entries[length], depth) > 0) == descending) length++;
    if (descending) reverse(entries, length);
    return length;
}

static void merge(const tie_sorter *sorter, uint64_t *entries, size_t middle, size_t end, uint64_t depth) {
    uint64_t *left = memcpy(sorter->scratch, entries, middle * sizeof *entries);
    size_t i = 0, j = middle, out = 0;
    while (i < middle && j < end)
        entries[out++] = compare(sorter, left[i], entries[j], depth) <= 0 ? left[i++] : entries[j++];
    memcpy(entries + out, left + i, (middle - i) * sizeof *entries);
}

/* A merge sort of natural runs: the copies in a tandem array come in order, or in reverse, and take linear time. */
static void sort_by_comparing(const tie_sorter *sorter, uint64_t *entries, size_t count, uint64_t depth) {
    size_t begins[66], runs = 0;
    for (size_t end = 0; end < count;) {
        begins[runs++] = end;
        end += take_run(sorter, entries + end, count - end, depth);
        for (; runs > 1; runs--) {
            size_t first = begins[runs - 2], middle = begins[runs - 1];
            if (end < count && middle - first >= 2 * (end - middle)) break;
            merge(sorter, entries + first, middle - first, end - first, depth);
        }
    }
    for (size_t i = 1; !sorter->ranks && i < count; i++)
        if (compare(sorter, entries[i - 1], entries[i], depth) == 0) entries[i] |= SW_TIED;
}

/* Moves the entries below the pivot to the front, and returns how many there are. The pivot's side of each comparison
 * is one of a period's worth of ranks, which stay in the cache. */
static size_t split(const tie_sorter *sorter, uint64_t *restrict entries, size_t count, uint64_t pivot,
                    uint64_t *restrict scratch) {
    const sw_cover *cover = sorter->cover;
    const uint32_t *ranks = sorter->ranks;
    const uint64_t key_mask = sorter->key_mask, period = sw_cover_period(cover), length = sorter->text.length;
    const uint64_t b = sw_entry_position(pivot, key_mask);
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        const uint64_t entry = entries[below] = scratch[i - below] = entries[i], a = sw_entry_position(entry, key_mask);
        const uint64_t distance = sw_cover_distance(cover, a, b);
        if (SW_MAX(a, b) + period >= length) below += compare(sorter, entry, pivot, period) < 0;
        else below += ranks[sw_cover_index(cover, a + distance)] < ranks[sw_cover_index(cover, b + distance)];
    }
    memcpy(entries + below, scratch, (count - below) * sizeof *entries);
    return below;
}

/* Quicksort, for suffixes that only their ranks tell apart. Splitting has no branch to mispredict, as merging has. */
static void sort_by_splitting(const tie_sorter *shared, uint64_t *entries, size_t count, uint64_t *scratch,
                              int levels) {
    tie_sorter sorter = *shared;
    const uint64_t period = sw_cover_period(sorter.cover);
    for (; count > FEW_TO_COMPARE && levels < DEEPEST_SPLIT; levels++) {
        const uint64_t pivot = entries[(sw_mix(count + (unsigned)levels) >> 40) * count >> 24];
        const size_t below = split(&sorter, entries, count, pivot, scratch);
        if (below < WORTH_A_TASK) {
            sort_by_splitting(shared, entries, below, scratch, levels + 1);
        } else {
#pragma omp task
            sort_by_splitting(shared, entries, below, scratch, levels + 1);
        }
        entries += below;
        scratch += below;
        count -= below;
    }
    sorter.scratch = scratch;
    sort_by_comparing(&sorter, entries, count, period);
}

/* For suffixes that are equal for a whole period. */
static void sort_by_ranks(const tie_sorter *sorter, uint64_t *entries, size_t count) {
    const uint64_t period = sw_cover_period(sorter->cover);
    size_t runs = 0;
    for (size_t i = 0; sorter->ranks && i < SW_MIN(count, CACHED_TIE); i++) {
        const uint32_t *ranks =
            sorter->ranks + sw_cover_index(sorter->cover, sw_entry_position(entries[i], sorter->key_mask));
        __builtin_prefetch(ranks);
        __builtin_prefetch(ranks + sorter->cover->size - 1);
    }
    for (size_t end = 0; sorter->ranks && end < count && runs <= FEW_RUNS; runs++)
        end += take_run(sorter, entries + end, count - end, period);
    if (runs <= FEW_RUNS) {
        sort_by_comparing(sorter, entries, count, period);
    } else if (count < WORTH_A_TASK) {
        sort_by_splitting(sorter, entries, count, sorter->scratch, 0);
    } else {
#pragma omp taskgroup
        sort_by_splitting(sorter, entries, count, sorter->scratch, 0);
    }
}

static inline const uint64_t *text_at(const tie_sorter *sorter, uint64_t entry, uint64_t depth) {
    return sorter->text.words + (sw_entry_position(entry, sorter->key_mask) + depth) / SW_WORD_BASES;
}

static inline size_t tie_end(const uint64_t *entries, size_t begin, size_t count, uint64_t key_mask) {
    size_t end = begin + 1;
    while (end < count && !((entries[begin] ^ entries[end]) & key_mask)) end++;
    return end;
}

static inline uint64_t word_at(const tie_sorter *sorter, uint64_t entry, uint64_t depth) {
    return sw_text_word(&sorter->text, SW_MIN(sw_entry_position(entry, sorter->key_mask) + depth, sorter->text.length));
}

static void sort_tie(const tie_sorter *sorter, uint64_t *entries, size_t count, uint64_t depth);

/* For copies of a repeat, which a key hardly splits: orders them by where each first differs from one of them. */
static void sort_around_pivot(const tie_sorter *sorter, uint64_t *entries, size_t count, uint64_t depth) {
    const uint64_t period = sw_cover_period(sorter->cover), key_mask = sorter->key_mask;
    const unsigned key_bits = sorter->cover->period_shift + 1;
    uint64_t pivot[SW_LONGEST_PERIOD / SW_WORD_BASES];
    for (uint64_t at = depth; at < period; at += SW_WORD_BASES)
        pivot[(at - depth) / SW_WORD_BASES] = word_at(sorter, entries[count / 2], at);
    for (size_t i = 0; i < count; i++) {
        if (i + LOOK_AHEAD < count) __builtin_prefetch(text_at(sorter, entries[i + LOOK_AHEAD], depth));
        uint64_t key = period; /* the smaller come before it, earliest first, and the larger after it, latest first */
        for (uint64_t at = depth, *wanted = pivot; at < period; at += SW_WORD_BASES, wanted++) {
            const uint64_t word = word_at(sorter, entries[i], at);
            if (word == *wanted) continue;
            at = SW_MIN(at + (unsigned)__builtin_clzll(word ^ *wanted) / 2, period);
            key = word < *wanted ? at : 2 * period - at;
            break;
        }
        entries[i] = key << (64 - key_bits) | (entries[i] & ~key_mask);
    }
    sw_sort_by_key(entries, count, key_bits, sorter->scratch);
    for (size_t begin = 0, end; begin < count; begin = end) {
        const uint64_t key = entries[begin] >> (64 - key_bits);
        end = tie_end(entries, begin, count, key_mask);
        if (end - begin > 1) sort_tie(sorter, entries + begin, end - begin, SW_MIN(key, 2 * period - key));
    }
}

/* Sorts suffixes whose first `depth` bases are equal: by further keys while those split them well. */
static void sort_tie(const tie_sorter *sorter, uint64_t *entries, size_t count, uint64_t depth) {
    const uint64_t key_mask = sorter->key_mask, period = sw_cover_period(sorter->cover);
    if (count == 2 || depth + sorter->key_bases > period) {
        if (depth >= period) sort_by_ranks(sorter, entries, count);
        else sort_by_comparing(sorter, entries, count, depth);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        if (i + LOOK_AHEAD < count) __builtin_prefetch(text_at(sorter, entries[i + LOOK_AHEAD], depth));
        entries[i] = (word_at(sorter, entries[i], depth) & key_mask) | (entries[i] & ~key_mask);
    }
    sw_sort_by_key(entries, count, 2 * sorter->key_bases, sorter->scratch);
    for (size_t begin = 0, end; begin < count; begin = end) {
        end = tie_end(entries, begin, count, key_mask);
        if (end - begin >= count - count / 8)
            sort_around_pivot(sorter, entries + begin, end - begin, depth + sorter->key_bases);
        else if (end - begin > 1) sort_tie(sorter, entries + begin, end - begin, depth + sorter->key_bases);
    }
}

/* Two suffixes whose next words are equal too are likely to be decided by their ranks. */
static inline __attribute__((always_inline)) void prefetch_for_pair(const tie_sorter *sorter, const uint64_t *pair,
                                                                    uint64_t depth) {
    if (!sorter->ranks || word_at(sorter, pair[0], depth) != word_at(sorter, pair[1], depth)) return;
    const uint64_t a = sw_entry_position(pair[0], sorter->key_mask), b = sw_entry_position(pair[1], sorter->key_mask);
    const uint64_t distance = sw_cover_distance(sorter->cover, a, b);
    if (SW_MAX(a, b) + distance >= sorter->text.length) return;
    for (int i = 0; i < 2; i++) {
        __builtin_prefetch(sorter->ranks + sw_cover_index(sorter->cover, (i ? b : a) + distance));
        __builtin_prefetch(text_at(sorter, pair[i], SW_MIN(distance, depth + 8 * SW_WORD_BASES)));
    }
}

void sw_sort_ties(const sw_suffixes *suffixes, uint64_t *entries, size_t count, uint64_t *scratch) {
    const uint64_t key_mask = sw_key_mask(suffixes), depth = suffixes->bucket_bases + suffixes->key_bases;
    const tie_sorter sorter = {suffixes->text, &suffixes->cover,    suffixes->ranks,
                               key_mask,       suffixes->key_bases, scratch};
    /* Ties are found some way ahead of being sorted, so that their text is in the cache by then. */
    struct {
        size_t begin, count;
    } queue[LOOK_AHEAD / 4];
    size_t queued = 0, sorted = 0;
    for (size_t at = 0; at < count || sorted < queued;) {
        if (at < count && queued - sorted < SW_COUNT_OF(queue)) {
            while (at + 1 < count && (entries[at] ^ entries[at + 1]) & key_mask) at++;
            size_t begin = at;
            at = tie_end(entries, begin, count, key_mask);
            if (at - begin < 2) continue;
            for (size_t i = begin; i < SW_MIN(at, begin + LOOK_AHEAD); i++) {
                __builtin_prefetch(text_at(&sorter, entries[i], depth));
                __builtin_prefetch(text_at(&sorter, entries[i], depth) + 2);
            }
            queue[queued % SW_COUNT_OF(queue)].begin = begin;
            queue[queued++ % SW_COUNT_OF(queue)].count = at - begin;
        } else {
            const size_t halfway = (sorted + queued) / 2 % SW_COUNT_OF(queue), next = sorted++ % SW_COUNT_OF(queue);
            if (queue[halfway].count == 2) prefetch_for_pair(&sorter, entries + queue[halfway].begin, depth);
            sort_tie(&sorter, entries + queue[next].begin, queue[next].count, depth);
        }
    }
}
