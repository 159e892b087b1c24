/* The counts that make the classes most likely, by expectation maximisation. */
#ifndef SW_KMER_QUANT_ESTIMATE_H
#define SW_KMER_QUANT_ESTIMATE_H

#include "kmer/quant/classes.h"

#include <swathe/quant.h>

struct swathe_evidence {
    sw_classes classes; /* sorted; their notes are penalties */
    uint32_t transcript_count;
};

/* `fragments` has a number for each class, or is NULL for their own. `observer` may be NULL. */
swathe_status sw_estimate(const swathe_abundances *abundances, const uint64_t *fragments, double *counts,
                          const swathe_observer *observer, swathe_error *err);

void sw_counts_to_tpm(const swathe_abundances *abundances, const double *counts, double *tpm);

#endif
