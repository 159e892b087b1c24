#include "phylo/model.h"

#include "base/error.h"

#include <math.h>

/* A pair that is saturated exactly must not be let through by rounding. */
static const double LEAST_REMAINDER = 1e-12;
static const double KIMURA_SQUARE = 0.2;

const char *sw_model_name(swathe_model kind) {
    static const char *const names[] = {"auto", "p", "jc", "f81", "k2p", "hky", "tn93", "gtr", "poisson", "kimura"};
    return names[kind];
}

swathe_status sw_model_choose(const swathe_distance_options *options, bool nucleotide, bool variance, sw_model *out,
                              swathe_error *err) {
    const swathe_model kind = options->model ? options->model : nucleotide ? SWATHE_MODEL_K2P : SWATHE_MODEL_POISSON;
    *out = (sw_model){.kind = kind, .gamma = options->gamma, .invariant = options->invariant};
    if ((unsigned)kind > SWATHE_MODEL_KIMURA) return sw_fail(err, SWATHE_ERR_ARGUMENT, "there is no such model");
    if (kind >= SWATHE_MODEL_K2P && nucleotide != (kind <= SWATHE_MODEL_GTR))
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "model %s is for %s", sw_model_name(kind),
                       nucleotide ? "proteins, but the alignment is of DNA" : "DNA, but the alignment is of proteins");
    if (!(out->gamma >= 0 && isfinite(out->gamma)))
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "the gamma shape must be positive");
    if (!(out->invariant >= 0 && out->invariant < 1))
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "the share of invariant sites must be at least 0, and below 1");
    if ((out->gamma || out->invariant) && (kind == SWATHE_MODEL_P || kind == SWATHE_MODEL_KIMURA))
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "model %s has no gamma rates or invariant sites", sw_model_name(kind));
    if (variance && kind == SWATHE_MODEL_GTR) return sw_fail(err, SWATHE_ERR_ARGUMENT, "model gtr has no variance");
    return SWATHE_OK;
}

static void add_term(sw_model *m, double weight, double purines, double pyrimidines, double others) {
    m->terms[m->term_count++] = (sw_model_term){weight, {purines, pyrimidines, others}};
}

/* `limit` is the share of sites at which unrelated rows differ. */
static void add_equal_input(sw_model *m, double limit) {
    if (limit > 0) add_term(m, limit, 1 / limit, 1 / limit, 1 / limit);
}

/* A term is left out where a base is missing, since its changes are then never seen. */
static void add_tamura_nei(sw_model *m, const double *pi) {
    const double r = pi[0] + pi[2], y = pi[1] + pi[3];
    const double purines = r ? 2 * pi[0] * pi[2] / r : 0, pyrimidines = y ? 2 * pi[1] * pi[3] / y : 0;
    if (purines) add_term(m, purines, 1 / purines, 0, 1 / (2 * r));
    if (pyrimidines) add_term(m, pyrimidines, 0, 1 / pyrimidines, 1 / (2 * y));
    if (r && y) add_term(m, 2 * r * y - purines * y - pyrimidines * r, 0, 0, 1 / (2 * r * y));
}

void sw_model_fit(sw_model *m, const double *frequencies, int letters) {
    double alike = 0;
    for (int a = 0; a < letters; a++) alike += frequencies[a] * frequencies[a];
    m->term_count = 0;
    switch (m->kind) {
    case SWATHE_MODEL_JC: add_equal_input(m, 1 - 1.0 / letters); break;
    case SWATHE_MODEL_F81: add_equal_input(m, 1 - alike); break;
    case SWATHE_MODEL_K2P: add_term(m, 0.5, 2, 2, 1), add_term(m, 0.25, 0, 0, 2); break;
    case SWATHE_MODEL_HKY:
    case SWATHE_MODEL_TN93: add_tamura_nei(m, frequencies); break;
    default: add_equal_input(m, 1);
    }
}

/* -ln(1 - x), or what stands for it under the model's rates. */
static double corrected(const sw_model *m, double x) {
    if (m->kind == SWATHE_MODEL_P) return x;
    if (m->kind == SWATHE_MODEL_KIMURA) x += KIMURA_SQUARE * x * x;
    const double varying = 1 - m->invariant, remainder = 1 - x / varying;
    if (remainder < LEAST_REMAINDER) return INFINITY;
    return varying * (m->gamma ? m->gamma * expm1(-log(remainder) / m->gamma) : 0 - log(remainder));
}

