/* Ranks the suffixes of the difference cover's sample: by a period's worth of bases, then by prefix doubling. */
#ifndef SW_INDEX_SAMPLE_H
#define SW_INDEX_SAMPLE_H

#include "index/suffixes.h"

#include <swathe/core.h>

static inline uint64_t sw_sample_size(const sw_suffixes *suffixes) {
    return sw_cover_index(&suffixes->cover, suffixes->text.length);
}

static inline uint64_t sw_rank_bytes(const sw_suffixes *suffixes) {
    return sw_sample_size(suffixes) * sizeof(uint32_t);
}

/* What ranking takes for a while, besides the ranks. */
static inline uint64_t sw_ranking_bytes(const sw_suffixes *suffixes) { return sw_sample_size(suffixes) * 9; }

/* Sets suffixes->ranks, to be released with sw_pages_free. */
swathe_status sw_rank_sample(sw_suffixes *suffixes, const swathe_observer *observer, swathe_error *err);

#endif
