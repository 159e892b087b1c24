/* The two biological alphabets, in a fixed order that starts with their standard letters. */
#ifndef SW_SCORE_ALPHABET_H
#define SW_SCORE_ALPHABET_H

#include "base/array.h"
#include "score/matrix.h"

#define SW_PROTEIN_LETTERS "ARNDCQEGHILKMFPSTWYVBZX*"
#define SW_DNA_LETTERS "ACGTNRYSWKMBDHV"
enum { SW_AMINO_ACIDS = 20, SW_BASES = 4, SW_PROTEIN_X = 22, SW_PROTEIN_CODES = 24 };

typedef struct {
    const char *letters;
    int standard; /* how many of them */
    const double *background;
} sw_alphabet;

const sw_alphabet *sw_alphabet_of(bool nucleotide);

/* The code of a standard letter in either case, with U as T among bases; otherwise -1. */
int sw_standard_code(const sw_alphabet *alphabet, char letter);

/* The share of standard letter `code` in what `letter` stands for, before normalising. */
double sw_share_of(const sw_alphabet *alphabet, char letter, int code);

static inline int sw_standard_count(const swathe_matrix *matrix) {
    return sw_alphabet_of(matrix->nucleotide)->standard;
}
static inline const int32_t *sw_matrix_row(const swathe_matrix *matrix, int code) {
    return matrix->scores + code * matrix->size;
}

/* A copy with exactly the alphabet's letters, in its order. An ambiguous letter that `matrix` lacks scores the mean of
 * those that it stands for, and a stop the lowest. SWATHE_ERR_ARGUMENT if a standard letter is missing. */
swathe_status sw_matrix_standardise(const swathe_matrix *matrix, swathe_matrix **out, swathe_error *err);

#endif
