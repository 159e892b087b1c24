#include "hmm/mixture.h"

#include "base/gamma.h"

void sw_mixture_settle(sw_mixture *m) {
    for (sw_dirichlet *d = m->components; d < m->components + m->count; d++) {
        d->total = 0;
        for (int a = 0; a < m->letters; a++) d->total += d->alphas[a], d->log_gammas[a] = sw_log_gamma(d->alphas[a]);
        d->log_gamma_total = sw_log_gamma(d->total);
    }
}

double sw_mixture_blame(const sw_mixture *m, const sw_column counts, double *chances) {
    const double seen = sw_column_total(counts, m->letters);
    double most = -INFINITY, total = 0;
    for (int c = 0; c < m->count; c++) {
        const sw_dirichlet *d = &m->components[c];
        chances[c] = d->log_gamma_total - sw_log_gamma(d->total + seen);
        for (int a = 0; a < m->letters; a++)
            if (counts[a] > 0) chances[c] += sw_log_gamma(d->alphas[a] + counts[a]) - d->log_gammas[a];
        most = fmax(most, chances[c] += log(d->weight));
    }
    for (int c = 0; c < m->count; c++) total += chances[c] = exp(chances[c] - most);
    for (int c = 0; c < m->count; c++) chances[c] /= total;
    return most + log(total);
}

void sw_mixture_estimate(const sw_mixture *m, sw_column column) {
    double chances[SWATHE_HMM_MOST_COMPONENTS];
    const double seen = sw_column_total(column, m->letters);
    sw_column mean = {0};
    sw_mixture_blame(m, column, chances);
    for (int c = 0; c < m->count; c++) {
        const double share = chances[c] / (seen + m->components[c].total);
        for (int a = 0; a < m->letters; a++) mean[a] += share * (column[a] + m->components[c].alphas[a]);
    }
    memcpy(column, mean, sizeof mean);
}
