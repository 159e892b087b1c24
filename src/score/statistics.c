#include "score/statistics.h"

#include "base/error.h"

#include <math.h>
#include <stdlib.h>

enum { WIDEST_SCORES = 1000, MOST_STEPS = 200, MOST_WORK = 1 << 28 };

double sw_lambda(sw_score_chances s) {
    double total = 0, mean = 0, lambda = INFINITY;
    for (int score = s.lowest; score <= s.highest; score++)
        total += s.chances[score - s.lowest], mean += score * s.chances[score - s.lowest];
    /* Each term alone bounds the root from above, and the sum is convex, so Newton's steps fall straight to it. */
    for (int score = 1; score <= s.highest; score++)
        if (score >= s.lowest && s.chances[score - s.lowest] > 0)
            lambda = fmin(lambda, log(total / s.chances[score - s.lowest]) / score);
    if (isinf(lambda)) return lambda;
    if (mean >= -1e-9 * total) return 0;
    for (double step = lambda; step > 1e-12 * lambda;) {
        const double factor = exp(-lambda);
        double sum = 0, slope = 0, power = exp(lambda * s.highest);
        for (int score = s.highest; score >= s.lowest; score--, power *= factor)
            sum += s.chances[score - s.lowest] * power, slope += score * s.chances[score - s.lowest] * power;
        lambda -= step = (sum - total) / slope;
    }
    return lambda;
}

static double pair_chance(const swathe_matrix *matrix, int a, int b) {
    const double *background = sw_alphabet_of(matrix->nucleotide)->background;
    return background[a] * background[b];
}

double sw_target_frequency(const swathe_matrix *matrix, double lambda, int a, int b) {
    return pair_chance(matrix, a, b) * exp(lambda * sw_matrix_row(matrix, a)[b]);
}

double sw_expected_score(const swathe_matrix *matrix) {
    double sum = 0;
    for (int a = 0; a < sw_standard_count(matrix); a++)
        for (int b = 0; b < sw_standard_count(matrix); b++)
            sum += pair_chance(matrix, a, b) * sw_matrix_row(matrix, a)[b];
    return sum;
}

/* Karlin and Altschul's sum over k of (E[exp(lambda S); S < 0] + P(S >= 0)) / k, where S adds k scores.
 * Negative when out of memory. */
static double ladder_sum(sw_score_chances s, double lambda) {
    const int span = s.highest - s.lowest;
    double *sums = calloc((size_t)span * MOST_STEPS + 1, sizeof *sums), total = 0, term = 1, ratio = 0;
    if (!sums) return -1;
    sums[0] = 1;
    int k = 1;
    for (int64_t work = 0; k <= MOST_STEPS && work < MOST_WORK && term > 1e-7; work += (int64_t)k++ * span * span) {
        const double last = term;
        term = 0;
        for (int i = k * span; i >= 0; i--) {
            double chance = 0;
            for (int j = SW_MAX(0, i - (k - 1) * span); j <= SW_MIN(span, i); j++) chance += sums[i - j] * s.chances[j];
            sums[i] = chance > 1e-100 ? chance : 0; /* denormals are slow */
            term += chance * exp(lambda * SW_MIN(0, i + k * s.lowest));
        }
        total += term / k, ratio = term / last;
    }
    for (; term > 1e-7 && k < 1000000; k++) total += (term *= ratio) / k; /* the rest is nearly geometric */
    free(sums);
    return total;
}

swathe_status sw_ungapped_statistics(const swathe_matrix *matrix, swathe_statistics *out, swathe_error *err) {
    const int count = sw_standard_count(matrix);
    int lowest = 0, highest = 0, unit = 0;
    for (int i = 0; i < count * count; i++) {
        const int score = sw_matrix_row(matrix, i / count)[i % count];
        lowest = SW_MIN(lowest, score), highest = SW_MAX(highest, score), unit = sw_common_divisor(unit, score);
    }
    if (highest <= 0)
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "the matrix has no valid statistics: no score is positive");
    if ((highest - lowest) / unit > WIDEST_SCORES)
        return sw_fail(err, SWATHE_ERR_LIMIT,
                       "the matrix spans %d to %d, and statistics are computed for a span up to %d", lowest, highest,
                       WIDEST_SCORES);
    double chances[WIDEST_SCORES + 1] = {0};
    for (int i = 0; i < count * count; i++)
        chances[(sw_matrix_row(matrix, i / count)[i % count] - lowest) / unit] +=
            pair_chance(matrix, i / count, i % count);
    const sw_score_chances scores = {lowest / unit, highest / unit, chances};
    const double lambda = sw_lambda(scores);
    if (lambda <= 0)
        return sw_fail(err, SWATHE_ERR_ARGUMENT,
                       "the matrix has no valid statistics: its expected score, %.3g, must be negative",
                       sw_expected_score(matrix));
    double entropy = 0;
    for (int score = scores.lowest; score <= scores.highest; score++)
        entropy += lambda * score * chances[score - scores.lowest] * exp(lambda * score);
    const double ladders = ladder_sum(scores, lambda);
    if (ladders < 0) return sw_fail_memory(err);
    const double k = lambda * exp(-2 * ladders) / (entropy * -expm1(-lambda));
    *out = (swathe_statistics){lambda / unit, k, entropy, lambda / unit / entropy, 0, SWATHE_STATISTICS_COMPUTED};
    return SWATHE_OK;
}

/* The mean of max(0, length - span), for a span that is normally distributed. */
static double room_in(double length, double span, double deviation) {
    const double z = (length - span) / deviation;
    return fmax(1, deviation * (z * erfc(-z / M_SQRT2) / 2 + exp(-z * z / 2) / sqrt(2 * M_PI)));
}

double sw_search_area(const swathe_statistics *s, double score, double query_length, double target_length) {
    /* The span's variance is taken to be three times its mean and its letters per nat, which fits BLAST's values. */
    const double span = fmax(1, s->length_slope * score + s->length_offset);
    const double deviation = sqrt(3 * span * s->length_slope / s->lambda);
    return room_in(query_length, span, deviation) * room_in(target_length, span, deviation);
}

double swathe_bit_score(const swathe_statistics *s, double score) { return (s->lambda * score - log(s->k)) / M_LN2; }

double swathe_pair_evalue(const swathe_statistics *s, double score, double query_length, double target_length) {
    return s->k * sw_search_area(s, score, query_length, target_length) * exp(-s->lambda * score);
}
