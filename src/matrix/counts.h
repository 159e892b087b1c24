/* Counts of aligned letters, from files of alignments. */
#ifndef SW_MATRIX_COUNTS_H
#define SW_MATRIX_COUNTS_H

#include "score/alphabet.h"

#include <swathe/matrix.h>

typedef struct {
    double at[SW_AMINO_ACIDS][SW_AMINO_ACIDS];
} sw_square;

/* Each pair is counted in both orders. Pairs with a gap or an ambiguous letter are left out. */
typedef struct {
    const sw_alphabet *alphabet;
    sw_square pairs;
} sw_pair_counts;

/* Counts the pairs that the recipe's method asks for. It is an error if there are none. */
swathe_status sw_count_pairs(const swathe_matrix_recipe *recipe, sw_pair_counts *out, swathe_error *err);

/* Sets each letter's share of the pairs, and returns their number. */
double sw_pair_frequencies(const sw_pair_counts *counts, double *frequencies);

#endif
