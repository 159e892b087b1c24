/* A model in local mode, laid out for the kernels. Scores are HMMER 3's (Eddy 2008), so that the statistics and cutoffs
 * in a file hold for both programs. */
#ifndef SW_HMM_SCORES_H
#define SW_HMM_SCORES_H

#include "hmm/model.h"
#include "simd/filters.h"
#include "simd/forward.h"

/* The filters' points in a bit. */
enum { SW_UNGAPPED_BIT = 3, SW_VITERBI_BIT = 256 };

typedef struct {
    const swathe_hmm *model;
    const sw_filter_kernels *filters;
    const sw_forward_kernels *kernels;
    sw_forward_model forward;
    sw_viterbi_model viterbi;
    int8_t (*ungapped)[SW_SCORE_ROW];    /* by node, from 0 */
    int8_t (*strands)[2][SW_BASE_CODES]; /* of DNA only, as sw_strands has them */
    double entry_bits;                   /* what the filters charge for starting at any one node */
    float composition[SW_FILTER_CODES];  /* the odds of each code among the letters that the model emits */
    void *memory;
} sw_hmm_scores;

/* The model must outlive them. False when out of memory. Release them with free(scores.memory). */
bool sw_hmm_scores_init(sw_hmm_scores *scores, const swathe_hmm *model, swathe_tier tier);

/* For aligning what is known to belong: Forward's paths then favour both ends of the model. */
void sw_hmm_scores_favour_whole(sw_hmm_scores *scores);

/* Models side by side for the ungapped filter. Starts zeroed; release it with free(bank.shelves). */
typedef struct {
    sw_shelf *shelves;
    size_t lanes;
} sw_bank;

static inline size_t sw_bank_lanes(const swathe_hmm *model) {
    return (model->length + SW_SHELF_DEPTH - 1) / SW_SHELF_DEPTH;
}

/* Each model takes the next sw_bank_lanes. False when out of memory. */
bool sw_bank_fill(sw_bank *bank, const sw_hmm_scores *models, size_t count);

#endif
