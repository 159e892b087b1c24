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

void sw_settle_by_loss(swathe_aligner *aligner, sw_pair *pair, int32_t loss, swathe_shape shape,
                       swathe_pairing *result) {
    pair->end = (sw_end){sw_score_of_loss(aligner, pair->rows + pair->columns, loss), pair->rows, pair->columns};
    pair->exact = true, aligner->settled++;
    *result = sw_result_of(aligner, pair, shape, 4);
}

bool sw_has_only_bases(const sw_pair *pair) {
    return pair->plain && !memchr(pair->query, SW_QUERY_N, (size_t)pair->rows) &&
           !memchr(pair->target, SW_QUERY_N, (size_t)pair->columns);
}

bool sw_align_gapless(swathe_aligner *aligner, sw_pair *pair, swathe_pairing *result) {
    const sw_losses losses = aligner->losses;
    if (!losses.unit || !pair->plain || pair->rows != pair->columns || !pair->rows) return true;
    const int32_t mismatches = aligner->kernels->mismatches(pair->query, pair->target, (size_t)pair->rows);
    if (mismatches < 0 || (int64_t)mismatches * losses.mismatch > 2 * (int64_t)(losses.open + losses.extend))
        return true;
    sw_settle_by_loss(aligner, pair, mismatches * losses.mismatch, SWATHE_SHAPE_WAVEFRONT, result);
    if (aligner->options.detail != SWATHE_DETAIL_CIGAR) return true;
    sw_trace trace;
    if (!sw_trace_start(aligner, pair, &trace)) return false;
    sw_trace_move(&trace, SWATHE_CIGAR_MATCH, pair->rows);
    return sw_trace_finish(aligner, &trace, result);
}

/* The loss at which the fronts take as long as the other shapes would, or fill the memory allowed. */
static int32_t affordable_loss(const swathe_aligner *aligner, const sw_pair *pair) {
    const double letters = pair->rows + pair->columns;
    const double by_time = letters * SW_MIN(2 + letters / 100, sw_suits_tiles(aligner, pair) ? 6 : 120);
    const double cells = SW_MIN(by_time, (double)aligner->options.trace_memory / sizeof(int32_t));
    return (int32_t)sqrt(cells * aligner->losses.extend);
}

typedef struct {
    sw_wavefront wave;
    const swathe_aligner *aligner;
} kept_fronts;

static int32_t read_cell(const void *cells, int32_t row, int32_t column) {
    const kept_fronts *kept = cells;
    const int32_t loss = sw_wavefront_loss(&kept->wave, row, column);
    return loss < 0 ? SW_NO_SCORE : sw_score_of_loss(kept->aligner, row + column, loss);
}

bool sw_align_by_wavefront(swathe_aligner *aligner, sw_pair *pair, swathe_pairing *result) {
    if (!aligner->losses.unit || !pair->plain) return true;
    kept_fronts kept = {{.pair = pair, .losses = aligner->losses, .most_loss = affordable_loss(aligner, pair)},
                        aligner};
    sw_wavefront *wave = &kept.wave;
    if (abs(pair->columns - pair->rows) > sw_wavefront_reach(wave->losses, wave->most_loss) || !sw_has_only_bases(pair))
        return true;
    if (!(wave->memory = sw_kernel_memory(aligner, sw_wavefront_lay_out(wave).bytes))) return false;
    if (!aligner->kernels->wavefront(wave)) return true;
    sw_settle_by_loss(aligner, pair, wave->loss, SWATHE_SHAPE_WAVEFRONT, result);
    if (aligner->options.detail != SWATHE_DETAIL_CIGAR) return true;
    sw_trace trace;
    if (!sw_trace_start(aligner, pair, &trace)) return false;
    sw_trace_run(&trace, read_cell, &kept, 0);
    return sw_trace_finish(aligner, &trace, result);
}
