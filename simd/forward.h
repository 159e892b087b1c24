/* Forward and Backward for a profile HMM in local mode. Backward is Forward with the model's arrows turned round, run
 * from the target's end. */
#ifndef SW_SIMD_FORWARD_H
#define SW_SIMD_FORWARD_H

#include "simd/nodes.h"
#include "simd/tiers.h"

/* Node k, from 0, is at step k % depth of lane k / depth. A pair is reported if its posterior is above 1 in
 * SW_PAIRS_PER_LETTER. */
enum { SW_FORWARD_LANES = 16, SW_LANE_HOPS = 4, SW_PAIRS_PER_LETTER = 32 };

typedef float sw_lane_floats[SW_FORWARD_LANES];

/* Everything is aligned to SW_WIDEST_VECTOR, and 0 past the model's end. */
typedef struct {
    const sw_lane_floats *odds;       /* [code][step] */
    const sw_lane_floats *chances[2]; /* forward and backward: [step][link] */
    const sw_lane_floats *hops[2];    /* [h]: the chance of deleting all of the 2^h lanes before this one */
    size_t depth;
} sw_forward_model;

/* The weights of all paths through some letters, to be multiplied by 2^exponent. */
typedef struct {
    double ready; /* that are about to start a domain */
    double ended; /* that end one with the last letter */
    double found; /* that have had one, and are outside the model */
    int exponent;
} sw_forward_row;

typedef struct {
    uint32_t letter, node; /* from 0 */
    float posterior;
} sw_likely_pair;

typedef struct {
    const sw_forward_model *model;
    const uint8_t *codes;
    size_t length;
    /* Outside the model: the weight of a letter, of moving on, and of not having finished after a domain. `again` must
     * be at least 2^-40, which keeps every cell within a float's reach of the best. */
    double stay, move, again;
    sw_forward_row *rows[2]; /* forward and backward: for 0 to `length` letters, from that end */
    sw_lane_floats *memory;  /* 2 * depth */

    /* Only for decoding: */
    sw_lane_floats *cells; /* length * depth */
    sw_lane_floats *usage; /* [step]: how often each node's match state is expected to be used */
    float *matched;        /* each letter's chance of being in some match state */
    sw_likely_pair *pairs; /* room for SW_PAIRS_PER_LETTER * length; filled from the last letter back */
    size_t pair_count;
} sw_forward_job;

typedef struct {
    void (*forward)(sw_forward_job *job);  /* fills rows[0]; the total weight is the last `found` times `move` */
    void (*backward)(sw_forward_job *job); /* fills rows[1] */
    void (*decode)(sw_forward_job *job);   /* fills everything */
} sw_forward_kernels;

static inline const sw_forward_kernels *sw_forward_kernels_for(swathe_tier tier) {
    SW_RETURN_TIER_TABLE(sw_forward_kernels, sw_forward, tier);
}

#endif
