/* Paths of letters through a model. A path gives each letter its match state's node, or 0 if it has none. */
#ifndef SW_HMM_PATH_H
#define SW_HMM_PATH_H

#include "hmm/match.h"

/* The path with the most letters expected to be right, after sw_decode_domain. One that is rightly left unmatched
 * counts `caution`. If not NULL, `posteriors` gets each letter's chance of being where the path has it. False when out
 * of memory. */
bool sw_best_expected_path(const sw_hmm_scores *scores, sw_hmm_work *work, float caution, uint32_t *path,
                           float *posteriors);

/* A node's transitions, and each code's odds against the background. */
typedef struct {
    float match[SW_FILTER_CODES], insert[SW_FILTER_CODES];
    double to[SW_TRANSITIONS];
} sw_global_weights;

typedef struct {
    sw_global_weights odds, logs;
} sw_global_node;

/* NULL when out of memory; release them with free(). */
sw_global_node *sw_global_nodes(const swathe_hmm *model);

/* The whole target through the whole model: the natural log odds of the likeliest path, which fills `path` unless that
 * is NULL, and of all paths. False when out of memory. */
bool sw_global_viterbi(const sw_global_node *nodes, size_t length, sw_hmm_target target, sw_hmm_work *work,
                       uint32_t *path, double *log_odds);
bool sw_global_forward(const sw_global_node *nodes, size_t length, sw_hmm_target target, sw_hmm_work *work,
                       double *log_odds);

#endif
