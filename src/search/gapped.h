/* Gapped alignment of a frame with a target, through the pairwise aligner. */
#ifndef SW_SEARCH_GAPPED_H
#define SW_SEARCH_GAPPED_H

#include "search/queries.h"

/* Ranges of the frame and of the target. */
typedef struct {
    sw_range rows, columns;
} sw_box;

typedef struct {
    const sw_scoring *scoring;
    swathe_aligner *local, *extending, *global, *scoring_only;
    const sw_frame *frame;
    sw_bytes reversed;
    SW_ARRAY(uint32_t) cigar;
} sw_gapped;

/* Release it with sw_gapped_free, even after a failure. */
swathe_status sw_gapped_create(sw_gapped *gapped, const sw_scoring *scoring, swathe_error *err);
void sw_gapped_free(sw_gapped *gapped);

/* Lets long alignments show life, and be cancelled. */
void sw_gapped_watch(sw_gapped *gapped, sw_block_progress *progress);

/* The CIGARs of these two last until the next call. */

/* The best local alignment within the box. */
swathe_status sw_align_in_box(sw_gapped *gapped, sw_encoded target, sw_box box, swathe_pairing *out, swathe_error *err);

/* Aligns all of the anchor, and extends that both ways by X-drop. *flanks is what the extensions add to the score. */
swathe_status sw_align_around(sw_gapped *gapped, sw_encoded target, sw_box anchor, swathe_pairing *out, int32_t *flanks,
                              swathe_error *err);

#endif
