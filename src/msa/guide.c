#include "msa/guide.h"

#include "base/error.h"
#include "msa/distances.h"
#include "phylo/join.h"

#include <stdlib.h>

/* A larger set is first divided among seeds, so that time and memory do not grow as its square. */
enum { MOST_JOINED = 3000, SEEDS = 256 };

/* Joins the subtrees in `roots`, for which the members stand. roots[0] becomes the whole. */
static swathe_status join_members(sw_guide *g, sw_members members, uint32_t *roots) {
    if (members.count == 1) return SWATHE_OK;
    sw_triangle distances = {0};
    sw_join *joins = malloc(members.count * sizeof *joins);
    swathe_status status = joins && sw_triangle_init(&distances, members.count)
                               ? sw_measure_distances(g->family, members, members, distances.cells)
                               : sw_fail_memory(g->family->err);
    if (status == SWATHE_OK && !sw_join_upgma(&distances, joins)) status = sw_fail_memory(g->family->err);
    for (size_t k = 0, first = g->count; status == SWATHE_OK && k + 1 < members.count; k++) {
        sw_guide_node *node = g->nodes + g->count;
        for (int c = 0; c < 2; c++) {
            const size_t child = joins[k].child[c];
            node->child[c] = child < members.count ? roots[child] : (uint32_t)(first + child - members.count);
            sw_guide_node *below = g->nodes + node->child[c];
            const float height = (float)joins[k].length[c] + (child < members.count ? 0 : below->height);
            below->parent = (uint32_t)g->count, node->size += below->size;
            node->height = SW_MAX(node->height, SW_MAX(height, below->height));
        }
        g->count++;
    }
    roots[0] = (uint32_t)g->count - 1;
    sw_triangle_free(&distances), free(joins);
    return status;
}

/* Sets each member's seed. Ties take turns, and no seed gets over half, so that the division always gains. */
static swathe_status pick_seeds(sw_family *f, sw_members members, sw_members seeds, uint16_t *seed_of) {
    enum { BATCH = 8192 };
    size_t sizes[SEEDS] = {0};
    float *distances = malloc(BATCH * SEEDS * sizeof *distances);
    swathe_status status = distances ? SWATHE_OK : sw_fail_memory(f->err);
    for (size_t first = 0; status == SWATHE_OK && first < members.count; first += BATCH) {
        const sw_members batch = {members.at + first, SW_MIN(members.count - first, BATCH)};
        status = sw_measure_distances(f, seeds, batch, distances);
        for (size_t m = 0; status == SWATHE_OK && m < batch.count; m++) {
            const float *row = distances + m * SEEDS;
            size_t best = SEEDS;
            for (size_t n = 0, s = m % SEEDS; n < SEEDS; n++, s = (s + 1) % SEEDS)
                if (2 * sizes[s] < members.count && (best == SEEDS || row[s] < row[best])) best = s;
            seed_of[first + m] = (uint16_t)best, sizes[best]++;
        }
    }
    free(distances);
    return status;
}

static swathe_status grow(sw_guide *g, sw_members members, uint32_t *root);

static swathe_status grow_by_parts(sw_guide *g, sw_members members, uint32_t *part, uint32_t *root) {
    uint32_t seeds[SEEDS], roots[SEEDS];
    for (size_t s = 0; s < SEEDS; s++) seeds[s] = members.at[(2 * s + 1) * members.count / (2 * SEEDS)];
    uint16_t *seed_of = malloc(members.count * sizeof *seed_of);
    swathe_status status =
        seed_of ? pick_seeds(g->family, members, (sw_members){seeds, SEEDS}, seed_of) : sw_fail_memory(g->family->err);
    size_t parts = 0;
    for (size_t s = 0; status == SWATHE_OK && s < SEEDS; s++) {
        size_t count = 0;
        for (size_t m = 0; m < members.count; m++)
            if (seed_of[m] == s) part[count++] = members.at[m];
        if (count) seeds[parts] = seeds[s], status = grow(g, (sw_members){part, count}, roots + parts++);
    }
    free(seed_of);
    if (status == SWATHE_OK) status = join_members(g, (sw_members){seeds, parts}, roots);
    if (status == SWATHE_OK) *root = roots[0];
    return status;
}

static swathe_status grow(sw_guide *g, sw_members members, uint32_t *root) {
    uint32_t *list = malloc(members.count * sizeof *list);
    if (!list) return sw_fail_memory(g->family->err);
    memcpy(list, members.at, members.count * sizeof *list);
    const bool whole = members.count <= MOST_JOINED;
    const swathe_status status = whole ? join_members(g, members, list) : grow_by_parts(g, members, list, root);
    if (whole) *root = list[0];
    free(list);
    return status;
}

/* Each branch is shared among the sequences below it (Thompson, Higgins and Gibson 1994). */
static void weigh(sw_guide *g) {
    sw_guide_node *root = g->nodes + g->count - 1;
    root->parent = (uint32_t)g->count - 1, root->weight = (0.2f * root->height + 0.001f) / (float)root->size;
    for (sw_guide_node *node = root; node-- > g->nodes;) {
        const sw_guide_node *parent = g->nodes + node->parent;
        node->weight = parent->weight + (parent->height - node->height) / (float)node->size;
    }
}

static int compare_lengths(const void *left, const void *right, void *family) {
    const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    const size_t a_length = sw_length_of(family, a), b_length = sw_length_of(family, b);
    if (a_length != b_length) return a_length < b_length ? -1 : 1;
    const int order = memcmp(sw_codes_of(family, a), sw_codes_of(family, b), a_length); /* not the file's order */
    return order ? order : (a > b) - (a < b);
}

swathe_status sw_guide_build(sw_family *f, sw_guide *g) {
    *g = (sw_guide){f, calloc(2 * f->count, sizeof *g->nodes), 0};
    uint32_t *order = malloc(f->count * sizeof *order), root;
    if (!g->nodes || !order) return free(order), sw_fail_memory(f->err);
    for (; g->count < f->count; g->count++) order[g->count] = (uint32_t)g->count, g->nodes[g->count].size = 1;
    qsort_r(order, f->count, sizeof *order, compare_lengths, f);
    const swathe_status status = grow(g, (sw_members){order, f->count}, &root);
    free(order);
    if (status == SWATHE_OK) weigh(g);
    return status;
}

void sw_guide_free(sw_guide *g) {
    for (size_t n = 0; n < g->count; n++) {
        free(g->nodes[n].group.sites);
        if (n >= g->family->count) free(g->nodes[n].places);
    }
    free(g->nodes);
}
