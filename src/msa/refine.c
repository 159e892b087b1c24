/* Iterative refinement. Each branch of the tree parts the units in two, and the two parts are aligned anew.
 *
 * What is raised is the sum of the joins' agreements, so each join counts alike. In a plain sum over all pairs of units
 * the many distant pairs outvote the few close ones, which are far surer, and small subfamilies are torn apart. */
#include "msa/clusters.h"

#include <stdlib.h>

/* A present match gets this much more support, so that no stretch moves on weak evidence. Groups need the wider margin.
 */
static float margin_of(const sw_units *units) { return units->count < units->family->count ? 0.015f : 0.005f; }

/* Among more units than this, none is realigned alone: that takes half the time, and gains little. */
enum { MOST_UNITS_ALONE = 32 };

static size_t first_refined(const sw_units *units) { return units->count > MOST_UNITS_ALONE ? units->count : 0; }

/* Counts in *moves if the cluster is moved against all the others. */
static bool realign(sw_cluster_tree *tree, const sw_cluster *cluster, const sw_cluster *others, size_t *moves) {
    sw_support_memory *memory = &tree->memories->support;
    const sw_chances *m = &memory->product;
    sw_chain *chain = &tree->units->family->pairers->chain;
    if (!sw_support_multiply(memory, &cluster->support, &others->support, tree->units->column_weights)) return false;
    const float margin = margin_of(tree->units);
    float present = 0; /* added up as a chain's sum is, so that the same chain gives the same float */
    for (size_t r = m->rows; r--;)
        for (sw_chance *cell = sw_row_begin(m, r); cell < sw_row_end(m, r); cell++)
            if (sw_place_of(tree, cluster, r) == sw_place_of(tree, others, cell->column))
                present += cell->chance += margin;
    if (!sw_chain_find(chain, m)) return false;
    if (chain->sum <= present) return true;
    ++*moves;
    return sw_clusters_move(tree, (const sw_cluster *[]){cluster, others}, chain, 0);
}

/* Realigns a node and all below it. `others` mixes the siblings of the node and of its ancestors, each by the node's
 * share in the join with it, and `pull` is the sum of those shares. At the root they are NULL and 0. */
static bool refine_below(sw_cluster_tree *tree, size_t node, const sw_cluster *others, float pull, size_t *moves) {
    const sw_units *units = tree->units;
    if (others && !(realign(tree, tree->nodes + node, others, moves) && sw_family_step(units->family))) return false;
    if (node < units->count) return true;
    const uint32_t *child = units->joins[node - units->count].child;
    const size_t moves_before = *moves;
    sw_cluster mixed = {0};
    bool done = true;
    for (int c = 0; done && c < 2; c++) {
        if (child[c] < first_refined(units)) continue;
        const sw_cluster *parts[] = {others, tree->nodes + child[!c]};
        const float pulls[] = {pull * tree->nodes[child[c]].weight / tree->nodes[node].weight, 1};
        done = (!others || sw_clusters_unite(tree, parts, pulls, &mixed, 0)) &&
               refine_below(tree, child[c], others ? &mixed : parts[1], pulls[0] + pulls[1], moves);
    }
    sw_cluster_free(&mixed);
    return done && (*moves == moves_before || sw_cluster_tree_renew(tree, node, 0));
}

/* Supports leave out their smallest chances, so a round's gains are not quite sure: one that brings none is undone. */
swathe_status sw_cluster_tree_refine(sw_cluster_tree *tree, int rounds) {
    const sw_units *units = tree->units;
    const size_t root = 2 * units->count - 2, size = units->starts[units->count] * sizeof *tree->places;
    uint32_t *before = malloc(size + 1);
    bool done = before;
    sw_family_begin(units->family, "refining", (size_t)rounds * (root - first_refined(units)));
    for (int round = 0; done && round < rounds; round++) {
        const double score = sw_cluster_tree_score(tree);
        size_t moves = 0;
        memcpy(before, tree->places, size);
        done = refine_below(tree, root, NULL, 0, &moves);
        if (sw_cluster_tree_score(tree) > score) continue;
        memcpy(tree->places, before, size);
        for (size_t node = units->count; done && moves && node <= root; node++)
            done = sw_cluster_tree_renew(tree, node, 0);
        break;
    }
    free(before);
    return sw_family_outcome(units->family, done);
}
