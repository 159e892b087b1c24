/* A matrix as text, with what it is worth in a search. */
#include "base/error.h"
#include "io/output.h"
#include "score/statistics.h"

#include <math.h>
#include <stdio.h>
#include <swathe/matrix.h>

enum { TELLING_BITS = 30 };

static bool put_ungapped(const swathe_matrix *standard, const swathe_statistics *s, const char *before, sw_text *out) {
    double identity = 0;
    for (int a = 0; a < sw_standard_count(standard); a++) identity += sw_target_frequency(standard, s->lambda, a, a);
    const double bits = s->entropy / M_LN2;
    const struct {
        const char *name;
        double value;
    } facts[] = {{"expected_score", sw_expected_score(standard)},
                 {"lambda", s->lambda},
                 {"K", s->k},
                 {"entropy_nats", s->entropy},
                 {"entropy_bits", bits},
                 {"implied_identity", identity},
                 {"columns_for_30_bits", ceil(TELLING_BITS / bits)}};
    bool put = true;
    for (size_t i = 0; i < SW_COUNT_OF(facts); i++)
        put &= sw_appendf(out, "%s%s\t%.7g\n", before, facts[i].name, facts[i].value);
    return put;
}

static bool put_gapped(const swathe_gaps *gaps, const swathe_statistics *s, sw_text *out) {
    return sw_appendf(out,
                      "gap_open\t%d\ngap_extend\t%d\ngapped_lambda\t%.3g\ngapped_K\t%.3g\ngapped_entropy_nats\t%."
                      "3g\ngapped_source\t%s\n",
                      gaps->open, gaps->extend, s->lambda, s->k, s->entropy,
                      s->source == SWATHE_STATISTICS_PUBLISHED ? "published" : "simulated");
}

static bool put_targets(const swathe_matrix *standard, double lambda, const char *before, sw_text *out) {
    const int count = sw_standard_count(standard);
    bool put = sw_appendf(out, "#target_frequencies");
    for (int b = 0; b < count; b++) put &= sw_appendf(out, "\t%c", standard->letters[b]);
    for (int a = 0; a < count; a++) {
        put &= sw_appendf(out, "\n%s%c", before, standard->letters[a]);
        for (int b = 0; b < count; b++) put &= sw_appendf(out, "\t%.6f", sw_target_frequency(standard, lambda, a, b));
    }
    return put && sw_appendf(out, "\n");
}

static bool put_scores(const swathe_matrix *matrix, sw_text *out) {
    const int width = snprintf(NULL, 0, "-%d", sw_most(matrix->gain, matrix->worst));
    bool put = sw_appendf(out, " ");
    for (int b = 0; b < matrix->size; b++) put &= sw_appendf(out, " %*c", width, matrix->letters[b]);
    for (int a = 0; a < matrix->size; a++) {
        put &= sw_appendf(out, "\n%c", matrix->letters[a]);
        for (int b = 0; b < matrix->size; b++) put &= sw_appendf(out, " %*d", width, sw_matrix_row(matrix, a)[b]);
    }
    return put && sw_appendf(out, "\n");
}

swathe_status swathe_matrix_write(const swathe_matrix *matrix, const char *output, swathe_error *err) {
    swathe_matrix *standard;
    swathe_statistics s;
    swathe_error reason;
    sw_text text = {0};
    swathe_status status = sw_matrix_standardise(matrix, &standard, &reason);
    if (status == SWATHE_OK) status = sw_ungapped_statistics(standard, &s, &reason);
    const bool put =
        (status == SWATHE_OK ? put_ungapped(standard, &s, "# ", &text) && put_targets(standard, s.lambda, "# ", &text)
                             : status != SWATHE_ERR_MEMORY && sw_appendf(&text, "# %s\n", reason.message)) &&
        put_scores(matrix, &text);
    swathe_matrix_free(standard);
    return sw_output_save_text(output, &text, put, err);
}

swathe_status swathe_matrix_analyse(const swathe_matrix *matrix, const swathe_gaps *gaps, const char *output,
                                    swathe_error *err) {
    swathe_matrix *standard;
    swathe_statistics ungapped, gapped;
    swathe_status status = sw_matrix_standardise(matrix, &standard, err);
    if (status == SWATHE_OK) status = sw_ungapped_statistics(standard, &ungapped, err);
    if (status == SWATHE_OK && gaps) status = swathe_statistics_of(standard, gaps, &gapped, err);
    if (status == SWATHE_OK) {
        sw_text text = {0};
        const bool put = sw_appendf(&text, "#quantity\tvalue\n") && put_ungapped(standard, &ungapped, "", &text) &&
                         (!gaps || put_gapped(gaps, &gapped, &text)) &&
                         put_targets(standard, ungapped.lambda, "", &text);
        status = sw_output_save_text(output, &text, put, err);
    }
    swathe_matrix_free(standard);
    return status;
}
