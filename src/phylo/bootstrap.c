/* Felsenstein's bootstrap. A branch is known by the XOR of random keys of the taxa on one side of it. */
#include "base/error.h"
#include "base/machine.h"
#include "base/pipeline.h"
#include "phylo/branches.h"

#include <stdlib.h>

typedef struct {
    uint64_t key;
    uint32_t node;
} split;

typedef struct {
    const sw_packed_alignment *packed;
    const swathe_tree_options *options;
    sw_branches *tree;
    uint64_t all; /* the key of all taxa, where a branch's two sides count alike; else 0 */
    split *splits;
    size_t split_count;
    int begun;
} bootstrap;

typedef struct {
    int number;
    uint64_t *keys; /* of the replicate's nodes */
} replicate;

static uint64_t key_of_taxon(size_t taxon) { return sw_mix(taxon + 1); }

static int by_key(const void *a, const void *b) {
    const uint64_t x = ((const split *)a)->key, y = ((const split *)b)->key;
    return (x > y) - (x < y);
}

static swathe_status begin_replicate(void *context, void *memory, bool *more, swathe_error *err) {
    bootstrap *b = context;
    (void)err;
    if ((*more = b->begun < b->options->bootstrap)) ((replicate *)memory)->number = b->begun++;
    return SWATHE_OK;
}

static bool join_replicate(const bootstrap *b, const uint32_t *order, sw_random *random, sw_join *joins) {
    sw_packed_alignment packed;
    sw_triangle distances = {0};
    sw_holes holes;
    bool ok = sw_packed_resample(b->packed, order, random, &packed) && sw_triangle_init(&distances, b->tree->leaves);
    ok = ok && sw_fill_distances(&packed, 1, NULL, &distances, NULL) == SWATHE_OK &&
         sw_fill_holes(&distances, &holes) &&
         sw_join_all(&distances, b->options->method == SWATHE_TREE_NJ, NULL, joins, NULL) == SWATHE_OK;
    sw_packed_free(&packed), sw_triangle_free(&distances);
    return ok;
}

/* The taxa are shuffled too, or ties, as among equal sequences, would always break alike and look well supported. */
static swathe_status build_replicate(void *context, void *memory, int worker, swathe_error *err) {
    const bootstrap *b = context;
    replicate *r = memory;
    const size_t leaves = b->tree->leaves;
    sw_random random = {sw_mix(sw_mix(b->options->seed) + (uint64_t)r->number)};
    uint32_t *order = calloc(leaves, sizeof *order);
    sw_join *joins = calloc(leaves, sizeof *joins);
    (void)worker;
    if (!r->keys) r->keys = calloc(2 * leaves, sizeof *r->keys);
    if (order) sw_random_order(&random, order, (uint32_t)leaves);
    const bool ok = order && joins && r->keys && join_replicate(b, order, &random, joins);
    for (size_t i = 0; ok && i < leaves; i++) r->keys[i] = key_of_taxon(order[i]);
    for (size_t k = 0; ok && k + 1 < leaves; k++)
        r->keys[leaves + k] = r->keys[joins[k].child[0]] ^ r->keys[joins[k].child[1]];
    free(order), free(joins);
    return ok ? SWATHE_OK : sw_fail_memory(err);
}

/* The last node has no branch, nor has the one before in an unrooted tree. */
static swathe_status count_replicate(void *context, void *memory, swathe_error *err) {
    const bootstrap *b = context;
    const replicate *r = memory;
    for (size_t i = 0; i < b->split_count; i++) {
        const uint64_t key = r->keys[b->tree->leaves + i];
        const split wanted = {SW_MIN(key, key ^ b->all), 0};
        const split *found = bsearch(&wanted, b->splits, b->split_count, sizeof wanted, by_key);
        if (found) b->tree->at[found->node].support++;
    }
    const uint64_t done = (uint64_t)r->number + 1;
    return sw_report(&b->options->distance.observer,
                     (swathe_progress){"bootstrapping", "replicates", done, (double)done / b->options->bootstrap}, err);
}

static void release_replicate(void *memory) { free(((replicate *)memory)->keys); }

swathe_status sw_bootstrap(const sw_packed_alignment *packed, const swathe_tree_options *options, sw_branches *tree,
                           swathe_error *err) {
    split *nodes = calloc(tree->count, sizeof *nodes);
    if (!nodes) return sw_fail_memory(err);
    const size_t top = tree->count - 1;
    for (uint32_t node = 0; node < top; node++) {
        nodes[node] = (split){node < tree->leaves ? key_of_taxon(node) : nodes[node].key, node};
        nodes[tree->at[node].parent].key ^= nodes[node].key;
    }
    bootstrap b = {packed,
                   options,
                   tree,
                   options->method == SWATHE_TREE_UPGMA ? 0 : nodes[top].key,
                   nodes + tree->leaves,
                   top - tree->leaves,
                   0};
    for (split *s = b.splits; s < nodes + top; s++)
        s->key = SW_MIN(s->key, s->key ^ b.all), tree->at[s->node].support = 0;
    qsort(b.splits, b.split_count, sizeof *b.splits, by_key);
    const uint64_t fitting = SW_MAX(1, sw_memory_allowed() / 2 / (sw_triangle_size(tree->leaves) + 1));
    const int threads = sw_threads_for(options->distance.threads, fitting);
    const swathe_status status = sw_pipeline_run(&(sw_pipeline){&b, threads, sizeof(replicate), begin_replicate,
                                                                build_replicate, count_replicate, release_replicate},
                                                 err);
    for (size_t node = tree->leaves; node < top; node++) tree->at[node].support /= options->bootstrap;
    free(nodes);
    return status;
}
