/* All the hits of one frame with one target. */
#ifndef SW_SEARCH_PAIR_H
#define SW_SEARCH_PAIR_H

#include "search/gapped.h"
#include "search/hits.h"
#include "search/seeds.h"

/* An alignment that seeds further along the target may belong to. */
typedef struct {
    sw_box box;
    int32_t lowest, highest; /* of column - row */
    int32_t score;
    size_t found; /* in the list, or SIZE_MAX */
} sw_open_alignment;

typedef struct {
    sw_gapped gapped; /* has the scoring and the frame */
    const sw_queries *queries;
    const sw_named *target;
    uint64_t number;
    double most_rate, gate_rate;
    sw_found_list *found;
    SW_ARRAY(sw_box) boxes;
    SW_ARRAY(sw_open_alignment) open;
} sw_pair_search;

/* The rate of a score in the pair's frame and a target of this length; infinite if it is surely above `most`. */
double sw_rate_of(const sw_pair_search *pair, double score, int32_t target_length, double most);

/* Takes the best local alignment with these columns, and then those of the boxes that it leaves beside, above and below
 * it. Unless `seeds` is NULL, only boxes with a seed are tried. */
swathe_status sw_pair_divide(sw_pair_search *pair, sw_range columns, const sw_search_seed *seeds, size_t count,
                             swathe_error *err);

/* Extends each seed that is not part of an alignment already. */
swathe_status sw_pair_extend(sw_pair_search *pair, const sw_search_seed *seeds, size_t count, swathe_error *err);

/* Extends each of the frame's matches of the pattern with each of the target's (Zhang and others 1998). */
swathe_status sw_pair_anchor(sw_pair_search *pair, const sw_range *anchors, size_t count, swathe_error *err);

#endif
