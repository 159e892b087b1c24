/* Many models against the targets of one block: the filters in turn, and then the domains of what passes. */
#ifndef SW_HMM_CASCADE_H
#define SW_HMM_CASCADE_H

#include "hmm/hits.h"

/* Long DNA comes in pieces that start at multiples of this, and that reach SW_LONGEST_INSTANCE into the next. */
enum { SW_PIECE_LETTERS = 4 * SW_LONGEST_INSTANCE };

typedef struct {
    const char *name, *description;
    size_t whole_length, offset; /* of its sequence, and its place there */
    sw_hmm_target target;        /* DNA is padded as sw_strands needs */
    sw_database_size before;     /* its sequence's start */
} sw_target_piece;

/* A batch of models, ready to search with. Starts zeroed. */
typedef struct {
    const swathe_hmm_search_options *options;
    sw_hmm_scores *scores;
    double (*least_bits)[SW_SCORE_KINDS]; /* to pass each filter */
    size_t count;
    SW_ARRAY(struct sw_group) groups; /* of protein models */
    uint8_t complements[SW_BASE_CODES];
} sw_cascade;

/* Starts zeroed. */
typedef struct {
    sw_hmm_work work;
    sw_parse parse;
    sw_bytes reverse;
} sw_searcher;

/* Calibrates the models that need it. They must outlive the cascade, which needs releasing even after a failure. */
swathe_status sw_cascade_init(sw_cascade *cascade, const sw_hmm_list *models, const swathe_hmm_search_options *options,
                              swathe_tier tier, swathe_error *err);
void sw_cascade_free(sw_cascade *cascade);
void sw_searcher_free(sw_searcher *searcher);

/* Appends the hits that may be reported. `err` does not name the file. */
swathe_status sw_cascade_search(const sw_cascade *cascade, const sw_target_piece *pieces, size_t count,
                                sw_searcher *searcher, sw_hmm_hits *hits, swathe_error *err);

#endif
