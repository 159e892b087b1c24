/* A tree in the making, as the branch above each node. The taxa are the first nodes. */
#ifndef SW_PHYLO_BRANCHES_H
#define SW_PHYLO_BRANCHES_H

#include "phylo/taxa.h"

#define SW_NO_NODE UINT32_MAX

typedef struct {
    uint32_t parent; /* SW_NO_NODE at the top */
    double length, support;
} sw_branch;

/* Until it is rooted anew, every node comes before its parent. */
typedef struct {
    sw_branch *at; /* has room for 2 * leaves - 1 */
    size_t count, leaves;
} sw_branches;

/* Without `rooted`, the last join makes one branch and no node. False when out of memory. */
bool sw_branches_of(const sw_join *joins, size_t leaves, bool rooted, sw_branches *out);

/* Sets each inner branch's support. */
swathe_status sw_bootstrap(const sw_packed_alignment *packed, const swathe_tree_options *options, sw_branches *tree,
                           swathe_error *err);

/* These root an unrooted tree. `by_clock` places the root to balance the depths of the two sides, and not halfway. */
swathe_status sw_root_at_midpoint(sw_branches *tree, swathe_error *err);
swathe_status sw_root_at_outgroup(sw_branches *tree, const bool *outgroup, bool by_clock, swathe_error *err);

/* The public form. It takes the taxa's names. places[i] becomes the node of taxon i. NULL when out of memory. */
swathe_tree *sw_tree_of_branches(const sw_branches *tree, sw_taxa *taxa, size_t *places);

/* Dates a rooted tree from the last common ancestor of nodes `first` and `last`, which are in that order. */
swathe_status sw_date_tree(swathe_tree *tree, size_t first, size_t last, double age, swathe_error *err);

#endif
