/* Sorts the suffixes of one bucket by their keys. `scratch` has room for as many entries. */
#ifndef SW_INDEX_SORT_H
#define SW_INDEX_SORT_H

#include "base/array.h"
#include "index/suffixes.h"

/* A thread's scratch. Starts zeroed. */
typedef struct {
    uint64_t *at;
    size_t capacity;
} sw_sort_scratch;

/* Makes room for `count` entries, and gives back what a huge bucket took. False when out of memory. */
bool sw_sort_scratch_fit(sw_sort_scratch *scratch, size_t count);
void sw_sort_scratch_free(sw_sort_scratch *scratch);
enum { SW_SCRATCH_KEPT = 1 << 19 }; /* entries that it may hold on to */

/* Sorts words by their top `key_bits`, at most 33. Those with equal keys must be in ascending order, and stay so. */
void sw_sort_by_key(uint64_t *entries, size_t count, unsigned key_bits, uint64_t *scratch);

#endif
