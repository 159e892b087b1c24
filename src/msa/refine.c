/* Iterative refinement. Each branch of the tree parts the units in two, and the two parts are aligned anew.
 *
 * What is raised is the sum of the joins' agreements, so each join counts alike. In a plain sum over all pairs of units
 * the many distant pairs outvote the few close ones, which are far surer, and small subfamilies are torn apart. */
#include "msa/clusters.h"

#include <omp.h>
#include <stdlib.h>

/* A present match gets this much more support, so that no stretch moves on weak evidence. Groups need the wider margin.
 */
static float margin_of(const sw_units *units) { return units->count < units->family->count ? 0.015f : 0.005f; }

/* Among more units than this, none is realigned alone: that takes half the time, and gains little. */
enum { MOST_UNITS_ALONE = 32 };

static size_t first_refined(const sw_units *units) { return units->count > MOST_UNITS_ALONE ? units->count : 0; }

/* Few nodes can gain. So a round first marks those, on all threads, and then moves them one after another. */
typedef struct {
    sw_cluster_tree *tree;
    sw_cluster rooms[2 * SW_MOST_UNITS]; /* for the outsides of the nodes that wait to be marked */
    bool gains[2 * SW_MOST_UNITS];
    atomic_bool done;
    size_t moves;
} refinement;

/* All the units outside a node: the siblings of the node and of its ancestors, each mixed in by the node's share in the
 * join with it. `pull` is the sum of those shares. The root's outside is all zero. */
typedef struct {
    const sw_cluster *cluster;
    float pull;
} outside;

/* The outside of a node's child, from the node's own. It may be made in `room`. */
static bool step_down(sw_cluster_tree *tree, size_t node, int side, outside *out, sw_cluster *room, int thread) {
    const uint32_t *child = sw_children_of(tree, node);
    const sw_cluster *parts[] = {out->cluster, tree->nodes + child[!side]};
    const float pulls[] = {out->pull * tree->nodes[child[side]].weight / tree->nodes[node].weight, 1};
    *out = (outside){parts[0] ? room : parts[1], pulls[0] + pulls[1]};
    return !parts[0] || sw_clusters_unite(tree, parts, pulls, room, thread);
}

/* Leaves the best alignment of the two in the thread's chain, and says whether it beats the present one. */
static bool realign(sw_cluster_tree *tree, const sw_cluster *cluster, const sw_cluster *others, int thread,
                    bool *gains) {
    sw_support_memory *memory = &tree->memories[thread].support;
    const sw_chances *m = &memory->product;
    sw_chain *chain = &tree->units->family->pairers[thread].chain;
    if (!sw_support_multiply(memory, &cluster->support, &others->support, tree->units->column_weights)) return false;
    const float margin = margin_of(tree->units);
    float present = 0; /* added up as a chain's sum is, so that the same chain gives the same float */
    for (size_t r = m->rows; r--;)
        for (sw_chance *cell = sw_row_begin(m, r); cell < sw_row_end(m, r); cell++)
            if (sw_place_of(tree, cluster, r) == sw_place_of(tree, others, cell->column))
                present += cell->chance += margin;
    if (!sw_chain_find(chain, m)) return false;
    *gains = chain->sum > present;
    return true;
}

/* No task waits for another: in libgomp its thread could not help with their descendants. */
static void mark_below(refinement *r, size_t node, outside out) {
    sw_cluster_tree *tree = r->tree;
    const int thread = omp_get_thread_num();
    for (int side = 0; r->done && node >= tree->units->count && side < 2; side++) {
        const size_t child = sw_children_of(tree, node)[side];
        outside below = out;
        if (child < first_refined(tree->units)) continue;
        if (!step_down(tree, node, side, &below, r->rooms + child, thread)) r->done = false;
#pragma omp task
        mark_below(r, child, below);
    }
    bool gains = false;
    if (r->done && out.cluster &&
        !(realign(tree, tree->nodes + node, out.cluster, thread, &gains) && sw_family_step(tree->units->family)))
        r->done = false;
    r->gains[node] = gains;
    sw_cluster_free(r->rooms + node);
}

static bool gains_within(const refinement *r, size_t node) {
    if (r->gains[node] || node < r->tree->units->count) return r->gains[node];
    return gains_within(r, sw_children_of(r->tree, node)[0]) || gains_within(r, sw_children_of(r->tree, node)[1]);
}

static bool move_below(refinement *r, size_t node, outside out) {
    sw_cluster_tree *tree = r->tree;
    const sw_cluster *parts[] = {tree->nodes + node, out.cluster};
    bool gains = false, done = !r->gains[node] || realign(tree, parts[0], parts[1], 0, &gains);
    if (gains) r->moves++, done = sw_clusters_move(tree, parts, &tree->units->family->pairers->chain, 0);
    const size_t moves_before = r->moves;
    sw_cluster room = {0};
    for (int side = 0; done && node >= tree->units->count && side < 2; side++) {
        const size_t child = sw_children_of(tree, node)[side];
        outside below = out;
        if (gains_within(r, child)) done = step_down(tree, node, side, &below, &room, 0) && move_below(r, child, below);
    }
    sw_cluster_free(&room);
    return done && (r->moves == moves_before || sw_cluster_tree_renew(tree, node, 0));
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
        refinement r = {.tree = tree, .done = true};
        memcpy(before, tree->places, size);
#pragma omp parallel num_threads(units->family->threads)
#pragma omp single
        mark_below(&r, root, (outside){0});
        done = r.done && move_below(&r, root, (outside){0});
        if (sw_cluster_tree_score(tree) > score) continue;
        memcpy(tree->places, before, size);
        for (size_t node = units->count; done && r.moves && node <= root; node++)
            done = sw_cluster_tree_renew(tree, node, 0);
        break;
    }
    free(before);
    return sw_family_outcome(units->family, done);
}
