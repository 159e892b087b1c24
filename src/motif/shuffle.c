/* A uniform shuffle that keeps the counts of short words (Kandel and others 1996). The letters are a walk through a
 * graph of contexts; any order of each context's exits is a walk too, if the last exits form a tree into the end. */
#include "motif/text.h"

typedef struct {
    uint32_t left, of_letter[SWATHE_MOST_LETTERS];
    uint8_t last;
    bool in_tree;
} exits;

static uint8_t draw_exit(const exits *e, sw_random *random) {
    uint8_t letter = 0;
    for (uint32_t drawn = sw_random_below(random, e->left); drawn >= e->of_letter[letter];)
        drawn -= e->of_letter[letter++];
    return letter;
}

static size_t after(const sw_motif_text *t, size_t context, size_t letter) {
    return t->letters == 4 ? (4 * context + letter) & (t->contexts - 1) : t->order ? letter : 0;
}

void sw_shuffle_stretch(const sw_motif_text *t, uint8_t *codes, size_t length, sw_random *random) {
    if (length <= t->order + 1) return;
    exits graph[SW_MOST_CONTEXTS];
    memset(graph, 0, t->contexts * sizeof *graph);
    size_t first = 0;
    for (size_t i = 0; i < t->order; i++) first = after(t, first, codes[i]);
    size_t end = first;
    for (size_t i = t->order; i < length; end = after(t, end, codes[i++]))
        graph[end].left++, graph[end].of_letter[codes[i]]++;
    graph[end].in_tree = true;
    /* Wilson's method: walk at random until the tree is met, and keep the last exit from each context. */
    for (size_t start = 0; start < t->contexts; start++) {
        if (!graph[start].left) continue;
        for (size_t at = start; !graph[at].in_tree; at = after(t, at, graph[at].last))
            graph[at].last = draw_exit(&graph[at], random);
        for (size_t at = start; !graph[at].in_tree; at = after(t, at, graph[at].last))
            graph[at].in_tree = true, graph[at].left--, graph[at].of_letter[graph[at].last]--;
    }
    for (size_t i = t->order, at = first; i < length; at = after(t, at, codes[i++])) {
        exits *e = &graph[at];
        codes[i] = e->left ? draw_exit(e, random) : e->last;
        if (e->left) e->left--, e->of_letter[codes[i]]--;
    }
}
