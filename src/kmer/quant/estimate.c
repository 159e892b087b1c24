/* Most transcripts settle in a few rounds and some take thousands. So after each round over all classes come many over
 * just those that have an unsettled transcript, with the share of the others held fixed. */
#include "kmer/quant/estimate.h"

#include "base/error.h"
#include "base/random.h"
#include "kmer/quant/fragments.h"

#include <math.h>
#include <stdlib.h>

enum { ROUNDS_PER_SWEEP = 24, MOST_SWEEPS = 1000, LARGE_CLASS = 32 };
/* A count has settled once a round moves it by a small share of its sampling error. That share grows with the work
 * done, or thousands of transcripts that the reads cannot tell apart would drift for long. */
static const double SETTLED_SHARE = 1e-3, AMPLE_ROUNDS = 100, SMALL_ROUND = 1e5, NEGLIGIBLE = 1e-8;

typedef struct {
    double fragments;
    const uint32_t *members;
    uint32_t size;
} shared_class;

typedef struct {
    const double *effective_lengths;
    uint32_t transcript_count;
    double weights[SW_NOTES];
    SW_ARRAY(shared_class) classes, open_classes;
    SW_ARRAY(uint32_t) open_transcripts, open_members;
    /* For each transcript: its own fragments, those held fixed, its count per base, and what that earns in a round. */
    double *own, *fixed, *densities, *gains, *counts;
    uint8_t *states;
} estimation;

enum { SETTLED, UNSETTLED, OPEN };

static void set_count(estimation *e, uint32_t transcript, double count) {
    e->counts[transcript] = count < NEGLIGIBLE ? 0 : count;
    e->densities[transcript] = count < NEGLIGIBLE ? 0 : count / e->effective_lengths[transcript];
    e->gains[transcript] = 0;
}

static void share_out(estimation *e, const shared_class *classes, size_t count) {
    for (const shared_class *c = classes; c < classes + count; c++) {
        double total = 0;
        for (uint32_t i = 0; i < c->size; i++)
            total += e->densities[sw_member_transcript(c->members[i])] * e->weights[sw_member_note(c->members[i])];
        const double rate = total > 0 ? c->fragments / total : 0;
        for (uint32_t i = 0; i < c->size; i++)
            e->gains[sw_member_transcript(c->members[i])] += rate * e->weights[sw_member_note(c->members[i])];
    }
}

/* Marks the transcripts that a round over all classes would move, and keeps its result in `fixed`. */
static bool any_unsettled(estimation *e, double tolerance) {
    bool any = false;
    share_out(e, e->classes.at, e->classes.count);
    for (uint32_t t = 0; t < e->transcript_count; t++) {
        e->fixed[t] = e->own[t] + e->gains[t] * e->densities[t];
        any |= e->states[t] = fabs(e->fixed[t] - e->counts[t]) > tolerance * (1 + sqrt(e->fixed[t]));
        e->gains[t] = 0;
    }
    return any;
}

static void open_unsettled(estimation *e) {
    e->open_classes.count = e->open_transcripts.count = 0;
    uint32_t *members = e->open_members.at;
    for (const shared_class *c = e->classes.at; c < e->classes.at + e->classes.count; c++) {
        unsigned states = 0;
        for (uint32_t i = 0; i < c->size; i++) states |= e->states[sw_member_transcript(c->members[i])];
        if (!(states & UNSETTLED)) continue;
        e->open_classes.at[e->open_classes.count++] = (shared_class){c->fragments, members, c->size};
        for (uint32_t i = 0; i < c->size; i++) e->states[sw_member_transcript(*members++ = c->members[i])] |= OPEN;
    }
    e->open_members.count = (size_t)(members - e->open_members.at);
    share_out(e, e->open_classes.at, e->open_classes.count);
    for (uint32_t t = 0; t < e->transcript_count; t++) {
        const double count = e->fixed[t];
        e->fixed[t] = fmax(count - e->gains[t] * e->densities[t], 0);
        set_count(e, t, count);
        if (e->states[t] & OPEN) e->open_transcripts.at[e->open_transcripts.count++] = t;
    }
}

static swathe_status iterate(estimation *e, size_t members, const swathe_observer *observer, swathe_error *err) {
    double work = 0;
    for (int sweep = 0; any_unsettled(e, SETTLED_SHARE * (1 + work * work)) && sweep < MOST_SWEEPS; sweep++) {
        open_unsettled(e);
        work += (double)(ROUNDS_PER_SWEEP * e->open_members.count + members) /
                (AMPLE_ROUNDS * fmax((double)members, SMALL_ROUND));
        for (int round = 0; round < ROUNDS_PER_SWEEP; round++) {
            const swathe_progress progress = {"estimating", "rounds",
                                              (uint64_t)sweep * ROUNDS_PER_SWEEP + (uint64_t)round, -1};
            if (sw_report(observer, progress, err) != SWATHE_OK) return SWATHE_ERR_CANCELLED;
            share_out(e, e->open_classes.at, e->open_classes.count);
            for (size_t i = 0; i < e->open_transcripts.count; i++) {
                const uint32_t t = e->open_transcripts.at[i];
                set_count(e, t, e->fixed[t] + e->gains[t] * e->densities[t]);
            }
        }
    }
    for (uint32_t t = 0; t < e->transcript_count; t++) set_count(e, t, e->fixed[t]);
    return SWATHE_OK;
}

