/* Trees as text: Newick, and the table of ages. */
#include "io/output.h"
#include "io/table.h"

#include <math.h>
#include <stdlib.h>
#include <swathe/tree.h>

/* Underscores are left bare: nearly all programs keep them, though the format would have them read as spaces. */
static bool put_label(sw_text *text, const char *name) {
    if (*name && !strpbrk(name, " \t()[]{}':;,\"=\\")) return sw_append(text, name, strlen(name));
    bool ok = sw_push(text, '\'');
    for (; ok && *name; name++) ok = sw_push(text, *name) && (*name != '\'' || sw_push(text, '\''));
    return ok && sw_push(text, '\'');
}

/* Enough to give the longest branch 6 or 7 digits, which is as far as the distances were kept. */
static int decimals_for(const swathe_tree *tree) {
    double longest = 0;
    for (size_t i = 0; i < tree->count; i++) longest = fmax(longest, fabs(tree->nodes[i].length));
    const int exponent = longest ? (int)floor(log10(longest)) : 0;
    return SW_MAX(0, 6 - exponent - (exponent < 0));
}

/* Without needless zeros, and without %f's point, which follows the caller's locale. */
static bool put_length(sw_text *text, double length, int decimals) {
    const double scaled = round(fabs(length) * pow(10, decimals));
    if (!sw_appendf(text, ":%s%0*.0f ", length < 0 && scaled ? "-" : "", decimals + 1, scaled)) return false;
    char *point = text->at + text->count - 1 - decimals;
    memmove(point + 1, point, (size_t)decimals);
    *point = '.';
    while (text->at[text->count - 1] == '0') text->count--;
    text->count -= text->at + text->count - 1 == point;
    return true;
}

swathe_status swathe_tree_write(const swathe_tree *tree, const char *path, swathe_error *err) {
    const swathe_tree_node *nodes = tree->nodes;
    const int decimals = decimals_for(tree);
    sw_text text = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < tree->count; i++) {
        if (!nodes[i].name) {
            ok = sw_push(&text, '(');
            continue;
        }
        ok = put_label(&text, nodes[i].name) && put_length(&text, nodes[i].length, decimals);
        const size_t still_open = i + 1 < tree->count ? nodes[i + 1].parent : 0;
        for (size_t node = nodes[i].parent; ok && node != still_open; node = nodes[node].parent)
            ok = sw_push(&text, ')') &&
                 (isnan(nodes[node].support) || sw_appendf(&text, "%.0f", 100 * nodes[node].support)) &&
                 put_length(&text, nodes[node].length, decimals);
        ok = ok && sw_appendf(&text, i + 1 < tree->count ? "," : ");\n");
    }
    return sw_output_save_text(path, &text, ok, err);
}

/* An inner node is named by a leaf of its first child and one of its second. */
swathe_status swathe_tree_write_ages(const swathe_tree *tree, const char *path, swathe_error *err) {
    const swathe_tree_node *nodes = tree->nodes;
    sw_text text = {0};
    size_t *first_leaf = calloc(tree->count, sizeof *first_leaf);
    bool ok = first_leaf && sw_appendf(&text, "#first\tsecond\tage\n");
    for (size_t i = tree->count; ok && i--;) first_leaf[i] = nodes[i].name ? i : first_leaf[i + 1];
    for (size_t i = 1; ok && i < tree->count; i++) {
        const size_t parent = nodes[i].parent;
        if (parent == i - 1) continue;
        ok = sw_append_name(&text, nodes[first_leaf[parent]].name) && sw_push(&text, '\t') &&
             sw_append_name(&text, nodes[first_leaf[i]].name) && sw_append_measures(&text, &nodes[parent].age, 1) &&
             sw_push(&text, '\n');
    }
    free(first_leaf);
    return sw_output_save_text(path, &text, ok, err);
}
