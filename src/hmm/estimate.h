/* From counts and a prior to a model's probabilities. */
#ifndef SW_HMM_ESTIMATE_H
#define SW_HMM_ESTIMATE_H

#include "hmm/counts.h"
#include "hmm/mixture.h"

typedef struct {
    enum { SW_PRIOR_PUBLISHED, SW_PRIOR_LAPLACE, SW_PRIOR_BLOSUM62, SW_PRIOR_NONE, SW_PRIOR_GIVEN } kind;
    sw_mixture mixtures[2]; /* for proteins and DNA; one that was not given has no components */
    sw_substitutions substitutions;
} sw_hmm_prior;

/* `name` is as in swathe_hmm_build_options. Release *out with free(). */
swathe_status sw_hmm_prior_load(const char *name, sw_hmm_prior **out, swathe_error *err);

/* A model without statistics. Its name is options->name, the alignment's, or `fallback_name`. */
swathe_status sw_hmm_estimate(const swathe_alignment *alignment, const swathe_hmm_build_options *options,
                              const sw_hmm_prior *prior, const char *fallback_name, swathe_hmm **out,
                              swathe_error *err);

#endif
