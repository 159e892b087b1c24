/* From aligned rows to position-specific frequencies: sequence weights, counts and pseudocounts. */
#ifndef SW_PROFILE_PROFILE_H
#define SW_PROFILE_PROFILE_H

#include "score/statistics.h"

/* A row covers a run of columns, with a code for each. Only standard letters count: any other code may mark a gap. */
typedef struct {
    const uint8_t *codes;
    uint32_t begin, end;
} sw_aligned_row;

typedef struct {
    const sw_aligned_row *rows;
    size_t row_count, columns;
    int letters; /* how many are standard */
} sw_aligned_rows;

typedef double sw_column[SW_AMINO_ACIDS];

/* Adds up each column's letters, every row with its weight, or with 1 if `weights` is NULL. */
void sw_count_letters(const sw_aligned_rows *aligned, const double *weights, sw_column *counts);

int sw_distinct_letters(const sw_column counts, int letters);

/* Henikoff and Henikoff's position-based weights, from unweighted `counts`. Each is a mean over its row's letters, so
 * that fragments are not slighted, and they add up to 1. */
void sw_weigh_rows(const sw_aligned_rows *aligned, const sw_column *counts, double *weights);

/* The same weights for whole rows that lie end to end. False when out of memory. */
bool sw_weigh_table(const uint8_t *codes, size_t row_count, size_t columns, int letters, double *weights);

/* What a matrix says of each letter's relatives: the chance of b, given that a is seen. */
typedef struct {
    int letters;
    sw_column given[SW_AMINO_ACIDS];
} sw_substitutions;

/* `lambda` is the standardised matrix's ungapped one. */
sw_substitutions sw_substitutions_of(const swathe_matrix *matrix, double lambda);

/* Turns counts, which are worth `observations`, into frequencies, mixing in `pseudocounts` of the letters that they
 * would change into (Tatusov, Altschul and Koonin 1994). False, and no change, if the column is empty. */
bool sw_add_pseudocounts(const sw_substitutions *substitutions, double observations, double pseudocounts,
                         sw_column column);

#endif
