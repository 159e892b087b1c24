/* Roots and dates. A negative branch counts as none when depths are measured. */
#include "base/error.h"
#include "phylo/branches.h"

#include <math.h>
#include <stdlib.h>

static double span_of(const sw_branch *branch) { return fmax(branch->length, 0); }

/* Puts a root on the branch above `node`, this far from it, and turns round the branches from there to the old top. */
static void root_above(sw_branches *tree, uint32_t node, double rise) {
    const uint32_t root = (uint32_t)tree->count++;
    sw_branch turned = tree->at[node];
    tree->at[root] = (sw_branch){SW_NO_NODE, 0, NAN};
    tree->at[node] = (sw_branch){root, rise, turned.support};
    turned.length -= rise;
    for (uint32_t above = root; turned.parent != SW_NO_NODE;) {
        node = turned.parent;
        const sw_branch next = tree->at[node];
        tree->at[node] = (sw_branch){above, turned.length, turned.support};
        above = node, turned = next;
    }
}

typedef struct {
    uint32_t leaf;
    double depth;
} farthest;

swathe_status sw_root_at_midpoint(sw_branches *tree, swathe_error *err) {
    farthest *below = calloc(tree->count, sizeof *below);
    if (!below) return sw_fail_memory(err);
    for (uint32_t node = 0; node < tree->count; node++)
        below[node] = (farthest){node, node < tree->leaves ? 0 : -INFINITY};
    double longest = -1;
    uint32_t node = 0; /* the deeper end of the longest path */
    for (size_t child = 0; child + 1 < tree->count; child++) {
        const farthest found = {below[child].leaf, below[child].depth + span_of(&tree->at[child])};
        farthest *known = &below[tree->at[child].parent];
        const farthest deeper = found.depth > known->depth ? found : *known;
        if (found.depth + known->depth > longest) longest = found.depth + known->depth, node = deeper.leaf;
        *known = deeper;
    }
    free(below);
    double left = longest / 2;
    for (; left > span_of(&tree->at[node]) && tree->at[node].parent != tree->count - 1; node = tree->at[node].parent)
        left -= span_of(&tree->at[node]);
    root_above(tree, node, fmin(left, span_of(&tree->at[node])));
    return SWATHE_OK;
}

/* Of the leaves below a node. */
typedef struct {
    size_t leaves, chosen;
    double depths;
} clade;

static void add_clade(clade *to, clade child, double length) {
    to->leaves += child.leaves, to->chosen += child.chosen;
    to->depths += child.depths + (double)child.leaves * length;
}

/* How far above `node` the leaves below it are, on average, as far away as the others. */
static double balance_above(const sw_branches *tree, const clade *clades, uint32_t node) {
    const double all = (double)tree->leaves, own = (double)clades[node].leaves;
    double total = clades[tree->count - 1].depths; /* of the paths to all leaves: from the top, and then from `node` */
    for (size_t on = node; on != tree->count - 1; on = tree->at[on].parent)
        total += (all - 2 * (double)clades[on].leaves) * span_of(&tree->at[on]);
    const double rise = ((total - clades[node].depths) / (all - own) - clades[node].depths / own) / 2;
    return fmin(fmax(rise, 0), span_of(&tree->at[node]));
}

swathe_status sw_root_at_outgroup(sw_branches *tree, const bool *outgroup, bool by_clock, swathe_error *err) {
    clade *clades = calloc(tree->count, sizeof *clades);
    if (!clades) return sw_fail_memory(err);
    const size_t top = tree->count - 1;
    for (size_t node = 0; node < top; node++) {
        if (node < tree->leaves) clades[node] = (clade){1, outgroup[node], 0};
        add_clade(&clades[tree->at[node].parent], clades[node], span_of(&tree->at[node]));
    }
    uint32_t node = 0;
    for (const size_t chosen = clades[top].chosen; node < top; node++) {
        const clade c = clades[node];
        if (c.chosen ? c.chosen == chosen && c.leaves == chosen : c.leaves == tree->leaves - chosen) break;
    }
    if (node < top) root_above(tree, node, by_clock ? balance_above(tree, clades, node) : tree->at[node].length / 2);
    free(clades);
    return node < top ? SWATHE_OK
                      : sw_fail(err, SWATHE_ERR_FORMAT, "no branch of the tree parts the outgroup from the rest");
}

/* A node's height is its mean path to its leaves (Britton and others 2002), or its highest child's if that is more. */
swathe_status sw_date_tree(swathe_tree *tree, size_t first, size_t last, double age, swathe_error *err) {
    swathe_tree_node *nodes = tree->nodes;
    clade *clades = calloc(tree->count, sizeof *clades);
    if (!clades) return sw_fail_memory(err);
    for (size_t i = 0; i < tree->count; i++) nodes[i].age = 0, clades[i].leaves = nodes[i].name != NULL;
    for (size_t i = tree->count; i--;) {
        nodes[i].age = fmax(nodes[i].age, clades[i].depths / (double)clades[i].leaves);
        if (i) add_clade(&clades[nodes[i].parent], clades[i], fmax(nodes[i].length, 0));
        nodes[nodes[i].parent].age = fmax(nodes[nodes[i].parent].age, nodes[i].age);
    }
    free(clades);
    size_t ancestor = last;
    while (ancestor > first) ancestor = nodes[ancestor].parent;
    const double height = nodes[ancestor].age;
    if (!height) return sw_fail(err, SWATHE_ERR_FORMAT, "the calibrating taxa do not differ, so they give no rate");
    for (size_t i = 0; i < tree->count; i++) {
        nodes[i].age = nodes[i].age / height * age;
        nodes[i].length = nodes[nodes[i].parent].age - nodes[i].age;
    }
    return SWATHE_OK;
}
