/* What a search's options and files come to: its kind, scores and statistics. */
#ifndef SW_SEARCH_SCORING_H
#define SW_SEARCH_SCORING_H

#include "profile/pattern.h"
#include "score/census.h"
#include "score/genetic.h"
#include "score/statistics.h"
#include "simd/scan.h"

#include <swathe/search.h>

enum { SW_MASKED_ROW = SW_PROTEIN_CODES };

typedef struct {
    const swathe_search_options *options;
    swathe_search_kind kind;
    swathe_tier tier;
    swathe_matrix *matrix; /* standardised; the caller frees it, even after a failure */
    swathe_gaps gaps;
    swathe_statistics ungapped, gapped;
    int8_t rows[SW_MASKED_ROW + 1][SW_SCAN_CODES]; /* by the query's code */
    char genetic_code[64];
    sw_pattern pattern;
} sw_scoring;

/* The letters at the head of a file. */
typedef struct {
    const char *name;
    sw_census census;
} sw_sample;

swathe_status sw_search_check_options(const swathe_search_options *options, swathe_error *err);
swathe_status sw_scoring_choose(const swathe_search_options *options, sw_sample queries, sw_sample database,
                                sw_scoring *out, swathe_error *err);

#endif
