#include "hmm/general/graph.h"

#include "base/error.h"

#include <math.h>
#include <stdlib.h>

_Static_assert((int)SWATHE_MARKOV_MOST_STATES <= SW_WIDEST_CHAIN, "the kernels have room for every state");

/* Tables are the faster way even if they have this many cells to a step, as long as they stay this small. */
enum { CELLS_PER_STEP = 16, MOST_CELLS = 1 << 23, LONGEST_PERIOD = 64 };

static bool list_slots(sw_markov_graph *g) {
    const swathe_markov *m = g->model;
    size_t most = 0;
    for (size_t code = 0; code < m->symbols; code++) {
        g->emitters[code] = 0;
        for (size_t state = 0; state < m->states; state++)
            g->emitters[code] += m->chances[sw_emit_row(m, state) + code] > 0;
        most = SW_MAX(most, g->emitters[code]);
    }
    g->width = sw_chain_width(most);
    if (!sw_reserve(&g->states, m->symbols * g->width)) return false;
    for (size_t code = 0; code < m->symbols; code++)
        for (size_t state = 0, at = code * g->width; state < m->states; state++)
            if (m->chances[sw_emit_row(m, state) + code] > 0) g->states.at[at++] = (uint16_t)state;
    return true;
}

static bool list_steps(sw_markov_graph *g) {
    const swathe_markov *m = g->model;
    g->steps.count = g->first_steps.count = 0;
    bool listed = sw_reserve(&g->steps, 0);
    for (size_t code = 0; code < m->symbols; code++) {
        const uint16_t *states = sw_emitters_of(g, code);
        for (size_t from = 0; listed && from <= m->states; from++) {
            listed = sw_push(&g->first_steps, (uint32_t)g->steps.count);
            for (size_t slot = 0; listed && slot < g->emitters[code]; slot++) {
                const double chance =
                    m->chances[sw_next_row(m, from) + states[slot]] * m->chances[sw_emit_row(m, states[slot]) + code];
                if (chance > 0) listed = sw_push(&g->steps, (sw_move){chance, slot});
            }
        }
    }
    return listed && sw_push(&g->first_steps, (uint32_t)g->steps.count);
}

/* Letters with the same slots share the tables that lead from them. This is the first such letter. */
static size_t first_alike(const sw_markov_graph *g, size_t code) {
    size_t first = 0;
    while (g->emitters[first] != g->emitters[code] ||
           memcmp(sw_emitters_of(g, first), sw_emitters_of(g, code), g->emitters[code] * sizeof *g->states.at) != 0)
        first++;
    return first;
}

/* A step's place in the tables, and the transition that it makes. */
typedef struct {
    size_t onward, backward, transition;
    double chance;
} cell;

/* Returns how many cells hold a step. `visit` may be NULL. */
static size_t each_cell(const sw_markov_graph *g, void (*visit)(const void *from, double *to, cell c), const void *from,
                        double *to) {
    size_t count = 0;
    for (size_t first = 0; first < g->model->symbols; first++) {
        const size_t slots = first_alike(g, first) == first ? g->emitters[first] : 0;
        for (size_t second = 0; second < g->model->symbols; second++) {
            const size_t table = sw_chain_table(&g->chain, g->width, (uint8_t)first, (uint8_t)second);
            for (size_t slot = 0; slot < slots; slot++) {
                const size_t state = sw_emitters_of(g, first)[slot];
                const sw_moves s = sw_steps_from(g, state, second);
                count += (size_t)(s.end - s.begin);
                for (const sw_move *step = s.begin; visit && step < s.end; step++)
                    visit(from, to,
                          (cell){table + slot * g->width + step->slot, table + step->slot * g->width + slot,
                                 sw_next_row(g->model, state) + sw_emitters_of(g, second)[step->slot], step->chance});
            }
        }
    }
    return count;
}

static void set_cell(const void *graph, double *tables, cell c) {
    tables[c.onward] = tables[((const sw_markov_graph *)graph)->cells + c.backward] = c.chance;
}

static void count_cell(const void *pairs, double *counts, cell c) {
    counts[c.transition] += ((const double *)pairs)[c.onward] * c.chance;
}

static size_t safe_period(const sw_markov_graph *g) {
    double least = 1;
    for (size_t i = 0; i < g->steps.count; i++) least = SW_MIN(least, g->steps.at[i].chance);
    size_t period = LONGEST_PERIOD;
    while (period * (size_t)-ilogb(least) > SW_CHAIN_FALL) period /= 2;
    return period;
}

static bool fill_tables(sw_markov_graph *g) {
    g->cells = 0;
    for (size_t code = 0; code < g->model->symbols; code++) {
        const size_t first = first_alike(g, code);
        g->first_tables[code] = first < code ? g->first_tables[first] : g->cells;
        if (first == code) g->cells += g->model->symbols * g->width * g->width;
    }
    g->chain = (sw_markov_chain){g->width, safe_period(g), .first_tables = g->first_tables};
    if (g->cells > MOST_CELLS || g->cells > CELLS_PER_STEP * each_cell(g, NULL, NULL, NULL)) g->cells = 0;
    if (!sw_reserve(&g->tables, 2 * g->cells)) return false;
    double *tables = memset(sw_aligned(g->tables.at), 0, 2 * g->cells * sizeof *tables);
    g->chain.onward = tables, g->chain.backward = tables + g->cells;
    if (g->cells) each_cell(g, set_cell, g, tables);
    return true;
}

swathe_status sw_markov_graph_fill(sw_markov_graph *g, const swathe_markov *model, swathe_error *err) {
    swathe_tier tier;
    const swathe_status status = swathe_tier_resolve(SWATHE_TIER_AUTO, &tier, err);
    if (status != SWATHE_OK) return status;
    g->model = model, g->kernels = sw_chain_kernels_for(tier);
    return list_slots(g) && list_steps(g) && fill_tables(g) ? SWATHE_OK : sw_fail_memory(err);
}

void sw_markov_graph_free(sw_markov_graph *g) {
    free(g->states.at), free(g->first_steps.at), free(g->steps.at), free(g->tables.at);
}

void sw_markov_count_pairs(const sw_markov_graph *g, const double *pairs, double *counts) {
    if (g->cells) each_cell(g, count_cell, pairs, counts);
}
