/* Multiple alignment of proteins or DNA. Results never depend on threads or CPU. Arguments are only borrowed, and any
 * number of calls may run at once. The caller releases *out with swathe_alignment_free(); on failure it is NULL. Its
 * rows keep their names, letters and order, with '-' for gaps. Each function returns SWATHE_OK, SWATHE_ERR_ARGUMENT,
 * SWATHE_ERR_LIMIT, SWATHE_ERR_MEMORY, SWATHE_ERR_CANCELLED, or SWATHE_ERR_FORMAT with the record at fault. */
#ifndef SWATHE_MSA_H
#define SWATHE_MSA_H

#include <swathe/alignment.h>
#include <swathe/score.h>

typedef enum {
    SWATHE_MSA_CONSISTENCY, /**< From the chances of pairs of letters, as supported by third sequences. */
    SWATHE_MSA_PROGRESSIVE, /**< Profile with profile, up a guide tree. */
    SWATHE_MSA_SEGMENTS,    /**< From ungapped segments that agree with each other. */
    SWATHE_MSA_EXACT,       /**< The best sum of pairs, for a few short sequences. */
    SWATHE_MSA_HMM          /**< To a profile HMM that is trained on the sequences. */
} swathe_msa_method;

/** All zero gives the defaults. */
typedef struct {
    swathe_msa_method method;
    /** The most rounds in which SWATHE_MSA_CONSISTENCY refines its alignment: 0 for the usual one, negative for none.
     */
    int rounds;
    /** These two define the sum of pairs, and serve only it and SWATHE_MSA_EXACT. If NULL: BLOSUM62 with gaps of
     *  11 + l, or for DNA 2 and -3 with 5 + 2l. The matrix must be symmetric, and the gaps have one piece. */
    const swathe_matrix *matrix;
    const swathe_gaps *gaps;
    int threads; /**< 0 for all that the process may use. */
    swathe_observer observer;
} swathe_msa_options;

/** Aligns the rows, which may differ in length; their gaps are ignored. `sequences->nucleotide` picks the alphabet. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_msa(const swathe_alignment *sequences,
                                                      const swathe_msa_options *options, swathe_alignment **out,
                                                      swathe_error *err);

/** Aligns two alignments with each other. The columns of each stay whole. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_msa_merge(const swathe_alignment *first,
                                                            const swathe_alignment *second,
                                                            const swathe_msa_options *options, swathe_alignment **out,
                                                            swathe_error *err);

/** Aligns each sequence, on its own, with the alignment, whose columns stay whole. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_msa_add(const swathe_alignment *alignment,
                                                          const swathe_alignment *sequences,
                                                          const swathe_msa_options *options, swathe_alignment **out,
                                                          swathe_error *err);

/** The sum of the global scores of all pairs of rows, each without the columns in which both have a gap. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_sum_of_pairs(const swathe_alignment *alignment,
                                                               const swathe_msa_options *options, int64_t *score,
                                                               swathe_error *err);

#endif
