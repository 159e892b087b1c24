/* The reference as the index holds it. Its contigs lie end to end at 2 bits a base, without their long runs of
 * ambiguous letters; a "position" counts those bases. The stretches that remain are segments, and no alignment leaves
 * its segment. Short ambiguous runs hold arbitrary bases, and a side table has their letters. */
#ifndef SW_INDEX_REFERENCE_H
#define SW_INDEX_REFERENCE_H

#include "simd/packed.h"

#include <stdbool.h>

enum {
    SW_LONG_AMBIGUOUS_RUN = 32,
    SW_REFERENCE_MARGIN = 256 /* readable bytes on both sides of `bases` and `phrase_ends` */
};

typedef struct {
    uint64_t length, name; /* `name` is an offset into the names */
    char md5[40];
} sw_contig;

typedef struct {
    uint64_t begin; /* it ends where the next begins */
    uint64_t contig, offset;
} sw_segment;

/* A run of one letter. */
typedef struct {
    uint64_t begin;
    uint32_t length, letter;
} sw_ambiguity;

/* For each block of positions, the segment that holds its first, and the first ambiguity that ends after that. */
typedef struct {
    uint32_t segment, ambiguity;
} sw_signpost;

/* The segments and the ambiguities each have one more entry, which begins at `length` and past it respectively. */
typedef struct {
    uint64_t length, contig_count, segment_count, ambiguity_count;
    sw_contig *contigs;
    char *names;
    sw_segment *segments;
    sw_ambiguity *ambiguities;
    sw_signpost *signposts;
    unsigned signpost_shift;
    uint8_t *bases;
    /* A bit per position. The bases from one set bit up to the next occur nowhere else, on either strand. */
    uint8_t *phrase_ends;
} sw_reference;

/* `position` must be below the length, here and in sw_ambiguity_after. */
static inline const sw_segment *sw_segment_at(const sw_reference *reference, uint64_t position) {
    const sw_signpost *post = reference->signposts + (position >> reference->signpost_shift);
    const sw_segment *segment = reference->segments + post[0].segment, *last = reference->segments + post[1].segment;
    while (segment < last) {
        const sw_segment *middle = segment + (last - segment + 1) / 2;
        if (middle->begin <= position) segment = middle;
        else last = middle - 1;
    }
    return segment;
}

/* The first ambiguity that ends after `position`. */
static inline const sw_ambiguity *sw_ambiguity_after(const sw_reference *reference, uint64_t position) {
    const sw_signpost *post = reference->signposts + (position >> reference->signpost_shift);
    const sw_ambiguity *run = reference->ambiguities + post[0].ambiguity;
    for (const sw_ambiguity *last = reference->ambiguities + post[1].ambiguity; run < last;) {
        const sw_ambiguity *middle = run + (last - run) / 2;
        if (middle->begin + middle->length <= position) run = middle + 1;
        else last = middle;
    }
    return run;
}

/* The upper-case letter at a position. */
static inline char sw_letter_at(const sw_reference *reference, uint64_t position) {
    const sw_ambiguity *run = sw_ambiguity_after(reference, position);
    return run->begin <= position ? (char)run->letter : "ACGT"[sw_base_at(reference->bases, position)];
}

static inline const char *sw_contig_name(const sw_reference *reference, uint64_t contig) {
    return reference->names + reference->contigs[contig].name;
}

/* Enough blocks that most hold no more than one segment or ambiguity. */
unsigned sw_signpost_shift(uint64_t length, uint64_t entries);
static inline uint64_t sw_signpost_count(uint64_t length, unsigned shift) { return (length >> shift) + 2; }
void sw_place_signposts(sw_reference *reference);

#endif
