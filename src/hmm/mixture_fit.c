/* Expectation maximisation creeps towards the best mixture, so every two rounds are followed by a leap along their
 * path (SQUAREM; Varadhan and Roland 2008). */
#include "base/machine.h"
#include "base/pipeline.h"
#include "base/progress.h"
#include "base/random.h"
#include "hmm/mixture.h"

#include <math.h>
#include <stdlib.h>

enum { BLOCK_COLUMNS = 256, MOST_LEAPS = 200, STARTS = 4 /* against local optima */ };

/* It has settled once a leap and its rounds gain less than this many nats a column. */
static const double LEAST_GAIN = 2e-5;
static const double LEAST_FITTED = 1e-4, LEAST_WEIGHT = 1e-12, LEAP_GROWTH = 4;

static double digamma(double x) {
    double below = 0;
    while (x < 6) below += 1 / x++;
    const double square = 1 / (x * x);
    return log(x) - 0.5 / x - square * (1.0 / 12 - square * (1.0 / 120 - square / 252)) - below;
}

/* What some columns say of a mixture. Slopes are each letter's, and last the total's. */
typedef struct {
    double likelihood, blamed[SWATHE_HMM_MOST_COMPONENTS], slopes[SWATHE_HMM_MOST_COMPONENTS][SW_AMINO_ACIDS + 1];
} evidence;

static void weigh_columns(const sw_mixture *m, const sw_column *columns, size_t count, evidence *out) {
    double at_zero[SWATHE_HMM_MOST_COMPONENTS][SW_AMINO_ACIDS + 1], chances[SWATHE_HMM_MOST_COMPONENTS];
    const int letters = m->letters;
    for (int c = 0; c < m->count; c++)
        for (int a = 0; a <= letters; a++)
            at_zero[c][a] = digamma(a < letters ? m->components[c].alphas[a] : m->components[c].total);
    for (size_t i = 0; i < count; i++) {
        const double *counts = columns[i], seen = sw_column_total(counts, letters);
        out->likelihood += sw_mixture_blame(m, counts, chances);
        for (int c = 0; c < m->count; c++) {
            out->blamed[c] += chances[c];
            if (chances[c] < 1e-6) continue;
            out->slopes[c][letters] += chances[c] * (digamma(m->components[c].total + seen) - at_zero[c][letters]);
            for (int a = 0; a < letters; a++)
                if (counts[a] > 0)
                    out->slopes[c][a] += chances[c] * (digamma(m->components[c].alphas[a] + counts[a]) - at_zero[c][a]);
        }
    }
}

typedef struct {
    size_t first;
    evidence evidence;
} block;

typedef struct {
    const sw_column *columns;
    size_t count, next;
    int threads;
    sw_shared_progress progress;
    const sw_mixture *weighed;
    evidence all;
    sw_mixture trial, first, second, leapt;
} fitter;

/* Blocks do not depend on the threads, and are added up in order, so neither does any rounding. */
static swathe_status next_block(void *context, void *memory, bool *more, swathe_error *err) {
    fitter *f = context;
    (void)err;
    *(block *)memory = (block){.first = f->next};
    *more = f->next < f->count, f->next += BLOCK_COLUMNS;
    return SWATHE_OK;
}

static swathe_status weigh_block(void *context, void *memory, int worker, swathe_error *err) {
    const fitter *f = context;
    block *b = memory;
    (void)worker, (void)err;
    weigh_columns(f->weighed, f->columns + b->first, SW_MIN(BLOCK_COLUMNS, f->count - b->first), &b->evidence);
    return SWATHE_OK;
}

static swathe_status add_block(void *context, void *memory, swathe_error *err) {
    fitter *f = context;
    const block *b = memory;
    f->all.likelihood += b->evidence.likelihood;
    for (int c = 0; c < f->weighed->count; c++) {
        f->all.blamed[c] += b->evidence.blamed[c];
        for (int a = 0; a <= f->weighed->letters; a++) f->all.slopes[c][a] += b->evidence.slopes[c][a];
    }
    return sw_progress_add(&f->progress, SW_MIN(BLOCK_COLUMNS, f->count - b->first), err);
}

static double within_limits(double alpha) { return fmin(fmax(alpha, LEAST_FITTED), SW_MOST_ALPHA); }

