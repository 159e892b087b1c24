#include "hmm/general/paths.h"

#include "base/error.h"
#include "simd/inline.h"

#include <math.h>
#include <stdlib.h>

enum { LEVEL_BITS = 256, MIXED = -1, NO_WEIGHT = INT32_MAX, CACHED_WEIGHTS = 1 << 14 };
static const double LEVEL = 0x1p-256;

bool sw_markov_graph_fill(sw_markov_graph *g, const swathe_markov *m) {
    g->model = m, g->width = 1, g->steps.count = g->first_steps.count = 0;
    for (size_t code = 0; code < m->symbols; code++) {
        g->emitters[code] = 0;
        for (size_t state = 0; state < m->states; state++)
            g->emitters[code] += m->chances[sw_emit_row(m, state) + code] > 0;
        g->width = SW_MAX(g->width, g->emitters[code]);
    }
    bool filled = sw_reserve(&g->states, m->symbols * g->width) && sw_reserve(&g->steps, 0);
    for (size_t code = 0; filled && code < m->symbols; code++) {
        uint32_t *states = g->states.at + code * g->width;
        for (uint32_t state = 0, slot = 0; state < m->states; state++)
            if (m->chances[sw_emit_row(m, state) + code] > 0) states[slot++] = state;
        for (size_t from = 0; filled && from <= m->states; from++) {
            filled = sw_push(&g->first_steps, (uint32_t)g->steps.count);
            for (uint32_t slot = 0; filled && slot < g->emitters[code]; slot++) {
                const double chance =
                    m->chances[sw_next_row(m, from) + states[slot]] * m->chances[sw_emit_row(m, states[slot]) + code];
                if (chance > 0) filled = sw_push(&g->steps, (sw_step){chance, slot});
            }
        }
    }
    return filled && sw_push(&g->first_steps, (uint32_t)g->steps.count);
}

void sw_markov_graph_free(sw_markov_graph *g) { free(g->states.at), free(g->first_steps.at), free(g->steps.at); }
void sw_markov_walk_free(sw_markov_walk *walk) { free(walk->weights.at), free(walk->posteriors.at); }

typedef struct {
    const sw_step *begin, *end;
} steps;

static inline steps steps_from(const sw_markov_graph *g, size_t state, size_t code) {
    const uint32_t *first = g->first_steps.at + code * (g->model->states + 1) + state;
    return (steps){g->steps.at + first[0], g->steps.at + first[1]};
}

/* Nearly always a row's weights are all at one level, and are then plain doubles. Otherwise it is MIXED. */
static inline int32_t level_of(const sw_weight *row, size_t count) {
    int32_t level = NO_WEIGHT;
    for (size_t slot = 0; slot < count; slot++) {
        if (row[slot].level == level || row[slot].level == NO_WEIGHT) continue;
        if (level != NO_WEIGHT) return MIXED;
        level = row[slot].level;
    }
    return level;
}

static inline int32_t top_level(steps s, const sw_weight *after) {
    int32_t top = NO_WEIGHT;
    for (const sw_step *step = s.begin; step < s.end; step++) top = SW_MIN(top, after[step->slot].level);
    return top;
}

/* The weight of the paths that start with this step, at level `top`. */
SPECIALISED double weight_by(bool mixed, const sw_step *step, const sw_weight *after, int32_t top) {
    static const double scales[] = {1, 0x1p-256, 0x1p-512, 0};
    const sw_weight *rest = &after[step->slot];
    return (mixed ? step->chance * scales[SW_MIN(rest->level - top, 3)] : step->chance) * rest->fraction;
}

/* `level` is that of the row `after`. */
SPECIALISED sw_weight weigh(bool sum, steps s, const sw_weight *after, int32_t level) {
    sw_weight total = {0, level == MIXED ? top_level(s, after) : level};
    for (const sw_step *step = s.begin; step < s.end; step++) {
        const double weight = weight_by(level == MIXED, step, after, total.level);
        total.fraction = sum ? total.fraction + weight : SW_MAX(total.fraction, weight);
    }
    if (__builtin_expect(total.fraction >= LEVEL, 1)) return total;
    if (total.fraction == 0) return (sw_weight){0, NO_WEIGHT};
    while (total.fraction < LEVEL) total.fraction /= LEVEL, total.level++;
    return total;
}

