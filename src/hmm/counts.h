/* From an alignment to the weighted counts of a model's emissions and transitions. */
#ifndef SW_HMM_COUNTS_H
#define SW_HMM_COUNTS_H

#include "hmm/model.h"
#include "profile/profile.h"

/* The arrays are by node, from 0 to `length`. The rows' weights add up to `rows`. */
typedef struct {
    bool nucleotide;
    size_t length, rows;
    sw_column *emissions;
    double (*transitions)[SW_TRANSITIONS];
    uint32_t *columns;
} sw_hmm_counts;

/* Release *out with sw_hmm_counts_free, even after a failure. */
swathe_status sw_hmm_count(const swathe_alignment *alignment, const swathe_hmm_build_options *options,
                           sw_hmm_counts *out, swathe_error *err);
void sw_hmm_counts_free(sw_hmm_counts *counts);

#endif