/* One round, with Minka's fixed-point step for the alphas. The likelihood is that of `from`, which may be `to`. */
static swathe_status improve(fitter *f, const sw_mixture *from, sw_mixture *to, double *likelihood, swathe_error *err) {
    f->weighed = from, f->next = 0, f->all = (evidence){0};
    const swathe_status status =
        sw_pipeline_run(&(sw_pipeline){f, f->threads, sizeof(block), next_block, weigh_block, add_block, NULL}, err);
    *to = *from, *likelihood = f->all.likelihood;
    for (int c = 0; c < to->count; c++) {
        sw_dirichlet *d = &to->components[c];
        const double *slopes = f->all.slopes[c];
        d->weight = fmax(f->all.blamed[c] / (double)f->count, LEAST_WEIGHT);
        for (int a = 0; a < to->letters && slopes[to->letters] > 0; a++)
            d->alphas[a] = within_limits(d->alphas[a] * slopes[a] / slopes[to->letters]);
    }
    sw_mixture_settle(to);
    return status;
}

/* How the logarithm of an alpha, or after the last of the weight, has moved in the two rounds from `start`. */
typedef struct {
    double step, bend;
} course;

static course course_of(const fitter *f, const sw_mixture *start, int c, int a) {
    const sw_mixture *path[] = {start, &f->first, &f->second};
    double at[3];
    for (int i = 0; i < 3; i++)
        at[i] = log(a < start->letters ? path[i]->components[c].alphas[a] : path[i]->components[c].weight);
    return (course){at[1] - at[0], at[2] - 2 * at[1] + at[0]};
}

/* Sets f->leapt, and returns the leap's length. One of 1 lands on f->second. */
static double leap(fitter *f, const sw_mixture *start, double longest) {
    double steps = 0, bends = 0, total = 0;
    for (int c = 0; c < start->count; c++) {
        for (int a = 0; a <= start->letters; a++) {
            const course k = course_of(f, start, c, a);
            steps += k.step * k.step, bends += k.bend * k.bend;
        }
    }
    const double length = fmin(fmax(sqrt(steps / bends), 1), longest);
    f->leapt = *start;
    for (int c = 0; c < start->count; c++) {
        sw_dirichlet *d = &f->leapt.components[c];
        for (int a = 0; a <= start->letters; a++) {
            const course k = course_of(f, start, c, a);
            const double factor = exp(length * (2 * k.step + length * k.bend));
            if (a < start->letters) d->alphas[a] = within_limits(d->alphas[a] * factor);
            else total += d->weight = fmin(fmax(d->weight * factor, LEAST_WEIGHT), 1);
        }
    }
    for (int c = 0; c < start->count; c++) f->leapt.components[c].weight /= total;
    sw_mixture_settle(&f->leapt);
    return length;
}

/* Each component starts near some column. */
static void scatter(const sw_column *columns, size_t count, sw_random random, sw_mixture *m) {
    for (sw_dirichlet *d = m->components; d < m->components + m->count; d++) {
        const double *counts = columns[sw_random_next(&random) % count];
        d->weight = 1.0 / m->count;
        for (int a = 0; a < m->letters; a++)
            d->alphas[a] = counts[a] / sw_column_total(counts, m->letters) +
                           (100 + sw_random_below(&random, 100)) / (100.0 * m->letters);
    }
    sw_mixture_settle(m);
}

static swathe_status climb(fitter *f, sw_mixture *m, double *likelihood, swathe_error *err) {
    double longest = 1, at_first, after_leap;
    *likelihood = -INFINITY;
    for (int leaps = 0;; leaps++) {
        const double before = *likelihood;
        swathe_status status = improve(f, m, &f->first, likelihood, err);
        if (leaps == MOST_LEAPS || *likelihood - before < LEAST_GAIN * (double)f->count) return status;
        if (status == SWATHE_OK) status = improve(f, &f->first, &f->second, &at_first, err);
        if (status != SWATHE_OK) return status;
        const double length = leap(f, m, longest);
        if ((status = improve(f, &f->leapt, m, &after_leap, err)) != SWATHE_OK) return status;
        if (!(after_leap >= at_first)) *m = f->second, longest = fmax(length / LEAP_GROWTH, 1);
        else if (length == longest) longest *= LEAP_GROWTH;
    }
}

swathe_status sw_mixture_fit(const sw_column *columns, size_t count, int threads, const swathe_observer *observer,
                             sw_mixture *out, swathe_error *err) {
    fitter *f = calloc(1, sizeof *f);
    if (!f) return sw_fail_memory(err);
    f->columns = columns, f->count = count, f->threads = sw_threads_for(threads, count / BLOCK_COLUMNS);
    f->progress = (sw_shared_progress){observer, "fitting", .unit = "columns"};
    f->trial.letters = out->letters, f->trial.count = out->count;
    swathe_status status = SWATHE_OK;
    double best = -INFINITY, likelihood;
    for (uint64_t start = 1; status == SWATHE_OK && start <= STARTS; start++) {
        scatter(columns, count, (sw_random){start}, &f->trial);
        status = climb(f, &f->trial, &likelihood, err);
        if (likelihood > best) *out = f->trial, best = likelihood;
    }
    free(f);
    return status;
}