/* Given the weights of letter `last` in its row, fills the rows before it, down to that of letter `first`. Returns 0,
 * or 1 + the letter from which no path goes on. */
SPECIALISED size_t weigh_back(bool sum, const sw_markov_graph *g, const uint8_t *codes, size_t first, size_t last,
                              sw_weight *rows) {
    const size_t width = g->width;
    int32_t level = level_of(rows + (last - first) * width, g->emitters[codes[last]]);
    for (size_t at = last; at-- > first;) {
        sw_weight *row = rows + (at - first) * width;
        const uint32_t *states = sw_emitters_of(g, codes[at]), count = g->emitters[codes[at]], next = codes[at + 1];
        for (size_t slot = 0; slot < count; slot++) {
            const steps s = steps_from(g, states[slot], next);
            row[slot] = level == MIXED ? weigh(sum, s, row + width, MIXED) : weigh(sum, s, row + width, level);
        }
        if ((level = level_of(row, count)) == NO_WEIGHT) return at + 1;
    }
    return 0;
}

/* Shares a state's posterior among the states of the next letter. */
SPECIALISED void pass_on(bool sum, bool mixed, const sw_markov_walk *w, steps s, const sw_weight *after,
                         double posterior, double *next) {
    const int32_t top = mixed ? top_level(s, after) : 0;
    const sw_step *best = s.begin;
    double total = 0;
    for (const sw_step *step = s.begin; step < s.end; step++) {
        const double weight = weight_by(mixed, step, after, top);
        best = weight > total ? step : best;
        total = sum ? total + weight : SW_MAX(total, weight);
    }
    const double inverse = 1 / total;
    for (const sw_step *step = sum ? s.begin : best; step < (sum ? s.end : best + 1); step++) {
        const double share = sum ? weight_by(mixed, step, after, top) * inverse * posterior : 1;
        next[step->slot] += share;
        if (w->uses) w->uses[step - w->graph->steps.at] += share;
    }
}

/* The row before `posteriors` has those of the letter before `first`. */
SPECIALISED void sweep(bool sum, const sw_markov_walk *w, const uint8_t *codes, size_t first, size_t end,
                       const sw_weight *rows, double *posteriors) {
    const sw_markov_graph *g = w->graph;
    memset(posteriors, 0, (end - first) * g->width * sizeof *posteriors);
    for (size_t at = first; at < end; at++, rows += g->width, posteriors += g->width) {
        if (!at) pass_on(sum, true, w, steps_from(g, g->model->states, codes[0]), rows, 1, posteriors);
        const double *before = posteriors - g->width;
        const bool mixed = level_of(rows, g->emitters[codes[at]]) == MIXED;
        for (size_t slot = 0; at && slot < g->emitters[codes[at - 1]]; slot++) {
            if (before[slot] < 1e-200) continue; /* it adds nothing, and would soon be slow to multiply */
            const steps s = steps_from(g, sw_emitters_of(g, codes[at - 1])[slot], codes[at]);
            if (mixed) pass_on(sum, true, w, s, rows, before[slot], posteriors);
            else pass_on(sum, false, w, s, rows, before[slot], posteriors);
        }
    }
}

static swathe_status refuse_run(sw_run run, size_t letter, swathe_error *err) {
    return sw_fail(err, SWATHE_ERR_FORMAT, "the model has no path for the letters from position %zu on",
                   run.offset + letter + 1);
}

