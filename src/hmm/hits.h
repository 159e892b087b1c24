/* What a search finds, and how it is ranked. */
#ifndef SW_HMM_HITS_H
#define SW_HMM_HITS_H

#include "hmm/domains.h"

#include <stdlib.h>

/* A protein with its domains, or one domain in DNA, whose letters are counted along the forward strand. */
typedef struct {
    const swathe_hmm *model;
    size_t model_number;
    uint64_t record;
    size_t target_length;
    bool reverse;
    double bits, bias;
    sw_text text; /* the target's name, its description, and perhaps each domain's alignment; each ends in a NUL */
    size_t domain_count;
    sw_domain domains[];
} sw_hmm_hit;

typedef SW_ARRAY(sw_hmm_hit *) sw_hmm_hits;

static inline void sw_hmm_hit_free(sw_hmm_hit *hit) {
    if (hit) free(hit->text.at);
    free(hit);
}

typedef struct {
    uint64_t records, letters;
} sw_database_size;

/* How many unrelated targets the database is worth: proteins, or stretches of DNA as long as the model's hits. */
static inline double sw_hmm_trials(const swathe_hmm *model, sw_database_size size, double stated_size) {
    if (!model->nucleotide) return stated_size > 0 ? stated_size : (double)size.records;
    const double bases = stated_size > 0 ? 1e6 * stated_size : (double)size.letters;
    return 2 * SW_MAX(1, bases / (double)model->longest_instance);
}

/* Whether a hit with this score reaches the cutoff or the E-value. */
bool sw_hmm_is_wanted(const swathe_hmm *model, double bits, sw_database_size size,
                      const swathe_hmm_search_options *options);

/* Keeps the hits that are to be reported, by model and then from the best down. */
void sw_hmm_rank(sw_hmm_hits *hits, sw_database_size size, const swathe_hmm_search_options *options);

#endif
