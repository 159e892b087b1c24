#include "hmm/estimate.h"

#include "base/error.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

/* These figures are those published with HMMER 3, for proteins and DNA, so that models of both programs are alike. */
static const double TRANSITION_ALPHAS[2][SW_TRANSITIONS] = {{0.7939, 0.0278, 0.0135, 0.1551, 0.1331, 0.9002, 0.5630},
                                                            {2, 0.1, 0.1, 0.12, 0.4, 0.5, 1}};
static const double USUAL_BITS[2] = {0.59, 0.62};
static const double LEAST_WHOLE_BITS = 45; /* that a short model's hit should score */

static const double MATRIX_PSEUDOCOUNTS = 10;

static swathe_status load_substitutions(sw_substitutions *out, swathe_error *err) {
    swathe_matrix *given, *matrix = NULL;
    swathe_statistics statistics;
    swathe_status status = swathe_matrix_load("BLOSUM62", &given, err);
    if (status == SWATHE_OK) status = sw_matrix_standardise(given, &matrix, err);
    if (status == SWATHE_OK) status = sw_ungapped_statistics(matrix, &statistics, err);
    if (status == SWATHE_OK) *out = sw_substitutions_of(matrix, statistics.lambda);
    swathe_matrix_free(given), swathe_matrix_free(matrix);
    return status;
}

swathe_status sw_hmm_prior_load(const char *name, sw_hmm_prior **out, swathe_error *err) {
    static const char *const names[] = {"mixture", "laplace", "blosum62", "none"};
    sw_hmm_prior *p = *out = calloc(1, sizeof *p);
    if (!p) return sw_fail_memory(err);
    while (name && p->kind < SW_PRIOR_GIVEN && strcasecmp(name, names[p->kind]) != 0) p->kind++;
    swathe_status status = SWATHE_OK;
    if (p->kind == SW_PRIOR_PUBLISHED)
        sw_mixture_published(false, p->mixtures), sw_mixture_published(true, p->mixtures + 1);
    if (p->kind == SW_PRIOR_BLOSUM62) status = load_substitutions(&p->substitutions, err);
    if (p->kind == SW_PRIOR_GIVEN) status = sw_mixture_read(name, p->mixtures, err);
    if (p->mixtures->letters == SW_BASES) p->mixtures[1] = p->mixtures[0], p->mixtures[0].count = 0;
    if (status != SWATHE_OK) free(p), *out = NULL;
    return status;
}

static void estimate_match(const sw_hmm_prior *prior, bool nucleotide, const sw_column counts, double scale,
                           float *match) {
    const sw_alphabet *alphabet = sw_hmm_alphabet(nucleotide);
    sw_column column = {0};
    double seen = 0, total = 0;
    for (int a = 0; a < alphabet->standard; a++)
        seen += column[a] = counts[a] * scale + (prior->kind == SW_PRIOR_LAPLACE);
    if (prior->mixtures[nucleotide].count) sw_mixture_estimate(&prior->mixtures[nucleotide], column);
    if (prior->kind == SW_PRIOR_BLOSUM62) sw_add_pseudocounts(&prior->substitutions, seen, MATRIX_PSEUDOCOUNTS, column);
    for (int a = 0; a < alphabet->standard; a++) total += column[a];
    for (int a = 0; a < alphabet->standard; a++)
        match[a] = (float)(total > 0 ? column[a] / total : alphabet->background[a]);
}

/* A state that no row visits, and that has no prior, goes to the next match state. */
static void estimate_transitions(const sw_hmm_prior *prior, const sw_hmm_counts *counts, size_t k, double scale,
                                 float *to) {
    double weights[SW_TRANSITIONS];
    for (int t = 0; t < SW_TRANSITIONS; t++)
        weights[t] = counts->transitions[k][t] * scale + (prior->kind == SW_PRIOR_LAPLACE ? 1
                                                          : prior->kind == SW_PRIOR_NONE
                                                              ? 0
                                                              : TRANSITION_ALPHAS[counts->nucleotide][t]);
    if (k == counts->length) weights[SW_MD] = 0;
    if (k == counts->length || !k) weights[SW_DD] = 0;
    for (int state = 0; state < 3; state++) {
        const int first = SW_STATE_TRANSITIONS[state], end = SW_STATE_TRANSITIONS[state + 1];
        double total = 0;
        for (int t = first; t < end; t++) total += weights[t];
        for (int t = first; t < end; t++) to[t] = total > 0 ? (float)(weights[t] / total) : (float)(t == first);
    }
}

