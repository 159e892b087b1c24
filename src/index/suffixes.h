/* Suffixes while they are sorted. They are first split into buckets by their leading bases. Each is then one word:
 * from the top, a key of its next bases, its position, and two spare bits. */
#ifndef SW_INDEX_SUFFIXES_H
#define SW_INDEX_SUFFIXES_H

#include "index/cover.h"
#include "index/text.h"

typedef struct {
    sw_sort_text text;
    sw_cover cover;
    uint32_t *ranks; /* of the sample, from 1; NULL while the sample itself is being sorted */
    unsigned bucket_bases, key_bases;
    int threads;
} sw_suffixes;

/* The spare bits hold the base before the suffix, or in the sample whether it ties with the entry before. */
enum { SW_SPARE_BITS = 2, SW_TIED = 1 };

static inline size_t sw_bucket_count(const sw_suffixes *suffixes) { return (size_t)1 << 2 * suffixes->bucket_bases; }
static inline uint64_t sw_key_mask(const sw_suffixes *suffixes) { return ~(UINT64_MAX >> 2 * suffixes->key_bases); }

static inline uint64_t sw_entry_position(uint64_t entry, uint64_t key_mask) {
    return (entry & ~key_mask) >> SW_SPARE_BITS;
}

#endif
