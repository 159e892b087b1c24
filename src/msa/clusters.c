#include "msa/clusters.h"

#include <stdlib.h>

void sw_cluster_free(sw_cluster *cluster) { sw_chances_free(&cluster->support), free(cluster->samples.at); }

static bool reserve_places(sw_cluster_memory *memory, const sw_cluster *const parts[2]) {
    return sw_reserve(memory->places, parts[0]->samples.count) &&
           sw_reserve(memory->places + 1, parts[1]->samples.count);
}

bool sw_clusters_move(sw_cluster_tree *tree, const sw_cluster *const parts[2], const sw_chain *chain, int thread) {
    const sw_units *units = tree->units;
    sw_cluster_memory *memory = tree->memories + thread;
    if (!reserve_places(memory, parts) || !sw_reserve(&memory->moves, units->starts[units->count])) return false;
    sw_chain_lay_out(chain, memory->places[0].at, memory->places[1].at);
    for (int p = 0; p < 2; p++) {
        for (size_t c = 0; c < parts[p]->samples.count; c++)
            memory->moves.at[sw_place_of(tree, parts[p], c)] = memory->places[p].at[c];
        for (size_t u = 0; u < units->count; u++)
            for (size_t z = units->starts[u]; parts[p]->members >> u & 1 && z < units->starts[u + 1]; z++)
                tree->places[z] = memory->moves.at[tree->places[z]];
    }
    return true;
}

bool sw_clusters_unite(sw_cluster_tree *tree, const sw_cluster *const parts[2], const float weights[2],
                       sw_cluster *whole, int thread) {
    const sw_cluster *a = parts[0], *b = parts[1];
    sw_cluster_memory *memory = tree->memories + thread;
    if (!reserve_places(memory, parts) || !sw_reserve(&whole->samples, a->samples.count + b->samples.count))
        return false;
    uint32_t *of_a = memory->places[0].at, *of_b = memory->places[1].at, columns = 0;
    for (size_t i = 0, j = 0; i < a->samples.count || j < b->samples.count; columns++) {
        const uint32_t next_a = i < a->samples.count ? sw_place_of(tree, a, i) : UINT32_MAX;
        const uint32_t next_b = j < b->samples.count ? sw_place_of(tree, b, j) : UINT32_MAX;
        if (next_a <= next_b) whole->samples.at[columns] = a->samples.at[i], of_a[i++] = columns;
        if (next_b <= next_a) whole->samples.at[columns] = b->samples.at[j], of_b[j++] = columns;
    }
    whole->samples.count = columns, whole->members = a->members | b->members, whole->weight = weights[0] + weights[1];
    const sw_support_term terms[] = {{&a->support, of_a, weights[0] / whole->weight},
                                     {&b->support, of_b, weights[1] / whole->weight}};
    return sw_support_add(&memory->support, terms, tree->units->column_weights, columns, &whole->support,
                          &whole->agreement);
}

bool sw_cluster_tree_renew(sw_cluster_tree *tree, size_t node, int thread) {
    const uint32_t *child = sw_children_of(tree, node);
    const sw_cluster *parts[] = {tree->nodes + child[0], tree->nodes + child[1]};
    return sw_clusters_unite(tree, parts, (float[]){parts[0]->weight, parts[1]->weight}, tree->nodes + node, thread);
}

static bool make_leaf(sw_cluster_tree *tree, size_t u) {
    const sw_units *units = tree->units;
    sw_cluster *leaf = tree->nodes + u;
    *leaf = (sw_cluster){.members = (uint64_t)1 << u, .weight = units->weights[u]};
    if (!sw_unit_support(units, u, &leaf->support) || !sw_reserve(&leaf->samples, leaf->support.columns)) return false;
    leaf->samples.count = leaf->support.columns;
    for (uint32_t c = 0; c < leaf->samples.count; c++)
        tree->places[leaf->samples.at[c] = (uint32_t)units->starts[u] + c] = c;
    return true;
}

static bool join_children(sw_cluster_tree *tree, size_t node, int thread) {
    const sw_units *units = tree->units;
    const uint32_t *child = sw_children_of(tree, node);
    const sw_cluster *parts[] = {tree->nodes + child[0], tree->nodes + child[1]};
    sw_support_memory *memory = &tree->memories[thread].support;
    sw_chain *chain = &units->family->pairers[thread].chain;
    return sw_support_multiply(memory, &parts[0]->support, &parts[1]->support, units->column_weights) &&
           sw_chain_find(chain, &memory->product) && sw_clusters_move(tree, parts, chain, thread) &&
           sw_cluster_tree_renew(tree, node, thread) && sw_family_step(units->family);
}

typedef struct {
    sw_cluster_tree *tree;
    size_t parents[2 * SW_MOST_UNITS]; /* the root's is 0 */
    atomic_int children_done[2 * SW_MOST_UNITS];
} climb;

/* Of two siblings, the thread that finishes the second goes on with their parent. */
static bool climb_from_unit(void *context, size_t node, int thread) {
    climb *c = context;
    if (!make_leaf(c->tree, node)) return false;
    while ((node = c->parents[node]) && c->children_done[node]++)
        if (!join_children(c->tree, node, thread)) return false;
    return true;
}

swathe_status sw_cluster_tree_build(sw_cluster_tree *tree, const sw_units *units) {
    sw_family *f = units->family;
    *tree = (sw_cluster_tree){.units = units,
                              .places = malloc((units->starts[units->count] + 1) * sizeof *tree->places),
                              .memories = calloc((size_t)f->threads, sizeof *tree->memories)};
    climb c = {.tree = tree};
    for (size_t k = 0; k + 1 < units->count; k++)
        c.parents[units->joins[k].child[0]] = c.parents[units->joins[k].child[1]] = units->count + k;
    sw_family_begin(f, "joining", units->count - 1);
    return sw_family_outcome(f,
                             tree->places && tree->memories && sw_family_share(f, units->count, climb_from_unit, &c));
}

void sw_cluster_tree_free(sw_cluster_tree *tree) {
    for (size_t node = 0; node < SW_COUNT_OF(tree->nodes); node++) sw_cluster_free(tree->nodes + node);
    for (int t = 0; tree->memories && t < tree->units->family->threads; t++) {
        sw_cluster_memory *memory = tree->memories + t;
        sw_support_memory_free(&memory->support);
        free(memory->places[0].at), free(memory->places[1].at), free(memory->moves.at);
    }
    free(tree->places), free(tree->memories);
}

double sw_cluster_tree_score(const sw_cluster_tree *tree) {
    double score = 0;
    for (size_t node = 0; node < 2 * tree->units->count - 1; node++) score += tree->nodes[node].agreement;
    return score;
}
