/* What scores mean: Karlin and Altschul's statistics of local alignment. The background is Robinson and Robinson's
 * amino acid frequencies, or equal bases. These functions borrow their arguments, and any thread may call them. */
#ifndef SWATHE_STATISTICS_H
#define SWATHE_STATISTICS_H

#include <swathe/score.h>

typedef enum {
    SWATHE_STATISTICS_COMPUTED, /**< Exactly, as ungapped ones are. */
    SWATHE_STATISTICS_PUBLISHED,
    SWATHE_STATISTICS_SIMULATED /**< From a fixed seed; lambda is good to about 2%. */
} swathe_statistics_source;

/** Random sequences of m and n letters have about K m n exp(-lambda S) alignments that score S or more. */
typedef struct {
    double lambda, k;
    double entropy;                     /**< H, in nats per column. */
    double length_slope, length_offset; /**< Such an alignment spans about slope * S + offset letters. */
    swathe_statistics_source source;
} swathe_statistics;

/** The statistics of ungapped alignment or, unless `gaps` is NULL, of alignment with its `open` and `extend`.
 *  @return SWATHE_OK, SWATHE_ERR_MEMORY, or SWATHE_ERR_ARGUMENT if the scoring has no valid statistics. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_statistics_of(const swathe_matrix *matrix, const swathe_gaps *gaps,
                                                                swathe_statistics *out, swathe_error *err);

SWATHE_API double swathe_bit_score(const swathe_statistics *statistics, double score);

/** The alignments with this score that one random pair is expected to have, allowing for the room that they need. */
SWATHE_API double swathe_pair_evalue(const swathe_statistics *statistics, double score, double query_length,
                                     double target_length);

#endif
