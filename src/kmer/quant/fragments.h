/* What the lengths of fragments say. A pair may imply a different length in each of its transcripts, and a single read
 * leave more or less room for the rest of its fragment. The distribution is known only at the end, so until then a
 * class notes the lengths themselves, coarsely; they then become weights. */
#ifndef SW_KMER_QUANT_FRAGMENTS_H
#define SW_KMER_QUANT_FRAGMENTS_H

#include "kmer/quant/classes.h"
#include "kmer/quant/pseudoalign.h"

enum { SW_LENGTHS = SWATHE_LONGEST_FRAGMENT + 1, SW_NOTES = 1 << SW_NOTE_BITS };

/* Sets the members of a fragment's class. Returns the length on which they agree, or 0. A single read's room is noted
 * up to `ample_room`, which may be 0. */
uint32_t sw_note_lengths(const swathe_transcripts *t, const sw_pseudoaligner *found, bool is_pair, uint32_t ample_room,
                         uint32_t *members);

typedef struct {
    double means[SW_LENGTHS];    /* of the fragments up to each length; 0 if there are none */
    uint8_t penalties[SW_NOTES]; /* for each note of a length */
} sw_fragment_model;

/* From the lengths that were seen if `mean` is 0, and else a normal distribution. */
void sw_fragment_model_fit(const uint64_t *seen, double mean, double deviation, sw_fragment_model *out);

/* Replaces notes of lengths with penalties against the best member. For sw_classes_renote. */
void sw_note_penalties(const void *model, uint32_t *members, uint32_t size);
double sw_penalty_weight(unsigned penalty);

/* The number of places at which a fragment can start, on average. */
double sw_effective_length(const sw_fragment_model *model, uint32_t length);

#endif
