/* Sorts all suffixes, a range of buckets at a time, and writes the FM-index's parts from each range. */
#ifndef SW_INDEX_TRANSFORM_H
#define SW_INDEX_TRANSFORM_H

#include "index/buckets.h"
#include "simd/fm.h"

/* The bytes of the parts that it writes. Their memory is touched only as the sort advances. */
uint64_t sw_transform_bytes(const sw_fm *fm);

/* The parts must be zeroed. The entries and the parts written so far together stay within `room` bytes, which must be
 * enough for the parts and the largest bucket. */
swathe_status sw_transform(sw_fm *fm, const sw_suffixes *suffixes, sw_buckets *buckets, uint64_t room,
                           const swathe_observer *observer, swathe_error *err);

#endif