/* Loops over classes of one size are predicted well. Uses the open classes as scratch. */
static void order_by_size(estimation *e) {
    size_t next[LARGE_CLASS + 2] = {0};
    const shared_class *classes = memcpy(e->open_classes.at, e->classes.at, e->classes.count * sizeof *classes);
    for (size_t i = 0; i < e->classes.count; i++) next[SW_MIN(classes[i].size, LARGE_CLASS) + 1]++;
    for (size_t size = 0; size < LARGE_CLASS; size++) next[size + 1] += next[size];
    for (size_t i = 0; i < e->classes.count; i++)
        e->classes.at[next[SW_MIN(classes[i].size, LARGE_CLASS)]++] = classes[i];
}

/* Each class starts shared equally. */
static void begin(estimation *e, const sw_classes *classes, const uint64_t *fragments) {
    for (unsigned penalty = 0; penalty < SW_NOTES; penalty++) e->weights[penalty] = sw_penalty_weight(penalty);
    for (size_t i = 0; i < classes->list.count; i++) {
        const sw_class *c = classes->list.at + i;
        const shared_class shared = {(double)(fragments ? fragments[i] : c->fragments), classes->members.at + c->first,
                                     c->size};
        for (uint32_t m = 0; m < c->size; m++)
            e->fixed[sw_member_transcript(shared.members[m])] += shared.fragments / c->size;
        if (c->size == 1) e->own[sw_member_transcript(*shared.members)] += shared.fragments;
        else if (shared.fragments) e->classes.at[e->classes.count++] = shared;
    }
    for (uint32_t t = 0; t < e->transcript_count; t++) set_count(e, t, e->fixed[t]);
}

swathe_status sw_estimate(const swathe_abundances *a, const uint64_t *fragments, double *counts,
                          const swathe_observer *observer, swathe_error *err) {
    const sw_classes *classes = &a->evidence->classes;
    const size_t count = a->evidence->transcript_count;
    estimation e = {a->effective_lengths, (uint32_t)count, .own = calloc(4 * count, sizeof(double)), .counts = counts,
                    .states = malloc(count)};
    const bool fits = e.own && e.states && sw_reserve(&e.classes, classes->list.count) &&
                      sw_reserve(&e.open_classes, classes->list.count) && sw_reserve(&e.open_transcripts, count) &&
                      sw_reserve(&e.open_members, classes->members.count);
    if (fits) {
        e.fixed = e.own + count, e.densities = e.fixed + count, e.gains = e.densities + count;
        begin(&e, classes, fragments);
        order_by_size(&e);
    }
    const swathe_status status = fits ? iterate(&e, classes->members.count, observer, err) : sw_fail_memory(err);
    void *const arrays[] = {e.own, e.states, e.classes.at, e.open_classes.at, e.open_transcripts.at, e.open_members.at};
    for (size_t i = 0; i < SW_COUNT_OF(arrays); i++) free(arrays[i]);
    return status;
}

void sw_counts_to_tpm(const swathe_abundances *a, const double *counts, double *tpm) {
    double total = 0;
    for (uint32_t t = 0; t < a->evidence->transcript_count; t++)
        total += tpm[t] = counts[t] ? counts[t] / a->effective_lengths[t] : 0;
    for (uint32_t t = 0; total && t < a->evidence->transcript_count; t++) tpm[t] *= 1e6 / total;
}

/* By inversion, outward from the mode, which takes about a standard deviation's worth of steps. */
static uint64_t draw_binomial(sw_random *random, uint64_t trials, double chance) {
    if (chance >= 1 || !trials) return trials;
    const double n = (double)trials, mode = floor((n + 1) * chance), odds = chance / (1 - chance);
    int sign;
    double below = exp(lgamma_r(n + 1, &sign) - lgamma_r(mode + 1, &sign) - lgamma_r(n - mode + 1, &sign) +
                       mode * log(chance) + (n - mode) * log1p(-chance));
    double above = below, left = sw_random_unit(random) - below;
    for (uint64_t low = (uint64_t)mode, high = low; left >= 0 && below + above > 1e-20;) {
        above *= (double)(trials - high) / (double)(high + 1) * odds, high += high < trials;
        if ((left -= above) < 0) return high;
        below *= (double)low / (double)(trials - low + 1) / odds, low -= low > 0;
        if ((left -= below) < 0) return low;
    }
    return (uint64_t)mode;
}

swathe_status swathe_bootstrap(const swathe_abundances *a, uint64_t seed, double *counts, swathe_error *err) {
    const sw_classes *classes = &a->evidence->classes;
    uint64_t *fragments = malloc((classes->list.count + 1) * sizeof *fragments);
    if (!fragments) return sw_fail_memory(err);
    sw_random random = {sw_mix(seed)};
    uint64_t to_draw = a->assigned, to_draw_from = a->assigned;
    for (size_t i = 0; i < classes->list.count; i++) {
        const uint64_t own = classes->list.at[i].fragments;
        fragments[i] = draw_binomial(&random, to_draw, (double)own / (double)to_draw_from);
        to_draw -= fragments[i], to_draw_from -= own;
    }
    const swathe_status status = sw_estimate(a, fragments, counts, NULL, err);
    free(fragments);
    return status;
}
