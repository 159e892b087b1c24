/* The statistics of gapped alignment: published where they are, and otherwise fitted to random pairs' best scores. */
#include "align/aligner.h"
#include "base/error.h"
#include "base/random.h"
#include "score/statistics.h"

#include <math.h>
#include <stdlib.h>

enum { LENGTH = 500, BATCH = 64, PAIRS = 100 * BATCH, SEED = 1 };
static const double EULER = 0.5772156649015329;

typedef struct {
    double score, score_squared, span, score_by_span;
} means;

static swathe_status sample(swathe_aligner *aligner, const sw_alphabet *alphabet, means *m, swathe_error *err) {
    char letters[2 * BATCH][LENGTH];
    swathe_sequence sequences[2 * BATCH];
    swathe_pairing results[BATCH];
    sw_random random = {SEED};
    for (int round = 0; round < PAIRS / BATCH; round++) {
        for (int i = 0; i < 2 * BATCH; i++) {
            for (int at = 0; at < LENGTH; at++)
                letters[i][at] = alphabet->letters[sw_random_pick(&random, alphabet->background, alphabet->standard)];
            sequences[i] = (swathe_sequence){letters[i], LENGTH};
        }
        swathe_status status = swathe_align_batch(aligner, sequences, sequences + BATCH, BATCH, results, err);
        if (status != SWATHE_OK) return status;
        for (const swathe_pairing *r = results; r < results + BATCH; r++) {
            const double score = r->score,
                         span = (r->query_end - r->query_begin + r->target_end - r->target_begin) / 2.0;
            m->score += score / PAIRS, m->score_squared += score * score / PAIRS;
            m->span += span / PAIRS, m->score_by_span += score * span / PAIRS;
        }
    }
    return SWATHE_OK;
}

/* Fits Gumbel's distribution by its moments. Higher scores have less room, which makes lambda look larger than it is.
 */
static swathe_statistics fit(const means *m, const swathe_statistics *ungapped) {
    const double variance = m->score_squared - m->score * m->score;
    const double slope = fmax(ungapped->length_slope, (m->score_by_span - m->score * m->span) / variance);
    const double apparent = M_PI / sqrt(6 * (variance - 1 / 12.0)); /* less what rounding to whole scores adds */
    const double lambda = fmin(ungapped->lambda, apparent - 2 * slope / (LENGTH - m->span));
    swathe_statistics s = {lambda, 0, lambda / slope, slope, m->span - slope * m->score, SWATHE_STATISTICS_SIMULATED};
    const double mode = m->score + 0.5 - EULER / apparent;
    s.k = exp(lambda * mode) / sw_search_area(&s, mode, LENGTH, LENGTH);
    return s;
}

static swathe_status simulate(const swathe_matrix *matrix, const swathe_gaps *gaps, const swathe_statistics *ungapped,
                              swathe_statistics *out, swathe_error *err) {
    swathe_align_options options = swathe_align_defaults(matrix);
    options.mode = SWATHE_MODE_LOCAL, options.gaps = *gaps;
    swathe_aligner *aligner;
    means m = {0};
    swathe_status status = swathe_aligner_create(&options, &aligner, err);
    if (status == SWATHE_OK) status = sample(aligner, sw_alphabet_of(matrix->nucleotide), &m, err);
    swathe_aligner_free(aligner);
    if (status != SWATHE_OK) return status;
    *out = fit(&m, ungapped);
    if (m.span < LENGTH / 3.0 && out->lambda > 0) return SWATHE_OK;
    return sw_fail(err, SWATHE_ERR_ARGUMENT,
                   "the matrix has no valid statistics with gaps of %d + %d * length: they are so cheap that random "
                   "sequences align from end to end",
                   gaps->open, gaps->extend);
}

swathe_status swathe_statistics_of(const swathe_matrix *matrix, const swathe_gaps *gaps, swathe_statistics *out,
                                   swathe_error *err) {
    if (gaps && (gaps->two_piece || gaps->table || gaps->extend < 1))
        return sw_fail(err, SWATHE_ERR_ARGUMENT,
                       "no valid statistics: a gap must cost open + length * extend, with extend at least 1");
    swathe_matrix *standard;
    swathe_statistics ungapped = {0};
    swathe_status status = sw_matrix_standardise(matrix, &standard, err);
    if (status == SWATHE_OK) status = sw_ungapped_statistics(standard, &ungapped, err);
    *out = ungapped;
    if (status == SWATHE_OK && gaps)
        status = sw_published_statistics(standard, gaps->open, gaps->extend, &ungapped, out, err);
    if (status == SWATHE_OK && gaps && !out->lambda) status = simulate(standard, gaps, &ungapped, out, err);
    swathe_matrix_free(standard);
    return status;
}
