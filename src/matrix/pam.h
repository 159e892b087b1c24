/* Dayhoff's model of substitution. In its matrices, at[a][b] is the chance that a becomes b. */
#ifndef SW_MATRIX_PAM_H
#define SW_MATRIX_PAM_H

#include "matrix/counts.h"

/* The changes over `distance` PAMs, from counts of close pairs. One PAM changes 1% of the letters. */
swathe_status sw_pam_changes(const sw_pair_counts *counts, int distance, sw_square *out, swathe_error *err);

/* Counts for bases that change at equal rates, or those that Dayhoff's PAM10 implies. */
swathe_status sw_usual_counts(bool nucleotide, sw_pair_counts *out, swathe_error *err);

#endif
