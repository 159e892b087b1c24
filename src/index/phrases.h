/* Cuts the reference into phrases: each the shortest stretch, from the end of the last, that occurs only once.
 * A read that matches a phrase can match no other place there, which the mapper then knows without searching. */
#ifndef SW_INDEX_PHRASES_H
#define SW_INDEX_PHRASES_H

#include "index/index.h"

/* Sets the reference's phrase_ends, which must be zeroed. No phrase is shorter than `shortest`, which is at least k. */
swathe_status sw_mark_phrases(swathe_index *index, unsigned shortest, const sw_fm_kernels *kernels, int threads,
                              const swathe_observer *observer, swathe_error *err);

#endif
