/* A node of a profile HMM: as its file has it, and as the kernels of a search follow it. */
#ifndef SW_SIMD_NODES_H
#define SW_SIMD_NODES_H

#include <stdint.h>

enum { SW_NODE_LETTERS = 20 }; /* DNA leaves the last 16 at 0 */

/* From a node's match, insert or delete state to its insert state or the next node's others, in the file's order. */
typedef enum { SW_MM, SW_MI, SW_MD, SW_IM, SW_II, SW_DM, SW_DD, SW_TRANSITIONS } sw_transition;

typedef struct {
    float match[SW_NODE_LETTERS], insert[SW_NODE_LETTERS], to[SW_TRANSITIONS];
    uint32_t column; /* of the alignment, from 1; 0 if unknown */
} sw_hmm_node;

/* The ways on from a node in a striped model. "Next" is in the direction of travel. */
typedef enum {
    SW_LINK_MATCH,        /* from its match state to the next */
    SW_LINK_INSERT,       /* the same with one letter inserted */
    SW_LINK_INSERT_MORE,  /* each further letter */
    SW_LINK_DELETE,       /* from its match state to the next delete state */
    SW_LINK_DELETE_MORE,  /* from its delete state to the next */
    SW_LINK_DELETE_END,   /* from its delete state to the next match state */
    SW_LINK_LANE_TO_HERE, /* the same from the delete state of its lane's first node */
    SW_INNER_LINKS,
    SW_LINK_ENTER = SW_INNER_LINKS, /* into its match state from outside the model */
    SW_LINK_LEAVE,                  /* out of it, through any delete states too */
    SW_LINKS
} sw_link;

#endif
