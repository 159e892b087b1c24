/* The aligner's workspace, and the steps that the files of pairwise alignment share. */
#ifndef SW_ALIGN_ALIGNER_H
#define SW_ALIGN_ALIGNER_H

#include "base/arena.h"
#include "base/array.h"
#include "base/block_progress.h"
#include "score/matrix.h"
#include "simd/sweep.h"
#include "simd/wavefront.h"

#include <swathe/align.h>

/* An encoded sequence. */
typedef struct {
    const uint8_t *codes;
    int32_t length;
    bool plain;
} sw_encoded;

typedef SW_ARRAY(sw_pair *) sw_pair_list;

/* For a shortcut that may fail. Neighbouring jobs are alike, so each failure leaves it out for longer. */
typedef struct {
    unsigned skips, next_skips;
} sw_backoff;

struct swathe_aligner {
    swathe_align_options options;
    sw_rules rules;
    const sw_pair_kernels *kernels;
    int32_t dearest_in_table;
    sw_losses losses;
    sw_backoff narrow, wavefront;
    double usual_loss; /* per letter, that few of the last pairs in lanes exceeded; 0 if unknown */
    /* NULL, or where long work is reported. Unless the pairs are the block's `whole` work, that only shows life. */
    sw_block_progress *progress;
    bool whole;
    size_t settled; /* of the pairs */
    sw_arena codes, cigars;
    SW_ARRAY(sw_pair) pairs;
    sw_pair_list waiting, strayed;
    SW_ARRAY(uint32_t) path; /* a CIGAR being traced, from its end */
    sw_bytes kernel_memory;
    /* Linear-space traceback. */
    SW_ARRAY(sw_live_rows) spans;
    sw_bytes states, segment; /* the first also keeps the edges of tiles */
    /* Whole tables. */
    SW_ARRAY(int32_t) table;
    SW_ARRAY(swathe_pairing) found;
};

/* Takes back the codes and CIGARs of the last call. */
void sw_aligner_reset(swathe_aligner *aligner);

/* Encodes into `arena`. After this and sw_pair_make fail, `err` holds just the reason, for the caller to say where. */
swathe_status sw_aligner_encode(const swathe_aligner *aligner, swathe_sequence sequence, sw_arena *arena,
                                sw_encoded *out, swathe_error *err);

/* Sets the band, and refuses a pair whose scores could overflow or whose table is too large. */
swathe_status sw_pair_make(const swathe_aligner *aligner, sw_encoded query, sw_encoded target, sw_pair *pair,
                           swathe_error *err);

/* The two steps above, for a call on one pair. It resets the aligner. */
swathe_status sw_aligner_take_pair(swathe_aligner *aligner, swathe_sequence query, swathe_sequence target,
                                   sw_pair *pair, swathe_error *err);

/* What a gap costs under the options, be they a formula or a table. It may exceed SW_SCORE_LIMIT. */
int64_t sw_aligner_gap_cost(const swathe_aligner *aligner, int32_t length);

/* Takes an aligner, and the share of its present pair that is done. False if the work was cancelled. */
bool sw_aligner_goes_on(const void *aligner, double part);

/* Aligns aligner->pairs into as many results, choosing shapes and widths. False when out of memory or cancelled. */
bool sw_align_pairs(swathe_aligner *aligner, swathe_pairing *results);

/* Aligns one pair by anti-diagonals, from cells of `bytes` up; 0 chooses. Fails likewise. */
bool sw_align_swept(swathe_aligner *aligner, sw_pair *pair, int bytes, swathe_pairing *result);

/* The narrowest cells, of `bytes` or more, that the tier has and the scores fit. */
static inline int sw_usable_width(const swathe_aligner *aligner, int bytes) {
    while (!aligner->kernels->widths[bytes / 2].lanes || !sw_rules_fit(&aligner->rules, bytes)) bytes *= 2;
    return bytes;
}

/* Makes room in kernel_memory, and returns its aligned start; NULL when out of memory. */
static inline void *sw_kernel_memory(swathe_aligner *aligner, size_t size) {
    if (!sw_reserve(&aligner->kernel_memory, size)) return NULL;
    uint8_t *memory = aligner->kernel_memory.at; /* an array's padding leaves room to align it */
    return memory + (-(uintptr_t)memory & (SW_WIDEST_VECTOR - 1));
}

/* A result with the pair's score, and its end if that is wanted. */
static inline swathe_pairing sw_result_of(const swathe_aligner *aligner, const sw_pair *pair, swathe_shape shape,
                                          int bytes) {
    bool has_end = aligner->options.detail != SWATHE_DETAIL_SCORE;
    return (swathe_pairing){.score = pair->end.score,
                            .query_end = has_end ? (uint32_t)pair->end.row : 0,
                            .target_end = has_end ? (uint32_t)pair->end.column : 0,
                            .shape = shape,
                            .bits = 8 * bytes};
}

#endif
