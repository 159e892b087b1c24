/* The arrays that stand for a suffix tree. */
#ifndef SW_KMER_SUFFIX_TREE_H
#define SW_KMER_SUFFIX_TREE_H

#include "base/array.h"
#include "simd/inline.h"

#include <swathe/repeats.h>

struct swathe_suffix_tree {
    char *text; /* with a NUL before it, and spare ones after */
    int32_t rows;
    int32_t *suffixes;
    int32_t *lcp;    /* with one more entry, of 0 */
    int32_t *splits; /* the child table, if the tree is to be walked; see walk.c */
    size_t sequence_count, reference_count, strand_count;
    int32_t *starts;         /* in the text: of each sequence, of each reverse complement, and its end */
    SW_ARRAY(int32_t) stops; /* the terminators that follow a letter */
};

static inline size_t sw_row_bytes(const swathe_suffix_tree *tree) { return ((size_t)tree->rows + 1) * sizeof(int32_t); }

/* A tree without its child table. If the fault is in one sequence, *bad is set to its number. */
swathe_status sw_suffix_tree_build(const swathe_sequence *sequences, size_t count,
                                   const swathe_suffix_tree_options *options, swathe_suffix_tree **out, size_t *bad,
                                   swathe_error *reason);

/* Fills the LCP array, from the text and the suffixes. */
swathe_status sw_measure_prefixes(swathe_suffix_tree *tree, const swathe_suffix_tree_options *options,
                                  swathe_error *err);

/* Adds the child table. False when out of memory. */
bool sw_suffix_tree_link(swathe_suffix_tree *tree);

swathe_suffix_place sw_suffix_place(const swathe_suffix_tree *tree, int32_t offset, int32_t length);

/* For a scan of the rows that reads the letter before each suffix. */
SPECIALISED void sw_prefetch_letter_before(const swathe_suffix_tree *tree, int32_t row) {
    enum { ROWS_AHEAD = 64 };
    __builtin_prefetch(tree->text + tree->suffixes[SW_MIN(row + ROWS_AHEAD, tree->rows - 1)] - 1);
}

/* How many of the ascending values are at most `value`. */
static inline size_t sw_count_up_to(const int32_t *values, size_t count, int32_t value) {
    size_t low = 0;
    while (count) {
        const size_t half = count / 2;
        if (values[low + half] <= value) low += half + 1, count -= half + 1;
        else count = half;
    }
    return low;
}

#endif
