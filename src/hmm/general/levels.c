#include "hmm/general/levels.h"

#include "simd/inline.h"

enum { MIXED = -1 };
static const double LEVEL = 0x1p-256;

/* Nearly always a row's weights are all at one level, and are then plain doubles. Otherwise it is MIXED. */
static inline int32_t level_of(const sw_weight *row, size_t count) {
    int32_t level = SW_NO_WEIGHT;
    for (size_t slot = 0; slot < count; slot++) {
        if (row[slot].level == level || row[slot].level == SW_NO_WEIGHT) continue;
        if (level != SW_NO_WEIGHT) return MIXED;
        level = row[slot].level;
    }
    return level;
}

static inline int32_t top_level(sw_moves s, const sw_weight *after) {
    int32_t top = SW_NO_WEIGHT;
    for (const sw_move *step = s.begin; step < s.end; step++) top = SW_MIN(top, after[step->slot].level);
    return top;
}

/* The weight of the paths that start with this step, at level `top`. */
SPECIALISED double weight_by(bool mixed, const sw_move *step, const sw_weight *after, int32_t top) {
    static const double scales[] = {1, 0x1p-256, 0x1p-512, 0};
    const sw_weight *rest = &after[step->slot];
    return (mixed ? step->chance * scales[SW_MIN(rest->level - top, 3)] : step->chance) * rest->fraction;
}

/* `level` is that of the row `after`. */
SPECIALISED sw_weight weigh(bool sum, sw_moves s, const sw_weight *after, int32_t level) {
    sw_weight total = {0, level == MIXED ? top_level(s, after) : level};
    for (const sw_move *step = s.begin; step < s.end; step++) {
        const double weight = weight_by(level == MIXED, step, after, total.level);
        total.fraction = sum ? total.fraction + weight : SW_MAX(total.fraction, weight);
    }
    if (__builtin_expect(total.fraction >= LEVEL, 1)) return total;
    if (total.fraction == 0) return sw_weight_of(0);
    while (total.fraction < LEVEL) total.fraction /= LEVEL, total.level++;
    return total;
}

sw_weight sw_weigh_steps(bool sum, sw_moves steps, const sw_weight *after) { return weigh(sum, steps, after, MIXED); }

SPECIALISED size_t weigh_back(bool sum, sw_levelled_stretch t) {
    const sw_markov_graph *g = t.graph;
    const size_t width = g->width;
    int32_t level = level_of(t.weights + t.steps * width, g->emitters[t.codes[t.steps]]);
    for (size_t i = t.steps; i--;) {
        sw_weight *row = t.weights + i * width;
        const uint16_t *states = sw_emitters_of(g, t.codes[i]);
        const size_t count = g->emitters[t.codes[i]], next = t.codes[i + 1];
        for (size_t slot = 0; slot < count; slot++) {
            const sw_moves s = sw_steps_from(g, states[slot], next);
            row[slot] = level == MIXED ? weigh(sum, s, row + width, MIXED) : weigh(sum, s, row + width, level);
        }
        if ((level = level_of(row, count)) == SW_NO_WEIGHT) return i + 1;
    }
    return 0;
}

size_t sw_levelled_weigh_back(const sw_levelled_stretch *t, bool sum) {
    return sum ? weigh_back(true, *t) : weigh_back(false, *t);
}

uint16_t sw_best_step(sw_moves s, const sw_weight *after) {
    const int32_t top = top_level(s, after);
    size_t best = 0;
    double most = 0;
    for (const sw_move *step = s.begin; step < s.end; step++) {
        const double weight = weight_by(true, step, after, top);
        if (weight > most) best = step->slot, most = weight;
    }
    return (uint16_t)best;
}

void sw_levelled_follow(const sw_levelled_stretch *t, uint16_t *slots) {
    const sw_markov_graph *g = t->graph;
    for (size_t i = 1; i <= t->steps; i++)
        slots[i] = sw_best_step(sw_steps_from(g, sw_emitters_of(g, t->codes[i - 1])[slots[i - 1]], t->codes[i]),
                                t->weights + i * g->width);
}

/* Unless it is NULL, `onward` counts the transitions by the `states` of their slots. */
SPECIALISED void pass_on(bool mixed, sw_moves s, const sw_weight *after, double posterior, double *posteriors,
                         const uint16_t *states, double *onward) {
    const int32_t top = mixed ? top_level(s, after) : 0;
    double total = 0;
    for (const sw_move *step = s.begin; step < s.end; step++) total += weight_by(mixed, step, after, top);
    const double inverse = 1 / total;
    for (const sw_move *step = s.begin; step < s.end; step++) {
        const double share = weight_by(mixed, step, after, top) * inverse * posterior;
        posteriors[step->slot] += share;
        if (onward) onward[states[step->slot]] += share;
    }
}

void sw_share_among_steps(sw_moves steps, const sw_weight *after, double *posteriors) {
    pass_on(true, steps, after, 1, posteriors, NULL, NULL);
}

void sw_levelled_spread(const sw_levelled_stretch *t, double *posteriors, double *counts) {
    const sw_markov_graph *g = t->graph;
    const size_t width = g->width;
    memset(posteriors + width, 0, t->steps * width * sizeof *posteriors);
    for (size_t i = 1; i <= t->steps; i++, posteriors += width) {
        const sw_weight *after = t->weights + i * width;
        const uint16_t *from = sw_emitters_of(g, t->codes[i - 1]), *to = sw_emitters_of(g, t->codes[i]);
        const bool mixed = level_of(after, g->emitters[t->codes[i]]) == MIXED;
        for (size_t slot = 0; slot < g->emitters[t->codes[i - 1]]; slot++) {
            if (posteriors[slot] < 1e-200) continue; /* it adds nothing, and would soon be slow to multiply */
            const sw_moves s = sw_steps_from(g, from[slot], t->codes[i]);
            double *onward = counts ? counts + sw_next_row(g->model, from[slot]) : NULL;
            if (mixed) pass_on(true, s, after, posteriors[slot], posteriors + width, to, onward);
            else pass_on(false, s, after, posteriors[slot], posteriors + width, to, onward);
        }
    }
}
