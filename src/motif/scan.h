/* What the steps of a scan share: its motifs, and a block of sequences on its way through. */
#ifndef SW_MOTIF_SCAN_H
#define SW_MOTIF_SCAN_H

#include "motif/anchor.h"
#include "motif/scorer.h"

enum {
    SW_SCAN_BLOCK = 1 << 17, /* a block takes no further piece once it has this many letters */
    SW_SCAN_PIECE = 1 << 16,
    SW_SCAN_MOST_HITS = 1 << 18,
    SW_SCAN_MOST_BYTES = 1 << 24,             /* of their lines */
    SW_SCAN_OVERLAP = SWATHE_WIDEST_MOTIF + 1 /* so that no match reaches where a sequence was cut */
};

/* One of `scorers` and `patterns` is NULL. */
typedef struct {
    const swathe_motifs *motifs;
    sw_scorer *scorers;
    sw_anchored_pattern *patterns;
    swathe_matrix *alphabet;
    swathe_tier tier;
    int strands;
} sw_scan_plan;

/* Part of a sequence, at `begin` to `end` of the block. Only hits that start in its own part count. */
typedef struct {
    uint32_t begin, own_begin, own_end, end;
    uint64_t record, offset; /* of `begin` in its sequence */
    size_t name, name_length;
} sw_scan_piece;

typedef struct {
    uint32_t at, motif;
    int32_t loss;
    float bits;
    uint16_t length, strand;
} sw_scan_hit;

typedef SW_ARRAY(sw_scan_hit) sw_scan_hits;

/* The places of a block at which the hits in hand start. */
typedef struct {
    size_t begin, end;
} sw_scan_slice;

/* Starts zeroed. One spare letter follows each piece. */
typedef struct {
    sw_text letters, names, lines;
    SW_ARRAY(sw_scan_piece) pieces;
    double fraction;
    sw_bytes codes, recoded; /* the latter are pairs of bases, or the other strand */
    SW_ARRAY(uint32_t) passed;
    sw_scan_hits hits, sorted;
    sw_scan_slice slice;
    bool crowded; /* the slice has too many hits to hold, and must be narrowed */
} sw_scan_block;

/* From the block's codes to `recoded`. False when out of memory, as are the next two. */
bool sw_scan_recode(const sw_scan_plan *plan, sw_scan_block *block);

/* Notes whether `held` hits or bytes are past the `most` that a slice may have. One place has no limit. */
static inline bool sw_scan_is_crowded(sw_scan_block *block, size_t held, size_t most) {
    return block->crowded |= held > most && block->slice.end - block->slice.begin > 1;
}

/* The hits of its slice, in order, unless it is crowded. */
bool sw_scan_for_hits(const sw_scan_plan *plan, sw_scan_block *block);

/* From those to its lines, unless it is crowded. */
bool sw_scan_describe(const sw_scan_plan *plan, sw_scan_block *block);

const char *sw_scan_header(const sw_scan_plan *plan);

#endif
