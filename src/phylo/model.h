/* From counts of differences to a distance. */
#ifndef SW_PHYLO_MODEL_H
#define SW_PHYLO_MODEL_H

#include "simd/sites.h"

#include <swathe/distance.h>

enum { SW_CHANGE_KINDS = 3, SW_MOST_TERMS = 3 };

/* Every model with a formula is a sum of terms, weight * -ln(1 - x), where x is a weighted sum of the shares of sites
 * with each kind of change. Unequal rates only replace the logarithm. */
typedef struct {
    double weight, of_change[SW_CHANGE_KINDS]; /* in the order of sw_site_counts */
} sw_model_term;

typedef struct {
    swathe_model kind;
    double gamma, invariant;
    sw_model_term terms[SW_MOST_TERMS];
    int term_count;
} sw_model;

/* Checks the options against the alphabet, and settles all but the terms. */
swathe_status sw_model_choose(const swathe_distance_options *options, bool nucleotide, bool variance, sw_model *out,
                              swathe_error *err);

/* `frequencies` are those of the standard letters. */
void sw_model_fit(sw_model *model, const double *frequencies, int letters);

const char *sw_model_name(swathe_model kind);

/* These give INFINITY for saturation, and NAN if no site was compared. */
double sw_model_distance(const sw_model *model, sw_site_counts counts);
double sw_model_variance(const sw_model *model, sw_site_counts counts);
double sw_model_gtr(const sw_model *model, uint32_t pairs[4][4]);

#endif
