/* The guide tree, and the alignment of the groups below its nodes. */
#ifndef SW_MSA_GUIDE_H
#define SW_MSA_GUIDE_H

#include "msa/family.h"

#include <stdatomic.h>

typedef struct {
    uint32_t child[2], parent, size; /* the root is its own parent */
    float height, weight;            /* a leaf's weight is that of its sequence */
    bool postponed;                  /* its children are left for the caller to align */
    atomic_int children_done;
    sw_group group;   /* until it is joined to its sibling */
    size_t length;    /* of its group */
    uint32_t *places; /* of its columns among its parent's, or in the end among the family's */
} sw_guide_node;

/* Nodes below family->count are the sequences. Children come before their parents. */
typedef struct {
    sw_family *family;
    sw_guide_node *nodes;
    size_t count;
} sw_guide;

/* Release it with sw_guide_free, even after a failure. */
swathe_status sw_guide_build(sw_family *family, sw_guide *guide);
void sw_guide_free(sw_guide *guide);

/* Aligns upwards. The root, or else the children of postponed nodes, keep their groups, and get places in a row. */
swathe_status sw_guide_climb(sw_guide *guide);

/* Hands the places of those groups down to the letters. */
void sw_guide_descend(sw_guide *guide);

#endif
