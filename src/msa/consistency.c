/* The default method. The guide tree is cut into units: single sequences in a small family, and progressively aligned
 * groups in a large one. The units are then aligned by the chances of all their pairs, made consistent. */
#include "base/error.h"
#include "msa/guide.h"
#include "msa/support.h"
#include "phylo/join.h"

#include <math.h>
#include <stdlib.h>

/* The time goes as the square of the units' total length. */
enum { FEWEST_UNITS = 8, MOST_UNITS = 64, MOST_UNIT_LETTERS = 24000 };
enum { MOST_DENSE_CELLS = 1 << 25, MOST_REFINED = 20000 };

/* What a unit says of its own columns counts double. */
static const float OWN_CHANCE = 2;

/* A unit, or a set of them that has been aligned. */
typedef struct {
    sw_chances support;
    sw_group group;
    uint32_t *places;      /* among its parent's columns, and in the end the family's */
    size_t length, parent; /* the root's parent is 0 */
    float weight;
    atomic_int children_done;
} cluster;

typedef struct {
    sw_family *family;
    size_t count, first_row[MOST_UNITS + 1];
    sw_guide_node *units[MOST_UNITS];
    sw_side sides[MOST_UNITS];
    cluster clusters[2 * MOST_UNITS];
    sw_join joins[MOST_UNITS];
    sw_chances *pairs; /* [u * count + v] for u below v: from the columns of u to those of v */
    sw_triangle distances;
    float *row_weights;
    sw_support_memory *memories; /* one for each thread */
} job;

static size_t affordable_units(const sw_family *f) {
    const size_t mean = f->starts[f->count] / f->count + 1;
    return SW_MIN(MOST_UNITS, MOST_UNIT_LETTERS / mean);
}

/* The node to be split next is the deepest, with some regard to its size. Equal sequences stay together. */
static void cut_into_units(job *j, sw_guide *g) {
    j->units[j->count++] = g->nodes + g->count - 1;
    for (const size_t most = affordable_units(j->family); j->count < most;) {
        size_t widest = 0;
        float most_spread = 0;
        for (size_t u = 0; u < j->count; u++) {
            const float spread = j->units[u]->height * powf((float)j->units[u]->size, 0.1f);
            if (spread > most_spread) widest = u, most_spread = spread;
        }
        if (most_spread == 0) break;
        sw_guide_node *node = j->units[widest];
        node->postponed = true;
        j->units[widest] = g->nodes + node->child[0], j->units[j->count++] = g->nodes + node->child[1];
    }
}

static float variety_of(const sw_group *group) {
    size_t kinds = 0;
    for (size_t c = 0; c < group->length; c++)
        for (int a = 0; a < SW_PROFILE_LETTERS; a++) kinds += group->sites[c].letters[a] > 0;
    return (float)kinds / (float)(group->length + 1);
}

/* The less varied of two units should give the rows, which cost by their letters. */
static void sort_units(job *j) {
    float varieties[MOST_UNITS];
    for (size_t u = 0; u < j->count; u++) {
        sw_guide_node *unit = j->units[u];
        const float variety = variety_of(&unit->group);
        size_t at = u;
        for (; at && varieties[at - 1] > variety; at--)
            varieties[at] = varieties[at - 1], j->units[at] = j->units[at - 1];
        varieties[at] = variety, j->units[at] = unit;
    }
}

/* A large group weighs less than its members together, or it would outvote all others. */
static float weight_of(const sw_guide_node *unit) { return powf(unit->group.weight, 0.6f); }

static bool prepare(job *j) {
    sort_units(j);
    float total = 0;
    for (size_t u = 0; u < j->count; u++) total += weight_of(j->units[u]);
    for (size_t u = 0; u < j->count; u++) {
        sw_guide_node *unit = j->units[u];
        if (!sw_side_prepare(j->sides + u, &j->family->model, &unit->group)) return false;
        j->clusters[u] = (cluster){
            .group = unit->group, .places = unit->places, .length = unit->length, .weight = weight_of(unit) / total};
        j->first_row[u + 1] = j->first_row[u] + unit->length;
    }
    j->pairs = calloc(j->count * j->count, sizeof *j->pairs);
    j->memories = calloc((size_t)j->family->threads, sizeof *j->memories);
    j->row_weights = malloc((j->first_row[j->count] + 1) * sizeof *j->row_weights);
    if (!j->pairs || !j->memories || !j->row_weights) return false;
    for (size_t u = 0; u < j->count; u++)
        for (size_t c = 0; c < j->sides[u].length; c++)
            j->row_weights[j->first_row[u] + c] = j->clusters[u].weight * j->sides[u].filled.at[c];
    return sw_triangle_init(&j->distances, j->count);
}

