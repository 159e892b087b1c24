/* Maximal repeats and longest common substrings: nodes of the tree, found by scanning the LCP array. */
#include "base/error.h"
#include "kmer/suffix/tree.h"

#include <stdlib.h>

typedef SW_ARRAY(swathe_suffix_node) node_list;

static swathe_status hand_over(node_list *nodes, bool fits, swathe_suffix_node **out, size_t *count,
                               swathe_error *err) {
    if (!fits) free(nodes->at);
    *out = fits ? nodes->at : NULL, *count = fits ? nodes->count : 0;
    return fits ? SWATHE_OK : sw_fail_memory(err);
}

static int longest_first(const void *first, const void *second) {
    const swathe_suffix_node *a = first, *b = second;
    return a->depth != b->depth ? b->depth - a->depth : a->begin - b->begin;
}

/* A node branches, so its string cannot be extended to the right; nor to the left, if the letters before it vary. */
swathe_status swathe_maximal_repeats(const swathe_suffix_tree *tree, int min_length, swathe_suffix_node **out,
                                     size_t *count, swathe_error *err) {
    node_list found = {0}, open = {0};
    bool fits = sw_reserve(&found, 0) && sw_push(&open, (swathe_suffix_node){0});
    int32_t varied = 0; /* the last row whose letter before differs from that of the row above */
    for (int32_t row = 1; fits && row <= tree->rows; row++) {
        const int32_t depth = tree->lcp[row] < min_length ? 0 : tree->lcp[row];
        int32_t begin = row - 1;
        sw_prefetch_letter_before(tree, row);
        while (fits && open.at[open.count - 1].depth > depth) {
            swathe_suffix_node node = open.at[--open.count];
            node.end = row, begin = node.begin;
            if (varied > node.begin) fits = sw_push(&found, node);
        }
        if (!depth) continue;
        if (fits && open.at[open.count - 1].depth < depth)
            fits = sw_push(&open, (swathe_suffix_node){begin, 0, depth, row});
        const char before = tree->text[tree->suffixes[row] - 1];
        if (!before || before != tree->text[tree->suffixes[row - 1] - 1]) varied = row;
    }
    free(open.at);
    if (fits) qsort(found.at, found.count, sizeof *found.at, longest_first);
    return hand_over(&found, fits, out, count, err);
}

typedef struct {
    const swathe_suffix_tree *tree;
    int32_t *groups; /* of each row */
    int32_t *seen;   /* for each group, the end of the last range that had it */
    size_t group_count;
} grouping;

/* Finds the next range of rows, after the node's, that share `node->depth` letters and are of all groups. */
static bool next_common(const grouping *g, swathe_suffix_node *node) {
    const int32_t *lcp = g->tree->lcp;
    if (!node->end) memset(g->seen, 0, g->group_count * sizeof *g->seen);
    while (node->end < g->tree->rows) {
        node->begin = node->end++;
        while (lcp[node->end] >= node->depth) node->end++;
        if ((size_t)(node->end - node->begin) < g->group_count) continue;
        size_t present = 0;
        for (int32_t row = node->begin; row < node->end; row++) {
            present += g->seen[g->groups[row]] != node->end;
            g->seen[g->groups[row]] = node->end;
        }
        if (present == g->group_count) return true;
    }
    return false;
}

static bool list_longest(const grouping *g, node_list *found) {
    const swathe_suffix_tree *tree = g->tree;
    int32_t least = 0, most = 0; /* it cannot be longer than what neighbours of different groups share */
    for (int32_t row = 0; row < tree->rows; row++) {
        const int32_t at = tree->suffixes[row];
        g->groups[row] = tree->reference_count ? at >= tree->starts[tree->reference_count]
                                               : (int32_t)sw_suffix_place(tree, at, 0).sequence;
        if (row && g->groups[row] != g->groups[row - 1]) most = SW_MAX(most, tree->lcp[row]);
    }
    for (int32_t depth = most; least < most; depth = most - (most - least) / 2) {
        if (next_common(g, &(swathe_suffix_node){.depth = depth})) least = depth;
        else most = depth - 1;
    }
    for (swathe_suffix_node node = {.depth = least}; least && next_common(g, &node);) {
        for (node.split = node.begin + 1; tree->lcp[node.split] > least;) node.split++;
        if (!sw_push(found, node)) return false;
    }
    return true;
}

swathe_status swathe_longest_common(const swathe_suffix_tree *tree, swathe_suffix_node **out, size_t *count,
                                    swathe_error *err) {
    *out = NULL, *count = 0;
    if (tree->sequence_count <= SW_MAX(tree->reference_count, 1))
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "a common substring needs two or more sequences");
    grouping g = {tree, .group_count = tree->reference_count ? 2 : tree->sequence_count};
    node_list found = {0};
    g.groups = calloc((size_t)tree->rows, sizeof *g.groups);
    g.seen = malloc(g.group_count * sizeof *g.seen);
    const bool fits = g.groups && g.seen && sw_reserve(&found, 0) && list_longest(&g, &found);
    free(g.groups);
    free(g.seen);
    return hand_over(&found, fits, out, count, err);
}
