#include "hmm/general/walk.h"

#include "hmm/general/levels.h"

#include <math.h>
#include <stdlib.h>

enum { CACHED_WEIGHTS = 1 << 14, WEIGHTS_PER_REPORT = 1 << 18, HALVES = 2 };

/* Stretch i takes `span` steps from letter i * span, and its checkpoint is the row of the letter that it reaches. Rows
 * hold plain doubles for the kernels, or else weights with levels. */
typedef struct {
    sw_markov_walk *walk;
    sw_coded_run run;
    bool sum, sweeps, plain;
    size_t span, stretches, row_size;
    char *rows, *checkpoints;
} plan;

static size_t steps_of(const plan *p, size_t i) { return SW_MIN(p->span, p->run.length - 1 - i * p->span); }

static sw_chain_stretch plain_stretch(const plan *p, size_t i) {
    return (sw_chain_stretch){p->run.codes + i * p->span, steps_of(p, i), (double *)p->rows, p->walk->scales.at};
}

static sw_levelled_stretch levelled_stretch(const plan *p, size_t i) {
    return (sw_levelled_stretch){p->walk->graph, p->run.codes + i * p->span, steps_of(p, i), (sw_weight *)p->rows};
}

/* Fills the rows from the checkpoint. Returns 0, or 1 + a letter of the stretch at which that failed. */
static size_t weigh_stretch(const plan *p, size_t i, int64_t *bits) {
    const sw_markov_graph *g = p->walk->graph;
    const sw_chain_stretch plain = plain_stretch(p, i);
    const sw_levelled_stretch levelled = levelled_stretch(p, i);
    memcpy(p->rows + plain.steps * p->row_size, p->checkpoints + i * p->row_size, p->row_size);
    return p->plain ? !g->kernels->weigh_back(&g->chain, &plain, p->sum, bits)
                    : sw_levelled_weigh_back(&levelled, p->sum);
}

/* Each of the two passes counts for half of a letter. */
static swathe_status report(const plan *p, size_t letters, swathe_error *err) {
    sw_markov_walk *w = p->walk;
    w->unreported += p->sweeps ? letters : HALVES * letters;
    if (!w->progress || w->unreported * w->graph->width < WEIGHTS_PER_REPORT) return SWATHE_OK;
    const size_t whole = w->unreported / HALVES;
    w->unreported %= HALVES;
    return sw_progress_add(w->progress, whole, err);
}

static void weigh_endings(const plan *p, void *row) {
    const sw_markov_graph *g = p->walk->graph;
    const swathe_markov *m = g->model;
    const uint8_t last = p->run.codes[p->run.length - 1];
    for (size_t slot = 0; slot < g->width; slot++) {
        const double ending = slot >= g->emitters[last] ? 0
                              : m->ends ? m->chances[sw_next_row(m, sw_emitters_of(g, last)[slot]) + m->states]
                                        : 1;
        if (p->plain) ((double *)row)[slot] = ending;
        else ((sw_weight *)row)[slot] = sw_weight_of(ending);
    }
}

static swathe_status refuse_run(sw_coded_run run, size_t letter, swathe_error *err) {
    return sw_fail(err, SWATHE_ERR_FORMAT, "the model has no path for the letters from position %zu on",
                   run.offset + letter + 1);
}

/* Fills the checkpoints, and leaves the rows of the first stretch. If plain doubles will not do, it clears p->plain. */
static swathe_status pass_back(plan *p, int64_t *bits, swathe_error *err) {
    p->row_size = p->walk->graph->width * (p->plain ? sizeof(double) : sizeof(sw_weight));
    p->checkpoints = p->rows + (p->span + 1) * p->row_size;
    *bits = 0;
    weigh_endings(p, p->rows);
    swathe_status status = SWATHE_OK;
    for (size_t i = p->stretches; status == SWATHE_OK && i--;) {
        memcpy(p->checkpoints + i * p->row_size, p->rows, p->row_size);
        const size_t stuck = weigh_stretch(p, i, bits);
        if (stuck && p->plain) return p->plain = false, pass_back(p, bits, err);
        status = stuck ? refuse_run(p->run, i * p->span + stuck - 1, err) : report(p, steps_of(p, i), err);
    }
    return status;
}

/* Adds the use of each of the first letter's states to a row of the counts, or to a cell of each state's own row. */
static inline void count_letter(const sw_markov_walk *w, const sw_decoded *d, size_t i, size_t first, size_t stride) {
    const sw_markov_graph *g = w->graph;
    const uint16_t *states = sw_emitters_of(g, d->letters.codes[i]);
    if (d->slots) w->counts[first + states[d->slots[i]] * stride]++;
    for (size_t slot = 0; !d->slots && slot < g->emitters[d->letters.codes[i]]; slot++)
        w->counts[first + states[slot] * stride] += d->posteriors[i * g->width + slot];
}

/* The sweep of all paths has counted their transitions. */
static void count_stretch(const plan *p, size_t number, const sw_decoded *d) {
    const sw_markov_walk *w = p->walk;
    const swathe_markov *m = w->graph->model;
    const uint8_t *codes = d->letters.codes;
    for (size_t i = 0; i < d->letters.length; i++) count_letter(w, d, i, sw_emit_row(m, 0) + codes[i], m->symbols);
    for (size_t i = 0; d->slots && i < steps_of(p, number); i++)
        count_letter(w, d, i + 1, sw_next_row(m, sw_emitters_of(w->graph, codes[i])[d->slots[i]]), 1);
    if (!number) count_letter(w, d, 0, sw_next_row(m, m->states), 1);
    if (m->ends && number + 1 == p->stretches) count_letter(w, d, d->letters.length - 1, m->states, sw_next_row(m, 1));
}

