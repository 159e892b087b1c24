/* A batch of queries, and the frames that are searched for each: itself, its two strands or its six translations. */
#ifndef SW_SEARCH_QUERIES_H
#define SW_SEARCH_QUERIES_H

#include "align/report.h"
#include "search/scoring.h"

typedef struct {
    int32_t begin, end;
} sw_range;

typedef SW_ARRAY(sw_range) sw_ranges;

typedef struct {
    uint32_t query;
    sw_named named;
    sw_numbering numbering;
    bool *masked;
    int32_t *profile; /* NULL, or SW_PROTEIN_CODES scores for each position */
    const int8_t (*byte_profile)[SW_MOST_LETTERS];
    int32_t gain, worst; /* its highest score, and its lowest negated */
    sw_scan_query scan;  /* the scores that the filters use, with masked positions made negative */
    size_t first_anchor, anchor_count;
} sw_frame;

typedef struct {
    int frames;
    size_t anchors;    /* matches of the pattern, in all frames */
    uint64_t included; /* a hash of the targets that its profile was built from */
    bool finished;     /* further rounds would add nothing */
} sw_query;

/* Starts zeroed. */
typedef struct {
    SW_ARRAY(sw_query) queries;
    SW_ARRAY(sw_frame) frames;
    sw_ranges anchors;
    sw_arena memory;
} sw_queries;

void sw_queries_reset(sw_queries *queries);
void sw_queries_free(sw_queries *queries);

/* The name and letters are borrowed until the reset. After a failure `err` holds just the reason. */
swathe_status sw_queries_add(sw_queries *queries, const sw_scoring *scoring, const char *name, int name_length,
                             swathe_sequence letters, swathe_error *err);

/* Makes the frame search with these scores, which fit in bytes. They are copied. False when out of memory. */
bool sw_frame_set_profile(sw_queries *queries, sw_frame *frame, const int32_t *scores);

/* Appends the pattern's matches. False when out of memory. */
bool sw_find_anchors(const sw_pattern *pattern, sw_encoded sequence, sw_ranges *anchors);

/* The unmasked scores of a position, by the target's code. */
static inline const int32_t *sw_frame_scores(const sw_scoring *scoring, const sw_frame *frame, int32_t position) {
    return frame->profile ? frame->profile + (ptrdiff_t)position * SW_PROTEIN_CODES
                          : sw_matrix_row(scoring->matrix, frame->named.encoded.codes[position]);
}

#endif