static bool pair_with_earlier(void *context, size_t number, int thread) {
    job *j = context;
    sw_pairer *p = j->family->pairers + thread;
    const size_t v = j->count - 1 - number;
    p->striped_side = NULL;
    for (size_t u = 0; u < v; u++) {
        if (!sw_find_chances(p, j->sides + u, j->sides + v)) return false;
        const sw_chances *found = &p->chances;
        sw_chances *kept = j->pairs + u * j->count + v;
        if (!sw_reserve(&kept->cells, found->cells.count) || !sw_reserve(&kept->first, found->rows + 1)) return false;
        memcpy(kept->first.at, found->first.at, (found->rows + 1) * sizeof *found->first.at);
        float sureness = 0;
        for (size_t r = found->rows; r--;)
            for (uint32_t k = found->first.at[r + 1]; k < found->first.at[r]; k++) {
                const sw_chance cell = kept->cells.at[k] = found->cells.at[k];
                sureness += cell.chance * cell.chance * j->sides[u].filled.at[r] * j->sides[v].filled.at[cell.column];
            }
        const float length = (j->sides[u].mean_length + j->sides[v].mean_length) / 2;
        *sw_triangle_at(&j->distances, u, v) = 2 - SW_MIN(sureness / (length + 1), 2);
    }
    return true;
}

/* Adds a row for each of the pair's columns, from first[rows] on. */
static void transpose(const sw_chances *pair, size_t pair_rows, size_t rows, uint32_t *first, sw_chance *cells) {
    memset(first, 0, rows * sizeof *first);
    for (uint32_t k = 0; k < pair->first.at[0]; k++) first[pair->cells.at[k].column]++;
    sw_start_rows(first, rows);
    for (uint32_t r = 0; r < pair_rows; r++)
        for (uint32_t k = pair->first.at[r + 1]; k < pair->first.at[r]; k++)
            cells[first[pair->cells.at[k].column]++] = (sw_chance){r, pair->cells.at[k].chance};
}

static bool gather_support(void *context, size_t u, int thread) {
    job *j = context;
    sw_chances *m = &j->clusters[u].support;
    size_t cells = m->columns = j->sides[u].length;
    (void)thread;
    for (size_t z = 0; z < j->count; z++)
        if (z != u) cells += j->pairs[SW_MIN(z, u) * j->count + SW_MAX(z, u)].first.at[0];
    m->rows = j->first_row[j->count];
    if (!sw_reserve(&m->cells, cells) || !sw_reserve(&m->first, m->rows + 1)) return false;
    m->first.at[m->rows] = 0;
    for (size_t z = j->count; z--;) {
        const sw_chances *pair = j->pairs + SW_MIN(z, u) * j->count + SW_MAX(z, u);
        const uint32_t rows = (uint32_t)j->sides[z].length;
        uint32_t *first = m->first.at + j->first_row[z], at = first[rows];
        if (z > u) transpose(pair, m->columns, rows, first, m->cells.at);
        else if (z == u)
            for (uint32_t r = rows; r--; first[r] = at) m->cells.at[at++] = (sw_chance){r, OWN_CHANCE};
        else {
            memcpy(m->cells.at + at, pair->cells.at, pair->first.at[0] * sizeof *pair->cells.at);
            for (uint32_t r = 0; r < rows; r++) first[r] = at + pair->first.at[r];
        }
    }
    return true;
}

