#include "kmer/suffix/dot.h"

/* DOT reads backslashes and HTML's entities in a label. */
static void print_quoted(sw_printer *out, const char *letters, size_t length) {
    for (size_t i = 0; i < length; i++) {
        if (letters[i] == '"' || letters[i] == '\\') sw_print_letter(out, '\\');
        sw_print_letter(out, (uint8_t)letters[i] < ' ' ? '?' : letters[i]);
        if (letters[i] == '&') sw_print_words(out, "amp;");
    }
}

static void draw_leaf(const swathe_suffix_tree *tree, const swathe_sequence *names, swathe_suffix_node leaf, int number,
                      sw_printer *out) {
    const swathe_suffix_place place = swathe_suffix_tree_place(tree, leaf.begin, leaf.depth);
    sw_print(out, "  n%d [shape=box, label=\"", number);
    if (tree->sequence_count > 1) {
        print_quoted(out, names[place.sequence].letters, names[place.sequence].length);
        sw_print_letter(out, ':');
    }
    sw_print(out, "%d%s\"];\n", place.begin, place.reverse ? "-" : "");
}

/* Nodes are numbered as they are met. Returns the last number used. */
static int draw_below(const swathe_suffix_tree *tree, const swathe_sequence *names, swathe_suffix_node parent,
                      int number, sw_printer *out) {
    int last = number;
    for (swathe_suffix_node child = {0}; swathe_suffix_tree_next_child(tree, parent, &child);) {
        const bool is_leaf = child.end - child.begin == 1;
        sw_print(out, "  n%d -> n%d [label=\"", number, ++last);
        print_quoted(out, tree->text + tree->suffixes[child.begin] + parent.depth,
                     (size_t)(child.depth - parent.depth));
        sw_print_words(out, is_leaf ? "$\"];\n" : "\"];\n");
        if (is_leaf) draw_leaf(tree, names, child, last, out);
        else last = draw_below(tree, names, child, last, out);
    }
    return last;
}

void sw_draw_suffix_tree(const swathe_suffix_tree *tree, const swathe_sequence *names, sw_printer *out) {
    sw_print_words(out, "digraph suffix_tree {\n  ordering=out;\n  node [shape=point];\n  n0;\n");
    draw_below(tree, names, swathe_suffix_tree_root(tree), 0, out);
    sw_print_words(out, "}\n");
}
