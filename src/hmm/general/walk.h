/* The best path, or all paths, of a run of letters. A backward pass finds what the rest of the run weighs from each
 * state. A forward sweep then follows those weights, as a plain Markov chain, and so gives its results in order. Only
 * checkpoints of the first are kept, so memory grows with the square root of the length. */
#ifndef SW_HMM_GENERAL_WALK_H
#define SW_HMM_GENERAL_WALK_H

#include "base/progress.h"
#include "hmm/general/graph.h"

/* Some of a run's letters, and by the method one of these for each. */
typedef struct {
    sw_coded_run letters;
    const uint16_t *slots;    /* its slot on the best path */
    const double *posteriors; /* a row of the graph's width */
} sw_decoded;

typedef struct {
    const sw_markov_graph *graph;
    swathe_markov_method method;
    /* Any of these may be NULL. */
    sw_shared_progress *progress; /* in letters */
    swathe_status (*visit)(void *context, const sw_decoded *stretch, swathe_error *err);
    void *context;
    /* The rest starts zeroed. */
    double *counts, *pairs;
    size_t unreported;
    SW_ARRAY(double) weights, scales, posteriors, pair_memory;
    SW_ARRAY(uint16_t) slots;
} sw_markov_walk;

/* Adds the run's log likelihood to *likelihood. A fault of the run leaves just its reason in `err`. */
swathe_status sw_markov_walk_run(sw_markov_walk *walk, sw_coded_run run, double *likelihood, swathe_error *err);
void sw_markov_walk_free(sw_markov_walk *walk);

/* The runs between these two calls set `counts`, which is laid out as the model's chances, to how often each is
 * expected to be used. False when out of memory. */
bool sw_markov_begin_counting(sw_markov_walk *walk, double *counts);
void sw_markov_end_counting(sw_markov_walk *walk);

#endif
