/* Building and judging substitution matrices, and evolving sequences. These functions borrow their arguments only for
 * the call, and any number may run at once. An `output` of NULL or "-" is standard output; a file appears whole or not
 * at all. Each returns SWATHE_OK, SWATHE_ERR_ARGUMENT, SWATHE_ERR_MEMORY, or an error from its files. */
#ifndef SWATHE_MATRIX_H
#define SWATHE_MATRIX_H

#include <swathe/statistics.h>

typedef enum {
    SWATHE_BUILD_LOG_ODDS,      /**< From all pairs of rows of the alignments. */
    SWATHE_BUILD_BLOSUM,        /**< From the pairs between clusters of rows that are at least `identity` alike. */
    SWATHE_BUILD_PAM,           /**< From changes along trees of rows at least `identity` alike, taken to `distance`. */
    SWATHE_BUILD_DNA,           /**< From `match`, `mismatch` and `transition`, or from `distance`. */
    SWATHE_BUILD_GENETIC_CODE,  /**< 1 less the fewest base changes between two amino acids' codons. */
    SWATHE_BUILD_HYDROPHOBICITY /**< 2 less the difference in Kyte and Doolittle's hydropathy. */
} swathe_matrix_method;

typedef struct {
    swathe_matrix_method method;
    const char *const *alignments; /**< Files of DNA or protein, in the formats of swathe/alignment.h. */
    size_t alignment_count;
    double identity;                 /**< In percent; negative for the usual: 62 for BLOSUM, and 85 for PAM. */
    int distance;                    /**< In PAMs, changes per 100 letters, up to 100,000; negative if there is none. */
    double scale;                    /**< Points per bit, for log odds. */
    int match, mismatch, transition; /**< The last two are penalties; a negative `transition` stands for `mismatch`. */
    int genetic_code;                /**< NCBI's number. */
    swathe_observer observer;
} swathe_matrix_recipe;

/** No alignments or distance; half bits; match 2 and mismatch 3; the standard genetic code. */
SWATHE_API swathe_matrix_recipe swathe_matrix_recipe_for(swathe_matrix_method method);

/** The matrix has all of its alphabet's ambiguous letters too. The caller releases *out with swathe_matrix_free(); on
 *  failure it is NULL. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_matrix_build(const swathe_matrix_recipe *recipe, swathe_matrix **out,
                                                               swathe_error *err);

/** Writes NCBI's format, with the ungapped statistics, or why there are none, in comments. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_matrix_write(const swathe_matrix *matrix, const char *output,
                                                               swathe_error *err);

/** Writes a table of the ungapped statistics, the gapped ones unless `gaps` is NULL, and the target frequencies. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_matrix_analyse(const swathe_matrix *matrix, const swathe_gaps *gaps,
                                                                 const char *output, swathe_error *err);

/** Writes a file's sequences as FASTA, after `distance` PAMs of substitutions. The rates are those of the recipe's
 *  alignments or, without any, Dayhoff's for proteins and equal ones for DNA. A seed always gives the same result. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_evolve_file(const char *sequences, const swathe_matrix_recipe *recipe,
                                                              uint64_t seed, const char *output, swathe_error *err);

#endif