/* Returns their mean information. */
static double estimate_matches(const sw_hmm_prior *prior, const sw_hmm_counts *counts, double rows, swathe_hmm *model) {
    model->effective_rows = rows;
    for (size_t k = 1; k <= model->length; k++)
        estimate_match(prior, model->nucleotide, counts->emissions[k], rows / model->rows, model->nodes[k].match);
    return sw_hmm_information(model);
}

/* Close relatives would give a model that knows only them, so their counts are scaled down until the prior has blurred
 * the match states to the wanted information. The root is found by the Illinois rule, in the logarithm of the rows. */
static void blur_matches(const sw_hmm_prior *prior, const sw_hmm_counts *counts, double bits, swathe_hmm *model) {
    enum { MOST_STEPS = 40 };
    const double length = (double)model->length;
    if (bits < 0)
        bits = fmax(USUAL_BITS[model->nucleotide], (LEAST_WHOLE_BITS + log2(length * (length + 1) / 2)) / length);
    double latest = log(model->rows), excess = estimate_matches(prior, counts, model->rows, model) - bits;
    if (!bits || excess <= 0 || prior->kind == SW_PRIOR_NONE) return;
    double other = log(0.01), other_excess = estimate_matches(prior, counts, exp(other), model) - bits;
    for (int step = 0; step < MOST_STEPS && other_excess * excess < 0 && (!step || fabs(excess) > 1e-3); step++) {
        const double next = latest - excess * (latest - other) / (excess - other_excess);
        const double next_excess = estimate_matches(prior, counts, exp(next), model) - bits;
        if (next_excess * excess < 0) other = latest, other_excess = excess;
        else other_excess /= 2;
        latest = next, excess = next_excess;
    }
}

/* A header line holds no control character, and a name no space. */
static bool copy_header(const char *text, bool one_word, char **out) {
    if (!text || !*text) return true;
    *out = strdup(text);
    for (char *at = *out; at && *at; at++)
        if ((uint8_t)*at <= ' ') *at = one_word ? '_' : ' ';
    return *out;
}

static bool fill_model(const sw_hmm_prior *prior, const sw_hmm_counts *counts, double bits, swathe_hmm *model) {
    const sw_alphabet *alphabet = sw_hmm_alphabet(model->nucleotide = counts->nucleotide);
    model->length = counts->length, model->rows = (double)counts->rows;
    if (!(model->nodes = calloc(model->length + 1, sizeof *model->nodes))) return false;
    blur_matches(prior, counts, bits, model);
    for (size_t k = 0; k <= model->length; k++) {
        sw_hmm_node *node = &model->nodes[k];
        node->column = counts->columns[k];
        for (int a = 0; a < alphabet->standard; a++) node->insert[a] = (float)alphabet->background[a];
        estimate_transitions(prior, counts, k, model->effective_rows / model->rows, node->to);
    }
    if (model->nucleotide) model->longest_instance = sw_hmm_longest_instance(model);
    return true;
}

swathe_status sw_hmm_estimate(const swathe_alignment *a, const swathe_hmm_build_options *o, const sw_hmm_prior *prior,
                              const char *fallback_name, swathe_hmm **out, swathe_error *err) {
    const char *name = o->name && *o->name ? o->name : a->name && *a->name ? a->name : fallback_name;
    sw_hmm_counts counts;
    swathe_status status = sw_hmm_count(a, o, &counts, err);
    if (status == SWATHE_OK && (prior->kind == SW_PRIOR_GIVEN ? !prior->mixtures[counts.nucleotide].count
                                                              : prior->kind == SW_PRIOR_BLOSUM62 && counts.nucleotide))
        status = sw_fail(err, SWATHE_ERR_FORMAT, "this is %s, but the prior is for the other alphabet",
                         counts.nucleotide ? "DNA" : "protein");
    swathe_hmm *model = *out = status == SWATHE_OK ? calloc(1, sizeof *model) : NULL;
    if (status == SWATHE_OK &&
        !(model && copy_header(name, true, &model->name) && copy_header(a->accession, true, &model->accession) &&
          copy_header(a->description, false, &model->description) && fill_model(prior, &counts, o->bits, model)))
        status = sw_fail_memory(err), swathe_hmm_free(model), *out = NULL;
    sw_hmm_counts_free(&counts);
    return status;
}