static sw_decoded sweep_stretch(const plan *p, size_t i) {
    const sw_markov_walk *w = p->walk;
    const sw_markov_graph *g = w->graph;
    const sw_chain_stretch plain = plain_stretch(p, i);
    const sw_levelled_stretch levelled = levelled_stretch(p, i);
    const sw_coded_run letters = {plain.codes, p->run.offset + i * p->span, plain.steps + (i + 1 == p->stretches)};
    if (!p->sum) {
        if (i) w->slots.at[0] = w->slots.at[p->span];
        if (p->plain) g->kernels->follow(&g->chain, &plain, w->slots.at);
        else sw_levelled_follow(&levelled, w->slots.at);
        return (sw_decoded){letters, .slots = w->slots.at};
    }
    double *posteriors = sw_aligned(w->posteriors.at);
    if (i) memcpy(posteriors, posteriors + p->span * g->width, g->width * sizeof *posteriors);
    if (p->plain) g->kernels->spread(&g->chain, &plain, posteriors, w->pairs);
    else sw_levelled_spread(&levelled, posteriors, w->counts);
    return (sw_decoded){letters, .posteriors = posteriors};
}

static swathe_status sweep(const plan *p, swathe_error *err) {
    const sw_markov_walk *w = p->walk;
    swathe_status status = SWATHE_OK;
    for (size_t i = 0; status == SWATHE_OK && i < p->stretches; i++) {
        if (i) weigh_stretch(p, i, &(int64_t){0});
        const sw_decoded stretch = sweep_stretch(p, i);
        if (w->counts) count_stretch(p, i, &stretch);
        if (w->visit) status = w->visit(w->context, &stretch, err);
        if (status == SWATHE_OK) status = report(p, stretch.letters.length, err);
    }
    return status;
}

/* Takes the steps from the start into the first letter, and returns what the whole run weighs. */
static sw_weight enter(const plan *p) {
    const sw_markov_walk *w = p->walk;
    const sw_markov_graph *g = w->graph;
    const sw_moves steps = sw_steps_from(g, g->model->states, p->run.codes[0]);
    sw_weight converted[SWATHE_MARKOV_MOST_STATES];
    for (size_t slot = 0; p->plain && slot < g->width; slot++)
        converted[slot] = sw_weight_of(((double *)p->rows)[slot]);
    const sw_weight *first = p->plain ? converted : (sw_weight *)p->rows;
    if (p->sum) sw_share_among_steps(steps, first, memset(sw_aligned(w->posteriors.at), 0, g->width * sizeof(double)));
    else w->slots.at[0] = sw_best_step(steps, first);
    return sw_weigh_steps(p->sum, steps, first);
}

swathe_status sw_markov_walk_run(sw_markov_walk *w, sw_coded_run run, double *likelihood, swathe_error *err) {
    const size_t width = w->graph->width;
    plan p = {w,
              run,
              w->method == SWATHE_MARKOV_ALL_PATHS,
              w->visit || w->counts,
              w->graph->cells,
              .span = SW_MIN(run.length, SW_MAX(CACHED_WEIGHTS / width, (size_t)sqrt((double)run.length)))};
    p.stretches = (run.length + p.span - 1) / p.span;
    if (!sw_reserve(&w->weights, (p.span + 1 + p.stretches) * width * (sizeof(sw_weight) / sizeof(double))) ||
        !sw_reserve(&w->scales, p.span) ||
        !(p.sum ? sw_reserve(&w->posteriors, (p.span + 1) * width) : sw_reserve(&w->slots, p.span + 1)))
        return sw_fail_memory(err);
    p.rows = sw_aligned(w->weights.at);
    int64_t bits;
    const swathe_status status = pass_back(&p, &bits, err);
    if (status != SWATHE_OK) return status;
    const sw_weight whole = enter(&p);
    if (whole.level == SW_NO_WEIGHT) return refuse_run(run, 0, err);
    *likelihood += log(whole.fraction) - (double)(bits + (int64_t)whole.level * SW_LEVEL_BITS) * M_LN2;
    return p.sweeps ? sweep(&p, err) : SWATHE_OK;
}

bool sw_markov_begin_counting(sw_markov_walk *w, double *counts) {
    const sw_markov_graph *g = w->graph;
    if (!sw_reserve(&w->pair_memory, g->cells)) return false;
    w->counts = memset(counts, 0, sw_chance_count(g->model) * sizeof *counts);
    w->pairs = memset(sw_aligned(w->pair_memory.at), 0, g->cells * sizeof *w->pairs);
    return true;
}

void sw_markov_end_counting(sw_markov_walk *w) {
    sw_markov_count_pairs(w->graph, w->pairs, w->counts);
    w->counts = w->pairs = NULL;
}

void sw_markov_walk_free(sw_markov_walk *w) {
    free(w->weights.at), free(w->scales.at), free(w->posteriors.at), free(w->pair_memory.at), free(w->slots.at);
}
