#include "msa/units.h"

#include <math.h>
#include <stdlib.h>

/* The time goes as the square of the units' total length. */
enum { FEWEST_UNITS = 4, MOST_UNIT_LETTERS = 24000 };

/* What a unit says of its own columns counts double. */
static const float OWN_CHANCE = 2;

size_t sw_affordable_units(const sw_family *f) {
    const size_t mean = f->starts[f->count] / f->count + 1;
    return SW_MAX(FEWEST_UNITS, SW_MIN(SW_MOST_UNITS, MOST_UNIT_LETTERS / mean));
}

/* The node to be split next is the deepest, with some regard to its size. Equal sequences stay together. */
static void cut_guide(sw_units *units) {
    const sw_guide *g = &units->guide;
    units->nodes[units->count++] = g->nodes + g->count - 1;
    for (const size_t most = sw_affordable_units(units->family); units->count < most;) {
        size_t widest = 0;
        float most_spread = 0;
        for (size_t u = 0; u < units->count; u++) {
            const float spread = units->nodes[u]->height * powf((float)units->nodes[u]->size, 0.1f);
            if (spread > most_spread) widest = u, most_spread = spread;
        }
        if (most_spread == 0) break;
        sw_guide_node *node = units->nodes[widest];
        node->postponed = true;
        units->nodes[widest] = g->nodes + node->child[0], units->nodes[units->count++] = g->nodes + node->child[1];
    }
}

static float variety_of(const sw_group *group) {
    size_t kinds = 0;
    for (size_t c = 0; c < group->length; c++)
        for (int a = 0; a < SW_PROFILE_LETTERS; a++) kinds += group->sites[c].letters[a] > 0;
    return (float)kinds / (float)(group->length + 1);
}

/* The less varied of two units should give the rows, which cost by their letters. */
static void sort_by_variety(sw_units *units) {
    float varieties[SW_MOST_UNITS];
    for (size_t u = 0; u < units->count; u++) {
        sw_guide_node *node = units->nodes[u];
        const float variety = variety_of(&node->group);
        size_t at = u;
        for (; at && varieties[at - 1] > variety; at--)
            varieties[at] = varieties[at - 1], units->nodes[at] = units->nodes[at - 1];
        varieties[at] = variety, units->nodes[at] = node;
    }
}

typedef struct {
    sw_units *units;
    sw_side sides[SW_MOST_UNITS];
    sw_triangle distances;
} pairing;

/* A large group weighs less than its members together, or it would outvote all others. */
static float weight_of(const sw_guide_node *node) { return powf(node->group.weight, 0.6f); }

static bool prepare(pairing *p) {
    sw_units *units = p->units;
    float total = 0;
    for (size_t u = 0; u < units->count; u++) {
        total += weight_of(units->nodes[u]);
        units->starts[u + 1] = units->starts[u] + units->nodes[u]->length;
    }
    units->pairs = calloc(units->count * units->count, sizeof *units->pairs);
    float *column_weight = units->column_weights = malloc((units->starts[units->count] + 1) * sizeof *column_weight);
    if (!units->pairs || !column_weight) return false;
    for (size_t u = 0; u < units->count; u++) {
        sw_group *group = &units->nodes[u]->group;
        if (!sw_side_prepare(p->sides + u, &units->family->model, group)) return false;
        free(group->sites), group->sites = NULL;
        units->weights[u] = weight_of(units->nodes[u]) / total;
        for (size_t c = 0; c < group->length; c++) *column_weight++ = units->weights[u] * p->sides[u].filled.at[c];
    }
    return units->count == 1 || sw_triangle_init(&p->distances, units->count);
}

/* Two units are the closer, the surer their chances are. */
static float distance_of(const sw_chances *m, const sw_side *rows, const sw_side *columns) {
    float sureness = 0;
    for (size_t r = m->rows; r--;)
        for (const sw_chance *cell = sw_row_begin(m, r); cell < sw_row_end(m, r); cell++)
            sureness += cell->chance * cell->chance * rows->filled.at[r] * columns->filled.at[cell->column];
    return 2 - SW_MIN(sureness / ((rows->mean_length + columns->mean_length) / 2 + 1), 2);
}

