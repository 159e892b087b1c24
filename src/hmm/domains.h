/* Finding the domains of a target that Forward has scored, and scoring and aligning each. */
#ifndef SW_HMM_DOMAINS_H
#define SW_HMM_DOMAINS_H

#include "hmm/path.h"

/* From 0; the end is excluded. */
typedef struct {
    uint32_t begin, end;
} sw_hmm_range;

typedef struct {
    sw_hmm_range envelope;       /* the letters that may belong to it */
    sw_hmm_range letters, nodes; /* of its alignment */
    double bits;                 /* of the target if this were its only domain, less `bias` */
    double bias;                 /* what its composition alone would score */
    double accuracy;             /* the mean posterior of its aligned letters */
} sw_domain;

/* Starts zeroed, and is reused from one target to the next. */
typedef struct {
    SW_ARRAY(sw_domain) domains;
    double bits, bias;       /* of the whole target */
    SW_ARRAY(uint32_t) path; /* by the target's letters, within each domain's */
    SW_ARRAY(float) posteriors;
    SW_ARRAY(double) counts;
} sw_parse;

typedef struct {
    bool correct_composition;
    size_t whole_length; /* the length of sequence that a domain's score is reckoned for */
} sw_parse_rules;

/* Follows sw_forward_bits, which gave `bits`. `err` holds just the reason, for the caller to say where. */
swathe_status sw_parse_domains(const sw_hmm_scores *scores, sw_hmm_target target, double bits, sw_parse_rules rules,
                               sw_hmm_work *work, sw_parse *parse, swathe_error *err);

/* Refuses a table past SWATHE_HMM_MOST_CELLS. */
swathe_status sw_check_cells(const swathe_hmm *model, size_t letters, swathe_error *err);

void sw_parse_free(sw_parse *parse);

#endif
