/* The passes of simd/chain.h for any model and run. They take only the steps that exist, and each weight has an
 * exponent of its own, since states that cannot reach each other may drift apart without bound. */
#ifndef SW_HMM_GENERAL_LEVELS_H
#define SW_HMM_GENERAL_LEVELS_H

#include "hmm/general/graph.h"

enum { SW_LEVEL_BITS = 256, SW_NO_WEIGHT = INT32_MAX };

typedef struct {
    double fraction;
    int32_t level; /* it is fraction / 2^(SW_LEVEL_BITS * level); SW_NO_WEIGHT if it is 0 */
} sw_weight;

static inline sw_weight sw_weight_of(double plain) { return (sw_weight){plain, plain > 0 ? 0 : SW_NO_WEIGHT}; }

/* What the paths that start with these steps weigh, in `sum` or at best, given the row `after` them. */
sw_weight sw_weigh_steps(bool sum, sw_moves steps, const sw_weight *after);

/* The slot that the best of them leads to. */
uint16_t sw_best_step(sw_moves steps, const sw_weight *after);

/* Shares a posterior of 1 among them, and adds it to their slots. */
void sw_share_among_steps(sw_moves steps, const sw_weight *after, double *posteriors);

/* `steps` + 1 letters, and as many rows of weights. */
typedef struct {
    const sw_markov_graph *graph;
    const uint8_t *codes;
    size_t steps;
    sw_weight *weights;
} sw_levelled_stretch;

/* Returns 0, or 1 + the letter from which no path goes on. */
size_t sw_levelled_weigh_back(const sw_levelled_stretch *stretch, bool sum);
void sw_levelled_follow(const sw_levelled_stretch *stretch, uint16_t *slots);

/* Unless it is NULL, `counts` gains the expected transitions. */
void sw_levelled_spread(const sw_levelled_stretch *stretch, double *posteriors, double *counts);

#endif
