/* A substitution matrix, in the forms that the kernels use. */
#ifndef SW_SCORE_MATRIX_H
#define SW_SCORE_MATRIX_H

#include "score/iupac.h"
#include "simd/pairs.h"

#include <swathe/score.h>

struct swathe_matrix {
    int size;
    char letters[SW_MOST_LETTERS + 1]; /* by code */
    sw_codes codes;
    bool nucleotide, fits_bytes;
    bool ambiguous[SW_MOST_LETTERS]; /* a nucleotide code that is not one base */
    char bases[SW_MOST_LETTERS];     /* a nucleotide as SAM spells it */
    int plain_letters;               /* sequences with only codes below this can be scored `by_xor` */
    int32_t gain, worst;
    int8_t by_xor[16], byte_scores[SW_MOST_LETTERS][SW_MOST_LETTERS];
    int32_t scores[]; /* [query's code * size + target's code] */
};

/* A symmetric matrix: the lower triangle, row by row, to be divided by `divisor` and rounded. */
typedef struct {
    const char *name, *letters;
    int divisor;
    const int16_t *triangle;
} sw_builtin_matrix;

/* Ends with a NULL name. */
extern const sw_builtin_matrix sw_builtin_matrices[];

/* The greatest unit of which both scores are multiples; 0 if both are 0. */
static inline int32_t sw_common_divisor(int32_t a, int32_t b) {
    return b ? sw_common_divisor(b, a % b) : a < 0 ? -a : a;
}

swathe_status sw_matrix_read(const char *path, swathe_matrix **out, swathe_error *err);

/* Writes the letters' codes. On SWATHE_ERR_FORMAT, `err` names the letter and its place, for the caller to say where.
 */
swathe_status sw_matrix_encode(const swathe_matrix *matrix, const sw_pair_kernels *kernels, const char *letters,
                               size_t length, uint8_t *codes, bool *plain, swathe_error *err);

#endif
