#include "hmm/match.h"

#include <math.h>
#include <stdlib.h>

void sw_hmm_work_free(sw_hmm_work *w) {
    free(w->vectors.at), free(w->cells.at), free(w->lane_best.at), free(w->rows.at);
    free(w->matched.at), free(w->pairs.at), free(w->chain.at);
}

static void *aligned_room(sw_bytes *bytes, size_t size) {
    return sw_reserve(bytes, size) ? sw_aligned(bytes->at) : NULL;
}

double sw_null_bits(size_t length) {
    const double letters = (double)length;
    return (length ? -letters * log1p(1 / letters) * M_LOG2E : 0) - log2(letters + 1);
}

/* The letters outside the alignments weigh e^-3 together, whatever their number. */
sw_length_bits sw_length_bits_of(size_t length) {
    const double move = log2(3 / ((double)length + 3));
    return (sw_length_bits){2 * move - 1 - 3 * M_LOG2E - sw_null_bits(length), 1 - move};
}

bool sw_run_ungapped(const sw_bank *bank, const sw_filter_kernels *filters, sw_hmm_target target, sw_hmm_work *w) {
    void *memory = aligned_room(&w->vectors, SW_SHELF_CARRY * target.length);
    if (!memory || !sw_reserve(&w->lane_best, bank->lanes)) return false;
    filters->ungapped(bank->shelves, bank->lanes, target.codes, target.length, w->lane_best.at, memory);
    return true;
}

bool sw_run_ungapped_alone(const sw_hmm_scores *s, sw_hmm_target target, sw_hmm_work *w, uint8_t *best) {
    void *memory = aligned_room(&w->vectors, target.length + 2 * (size_t)SW_DIAGONAL_BLOCK);
    if (memory)
        *best = s->filters->ungapped_alone((const int8_t(*)[SW_SCORE_ROW])s->ungapped, s->model->length, target.codes,
                                           target.length, memory);
    return memory;
}

bool sw_viterbi_bits(const sw_hmm_scores *s, sw_hmm_target target, sw_length_bits length, sw_hmm_work *w,
                     double *bits) {
    void *memory = aligned_room(&w->vectors, 4 * s->viterbi.depth * s->filters->viterbi_lanes);
    if (!memory) return false;
    const int again = (int)((s->entry_bits + length.again) * SW_VITERBI_BIT);
    const int best = s->filters->viterbi(&s->viterbi, target.codes, target.length, again, memory);
    *bits = best == INT16_MAX ? INFINITY : (double)best / SW_VITERBI_BIT - s->entry_bits + length.flanks;
    return true;
}

/* The flanks share the letters of `whole_length` evenly: two flanks for one domain, and a third between more. */
static bool start_job(const sw_hmm_scores *s, sw_hmm_target target, size_t whole_length, bool many, sw_hmm_work *w) {
    const double flanks = 2 + many, move = flanks / ((double)whole_length + flanks);
    sw_lane_floats *memory = aligned_room(&w->vectors, 3 * s->forward.depth * sizeof *memory);
    if (!memory || !sw_reserve(&w->rows, 2 * (target.length + 1))) return false;
    w->job = (sw_forward_job){&s->forward,
                              target.codes,
                              target.length,
                              1 - move,
                              move,
                              many ? 0.5 : 0x1p-40,
                              {w->rows.at, w->rows.at + target.length + 1},
                              memory,
                              .usage = memory + 2 * s->forward.depth};
    return true;
}

static double total_bits(const sw_forward_job *job) {
    const sw_forward_row *last = &job->rows[0][job->length];
    return log2(last->found * job->move * (1 - job->again)) + last->exponent;
}

bool sw_forward_bits(const sw_hmm_scores *s, sw_hmm_target target, sw_hmm_work *w, double *bits) {
    if (!start_job(s, target, target.length, true, w)) return false;
    s->kernels->forward(&w->job);
    *bits = total_bits(&w->job) - sw_null_bits(target.length);
    return true;
}

bool sw_decode_domain(const sw_hmm_scores *s, sw_hmm_target target, size_t whole_length, sw_hmm_work *w, double *bits) {
    if (!start_job(s, target, whole_length, false, w) || !sw_reserve(&w->matched, target.length) ||
        !sw_reserve(&w->pairs, SW_PAIRS_PER_LETTER * target.length) ||
        !(w->job.cells = aligned_room(&w->cells, target.length * s->forward.depth * sizeof(sw_lane_floats))))
        return false;
    w->job.matched = w->matched.at, w->job.pairs = w->pairs.at;
    s->kernels->decode(&w->job);
    *bits = total_bits(&w->job);
    return true;
}

/* Forward over two states: the background, in runs of 400 letters, and the composition, in runs an eighth as long as
 * the model. */
double sw_composition_bits(const sw_hmm_scores *s, sw_hmm_target target) {
    enum { STRETCH = 64 }; /* over which the odds stay within a double's range */
    const double enter = 1.0 / 401, leave = 1 / ((double)s->model->length / 8 + 1);
    double plain = 0.999, biased = 0.001, bits = 0;
    for (size_t done = 0; done < target.length;) {
        for (const size_t end = SW_MIN(done + STRETCH, target.length); done < end; done++) {
            const double odds = s->composition[target.codes[done]], before = plain;
            plain = before * (1 - enter) + biased * (odds * leave);
            biased = before * enter + biased * (odds * (1 - leave));
        }
        const double total = plain + biased;
        plain /= total, biased /= total, bits += log2(total);
    }
    return bits;
}

double sw_forward_pvalue(const swathe_hmm *model, double bits) {
    return fmin(1, exp(-model->chance[SW_FORWARD].slope * (bits - model->chance[SW_FORWARD].location)));
}

double sw_bits_at_pvalue(const swathe_hmm *model, sw_score_kind kind, double pvalue) {
    if (pvalue >= 1) return -INFINITY;
    const double tail = kind == SW_FORWARD ? pvalue : -log1p(-pvalue);
    return model->chance[kind].location - log(tail) / model->chance[kind].slope;
}
