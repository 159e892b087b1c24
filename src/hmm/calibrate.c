/* The slope of chance scores follows from the model's length and information (Eddy 2008), so a few hundred random
 * targets are enough to place each distribution. */
#include "base/random.h"
#include "hmm/match.h"

#include <math.h>
#include <stdlib.h>

enum { TARGETS = 256, LONG_TARGET = 200, SHORT_TARGET = 100, LETTER_BITS = 12, BISECTIONS = 30 };

/* Forward scores are not Gumbel's, but their exponential tail starts where this share of one would. */
static const double FORWARD_TAIL = 0.04;

/* The likeliest location of a Gumbel distribution with this slope, and in *mean the scores' mean under its weights. */
static double gumbel_location(const double *scores, double slope, double *mean) {
    double least = INFINITY, total = 0, weighted = 0;
    for (int i = 0; i < TARGETS; i++) least = fmin(least, scores[i]);
    for (int i = 0; i < TARGETS; i++) {
        const double weight = exp(-slope * (scores[i] - least));
        total += weight, weighted += weight * scores[i];
    }
    *mean = weighted / total;
    return least - log(total / TARGETS) / slope;
}

/* The score above which the likeliest Gumbel distribution of any slope has FORWARD_TAIL. */
static double tail_start(const double *scores) {
    double mean = 0, low = 0.05, high = 20, location = 0;
    for (int i = 0; i < TARGETS; i++) mean += scores[i] / TARGETS;
    for (int step = 0; step < BISECTIONS; step++) {
        double slope = sqrt(low * high), weighted_mean;
        location = gumbel_location(scores, slope, &weighted_mean);
        *(1 / slope > mean - weighted_mean ? &low : &high) = slope;
    }
    return location - log(-log1p(-FORWARD_TAIL)) / low;
}

static bool score_random_targets(const sw_hmm_scores *s, sw_hmm_work *work, double scores[SW_SCORE_KINDS][TARGETS]) {
    const sw_alphabet *alphabet = sw_hmm_alphabet(s->model->nucleotide);
    uint8_t urn[1 << LETTER_BITS], codes[LONG_TARGET + SW_PADDING] = {0}, best;
    double filled = alphabet->background[0];
    for (size_t i = 0, a = 0; i < sizeof urn; urn[i++] = (uint8_t)a)
        if (((double)i + 0.5) / sizeof urn > filled) filled += alphabet->background[++a];
    const sw_length_bits length = sw_length_bits_of(LONG_TARGET);
    const sw_hmm_target target = {codes, LONG_TARGET};
    sw_random random = {1};
    for (int i = 0; i < TARGETS; i++) {
        for (int at = 0; at < LONG_TARGET; at++) codes[at] = urn[sw_random_below(&random, sizeof urn)];
        if (!sw_run_ungapped_alone(s, target, work, &best) ||
            !sw_viterbi_bits(s, target, length, work, &scores[SW_VITERBI][i]) ||
            !sw_forward_bits(s, (sw_hmm_target){codes, SHORT_TARGET}, work, &scores[SW_FORWARD][i]))
            return false;
        scores[SW_UNGAPPED][i] = sw_ungapped_bits(s, best, length);
        for (int kind = 0; kind < SW_SCORE_KINDS; kind++) scores[kind][i] = fmin(fmax(scores[kind][i], -100), 100);
    }
    return true;
}

bool sw_hmm_calibrate(swathe_hmm *model, swathe_tier tier) {
    sw_hmm_scores s;
    sw_hmm_work work = {0};
    double scores[SW_SCORE_KINDS][TARGETS], unused;
    model->calibrated = sw_hmm_scores_init(&s, model, tier) && score_random_targets(&s, &work, scores);
    const double slope = M_LN2 + 1.44 / fmax((double)model->length * sw_hmm_information(model), 1);
    for (int kind = 0; model->calibrated && kind < SW_SCORE_KINDS; kind++) {
        model->chance[kind].slope = slope;
        model->chance[kind].location = kind == SW_FORWARD ? tail_start(scores[kind]) + log(FORWARD_TAIL) / slope
                                                          : gumbel_location(scores[kind], slope, &unused);
    }
    free(s.memory), sw_hmm_work_free(&work);
    return model->calibrated;
}