static bool pair_with_earlier(void *context, size_t number, int thread) {
    pairing *p = context;
    const sw_units *units = p->units;
    sw_pairer *pairer = units->family->pairers + thread;
    const sw_chances *found = &pairer->chances;
    const size_t v = units->count - 1 - number;
    pairer->striped_side = NULL;
    for (size_t u = 0; u < v; u++) {
        sw_chances *kept = units->pairs + u * units->count + v;
        if (!sw_find_chances(pairer, p->sides + u, p->sides + v) ||
            !sw_chances_start(kept, found->rows, found->columns, found->cells.count))
            return false;
        memcpy(kept->first.at, found->first.at, (found->rows + 1) * sizeof *found->first.at);
        memcpy(kept->cells.at, found->cells.at, found->cells.count * sizeof *found->cells.at);
        *sw_triangle_at(&p->distances, u, v) = distance_of(kept, p->sides + u, p->sides + v);
        if (!sw_family_step(units->family)) return false;
    }
    return true;
}

swathe_status sw_units_init(sw_units *units, sw_family *f) {
    *units = (sw_units){.family = f};
    swathe_status status = sw_guide_build(f, &units->guide);
    if (status == SWATHE_OK) cut_guide(units), status = sw_guide_climb(&units->guide);
    if (status != SWATHE_OK) return status;
    sort_by_variety(units);
    pairing p = {.units = units};
    sw_family_begin(f, "pairing", units->count * (units->count - 1) / 2);
    const bool done = prepare(&p) && sw_family_share(f, units->count - 1, pair_with_earlier, &p) &&
                      sw_join_upgma(&p.distances, units->joins);
    for (size_t u = 0; u < units->count; u++) sw_side_free(p.sides + u);
    sw_triangle_free(&p.distances);
    return sw_family_outcome(f, done);
}

void sw_units_free(sw_units *units) {
    for (size_t k = 0; units->pairs && k < units->count * units->count; k++) sw_chances_free(units->pairs + k);
    free(units->pairs), free(units->column_weights), sw_guide_free(&units->guide);
}

static const sw_chances *pair_of(const sw_units *units, size_t u, size_t v) {
    return units->pairs + SW_MIN(u, v) * units->count + SW_MAX(u, v);
}

bool sw_unit_support(const sw_units *units, size_t u, sw_chances *m) {
    size_t cells = units->nodes[u]->length;
    for (size_t z = 0; z < units->count; z++)
        if (z != u) cells += pair_of(units, z, u)->first.at[0];
    if (!sw_chances_start(m, units->starts[units->count], units->nodes[u]->length, cells)) return false;
    for (size_t z = units->count; z--;) {
        const sw_chances *pair = pair_of(units, z, u);
        const uint32_t rows = (uint32_t)units->nodes[z]->length;
        uint32_t *first = m->first.at + units->starts[z], at = first[rows];
        if (z > u) sw_transpose(pair, first, m->cells.at);
        else if (z == u)
            for (uint32_t r = rows; r--; first[r] = at) m->cells.at[at++] = (sw_chance){r, OWN_CHANCE};
        else {
            memcpy(m->cells.at + at, pair->cells.at, pair->first.at[0] * sizeof *pair->cells.at);
            for (uint32_t r = 0; r < rows; r++) first[r] = at + pair->first.at[r];
        }
    }
    return true;
}

void sw_units_place(sw_units *units, const uint32_t *places) {
    sw_family *f = units->family;
    f->columns = 0;
    for (size_t u = 0; u < units->count; u++)
        for (size_t c = 0; c < units->nodes[u]->length; c++, places++)
            units->nodes[u]->places[c] = *places, f->columns = SW_MAX(f->columns, (size_t)*places + 1);
    sw_guide_descend(&units->guide);
}
