#include "search/composition.h"

#include <math.h>

enum { BYTE_SCORES = 256, MARGIN = 100, PSEUDOCOUNTS = 80 };
/* Scores are never raised, so correcting every slight bias would make E-values too high on the whole. */
static const double TOLERATED_BIAS = 0.04, LEAST_SCALE = 0.5;

/* `chances` is indexed from INT8_MIN. */
static void add_row(double *chances, const int32_t *scores, double weight, const double *frequencies, int letters) {
    for (int b = 0; b < letters; b++) chances[scores[b] - INT8_MIN] += weight * frequencies[b];
}

static double lambda_of(const double *chances) {
    int lowest = INT8_MIN, highest = INT8_MAX;
    while (lowest < 0 && !chances[lowest - INT8_MIN]) lowest++;
    while (highest > 0 && !chances[highest - INT8_MIN]) highest--;
    return sw_lambda((sw_score_chances){lowest, highest, chances + (lowest - INT8_MIN)});
}

double sw_profile_lambda(const int32_t *profile, size_t length, const double *frequencies) {
    double chances[BYTE_SCORES] = {0};
    for (size_t i = 0; i < length; i++)
        add_row(chances, profile + i * SW_PROTEIN_CODES, 1, frequencies, SW_AMINO_ACIDS);
    return lambda_of(chances);
}

static sw_range around(uint32_t begin, uint32_t end, int32_t length) {
    return (sw_range){sw_most(0, (int32_t)begin - MARGIN), sw_least(length, (int32_t)end + MARGIN)};
}

/* A short sequence's counts are mostly chance, so some of the background's letters are added. */
static void count_codes(const sw_alphabet *alphabet, const uint8_t *codes, sw_range range, double *counts) {
    for (int code = 0; code < alphabet->standard; code++) counts[code] = PSEUDOCOUNTS * alphabet->background[code];
    for (int32_t i = range.begin; i < range.end; i++) counts[codes[i]]++;
}

double sw_composition_scale(const sw_scoring *s, const sw_frame *frame, sw_encoded target, const swathe_pairing *a) {
    const sw_range rows = around(a->query_begin, a->query_end, frame->named.encoded.length);
    const sw_alphabet *alphabet = sw_alphabet_of(s->matrix->nucleotide);
    const int letters = alphabet->standard;
    double in_query[SW_PROTEIN_CODES] = {0}, in_target[SW_PROTEIN_CODES] = {0}, chances[BYTE_SCORES] = {0};
    count_codes(alphabet, target.codes, around(a->target_begin, a->target_end, target.length), in_target);
    count_codes(alphabet, frame->named.encoded.codes, rows, in_query);
    for (int code = 0; code < letters; code++)
        add_row(chances, sw_matrix_row(s->matrix, code), in_query[code], in_target, letters);
    const double lambda = frame->profile ? sw_profile_lambda(sw_frame_scores(s, frame, rows.begin),
                                                             (size_t)(rows.end - rows.begin), in_target)
                                         : lambda_of(chances);
    return fmax(LEAST_SCALE, fmin(1, lambda / s->ungapped.lambda + TOLERATED_BIAS));
}

double sw_corrected_score(const sw_scoring *s, const sw_frame *frame, sw_encoded target, const swathe_pairing *a) {
    const double scale = sw_composition_scale(s, frame, target, a);
    double best = 0, score = 0;
    bool in_gap = false;
    for (sw_walk w = sw_walk_start(a); sw_walk_next(&w); in_gap = !w.in_query || !w.in_target) {
        if (w.in_query && w.in_target)
            score += scale * sw_frame_scores(s, frame, (int32_t)w.row - 1)[target.codes[w.column - 1]];
        else score -= s->gaps.extend + (in_gap ? 0 : s->gaps.open);
        score = SW_MAX(score, 0), best = SW_MAX(best, score);
    }
    return SW_MIN(best, a->score);
}
