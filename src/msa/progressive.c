/* Progressive alignment. No sequence is touched on the way up: a node notes only where its columns went. */
#include "msa/guide.h"

#include "base/error.h"

#include <stdlib.h>

typedef struct {
    sw_guide *guide;
    uint32_t *leaves; /* in the tree's order, so that few groups wait for a sibling at a time */
} climb;

static bool make_group(const sw_guide *g, size_t n) {
    sw_guide_node *node = g->nodes + n;
    const sw_family *f = g->family;
    if (n >= f->count) return true;
    node->length = sw_length_of(f, n), node->places = f->places + f->starts[n];
    return sw_group_of_sequence(sw_codes_of(f, n), node->length, node->weight, &node->group);
}

static bool join_children(const sw_guide *g, sw_guide_node *node, sw_pairer *pairer) {
    if (!make_group(g, node->child[0]) || !make_group(g, node->child[1])) return false;
    sw_guide_node *a = g->nodes + node->child[0], *b = g->nodes + node->child[1];
    const sw_group *groups[] = {&a->group, &b->group};
    uint32_t *places[] = {a->places, b->places};
    if (!sw_align_groups(pairer, groups, places, &node->length) || !sw_group_init(&node->group, node->length))
        return false;
    sw_group_add(&node->group, &a->group, a->places), sw_group_add(&node->group, &b->group, b->places);
    free(a->group.sites), free(b->group.sites);
    a->group.sites = b->group.sites = NULL;
    return (node->places = malloc((node->length + 1) * sizeof *node->places));
}

static bool is_top(const sw_guide *g, size_t n) { return n + 1 == g->count || g->nodes[g->nodes[n].parent].postponed; }

/* Of two siblings, the thread that finishes the second goes on with their parent. */
static bool climb_from_leaf(void *context, size_t number, int thread) {
    const climb *c = context;
    const sw_guide *g = c->guide;
    size_t n = c->leaves[number];
    while (!is_top(g, n)) {
        n = g->nodes[n].parent;
        if (!g->nodes[n].children_done++) return true;
        if (!join_children(g, g->nodes + n, g->family->pairers + thread) || !sw_family_step(g->family)) return false;
    }
    if (!make_group(g, n)) return false;
    for (uint32_t column = 0; column < g->nodes[n].length; column++) g->nodes[n].places[column] = column;
    return true;
}

swathe_status sw_guide_climb(sw_guide *g) {
    sw_family *f = g->family;
    uint32_t *first = calloc(g->count + f->count, sizeof *first);
    if (!first) return sw_fail_memory(f->err);
    climb c = {g, first + g->count};
    size_t joins = 0;
    for (size_t n = g->count; n--;) {
        joins += n >= f->count && !g->nodes[n].postponed;
        const uint32_t *child = g->nodes[n].child;
        if (n < f->count) c.leaves[first[n]] = (uint32_t)n;
        else first[child[0]] = first[n], first[child[1]] = first[n] + g->nodes[child[0]].size;
    }
    sw_family_begin(f, "aligning", joins);
    const bool done = sw_family_share(f, f->count, climb_from_leaf, &c);
    free(first);
    return sw_family_outcome(f, done);
}

void sw_guide_descend(sw_guide *g) {
    for (size_t n = g->count; n--;) {
        if (is_top(g, n)) continue;
        const sw_guide_node *node = g->nodes + n;
        for (size_t c = 0; c < node->length; c++) node->places[c] = g->nodes[node->parent].places[node->places[c]];
    }
}

swathe_status sw_align_progressively(sw_family *f) {
    sw_guide g;
    swathe_status status = sw_guide_build(f, &g);
    if (status == SWATHE_OK) status = sw_guide_climb(&g);
    if (status == SWATHE_OK) sw_guide_descend(&g), f->columns = g.nodes[g.count - 1].length;
    sw_guide_free(&g);
    return status;
}
