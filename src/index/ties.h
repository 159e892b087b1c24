/* Sorts the suffixes of a bucket whose keys are equal. */
#ifndef SW_INDEX_TIES_H
#define SW_INDEX_TIES_H

#include "index/suffixes.h"

/* Finishes a bucket that is sorted by key, and spoils the keys. Without ranks, it sorts by a period's worth of bases
 * and sets SW_TIED. `scratch` has room for as many entries. */
void sw_sort_ties(const sw_suffixes *suffixes, uint64_t *entries, size_t count, uint64_t *scratch);

#endif
