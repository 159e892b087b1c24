/* Sets of units that are aligned with each other, and the tree of them that aligns a family by consistency. */
#ifndef SW_MSA_CLUSTERS_H
#define SW_MSA_CLUSTERS_H

#include "msa/support.h"
#include "msa/units.h"

/* Starts zeroed, and can be reused. It holds for as long as its units do not move against each other. */
typedef struct {
    uint64_t members;           /* a bit for each unit */
    sw_chances support;         /* the weighted mean of theirs */
    SW_ARRAY(uint32_t) samples; /* for each of its columns, a unit's column that is in it */
    float weight;
    double agreement; /* the support for how its two parts are aligned */
} sw_cluster;

void sw_cluster_free(sw_cluster *cluster);

typedef struct {
    sw_support_memory support;
    SW_ARRAY(uint32_t) places[2], moves;
} sw_cluster_memory;

typedef struct {
    const sw_units *units;
    sw_cluster nodes[2 * SW_MOST_UNITS]; /* numbered as the units' joins do */
    uint32_t *places;                    /* of each unit's column: in the largest cluster that it is in so far */
    sw_cluster_memory *memories;         /* one for each thread */
} sw_cluster_tree;

/* Aligns the units up their tree. Release it with sw_cluster_tree_free, even after a failure. */
swathe_status sw_cluster_tree_build(sw_cluster_tree *tree, const sw_units *units);
void sw_cluster_tree_free(sw_cluster_tree *tree);

/* The agreements of all its joins together, which refinement raises. */
double sw_cluster_tree_score(const sw_cluster_tree *tree);
swathe_status sw_cluster_tree_refine(sw_cluster_tree *tree, int rounds);

static inline const uint32_t *sw_children_of(const sw_cluster_tree *tree, size_t node) {
    return tree->units->joins[node - tree->units->count].child;
}

static inline uint32_t sw_place_of(const sw_cluster_tree *tree, const sw_cluster *cluster, size_t column) {
    return tree->places[cluster->samples.at[column]];
}

/* These return false when out of memory. */

/* Moves the units of two clusters to the places that a chain of their columns gives. */
bool sw_clusters_move(sw_cluster_tree *tree, const sw_cluster *const parts[2], const sw_chain *chain, int thread);

/* Makes one cluster of two, as they are placed now. Their supports are mixed in proportion to `weights`. */
bool sw_clusters_unite(sw_cluster_tree *tree, const sw_cluster *const parts[2], const float weights[2],
                       sw_cluster *whole, int thread);

/* Makes an inner node from its children, as they are placed now. */
bool sw_cluster_tree_renew(sw_cluster_tree *tree, size_t node, int thread);

#endif
