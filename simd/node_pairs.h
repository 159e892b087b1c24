/* One profile HMM against another, node by node. Lanes hold a strip of the first model's nodes, each a step behind the
 * one before as they pass along the second. No lane's sum has terms from another, so every tier gives the same bits. */
#ifndef SW_SIMD_NODE_PAIRS_H
#define SW_SIMD_NODE_PAIRS_H

#include "simd/nodes.h"
#include "simd/tiers.h"

typedef struct {
    const sw_hmm_node *nodes[2]; /* from 0 to `lengths`, which are below 2^15 */
    size_t lengths[2];
    size_t letters; /* a multiple of 4 */
    float *memory;  /* sw_node_pair_floats(lengths[1]) */
} sw_node_pairs;

enum {
    SW_NODE_PLANES = 2 * SW_NODE_LETTERS + SW_TRANSITIONS,
    SW_EDGE_PLANES = 6,
    SW_PLANE_MARGIN = SW_WIDEST_VECTOR / 4
};

/* An odd number of cache lines, which spreads the planes over the cache. */
static inline size_t sw_plane_floats(size_t length) { return ((length / SW_PLANE_MARGIN + 3) | 1) * SW_PLANE_MARGIN; }
static inline size_t sw_node_pair_floats(size_t length) {
    return (SW_NODE_PLANES + SW_EDGE_PLANES) * sw_plane_floats(length);
}

typedef struct {
    float bits;                /* 0 if no pair of nodes gains anything */
    uint16_t begin[2], end[2]; /* from 0; the end is excluded */
} sw_node_alignment;

/* fraction * 2^exponent */
typedef struct {
    float fraction;
    int32_t exponent;
} sw_tiny_chance;

typedef struct {
    /* The best local alignment of their nodes (Soding 2005). A pair scores log2 of the sum, over letters, of both match
     * chances over the `background`, less `shift`. Of equal alignments it takes the first to end. */
    sw_node_alignment (*align)(const sw_node_pairs *pairs, const double *background, float shift);
    /* The chance that both emit the same sequence (Lyngso, Pedersen and Nielsen 1999). */
    sw_tiny_chance (*coemission)(const sw_node_pairs *pairs);
} sw_node_pair_kernels;

static inline const sw_node_pair_kernels *sw_node_pair_kernels_for(swathe_tier tier) {
    SW_RETURN_TIER_TABLE(sw_node_pair_kernels, sw_node_pairs, tier);
}

#endif
