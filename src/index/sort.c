#include "index/sort.h"

#include "base/machine.h"

enum { FEW = 40, MANY = 1500, WIDEST_DIGIT = 11 };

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
