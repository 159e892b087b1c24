/* The lanes shape for database search: one query, as rows of scores, against a stream of targets. It gives only each
 * target's best local score, in one byte. */
#ifndef SW_SIMD_SCAN_H
#define SW_SIMD_SCAN_H

#include "simd/tiers.h"
#include "simd/watch.h"

enum {
    SW_SCAN_CODES = 32,
    SW_SCAN_PADDING = SW_SCAN_CODES - 1, /* the code of no letter; no row may score it above 0 */
    SW_SCAN_STEP = 16,
    SW_SCAN_TOP = 255 /* stands for any higher score too */
};

typedef struct {
    const int8_t (*rows)[SW_SCAN_CODES]; /* by the target's code */
    const uint32_t *row_at;              /* for each position of the query */
    size_t row_count, length;
    int open, extend; /* together at most INT8_MAX */
    sw_watch watch;   /* its share is always 0 */
} sw_scan_query;

typedef struct {
    const uint8_t *codes;
    uint32_t length; /* a multiple of SW_SCAN_STEP above 0, with any padding */
    uint32_t score;  /* the result */
} sw_scan_target;

typedef struct {
    /* Fastest with the longest targets first. `memory` has sw_scan_memory() bytes, aligned to SW_WIDEST_VECTOR. */
    void (*scan)(const sw_scan_query *query, sw_scan_target *targets, size_t count, void *memory);
} sw_scan_kernels;

static inline size_t sw_scan_memory(const sw_scan_query *query) {
    return (2 * query->length + SW_SCAN_STEP / 2 * query->row_count) * SW_WIDEST_VECTOR;
}

static inline const sw_scan_kernels *sw_scan_kernels_for(swathe_tier tier) {
    SW_RETURN_TIER_TABLE(sw_scan_kernels, sw_scan, tier);
}

#endif
