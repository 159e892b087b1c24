/* A general model, laid out for walking. The states that can emit a letter are its slots. */
#ifndef SW_HMM_GENERAL_GRAPH_H
#define SW_HMM_GENERAL_GRAPH_H

#include "hmm/general/model.h"
#include "simd/chain.h"

/* A transition, with the emission that follows it. */
typedef struct {
    double chance;
    size_t slot;
} sw_move;

/* Starts zeroed. */
typedef struct {
    const swathe_markov *model;
    size_t width;                       /* of a row that has room for any letter's slots */
    uint32_t emitters[SW_MOST_SYMBOLS]; /* how many slots each has */
    SW_ARRAY(uint16_t) states;          /* [letter][slot] */
    /* The steps that can be taken. */
    SW_ARRAY(uint32_t) first_steps; /* [letter][state or start], and one more */
    SW_ARRAY(sw_move) steps;
    /* The same as whole tables, unless most of their cells would be 0: then there are no `cells`. */
    size_t cells, first_tables[SW_MOST_SYMBOLS];
    SW_ARRAY(double) tables;
    sw_markov_chain chain;
    const sw_chain_kernels *kernels;
} sw_markov_graph;

/* May be called again when the chances have changed. */
swathe_status sw_markov_graph_fill(sw_markov_graph *graph, const swathe_markov *model, swathe_error *err);
void sw_markov_graph_free(sw_markov_graph *graph);

/* The states of a letter's slots. */
static inline const uint16_t *sw_emitters_of(const sw_markov_graph *g, size_t code) {
    return g->states.at + code * g->width;
}

typedef struct {
    const sw_move *begin, *end;
} sw_moves;

/* Into the slots of a letter. */
static inline sw_moves sw_steps_from(const sw_markov_graph *g, size_t state, size_t code) {
    const uint32_t *first = g->first_steps.at + code * (g->model->states + 1) + state;
    return (sw_moves){g->steps.at + first[0], g->steps.at + first[1]};
}

/* Adds the transitions that the kernels have left in `pairs` to `counts`, which are laid out as the model's chances. */
void sw_markov_count_pairs(const sw_markov_graph *graph, const double *pairs, double *counts);

#endif
