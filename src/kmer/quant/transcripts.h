/* The transcripts' graph. Its unitigs lie end to end, and a k-mer is known by its "position" there. */
#ifndef SW_KMER_QUANT_TRANSCRIPTS_H
#define SW_KMER_QUANT_TRANSCRIPTS_H

#include "io/source.h"
#include "kmer/slots.h"
#include "simd/inline.h"

#include <swathe/quant.h>

typedef struct {
    uint32_t first, count;
} sw_kmer_range;

/* Part of a transcript's way through the graph, within one unitig. */
typedef struct {
    sw_kmer_range kmers;
    uint32_t transcript, offset; /* of its first k-mer in the transcript's own order */
    uint32_t reverse;
} sw_passage;

/* Unitigs are cut wherever a passage begins or ends, into stretches whose k-mers have the same transcripts. The gaps
 * between unitigs are stretches that have none. */
typedef struct {
    uint32_t first, visits; /* both end where the next stretch's begin */
} sw_stretch;

enum { SW_VISIT_FORWARD = 1, SW_VISIT_REVERSE = 2, SW_VISIT_REPEATED = 4 };

typedef struct {
    uint32_t transcript : 29, kinds : 3;
    uint32_t shift; /* a k-mer's offset in the transcript is this plus its position, or in reverse minus; modulo 2^32 */
} sw_visit;

/* For 32 positions: those at which a stretch begins, and how many do before them. */
typedef struct {
    uint32_t marks, before;
} sw_cuts;

struct swathe_transcripts {
    const sw_read_kernels *kernels;
    /* What is saved. */
    unsigned k;
    sw_text names; /* each ends with a NUL */
    SW_ARRAY(uint32_t) lengths;
    sw_bytes bases; /* with SW_DNA_MARGIN bytes of 0 at both ends */
    SW_ARRAY(sw_kmer_range) unitigs;
    SW_ARRAY(sw_passage) passages; /* by transcript */
    /* What follows from it. */
    SW_ARRAY(size_t) name_offsets;
    sw_slots positions;
    uint8_t *sieve;
    sw_cuts *cuts;
    sw_stretch *stretches;
    sw_visit *visits; /* of each stretch, by transcript */
};

static const uint64_t SW_MOST_GRAPH_BYTES = 1000000000;

static inline uint32_t sw_position_count(const swathe_transcripts *t) { return 4 * (uint32_t)t->bases.count; }

static inline const sw_stretch *sw_stretch_at(const swathe_transcripts *t, uint32_t position) {
    const sw_cuts cuts = t->cuts[position / 32];
    return t->stretches + cuts.before + __builtin_popcount(cuts.marks << (31 - position % 32)) - 1;
}

/* A k-mer that is being looked up. */
typedef struct {
    sw_kmer own, opposite;
    sw_slot_search search;
} sw_lookup;

SPECIALISED sw_lookup sw_lookup_begin(const swathe_transcripts *t, const uint8_t *bases, uint32_t at, unsigned k) {
    const sw_kmer own = sw_kmer_at((sw_cursor){bases, at, false}, k), opposite = sw_kmer_opposite(own, k);
    return (sw_lookup){own, opposite, sw_slots_aim(&t->positions, SW_MIN(own, opposite))};
}

typedef struct {
    uint32_t position; /* or SW_NONE */
    bool reverse;
} sw_kmer_hit;

SPECIALISED sw_kmer_hit sw_lookup_end(const swathe_transcripts *t, sw_lookup *lookup, unsigned k) {
    for (uint32_t position; (position = sw_slots_next(&t->positions, &lookup->search)) != SW_NONE;) {
        const sw_kmer held = sw_kmer_at((sw_cursor){t->bases.at, position, false}, k);
        if ((held == lookup->own) | (held == lookup->opposite)) return (sw_kmer_hit){position, held != lookup->own};
    }
    return (sw_kmer_hit){SW_NONE, false};
}

/* The sieve has a bit set for each shorter word of the graph. Two such words cover the k-mers around an error. */
static inline unsigned sw_sieve_length(unsigned k) { return SW_MIN(SW_MAX(k / 2 + 2, 17), SW_MIN(k, SW_WORD_BASES)); }
static inline size_t sw_sieve_bytes(const swathe_transcripts *t) { return sw_position_count(t); }

/* Also prefetches it. */
SPECIALISED uint64_t sw_sieve_bit(const swathe_transcripts *t, const uint8_t *bases, uint32_t at, unsigned k) {
    const uint64_t own = sw_bases_at(bases, at) & sw_first_bases(sw_sieve_length(k));
    const uint64_t opposite = (uint64_t)sw_kmer_opposite(own, sw_sieve_length(k));
    const uint64_t bit =
        (uint64_t)((sw_kmer)(SW_MIN(own, opposite) * 0x9e3779b97f4a7c15) * (8 * sw_sieve_bytes(t)) >> 64);
    __builtin_prefetch(t->sieve + bit / 8);
    return bit;
}

/* Makes the table of positions and the sieve, from the unitigs. */
swathe_status sw_transcripts_hash(swathe_transcripts *t, const swathe_quant_options *options, swathe_error *err);

/* Makes the rest, from the passages and names. */
swathe_status sw_transcripts_complete(swathe_transcripts *t, const swathe_observer *observer, swathe_error *err);

/* These two fill what is saved, and the first also the table. That one takes over the source. */
swathe_status sw_transcripts_build(swathe_transcripts *t, sw_source *source, const swathe_quant_options *options,
                                   swathe_error *err);
swathe_status sw_transcripts_load(swathe_transcripts *t, sw_source *source, swathe_error *reason);

extern const char SW_TRANSCRIPTS_MAGIC[8];

#endif
