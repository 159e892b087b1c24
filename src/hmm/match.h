/* One model against one target: the scores of the filters and of Forward, in bits over unrelated sequence. */
#ifndef SW_HMM_MATCH_H
#define SW_HMM_MATCH_H

#include "hmm/scores.h"

typedef struct {
    const uint8_t *codes; /* followed by SW_PADDING bytes that may be read */
    size_t length;
} sw_hmm_target;

/* A thread's scratch memory. Starts zeroed. */
typedef struct {
    sw_bytes vectors, cells, lane_best;
    SW_ARRAY(sw_forward_row) rows;
    SW_ARRAY(float) matched;
    SW_ARRAY(sw_likely_pair) pairs;
    sw_bytes chain;
    sw_forward_job job; /* the last one */
} sw_hmm_work;

void sw_hmm_work_free(sw_hmm_work *work);

/* What a target's length adds to the filters' scores. */
typedef struct {
    double flanks; /* the letters outside the alignments, less the null model's chance of that length */
    double again;  /* the cost of one more alignment, without that of its first node */
} sw_length_bits;

sw_length_bits sw_length_bits_of(size_t length);

/* log2 of the null model's chance of this length. */
double sw_null_bits(size_t length);

/* Fills work->lane_best. False when out of memory, as are the others. */
bool sw_run_ungapped(const sw_bank *bank, const sw_filter_kernels *filters, sw_hmm_target target, sw_hmm_work *work);

bool sw_run_ungapped_alone(const sw_hmm_scores *scores, sw_hmm_target target, sw_hmm_work *work, uint8_t *best);

/* `lane_best` starts at the model's first lane. */
static inline uint8_t sw_best_of_lanes(const swathe_hmm *model, const uint8_t *lane_best) {
    uint8_t best = 0;
    for (size_t lane = sw_bank_lanes(model); lane--;) best = SW_MAX(best, lane_best[lane]);
    return best;
}

/* Infinite if the score is past the filter's range. */
static inline double sw_ungapped_bits(const sw_hmm_scores *scores, uint8_t best, sw_length_bits length) {
    return best == UINT8_MAX ? __builtin_inf() : best * (1.0 / SW_UNGAPPED_BIT) - scores->entry_bits + length.flanks;
}

bool sw_viterbi_bits(const sw_hmm_scores *scores, sw_hmm_target target, sw_length_bits length, sw_hmm_work *work,
                     double *bits);

/* Any number of domains. Leaves work->job ready for the backward pass. */
bool sw_forward_bits(const sw_hmm_scores *scores, sw_hmm_target target, sw_hmm_work *work, double *bits);

/* Fills work->job with the posteriors of one domain in `target`, which is part of a sequence of `whole_length`. *bits
 * is not yet over the null model's chance of a length, nor does it count the letters outside `target`. */
bool sw_decode_domain(const sw_hmm_scores *scores, sw_hmm_target target, size_t whole_length, sw_hmm_work *work,
                      double *bits);

/* How much likelier the target is if stretches of it have the model's composition. */
double sw_composition_bits(const sw_hmm_scores *scores, sw_hmm_target target);

/* The chance of so high a score from an unrelated target, and the score that has a given chance. */
double sw_forward_pvalue(const swathe_hmm *model, double bits);
double sw_bits_at_pvalue(const swathe_hmm *model, sw_score_kind kind, double pvalue);

/* Sets the model's statistics, from random targets. */
bool sw_hmm_calibrate(swathe_hmm *model, swathe_tier tier);

#endif
