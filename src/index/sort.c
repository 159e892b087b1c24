#include "index/sort.h"

#include "base/machine.h"

enum { FEW = 40, MANY = 1500, WIDEST_DIGIT = 11, LOOK_AHEAD = 48, POOR_ROUNDS_ALLOWED = 2 };

void sw_sort_scratch_free(sw_sort_scratch *scratch) {
    sw_pages_free(scratch->at, scratch->capacity * sizeof *scratch->at);
    *scratch = (sw_sort_scratch){0};
}

bool sw_sort_scratch_fit(sw_sort_scratch *scratch, size_t count) {
    size_t wanted = SW_MAX(count, (size_t)SW_SCRATCH_KEPT);
    if (wanted == scratch->capacity) return true;
    sw_sort_scratch_free(scratch);
    scratch->at = sw_pages_take(wanted * sizeof *scratch->at);
    scratch->capacity = scratch->at ? wanted : 0;
    return scratch->at;
}

static void insertion_sort(uint64_t *entries, size_t count) {
    for (size_t i = 1; i < count; i++) {
        uint64_t entry = entries[i];
        size_t at = i;
        for (; at && entries[at - 1] > entry; at--) entries[at] = entries[at - 1];
        entries[at] = entry;
    }
}

static inline __attribute__((always_inline)) void radix_sort(uint64_t *entries, size_t count, unsigned key_bits,
                                                             unsigned digits, uint64_t *scratch) {
    const unsigned digit_bits = (key_bits + digits - 1) / digits;
    const size_t values = (size_t)1 << digit_bits;
    size_t tables[3 << WIDEST_DIGIT];
    memset(tables, 0, digits * values * sizeof *tables);
    for (size_t i = 0; i < count; i++) {
        uint64_t key = entries[i] >> (64 - key_bits);
        for (unsigned digit = 0; digit < digits; digit++, key >>= digit_bits)
            tables[digit * values + (key & (values - 1))]++;
    }
    uint64_t *from = entries, *to = scratch;
    for (unsigned digit = 0, shift = 64 - key_bits; digit < digits && shift < 64; digit++, shift += digit_bits) {
        size_t *places = tables + digit * values;
        if (places[from[0] >> shift & (values - 1)] == count) continue;
        for (size_t value = 0, total = 0; value < values; value++) {
            size_t size = places[value];
            places[value] = total;
            total += size;
        }
        for (size_t i = 0; i < count; i++) to[places[from[i] >> shift & (values - 1)]++] = from[i];
        uint64_t *filled = to;
        to = from;
        from = filled;
    }
    if (from != entries) memcpy(entries, from, count * sizeof *entries);
}

/* In a repeat most keys are the same one. If so, this sorts only the others, around them. */
static bool sort_around_common_key(uint64_t *entries, size_t count, unsigned key_bits, uint64_t *scratch) {
    const unsigned shift = 64 - key_bits;
    const uint64_t common = entries[count / 2] >> shift;
    if (common != entries[count / 4] >> shift && common != entries[count - count / 4] >> shift) return false;
    size_t others = 0, equal = 0, below = 0;
    for (size_t i = 0; i < count; i++) others += entries[i] >> shift != common;
    if (others > count / 2) return false;
    if (!others) return true;
    for (size_t i = 0; i < count; i++) {
        uint64_t entry = entries[i];
        scratch[i - equal] = entries[equal] = entry;
        equal += entry >> shift == common;
        below += entry >> shift < common;
    }
    sw_sort_by_key(scratch, others, key_bits, scratch + others);
    memmove(entries + below, entries, equal * sizeof *entries);
    memcpy(entries, scratch, below * sizeof *entries);
    memcpy(entries + below + equal, scratch + below, (others - below) * sizeof *entries);
    return true;
}

void sw_sort_by_key(uint64_t *entries, size_t count, unsigned key_bits, uint64_t *scratch) {
    if (count < FEW) insertion_sort(entries, count);
    else if (sort_around_common_key(entries, count, key_bits, scratch)) return;
    else if (count < MANY) radix_sort(entries, count, key_bits, 5, scratch);
    else radix_sort(entries, count, key_bits, 3, scratch);
}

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
static inline int compare(const tie_sorter *sorter, uint64_t first, uint64_t second, uint64_t depth) {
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

static inline const uint64_t *text_at(const tie_sorter *sorter, uint64_t entry, uint64_t depth) {
    return sorter->text.words + (sw_entry_position(entry, sorter->key_mask) + depth) / SW_WORD_BASES;
}

static inline size_t tie_end(const uint64_t *entries, size_t begin, size_t count, uint64_t key_mask) {
    size_t end = begin + 1;
    while (end < count && !((entries[begin] ^ entries[end]) & key_mask)) end++;
    return end;
}

/* Sorts suffixes whose first `depth` bases are equal: by further keys while those split them well. */
static void sort_tie(const tie_sorter *sorter, uint64_t *entries, size_t count, uint64_t depth, int poor_rounds) {
    if (count == 2 || poor_rounds > POOR_ROUNDS_ALLOWED || depth + sorter->key_bases > sw_cover_period(sorter->cover)) {
        sort_by_comparing(sorter, entries, count, depth);
        return;
    }
    const uint64_t key_mask = sorter->key_mask;
    for (size_t i = 0; i < count; i++) {
        if (i + LOOK_AHEAD < count) __builtin_prefetch(text_at(sorter, entries[i + LOOK_AHEAD], depth));
        uint64_t at = SW_MIN(sw_entry_position(entries[i], key_mask) + depth, sorter->text.length);
        entries[i] = (sw_text_word(&sorter->text, at) & key_mask) | (entries[i] & ~key_mask);
    }
    sw_sort_by_key(entries, count, 2 * sorter->key_bases, sorter->scratch);
    for (size_t begin = 0, end; begin < count; begin = end) {
        end = tie_end(entries, begin, count, key_mask);
        if (end - begin > 1)
            sort_tie(sorter, entries + begin, end - begin, depth + sorter->key_bases,
                     poor_rounds + (end - begin > count - count / 8 - 1));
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
            size_t next = sorted++ % SW_COUNT_OF(queue);
            sort_tie(&sorter, entries + queue[next].begin, queue[next].count, depth, 0);
        }
    }
}
