/* A range of rows splits at its first least LCP. The split of a range that is a left part is kept at its last row, and
 * that of a right part, or of all the rows, at its first: no row is asked to hold two. */
#include "base/machine.h"
#include "kmer/suffix/tree.h"

#include <stdlib.h>

bool sw_suffix_tree_link(swathe_suffix_tree *tree) {
    SW_ARRAY(int32_t) open = {0}; /* splits whose right part has not ended, by rising LCP */
    int32_t *splits = tree->splits = sw_pages_take(sw_row_bytes(tree));
    bool fits = splits && sw_push(&open, 0);
    for (int32_t row = 1; fits && row < tree->rows; row++) {
        int32_t left = 0;
        while (open.count > 1 && tree->lcp[open.at[open.count - 1]] > tree->lcp[row]) left = open.at[--open.count];
        if (left) splits[row - 1] = left;
        splits[open.at[open.count - 1]] = row;
        fits = sw_push(&open, row);
        if (fits && !tree->text[row] && tree->text[row - 1]) fits = sw_push(&tree->stops, row);
    }
    free(open.at);
    return fits;
}

static swathe_suffix_node node_of(const swathe_suffix_tree *tree, int32_t begin, int32_t end, int32_t holder) {
    if (end - begin > 1) return (swathe_suffix_node){begin, end, tree->lcp[tree->splits[holder]], tree->splits[holder]};
    const int32_t at = tree->suffixes[begin];
    const int32_t stop = tree->text[at] ? tree->stops.at[sw_count_up_to(tree->stops.at, tree->stops.count, at)] : at;
    return (swathe_suffix_node){begin, end, stop - at, end};
}

swathe_suffix_node swathe_suffix_tree_root(const swathe_suffix_tree *tree) { return node_of(tree, 0, tree->rows, 0); }

bool swathe_suffix_tree_next_child(const swathe_suffix_tree *tree, swathe_suffix_node parent,
                                   swathe_suffix_node *child) {
    const int32_t begin = child->end;
    if (parent.end - parent.begin < 2 || begin == parent.end) return false;
    if (!begin) {
        *child = node_of(tree, parent.begin, parent.split, parent.split - 1);
        return true;
    }
    const swathe_suffix_node rest = node_of(tree, begin, parent.end, begin);
    const bool is_several = parent.end - begin > 1 && rest.depth == parent.depth;
    *child = is_several ? node_of(tree, begin, rest.split, rest.split - 1) : rest;
    return true;
}