/* Stretch i has the letters from i * span on, and its checkpoint is the row of the letter after it, or of the last. */
SPECIALISED swathe_status walk(bool sum, sw_markov_walk *w, sw_run run, size_t span, double *likelihood,
                               swathe_error *err) {
    const sw_markov_graph *g = w->graph;
    const swathe_markov *m = g->model;
    const size_t width = g->width, stretches = (run.length + span - 1) / span, last = run.length - 1;
    sw_weight *rows = w->weights.at, *checkpoints = rows + (span + 1) * width;
    const uint32_t *last_states = sw_emitters_of(g, run.codes[last]);
    memset(rows, 0, width * sizeof *rows);
    for (size_t slot = 0; slot < g->emitters[run.codes[last]]; slot++) {
        const double ending = m->ends ? m->chances[sw_next_row(m, last_states[slot]) + m->states] : 1;
        rows[slot] = (sw_weight){ending, ending > 0 ? 0 : NO_WEIGHT};
    }
    for (size_t i = stretches; i--;) {
        const size_t first = i * span, checked = SW_MIN(first + span, last);
        memcpy(checkpoints + i * width, rows, width * sizeof *rows);
        memcpy(rows + (checked - first) * width, checkpoints + i * width, width * sizeof *rows);
        const size_t stuck = weigh_back(sum, g, run.codes, first, checked, rows);
        if (stuck) return refuse_run(run, stuck - 1, err);
    }
    const sw_weight whole = weigh(sum, steps_from(g, m->states, run.codes[0]), rows, MIXED);
    if (whole.level == NO_WEIGHT) return refuse_run(run, 0, err);
    *likelihood += log(whole.fraction) - (double)whole.level * LEVEL_BITS * M_LN2;
    if (!w->visit && !w->uses) return SWATHE_OK;
    double *carried = w->posteriors.at, *posteriors = carried + width;
    for (size_t i = 0; i < stretches; i++) {
        const size_t first = i * span, checked = SW_MIN(first + span, last), end = SW_MIN(first + span, run.length);
        memcpy(rows + (checked - first) * width, checkpoints + i * width, width * sizeof *rows);
        if (i) weigh_back(sum, g, run.codes, first, checked, rows);
        sweep(sum, w, run.codes, first, end, rows, posteriors);
        memcpy(carried, posteriors + (end - first - 1) * width, width * sizeof *carried);
        const swathe_status status =
            w->visit
                ? w->visit(w->context, (sw_run){run.codes + first, run.offset + first, end - first}, posteriors, err)
                : SWATHE_OK;
        if (status != SWATHE_OK) return status;
    }
    for (size_t slot = 0; w->uses && m->ends && slot < g->emitters[run.codes[last]]; slot++)
        w->uses[g->steps.count + last_states[slot]] += carried[slot];
    return SWATHE_OK;
}

swathe_status sw_markov_walk_run(sw_markov_walk *w, sw_run run, double *likelihood, swathe_error *err) {
    const size_t width = w->graph->width,
                 span = SW_MIN(run.length, SW_MAX(CACHED_WEIGHTS / width, (size_t)sqrt((double)run.length)));
    if (!sw_reserve(&w->weights, (span + run.length / span + 2) * width) ||
        !sw_reserve(&w->posteriors, (span + 1) * width))
        return sw_fail_memory(err);
    return w->method == SWATHE_MARKOV_ALL_PATHS ? walk(true, w, run, span, likelihood, err)
                                                : walk(false, w, run, span, likelihood, err);
}

void sw_markov_count(const sw_markov_graph *g, const double *uses, double *counts) {
    const swathe_markov *m = g->model;
    for (size_t code = 0; code < m->symbols; code++) {
        for (size_t from = 0; from <= m->states; from++) {
            const steps s = steps_from(g, from, code);
            for (const sw_step *step = s.begin; step < s.end; step++) {
                const size_t to = sw_emitters_of(g, (uint8_t)code)[step->slot];
                counts[sw_next_row(m, from) + to] += uses[step - g->steps.at];
                counts[sw_emit_row(m, to) + code] += uses[step - g->steps.at];
            }
        }
    }
    for (size_t state = 0; state < m->states; state++)
        counts[sw_next_row(m, state) + m->states] += uses[g->steps.count + state];
}
