/* Passes of a general HMM over a stretch of letters, in plain doubles and with whole tables of its steps. A letter's
 * slots are the states that can emit it. Each lane adds its terms in one order, so every tier gives the same bits. */
#ifndef SW_SIMD_CHAIN_H
#define SW_SIMD_CHAIN_H

#include "simd/tiers.h"

/* Each time that a row is rescaled, its weights must be 0 or within 2^SW_CHAIN_SPREAD of the greatest. If they then
 * fall by at most 2^SW_CHAIN_FALL until the next time, none underflows. */
enum { SW_CHAIN_SPREAD = 400, SW_CHAIN_FALL = 600, SW_CHAIN_LANES = 8 };

/* The length of a row that has room for so many slots. */
static inline size_t sw_chain_width(size_t slots) {
    return slots <= 2 ? 2 : slots <= 4 ? 4 : (slots + SW_CHAIN_LANES - 1) / SW_CHAIN_LANES * SW_CHAIN_LANES;
}

/* Each two letters have a square table: the chance of a transition between their slots, and of emitting the second. */
typedef struct {
    size_t width;
    size_t period;              /* a power of two: rows with a number that it divides are rescaled */
    const size_t *first_tables; /* by the first letter: where its tables start */
    const double *onward;       /* [from][to] */
    const double *backward;     /* [to][from] */
} sw_markov_chain;

static inline size_t sw_chain_table(const sw_markov_chain *chain, size_t width, uint8_t first, uint8_t second) {
    return chain->first_tables[first] + second * width * width;
}

/* `steps` + 1 letters, and as many rows. */
typedef struct {
    const uint8_t *codes;
    size_t steps;
    double *weights; /* of the rest of the run, from each slot */
    double *scales;  /* the power of two by which each rescaled row was multiplied */
} sw_chain_stretch;

/* Each of these is given the row at one end, and fills the others. */
typedef struct {
    /* From the last weights, by the `sum` over paths or by the best. Adds the logarithms of the scales to *bits. False
     * if a row's weights are all 0, or too far apart. */
    bool (*weigh_back)(const sw_markov_chain *chain, const sw_chain_stretch *stretch, bool sum, int64_t *bits);
    /* The best path, from its first slot. Of equal steps it takes the first. */
    void (*follow)(const sw_markov_chain *chain, const sw_chain_stretch *stretch, uint16_t *slots);
    /* From the first posteriors. Unless it is NULL, `pairs` is laid out as `onward`, and each cell gains the number of
     * times that its step is expected, over its chance. */
    void (*spread)(const sw_markov_chain *chain, const sw_chain_stretch *stretch, double *posteriors, double *pairs);
} sw_chain_kernels;

enum { SW_WIDEST_CHAIN = 1024 };

static inline const sw_chain_kernels *sw_chain_kernels_for(swathe_tier tier) {
    SW_RETURN_TIER_TABLE(sw_chain_kernels, sw_markov_chain, tier);
}

#endif
