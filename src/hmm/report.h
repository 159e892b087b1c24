/* The tables and alignments that a search writes. */
#ifndef SW_HMM_REPORT_H
#define SW_HMM_REPORT_H

#include "hmm/hits.h"

const char *sw_hmm_header(swathe_hmm_format format);

/* `model_hits` is how many are reported for the hit's model. False when out of memory, as is the next. */
bool sw_hmm_put_hit(const sw_hmm_hit *hit, size_t model_hits, sw_database_size size,
                    const swathe_hmm_search_options *options, swathe_hmm_format format, sw_text *text);

/* A domain of `parse`, to be read. Letter i of the target is shown as number `first` + i * `step`. */
bool sw_hmm_put_alignment(const sw_hmm_scores *scores, sw_hmm_target target, const sw_parse *parse,
                          const sw_domain *domain, int64_t first, int step, sw_text *text);

#endif
