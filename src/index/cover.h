/* A difference cover: a set of residues such that any two positions, moved on by the same distance below the period,
 * both land in it. Once the suffixes at those positions, the sample, are ranked, any two suffixes compare in bounded
 * time, however long a repeat they share. */
#ifndef SW_INDEX_COVER_H
#define SW_INDEX_COVER_H

#include "simd/packed.h"

enum { SW_LONGEST_PERIOD = 8192 };

typedef struct {
    unsigned period_shift, size;
    uint16_t anchors[SW_LONGEST_PERIOD]; /* for each difference d, a member that has a member d further on */
    uint16_t members_below[SW_LONGEST_PERIOD];
    uint64_t masks[SW_LONGEST_PERIOD / SW_WORD_BASES]; /* for each text word, bit 2i if its base i is a member */
} sw_cover;

/* Picks a period that suits the text's length, and keeps the sample below 2^32. */
void sw_cover_make(sw_cover *cover, uint64_t text_length);

static inline uint64_t sw_cover_period(const sw_cover *cover) { return (uint64_t)1 << cover->period_shift; }

/* The number of sampled positions below this one. */
static inline uint64_t sw_cover_index(const sw_cover *cover, uint64_t position) {
    return (position >> cover->period_shift) * cover->size +
           cover->members_below[position & sw_low_bits(cover->period_shift)];
}

/* A distance that takes both positions into the sample. */
static inline uint64_t sw_cover_distance(const sw_cover *cover, uint64_t a, uint64_t b) {
    uint64_t mask = sw_low_bits(cover->period_shift);
    return (cover->anchors[(b - a) & mask] - a) & mask;
}

#endif