static bool join_clusters(job *j, size_t n, int thread) {
    cluster *whole = j->clusters + n, *a = j->clusters + j->joins[n - j->count].child[0];
    cluster *b = j->clusters + j->joins[n - j->count].child[1];
    sw_support_memory *memory = j->memories + thread;
    const sw_group *groups[] = {&a->group, &b->group};
    uint32_t *places[] = {a->places, b->places};
    sw_pairer *p = j->family->pairers + thread;
    if (a->length * b->length > MOST_DENSE_CELLS) {
        if (!sw_align_groups(p, groups, places, &whole->length)) return false;
    } else {
        if (!sw_support_multiply(memory, &a->support, &b->support, j->row_weights) ||
            !sw_chain_find(&p->chain, &memory->product))
            return false;
        whole->length = sw_chain_lay_out(&p->chain, a->places, b->places);
    }
    whole->weight = a->weight + b->weight;
    const sw_support_term terms[] = {{&a->support, a->places, a->weight / whole->weight},
                                     {&b->support, b->places, b->weight / whole->weight}};
    if (whole->parent && !sw_support_add(memory, terms, 2, whole->length, &whole->support)) return false;
    sw_chances_free(&a->support), sw_chances_free(&b->support);
    return sw_join_groups(groups, places, whole->length, &whole->group) &&
           (whole->places = malloc((whole->length + 1) * sizeof *whole->places));
}

static bool climb_from_unit(void *context, size_t n, int thread) {
    job *j = context;
    if (!gather_support(j, n, thread)) return false;
    while ((n = j->clusters[n].parent) && j->clusters[n].children_done++)
        if (!join_clusters(j, n, thread)) return false;
    return true;
}

static swathe_status align_units(job *j) {
    sw_family *f = j->family;
    if (!prepare(j)) return sw_fail_memory(f->err);
    swathe_status status = sw_family_run(f, "pairing", j->count - 1, pair_with_earlier, j);
    if (status != SWATHE_OK) return status;
    if (!sw_join_upgma(&j->distances, j->joins)) return sw_fail_memory(f->err);
    for (size_t k = 0; k + 1 < j->count; k++)
        j->clusters[j->joins[k].child[0]].parent = j->clusters[j->joins[k].child[1]].parent = j->count + k;
    if ((status = sw_family_run(f, "joining", j->count, climb_from_unit, j)) != SWATHE_OK) return status;
    cluster *root = j->clusters + 2 * j->count - 2;
    f->columns = root->length;
    for (uint32_t c = 0; c < root->length; c++) root->places[c] = c;
    for (cluster *part = root; part-- > j->clusters;)
        for (size_t c = 0; c < part->length; c++) part->places[c] = j->clusters[part->parent].places[part->places[c]];
    return SWATHE_OK;
}

static void release(job *j) {
    for (size_t n = 0; n < 2 * j->count; n++) {
        sw_chances_free(&j->clusters[n].support);
        if (n < j->count) sw_side_free(j->sides + n);
        else free(j->clusters[n].group.sites), free(j->clusters[n].places);
    }
    for (size_t k = 0; j->pairs && k < j->count * j->count; k++) sw_chances_free(j->pairs + k);
    for (int t = 0; j->memories && t < j->family->threads; t++) sw_support_memory_free(j->memories + t);
    sw_triangle_free(&j->distances);
    free(j->pairs), free(j->memories), free(j->row_weights), free(j);
}

swathe_status sw_align_by_consistency(sw_family *f) {
    if (f->count < 3) return sw_align_progressively(f);
    /* Where the guide tree decides more than the order of single sequences, it is refined from a first alignment. */
    const size_t units = affordable_units(f);
    swathe_status status = f->count > units && f->count <= MOST_REFINED ? sw_align_progressively(f) : SWATHE_OK;
    if (status != SWATHE_OK) return status;
    if (units < SW_MIN(f->count, FEWEST_UNITS)) return sw_align_progressively(f);
    job *j = calloc(1, sizeof *j);
    if (!j) return sw_fail_memory(f->err);
    j->family = f;
    sw_guide g;
    status = sw_guide_build(f, &g);
    if (status == SWATHE_OK) cut_into_units(j, &g), status = sw_guide_climb(&g);
    if (status == SWATHE_OK) f->columns = j->units[0]->length;
    if (status == SWATHE_OK && j->count > 1) status = align_units(j);
    if (status == SWATHE_OK) sw_guide_descend(&g);
    release(j), sw_guide_free(&g);
    return status;
}
