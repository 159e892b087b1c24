/* The table of the words that score well against a group of frames (Altschul and others 1990). The frames are laid
 * end to end, so that one pass over a target serves them all. */
#ifndef SW_SEARCH_WORDS_H
#define SW_SEARCH_WORDS_H

#include "search/queries.h"

enum {
    SW_PROTEIN_WORD = 3,
    SW_PROTEIN_BITS = 5,
    SW_SPACER = 64 /* frames start at multiples of this, and are at least this far apart; so are targets */
};

/* Weights of words are in BLOSUM62's units, whatever the matrix. */
#define SW_NATS_PER_WEIGHT 0.3176

typedef struct {
    const sw_frame *frame;
    uint32_t start;
} sw_placed_frame;

/* Starts zeroed. */
typedef struct {
    SW_ARRAY(sw_placed_frame) by_place; /* for each SW_SPACER places */
    uint32_t *starts;                   /* of each word's entries, and then their end */
    uint32_t *entries;                  /* the place of the word's last letter << 8 | its weight */
    uint64_t *present;                  /* for DNA, a bit per word: unlike `starts`, these stay in cache */
} sw_word_table;

typedef SW_ARRAY(sw_word_table) sw_word_tables;

/* Makes tables for the frames of the unfinished queries, in their order. False when out of memory. */
bool sw_word_tables_build(sw_word_tables *tables, const sw_scoring *scoring, const sw_queries *queries, int threads);

/* Leaves the list zeroed. */
void sw_word_tables_free(sw_word_tables *tables);

#endif