static double slope_of_corrected(const sw_model *m, double x) {
    if (m->kind == SWATHE_MODEL_P) return 1;
    if (m->kind == SWATHE_MODEL_KIMURA) return (1 + 2 * KIMURA_SQUARE * x) / (1 - x - KIMURA_SQUARE * x * x);
    return pow(1 - x / (1 - m->invariant), m->gamma ? -1 - 1 / m->gamma : -1);
}

static double argument_of(const sw_model_term *term, sw_site_counts n) {
    const double *of = term->of_change;
    return (of[0] * n.purines + of[1] * n.pyrimidines + of[2] * n.others) / n.compared;
}

double sw_model_distance(const sw_model *m, sw_site_counts counts) {
    if (!counts.compared) return NAN;
    double distance = 0;
    for (const sw_model_term *term = m->terms; term < m->terms + m->term_count; term++)
        distance += term->weight * corrected(m, argument_of(term, counts));
    return distance;
}

/* The delta method, over the multinomial counts of the kinds of change. */
double sw_model_variance(const sw_model *m, sw_site_counts counts) {
    const double distance = sw_model_distance(m, counts), sites = counts.compared;
    if (!isfinite(distance)) return distance;
    const double shares[] = {counts.purines / sites, counts.pyrimidines / sites, counts.others / sites};
    double slopes[SW_CHANGE_KINDS] = {0}, mean = 0, mean_square = 0;
    for (const sw_model_term *term = m->terms; term < m->terms + m->term_count; term++) {
        const double slope = term->weight * slope_of_corrected(m, argument_of(term, counts));
        for (int k = 0; k < SW_CHANGE_KINDS; k++) slopes[k] += slope * term->of_change[k];
    }
    for (int k = 0; k < SW_CHANGE_KINDS; k++)
        mean += slopes[k] * shares[k], mean_square += slopes[k] * slopes[k] * shares[k];
    return (mean_square - mean * mean) / sites;
}

static void rotate(double *x, double *y, double cosine, double sine) {
    const double was = *x;
    *x = cosine * was - sine * *y, *y = sine * was + cosine * *y;
}

/* Jacobi's method: leaves the eigenvalues on the diagonal, and turns the rows of `vectors` along with them. */
static void diagonalise(double m[4][4], double vectors[4][4]) {
    for (bool turned = true; turned;) {
        turned = false;
        for (int p = 0; p < 3; p++) {
            for (int q = p + 1; q < 4; q++) {
                if (fabs(m[p][q]) < 1e-12) continue;
                const double gap = m[q][q] - m[p][p], twice = 2 * m[p][q];
                const double tangent = twice / (gap + copysign(sqrt(gap * gap + twice * twice), gap));
                const double cosine = 1 / sqrt(1 + tangent * tangent), sine = tangent * cosine;
                for (int k = 0; k < 4; k++) rotate(&m[k][p], &m[k][q], cosine, sine);
                for (int k = 0; k < 4; k++) rotate(&m[p][k], &m[q][k], cosine, sine);
                for (int k = 0; k < 4; k++) rotate(&vectors[p][k], &vectors[q][k], cosine, sine);
                turned = true;
            }
        }
    }
}

/* -trace(P log(F / P)), where F holds the pair's frequencies, made symmetric, and P its row sums. Scaled by the roots
 * of P on both sides, F stays symmetric and has the same eigenvalues. */
double sw_model_gtr(const sw_model *model, uint32_t pairs[4][4]) {
    double sums[4] = {0}, total = 0, scaled[4][4], vectors[4][4] = {0}, distance = 0;
    for (int a = 0; a < 4; a++) {
        for (int b = 0; b < 4; b++) sums[a] += scaled[a][b] = (double)pairs[a][b] + pairs[b][a];
        total += sums[a], vectors[a][a] = 1;
    }
    if (!total) return NAN;
    for (int a = 0; a < 4; a++)
        for (int b = 0; b < 4; b++) scaled[a][b] = sums[a] && sums[b] ? scaled[a][b] / sqrt(sums[a] * sums[b]) : a == b;
    diagonalise(scaled, vectors);
    for (int k = 0; k < 4; k++) {
        double weight = 0;
        for (int a = 0; a < 4; a++) weight += sums[a] / total * vectors[k][a] * vectors[k][a];
        distance += weight * corrected(model, 1 - scaled[k][k]);
    }
    return distance;
}
