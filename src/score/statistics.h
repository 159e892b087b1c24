/* Karlin-Altschul statistics. The matrices here come from sw_matrix_standardise. */
#ifndef SW_SCORE_STATISTICS_H
#define SW_SCORE_STATISTICS_H

#include "score/alphabet.h"

#include <swathe/statistics.h>

/* The chance of each score from `lowest` to `highest`, in chances[0] on. They need not add up to 1. */
typedef struct {
    int lowest, highest;
    const double *chances;
} sw_score_chances;

/* The positive root of E[exp(lambda * score)] = 1. It is 0 if the mean score is not negative, and infinite if no score
 * is positive. */
double sw_lambda(sw_score_chances scores);

/* The mean score of two random letters. */
double sw_expected_score(const swathe_matrix *matrix);

swathe_status sw_ungapped_statistics(const swathe_matrix *matrix, swathe_statistics *out, swathe_error *err);

/* The frequency of the pair among related sequences that the matrix implies. */
double sw_target_frequency(const swathe_matrix *matrix, double lambda, int a, int b);

/* Leaves out->lambda 0 if there are none for this scoring. */
swathe_status sw_published_statistics(const swathe_matrix *matrix, int open, int extend,
                                      const swathe_statistics *ungapped, swathe_statistics *out, swathe_error *err);

/* An alignment starts and ends without gaps, each time for about the cost of the shortest one. */
static inline double sw_length_offset(const swathe_statistics *ungapped, double slope, int shortest_gap) {
    return slope > ungapped->length_slope ? 2 * shortest_gap * (ungapped->length_slope - slope) : 0;
}

/* The places at which an alignment with this score can start and still fit. */
double sw_search_area(const swathe_statistics *statistics, double score, double query_length, double target_length);

#endif
