/* Compares a batch of queries with one block of the database, in one of three ways. */
#ifndef SW_SEARCH_COMPARE_H
#define SW_SEARCH_COMPARE_H

#include "search/pair.h"

/* A target's codes are followed by SW_SCAN_PADDING, up to a multiple of SW_SCAN_STEP. */
typedef struct {
    const sw_named *targets;
    size_t count;
    uint64_t first_number;
    double most_rate, most_gate_rate; /* hits above these will not be reported, however the database goes on */
    sw_found_list *found;
    sw_block_progress *progress;
} sw_comparison;

typedef struct {
    uint32_t target;
    sw_range columns;
    uint32_t lane; /* in the scan's targets */
} sw_target_window;

/* One thread's workspace. Release it with sw_comparer_free, even after a failure. */
typedef struct {
    sw_pair_search pair;
    sw_seeder seeder;
    SW_ARRAY(sw_target_window) windows;
    SW_ARRAY(sw_scan_target) lanes;
    SW_ARRAY(uint64_t) order;
    sw_ranges anchors;
} sw_comparer;

swathe_status sw_comparer_create(sw_comparer *comparer, const sw_scoring *scoring, const sw_queries *queries,
                                 swathe_error *err);
void sw_comparer_free(sw_comparer *comparer);

/* If these are cancelled, sw_block_outcome has the reason. */
swathe_status sw_compare_exhaustively(sw_comparer *comparer, const sw_comparison *job, swathe_error *err);
swathe_status sw_compare_seeded(sw_comparer *comparer, const sw_comparison *job, const sw_word_tables *tables,
                                swathe_error *err);

/* Adds the pattern's matches in the targets to *matches. */
swathe_status sw_compare_anchored(sw_comparer *comparer, const sw_comparison *job, uint64_t *matches,
                                  swathe_error *err);

#endif
