/* The best path, or all paths, of a run of letters. A backward pass finds what the rest of the run weighs from each
 * state. A forward sweep then follows those weights, as a plain Markov chain, and so gives its results in order. Only
 * checkpoints of the first are kept, so memory grows with the square root of the length. */
#ifndef SW_HMM_GENERAL_PATHS_H
#define SW_HMM_GENERAL_PATHS_H

#include "hmm/general/model.h"

/* A transition, with the emission that follows it. */
typedef struct {
    double chance;
    uint32_t slot; /* its state's place among those that can emit that letter */
} sw_step;

/* A model without its zeros. Starts zeroed. */
typedef struct {
    const swathe_markov *model;
    size_t width;                       /* the most states that can emit one letter */
    uint32_t emitters[SW_MOST_SYMBOLS]; /* how many can emit each */
    SW_ARRAY(uint32_t) states;          /* [letter][slot], in rows of `width` */
    SW_ARRAY(uint32_t) first_steps;     /* [letter][state or start], and one more */
    SW_ARRAY(sw_step) steps;
} sw_markov_graph;

/* May be called again when the chances have changed. False when out of memory. */
bool sw_markov_graph_fill(sw_markov_graph *graph, const swathe_markov *model);
void sw_markov_graph_free(sw_markov_graph *graph);

/* The states that can emit a letter, by slot. */
static inline const uint32_t *sw_emitters_of(const sw_markov_graph *g, uint8_t code) {
    return g->states.at + code * g->width;
}

/* A weight with an exponent of its own: states that cannot reach each other may drift apart without bound. */
typedef struct {
    double fraction;
    int32_t level; /* it is fraction / 2^(256 * level) */
} sw_weight;

typedef struct {
    const sw_markov_graph *graph;
    swathe_markov_method method;
    /* If not NULL, gets each stretch of the run in turn, with a row of `width` posteriors for each letter. */
    swathe_status (*visit)(void *context, sw_run stretch, const double *posteriors, swathe_error *err);
    void *context;
    /* If not NULL, how often each step is expected to be taken is added here, and after those each state's ending. */
    double *uses;
    /* These start zeroed. */
    SW_ARRAY(sw_weight) weights;
    SW_ARRAY(double) posteriors;
} sw_markov_walk;

static inline size_t sw_use_count(const sw_markov_graph *g) { return g->steps.count + g->model->states; }

/* Adds the run's log likelihood to *likelihood. A fault of the run leaves just its reason in `err`. */
swathe_status sw_markov_walk_run(sw_markov_walk *walk, sw_run run, double *likelihood, swathe_error *err);
void sw_markov_walk_free(sw_markov_walk *walk);

/* Adds `uses` to the counts of the model's transitions and emissions. */
void sw_markov_count(const sw_markov_graph *graph, const double *uses, double *counts);

#endif
