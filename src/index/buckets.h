/* Counts the suffixes of each bucket, and gathers those of a range of buckets by scanning the text. */
#ifndef SW_INDEX_BUCKETS_H
#define SW_INDEX_BUCKETS_H

#include "index/suffixes.h"

typedef struct {
    bool sample_only;
    size_t slices;     /* of the text, scanned in parallel */
    uint64_t *starts;  /* for each bucket and one more: the suffixes in earlier buckets */
    uint64_t *cursors; /* for each slice and bucket: where its next suffix goes */
} sw_buckets;

uint64_t sw_buckets_bytes(const sw_suffixes *suffixes);

/* False when out of memory. */
bool sw_buckets_count(sw_buckets *buckets, const sw_suffixes *suffixes, bool sample_only);

/* Writes the entries of buckets `first` to `end` - 1, each bucket in the text's order. Once only for each bucket. */
void sw_buckets_gather(sw_buckets *buckets, const sw_suffixes *suffixes, size_t first, size_t end, uint64_t *entries);

/* The suffixes in the `count` largest buckets. */
uint64_t sw_buckets_largest(const sw_buckets *buckets, const sw_suffixes *suffixes, int count);
void sw_buckets_free(sw_buckets *buckets);

#endif
