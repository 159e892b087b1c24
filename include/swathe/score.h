/* Scoring: alphabets with their substitution matrices, and gap costs. */
#ifndef SWATHE_SCORE_H
#define SWATHE_SCORE_H

#include <swathe/core.h>

/** No score or cost may be larger than this, of either sign. */
enum { SWATHE_MOST_SCORE = 1 << 24 };

/** What the commands score DNA with, unless told otherwise. */
enum { SWATHE_USUAL_MATCH = 2, SWATHE_USUAL_MISMATCH = 3 };

/** An alphabet of printable ASCII characters, and a score for each pair of them. Letter case never matters. In an
 *  alphabet of nucleotides T and U stand for each other; in one of amino acids with an X, so do J, O and U for X.
 *  A matrix never changes, so any number of threads may use it.
 *
 *  Each function that makes one sets *out, which the caller releases with swathe_matrix_free(). On failure *out is
 *  NULL. All may return SWATHE_ERR_MEMORY, and borrow their arguments only for the call. */
typedef struct swathe_matrix swathe_matrix;

/** DNA or RNA with IUPAC codes. `mismatch` is a penalty, so not negative. A pair with an ambiguous code scores the
 *  mean over the bases that it stands for, rounded half up. @return SWATHE_OK or SWATHE_ERR_ARGUMENT. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_matrix_dna(int match, int mismatch, swathe_matrix **out,
                                                             swathe_error *err);

/** Any alphabet, scoring `match` for equal letters and -`mismatch` for others.
 *  @return SWATHE_OK or SWATHE_ERR_ARGUMENT. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_matrix_identity(const char *letters, int match, int mismatch,
                                                                  swathe_matrix **out, swathe_error *err);

/** Any alphabet and scores: a row for each letter of the query, with a column for each letter of the target.
 *  @return SWATHE_OK or SWATHE_ERR_ARGUMENT. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_matrix_create(const char *letters, const int32_t *scores,
                                                                swathe_matrix **out, swathe_error *err);

/** The built-in matrix of that name, in any case, or else the file at that path, in NCBI's format.
 *  @return SWATHE_OK, SWATHE_ERR_IO (it is neither) or SWATHE_ERR_FORMAT. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_matrix_load(const char *name_or_path, swathe_matrix **out,
                                                              swathe_error *err);

/** Accepts NULL. */
SWATHE_API void swathe_matrix_free(swathe_matrix *matrix);

/** The name of built-in matrix `i`, from 0; NULL past the last. A static string. */
SWATHE_API const char *swathe_matrix_builtin(size_t i);

/** The alphabet, in upper case. The matrix owns the string. */
SWATHE_API const char *swathe_matrix_letters(const swathe_matrix *matrix);

/** Whether the alphabet has A, C, G and T or U, and no letters but IUPAC's nucleotide codes, X and symbols. */
SWATHE_API bool swathe_matrix_is_nucleotide(const swathe_matrix *matrix);

/** Sets *score, or returns false if a letter is outside the alphabet. */
SWATHE_API bool swathe_matrix_score(const swathe_matrix *matrix, char query, char target, int32_t *score);

/** What a gap of length l costs. No cost is negative. */
typedef struct {
    int open, extend; /**< open + l * extend; linear if `open` is 0. */
    bool two_piece;   /**< If set, a gap costs open2 + l * extend2 where that is less. */
    int open2, extend2;
    /** If not NULL, replaces the above: table[l - 1], and past its end, its last step (or 0) for each further letter.
     */
    const int32_t *table;
    size_t table_length;
} swathe_gaps;

/** Reads a table of gap costs: a whole number on each line, for lengths 1, 2 and so on, with `#`
 *  comments. The caller releases *table with free(); on failure it is NULL.
 *  @return SWATHE_OK, SWATHE_ERR_IO, SWATHE_ERR_FORMAT or SWATHE_ERR_MEMORY. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_gap_table_read(const char *path, int32_t **table, size_t *length,
                                                                 swathe_error *err);

#endif
