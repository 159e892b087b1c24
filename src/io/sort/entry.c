#include "io/sort/entry.h"

#include <string.h>

enum { FEW = 32, MOST_DIGIT_BITS = 11 };

static void sort_few(sw_sort_handle *handles, size_t count) {
    for (size_t i = 1; i < count; i++) {
        const sw_sort_handle moved = handles[i];
        size_t at = i;
        for (; at && handles[at - 1].key > moved.key; at--) handles[at] = handles[at - 1];
        handles[at] = moved;
    }
}

/* Deals the handles out by the highest bits in which their keys differ, and then sorts each pile. */
static void sort_by_key(sw_sort_handle *handles, sw_sort_handle *spare, size_t count) {
    if (count <= FEW) {
        sort_few(handles, count);
        return;
    }
    uint64_t differing = 0;
    for (size_t i = 1; i < count; i++) differing |= handles[i].key ^ handles[0].key;
    if (!differing) return;
    const int width = 64 - __builtin_clzll(differing), wanted = 63 - __builtin_clzll(count);
    const int bits = wanted < MOST_DIGIT_BITS ? wanted : MOST_DIGIT_BITS, shift = width > bits ? width - bits : 0;
    const size_t piles = (size_t)1 << bits;
    uint32_t next[1 << MOST_DIGIT_BITS];
    memset(next, 0, piles * sizeof *next);
    for (size_t i = 0; i < count; i++) next[handles[i].key >> shift & (piles - 1)]++;
    for (uint32_t pile = 0, begin = 0; pile < piles; pile++) {
        const uint32_t size = next[pile];
        next[pile] = begin;
        begin += size;
    }
    for (size_t i = 0; i < count; i++) spare[next[handles[i].key >> shift & (piles - 1)]++] = handles[i];
    memcpy(handles, spare, count * sizeof *handles);
    for (size_t pile = 0, begin = 0; pile < piles; begin = next[pile++])
        if (next[pile] - begin > 1) sort_by_key(handles + begin, spare, next[pile] - begin);
}

void sw_sort_handles(sw_sort_handle *handles, sw_sort_handle *spare, size_t count) {
    sort_by_key(handles, spare, count);
    for (size_t begin = 0, end = 1; begin < count; begin = end++) {
        while (end < count && handles[end].key == handles[begin].key) end++;
        if (end - begin == 1) continue;
        for (size_t i = begin; i < end; i++) handles[i].key = handles[i].entry->key.minor;
        sort_by_key(handles + begin, spare, end - begin);
    }
}
