#include "align/near.h"

#include "align/trace.h"

#include <math.h>
#include <stdlib.h>

enum { DEAREST_LOSS = 255 }; /* beyond this, most fronts would be empty */

sw_losses sw_losses_of(const swathe_aligner *aligner) {
    const swathe_align_options *o = &aligner->options;
    const sw_rules *rules = &aligner->rules;
    const int8_t *scores = rules->by_xor;
    if (o->mode != SWATHE_MODE_GLOBAL || o->free_ends || o->band != SWATHE_UNLIMITED || o->gaps.table ||
        o->gaps.two_piece || o->shape != SWATHE_SHAPE_AUTO || o->bits || !aligner->kernels->wavefront ||
        scores[0] != rules->gain || scores[1] >= scores[0] || scores[2] != scores[1] || scores[3] != scores[1])
        return (sw_losses){0};
    const int32_t mismatch = 2 * (scores[0] - scores[1]), open = 2 * rules->open[0];
    const int32_t extend = 2 * rules->extend[0] + rules->gain;
    const int32_t unit = sw_common_divisor(sw_common_divisor(mismatch, open), extend);
    if (!extend || sw_most(mismatch, open + extend) / unit > DEAREST_LOSS) return (sw_losses){0};
    return (sw_losses){unit, mismatch / unit, open / unit, extend / unit};
}

static int32_t score_of(const sw_rules *rules, sw_losses losses, int32_t letters, int32_t loss) {
    return (int32_t)(((int64_t)rules->gain * letters - (int64_t)losses.unit * loss) / 2);
}

static void settle(swathe_aligner *aligner, sw_pair *pair, int32_t loss, swathe_pairing *result) {
    const int32_t score = score_of(&aligner->rules, aligner->losses, pair->rows + pair->columns, loss);
    pair->end = (sw_end){score, pair->rows, pair->columns};
    pair->exact = true, aligner->settled++;
    *result = sw_result_of(aligner, pair, SWATHE_SHAPE_WAVEFRONT, 4);
}

bool sw_align_gapless(swathe_aligner *aligner, sw_pair *pair, swathe_pairing *result) {
    const sw_losses losses = aligner->losses;
    if (!losses.unit || !pair->plain || pair->rows != pair->columns || !pair->rows) return true;
    const int32_t mismatches = aligner->kernels->mismatches(pair->query, pair->target, (size_t)pair->rows);
    if (mismatches < 0 || (int64_t)mismatches * losses.mismatch > 2 * (int64_t)(losses.open + losses.extend))
        return true;
    settle(aligner, pair, mismatches * losses.mismatch, result);
    if (aligner->options.detail != SWATHE_DETAIL_CIGAR) return true;
    sw_trace trace;
    if (!sw_trace_start(aligner, pair, &trace)) return false;
    sw_trace_move(&trace, SWATHE_CIGAR_MATCH, pair->rows);
    return sw_trace_finish(aligner, &trace, result);
}

/* The loss at which the fronts take as long as the other shapes would, or fill the memory allowed. */
static int32_t affordable_loss(const swathe_aligner *aligner, const sw_pair *pair) {
    const double letters = pair->rows + pair->columns, by_time = letters * SW_MIN(2 + letters / 100, 120);
    const double cells = SW_MIN(by_time, (double)aligner->options.trace_memory / sizeof(int32_t));
    return (int32_t)sqrt(cells * aligner->losses.extend);
}

typedef struct {
    sw_wavefront wave;
    const sw_rules *rules;
} kept_fronts;

static int32_t read_cell(const void *cells, int32_t row, int32_t column) {
    const kept_fronts *kept = cells;
    const int32_t loss = sw_wavefront_loss(&kept->wave, row, column);
    return loss < 0 ? SW_NO_SCORE : score_of(kept->rules, kept->wave.losses, row + column, loss);
}

bool sw_align_by_wavefront(swathe_aligner *aligner, sw_pair *pair, swathe_pairing *result) {
    if (!aligner->losses.unit || !pair->plain) return true;
    kept_fronts kept = {{.pair = pair, .losses = aligner->losses, .most_loss = affordable_loss(aligner, pair)},
                        &aligner->rules};
    sw_wavefront *wave = &kept.wave;
    if (abs(pair->columns - pair->rows) > sw_wavefront_reach(wave->losses, wave->most_loss) ||
        memchr(pair->query, SW_QUERY_N, (size_t)pair->rows) || memchr(pair->target, SW_QUERY_N, (size_t)pair->columns))
        return true;
    if (!(wave->memory = sw_kernel_memory(aligner, sw_wavefront_lay_out(wave).bytes))) return false;
    if (!aligner->kernels->wavefront(wave)) return true;
    settle(aligner, pair, wave->loss, result);
    if (aligner->options.detail != SWATHE_DETAIL_CIGAR) return true;
    sw_trace trace;
    if (!sw_trace_start(aligner, pair, &trace)) return false;
    sw_trace_run(&trace, read_cell, &kept, 0);
    return sw_trace_finish(aligner, &trace, result);
}
