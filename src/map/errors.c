#include "map/errors.h"

#include "base/array.h"
#include "map/phred.h"
#include "simd/reads.h"

static const double VARIANT_RATE = 0.001, WORST_RATE = 0.3;
static const double PRIOR_MISMATCHES = 3; /* how many observed ones weigh as much as the quality's own claim */
enum { DEAREST_MISMATCH = 35, COMMON_QUALITY_BASES = 200 };

static double claimed_rate(int quality) { return SW_MIN(sw_chance(quality - SW_LOWEST_QUALITY), WORST_RATE); }

static int cost_at(double rate) {
    rate = SW_MIN(rate, WORST_RATE);
    return SW_MIN(sw_phred(rate / 3 / (1 - rate)), DEAREST_MISMATCH);
}

void sw_error_model_fit(sw_error_model *model, const sw_error_counts *counts) {
    static const sw_error_counts NONE;
    if (!counts) counts = &NONE;
    *model = (sw_error_model){.mismatch = {SW_COST_AMBIGUOUS}};
    int cheapest_above = DEAREST_MISMATCH;
    double sound_mismatches = PRIOR_MISMATCHES, sound_bases = PRIOR_MISMATCHES / (2 * VARIANT_RATE);
    for (int quality = SW_HIGHEST_QUALITY; quality >= SW_LOWEST_QUALITY; quality--) {
        double prior_bases = PRIOR_MISMATCHES / (claimed_rate(quality) + VARIANT_RATE);
        double rate =
            ((double)counts->mismatches[quality] + PRIOR_MISMATCHES) / ((double)counts->bases[quality] + prior_bases);

        /* A diverged sample must not turn good bases into junk. */
        int cost = SW_MAX(cost_at(rate), SW_MIN(cost_at(claimed_rate(quality)), SW_COST_OF_JUNK + 2));
        int cheapest = SW_MIN(cost, cheapest_above);
        if (counts->bases[quality] >= COMMON_QUALITY_BASES) cheapest_above = cheapest;
        model->mismatch[quality] = (uint8_t)cost;
        model->cheapest_break[quality] = cheapest > SW_COST_OF_JUNK ? (uint8_t)cheapest : 0;
        if (cost <= SW_COST_OF_JUNK) continue;
        sound_mismatches += (double)counts->mismatches[quality];
        sound_bases += (double)counts->bases[quality];
    }
    model->rate = sound_mismatches / sound_bases;
}
