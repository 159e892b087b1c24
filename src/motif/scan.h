/* What the steps of a scan share: its motifs, and a block of sequences on its way through. */
#ifndef SW_MOTIF_SCAN_H
#define SW_MOTIF_SCAN_H

#include "motif/anchor.h"
#include "motif/scorer.h"

enum {
    SW_SCAN_BLOCK = 1 << 17, /* a block takes no further piece once it has this many letters */
    SW_SCAN_PIECE = 1 << 16,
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

/* Starts zeroed. One spare letter follows each piece. */
typedef struct {
    sw_text letters, names, lines;
    SW_ARRAY(sw_scan_piece) pieces;
    double fraction;
    sw_bytes codes, recoded; /* the latter are pairs of bases, or the other strand */
    SW_ARRAY(uint32_t) passed;
    sw_scan_hits hits, sorted;
} sw_scan_block;

/* From the block's codes to its hits, in order. False when out of memory. */
bool sw_scan_for_hits(const sw_scan_plan *plan, sw_scan_block *block);

/* From its hits to its lines. False when out of memory. */
bool sw_scan_describe(const sw_scan_plan *plan, sw_scan_block *block);

const char *sw_scan_header(const sw_scan_plan *plan);

#endif
