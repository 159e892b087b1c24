/* The filter: words are tallied by diagonal, and a high tally is extended without gaps. */
#ifndef SW_SEARCH_SEEDS_H
#define SW_SEARCH_SEEDS_H

#include "search/words.h"

/* The middle of an ungapped alignment that is unlikely by chance. */
typedef struct {
    const sw_frame *frame;
    uint32_t target;
    int32_t row, column; /* from 0 */
} sw_search_seed;

/* Starts zeroed. */
typedef struct {
    SW_ARRAY(uint32_t) diagonals;
    SW_ARRAY(sw_search_seed) seeds; /* by frame, target, column and row */
} sw_seeder;

/* Replaces the seeder's seeds. Proteins may have 2^24 letters in all, with a spacer for each. False when out of memory.
 */
bool sw_find_seeds(sw_seeder *seeder, const sw_scoring *scoring, const sw_word_table *table, const sw_named *targets,
                   size_t count);

#endif
