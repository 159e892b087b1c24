#include "phylo/branches.h"

#include <math.h>
#include <stdlib.h>

bool sw_branches_of(const sw_join *joins, size_t leaves, bool rooted, sw_branches *out) {
    *out = (sw_branches){calloc(2 * leaves - 1, sizeof *out->at), 2 * leaves - 1, leaves};
    if (!out->at) return false;
    for (size_t k = 0; k + 1 < leaves; k++)
        for (int side = 0; side < 2; side++)
            out->at[joins[k].child[side]] = (sw_branch){(uint32_t)(leaves + k), joins[k].length[side], NAN};
    if (!rooted && leaves > 2) {
        const sw_join last = joins[leaves - 2];
        const uint32_t top = (uint32_t)--out->count - 1;
        out->at[last.child[last.child[0] == top]] = (sw_branch){top, last.length[0] + last.length[1], NAN};
    }
    out->at[out->count - 1] = (sw_branch){SW_NO_NODE, 0, NAN};
    return true;
}

/* The links hold a node's number plus 1, so that 0 is none. */
typedef struct {
    uint32_t first_child, last_child, next_sibling;
    size_t place;
} links;

/* Children go in the order of their first taxa, so that the tree reads as much like the input as it can. */
static uint32_t link_nodes(const sw_branches *tree, links *linked) {
    uint32_t top = 0;
    for (uint32_t leaf = 0; leaf < tree->leaves; leaf++) {
        for (uint32_t node = leaf, parent; (parent = tree->at[node].parent) != SW_NO_NODE; node = parent) {
            links *above = &linked[parent];
            const uint32_t elder = above->last_child;
            above->last_child = *(elder ? &linked[elder - 1].next_sibling : &above->first_child) = node + 1;
            if (elder) break;
            top = leaf ? top : parent;
        }
    }
    return top;
}

swathe_tree *sw_tree_of_branches(const sw_branches *tree, sw_taxa *taxa, size_t *places) {
    swathe_tree *out = malloc(sizeof *out + tree->count * sizeof *out->nodes);
    links *linked = calloc(tree->count, sizeof *linked);
    if (!out || !linked) return free(out), free(linked), NULL;
    *out = (swathe_tree){(swathe_tree_node *)(out + 1), 0, tree->leaves, tree->count == 2 * tree->leaves - 1};
    const uint32_t top = link_nodes(tree, linked);
    for (uint32_t next = top + 1; next;) {
        uint32_t node = next - 1;
        const sw_branch *branch = &tree->at[node];
        swathe_tree_node *made = &out->nodes[linked[node].place = out->count++];
        *made = (swathe_tree_node){NULL, node == top ? 0 : linked[branch->parent].place, branch->length,
                                   branch->support, NAN};
        if (node < tree->leaves) {
            made->name = taxa->rows[node].name, taxa->rows[node].name = NULL;
            made->support = NAN, places[node] = linked[node].place;
        }
        for (next = linked[node].first_child; !next && node != top; node = tree->at[node].parent)
            next = linked[node].next_sibling;
    }
    free(linked);
    return out;
}

void swathe_tree_free(swathe_tree *tree) {
    for (size_t i = 0; tree && i < tree->count; i++) free((char *)tree->nodes[i].name);
    free(tree);
}
