/* Mixtures of Dirichlet distributions, as priors for a column's letters (Sjolander and others 1996). */
#ifndef SW_HMM_MIXTURE_H
#define SW_HMM_MIXTURE_H

#include "hmm/model.h"
#include "profile/profile.h"

#define SW_MOST_ALPHA 1e6

typedef struct {
    double weight;
    sw_column alphas;
    /* From sw_mixture_settle: */
    double total, log_gamma_total;
    sw_column log_gammas;
} sw_dirichlet;

typedef struct {
    int letters, count;
    sw_dirichlet components[SWATHE_HMM_MOST_COMPONENTS];
} sw_mixture;

static inline double sw_column_total(const sw_column counts, int letters) {
    double total = 0;
    for (int a = 0; a < letters; a++) total += counts[a];
    return total;
}

/* Call it after setting weights or alphas. */
void sw_mixture_settle(sw_mixture *mixture);

void sw_mixture_published(bool nucleotide, sw_mixture *out);

/* Each component's chance of having given the counts. Returns their log likelihood, but for a constant. */
double sw_mixture_blame(const sw_mixture *mixture, const sw_column counts, double *chances);

/* Turns counts into the mean of the posterior. */
void sw_mixture_estimate(const sw_mixture *mixture, sw_column column);

/* Fits out->count components over out->letters by expectation maximisation. Columns must not be empty. */
swathe_status sw_mixture_fit(const sw_column *columns, size_t count, int threads, const swathe_observer *observer,
                             sw_mixture *out, swathe_error *err);

/* Easel's format: the numbers of letters and components, then each one's weight and alphas in alphabetical order. */
swathe_status sw_mixture_read(const char *path, sw_mixture *out, swathe_error *err);
swathe_status sw_mixture_write(const sw_mixture *mixture, const char *path, swathe_error *err);

#endif
