#include "simd/forward.h"

#include "simd/sixteen.h"

#include <stdbool.h>
#include <string.h>

enum { RESCALE_BITS = 32 };
static const double RESCALE_ABOVE = 0x1p32;

SPECIALISED sixteen times(sixteen v, const float *by) { return sixteen_mul(v, sixteen_load(by)); }

/* Moves each lane's value this many lanes on. */
SPECIALISED sixteen pass_on(bool backward, int lanes, sixteen v) { return sixteen_shift(backward, lanes, v); }

/* Deletions are first followed within lanes. This sums what enters each lane from all those before it, which is only
 * added when the next row reads the cells. */
SPECIALISED sixteen carry_deletions(bool backward, sixteen leaving, const sw_lane_floats *hops) {
    sixteen carried = pass_on(backward, 1, leaving);
    carried = sixteen_add(carried, times(pass_on(backward, 1, carried), hops[0]));
    carried = sixteen_add(carried, times(pass_on(backward, 2, carried), hops[1]));
    carried = sixteen_add(carried, times(pass_on(backward, 4, carried), hops[2]));
    return sixteen_add(carried, times(pass_on(backward, 8, carried), hops[3]));
}

/* What turns the product of a letter's forward and backward cells into a posterior. */
static float posterior_scale(const sw_forward_job *job, size_t letter, int backward_exponent) {
    const sw_forward_row *last = &job->rows[0][job->length];
    double scale = 1 / (last->found * job->move);
    int exponent = job->rows[0][letter].exponent + backward_exponent - last->exponent;
    for (; exponent > 0; exponent -= RESCALE_BITS) scale *= RESCALE_ABOVE;
    for (; exponent < 0 && scale > 0; exponent += RESCALE_BITS) scale /= RESCALE_ABOVE;
    return (float)scale;
}

SPECIALISED void note_pairs(sw_forward_job *job, size_t letter, size_t step, sixteen posteriors) {
    sixteen_store(job->usage[step], sixteen_add(sixteen_load(job->usage[step]), posteriors));
    unsigned likely = sixteen_greater(posteriors, sixteen_splat(1.0F / SW_PAIRS_PER_LETTER));
    if (!likely) return;
    _Alignas(SW_WIDEST_VECTOR) sw_lane_floats lanes;
    sixteen_store(lanes, posteriors);
    for (; likely && job->pair_count < SW_PAIRS_PER_LETTER * job->length; likely &= likely - 1) {
        const size_t lane = (size_t)__builtin_ctz(likely);
        job->pairs[job->pair_count++] =
            (sw_likely_pair){(uint32_t)letter, (uint32_t)(lane * job->model->depth + step), lanes[lane]};
    }
}

/* Takes one more letter into the cells, and returns the weight that leaves the model after it. */
SPECIALISED float fill_row(bool backward, bool decoding, sw_forward_job *job, size_t letter,
                           const sw_forward_row *before, sixteen *carried) {
    const sw_forward_model *model = job->model;
    const size_t depth = model->depth, last = backward ? 0 : depth - 1;
    const sw_lane_floats *odds = model->odds + job->codes[letter] * depth, *chances = model->chances[backward];
    sw_lane_floats *onward = job->memory, *inserted = onward + depth;
    sw_lane_floats *cells = decoding ? job->cells + letter * depth : NULL;
    const sixteen ready = sixteen_splat((float)before->ready), zero = sixteen_splat(0);
    const sixteen scale = sixteen_splat(backward && decoding ? posterior_scale(job, letter, before->exponent) : 0);
    sixteen ended = zero, deleted = zero, matched = zero;
    sixteen diagonal = pass_on(
        backward, 1,
        sixteen_add(sixteen_load(onward[last]), times(*carried, chances[last * SW_LINKS + SW_LINK_LANE_TO_HERE])));
    for (size_t done = 0; done < depth; done++) {
        const size_t step = backward ? depth - 1 - done : done;
        const sw_lane_floats *chance = chances + step * SW_LINKS;
        const sixteen arriving = sixteen_add(diagonal, times(ready, chance[SW_LINK_ENTER]));
        const sixteen match = times(arriving, odds[step]), insert = sixteen_load(inserted[step]);
        ended = sixteen_add(ended, times(match, chance[SW_LINK_LEAVE]));
        diagonal = sixteen_add(sixteen_load(onward[step]), times(*carried, chance[SW_LINK_LANE_TO_HERE]));
        sixteen_store(onward[step], sixteen_add(sixteen_add(times(match, chance[SW_LINK_MATCH]), insert),
                                                times(deleted, chance[SW_LINK_DELETE_END])));
        sixteen_store(inserted[step],
                      sixteen_add(times(match, chance[SW_LINK_INSERT]), times(insert, chance[SW_LINK_INSERT_MORE])));
        deleted = sixteen_add(times(match, chance[SW_LINK_DELETE]), times(deleted, chance[SW_LINK_DELETE_MORE]));
        if (decoding && !backward) sixteen_store(cells[step], match);
        if (decoding && backward) {
            const sixteen posteriors = sixteen_mul(times(arriving, cells[step]), scale);
            matched = sixteen_add(matched, posteriors);
            note_pairs(job, letter, step, posteriors);
        }
    }
    if (decoding && backward) job->matched[letter] = sixteen_sum(matched);
    *carried = carry_deletions(backward, deleted, model->hops[backward]);
    return sixteen_sum(ended);
}

SPECIALISED void fill(bool backward, bool decoding, sw_forward_job *job) {
    const unsigned denormals = flush_denormals();
    const size_t vectors = 2 * job->model->depth;
    const double stay = job->stay, move = job->move, again = job->again;
    sw_forward_row row = job->rows[backward][0] = (sw_forward_row){.ready = move};
    double unstarted = 1;
    sixteen carried = sixteen_splat(0);
    memset(job->memory, 0, vectors * sizeof *job->memory);
    for (size_t done = 0; done < job->length; done++) {
        row.ended = fill_row(backward, decoding, job, backward ? job->length - 1 - done : done, &row, &carried);
        row.found = row.found * stay + row.ended;
        unstarted *= stay;
        if (__builtin_expect(row.found > RESCALE_ABOVE, 0)) { /* by a power of two, which rounds nothing */
            const sixteen by = sixteen_splat((float)(1 / RESCALE_ABOVE));
            for (size_t i = 0; i < vectors; i++) sixteen_store(job->memory[i], times(by, job->memory[i]));
            carried = sixteen_mul(carried, by);
            row.found /= RESCALE_ABOVE, row.ended /= RESCALE_ABOVE, unstarted /= RESCALE_ABOVE;
            row.exponent += RESCALE_BITS;
        }
        row.ready = unstarted * move + row.found * (again * move);
        job->rows[backward][done + 1] = row;
    }
    restore_denormals(denormals);
}

static void forward(sw_forward_job *job) { fill(false, false, job); }
static void backward(sw_forward_job *job) { fill(true, false, job); }

static void decode(sw_forward_job *job) {
    job->pair_count = 0;
    memset(job->usage, 0, job->model->depth * sizeof *job->usage);
    memset(job->matched, 0, job->length * sizeof *job->matched);
    fill(false, true, job);
    if (job->rows[0][job->length].found > 0) fill(true, true, job);
}

const sw_forward_kernels SW_TIER_TABLE(sw_forward) = {forward, backward, decode};
