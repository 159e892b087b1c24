/* The scores of a sum of pairs. */
#ifndef SW_MSA_SCORING_H
#define SW_MSA_SCORING_H

#include "score/matrix.h"

#include <swathe/msa.h>

typedef struct {
    const swathe_matrix *matrix;
    swathe_matrix *own; /* the same, if it is the usual one: release it with swathe_matrix_free */
    int open, extend;
} sw_pair_scoring;

/* Also checks that the matrix has every letter of the rows. */
swathe_status sw_pair_scoring_init(sw_pair_scoring *scoring, const swathe_alignment *rows,
                                   const swathe_msa_options *options, swathe_error *err);

static inline uint8_t sw_scoring_code(const sw_pair_scoring *s, char letter) {
    return s->matrix->codes.of_byte[(uint8_t)letter];
}

/* The usual scores of bases, or BLOSUM62. */
swathe_status sw_usual_matrix(bool nucleotide, swathe_matrix **out, swathe_error *err);

#endif
