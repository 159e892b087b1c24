/* Looks up pieces of queries in the index, many at a time, and hands on the places where they may lie. */
#ifndef SW_KMER_FIND_PROBES_H
#define SW_KMER_FIND_PROBES_H

#include "index/index.h"
#include "kmer/dna.h"

enum { SW_PROBES = 1024, SW_CANDIDATES = 512 };

typedef struct {
    size_t query;
    uint32_t begin; /* of the piece, in the query */
} sw_probe;

/* A search stops once it has one row, so the rest of the piece may differ. The place may also span a join or an
 * ambiguous letter. */
typedef struct {
    sw_probe probe;
    uint32_t matched;
    sw_cursor place; /* reads the piece from its start */
} sw_candidate;

typedef struct {
    uint64_t low, high;
} sw_row_range;

typedef struct {
    const swathe_index *index;
    const sw_fm_kernels *kernels;
    uint32_t telling_length;
    void *context;
    /* Candidates come in the order of their probes. Return false to stop. */
    bool (*visit)(void *context, const sw_candidate *candidates, size_t count);
    /* Asked in its turn about a probe with more than `crowd` rows, unless NULL. It may set some to be skipped. */
    bool (*thin_out)(void *context, sw_probe probe, sw_row_range *skipped);
    uint64_t crowd;
    /* Told every few milliseconds how far the search has come. Visits may add to `effort`, in cache misses. */
    bool (*pulse)(void *context, sw_probe probe);
    uint64_t effort;
    size_t abandoned; /* no more candidates are wanted for this query */

    size_t count, row_count;
    sw_probe probes[SW_PROBES];
    sw_fm_search searches[SW_PROBES];
    uint32_t starts[SW_PROBES];    /* in each search's bases */
    uint64_t words[SW_PROBES + 2]; /* the bases of pieces that were changed */
    uint64_t rows[SW_CANDIDATES];
    uint16_t owners[SW_CANDIDATES];
} sw_prober;

/* The rows of just these bases of a query. */
sw_row_range sw_rows_of(const sw_prober *prober, const uint8_t *bases, uint32_t begin, uint32_t end);

/* These are false if one of the functions above was. `bases` are the whole query's; `word` holds just the piece. */
bool sw_probe_piece(sw_prober *prober, sw_probe probe, const uint8_t *bases, uint32_t length);
bool sw_probe_word(sw_prober *prober, sw_probe probe, uint64_t word, uint32_t length);
bool sw_probes_flush(sw_prober *prober);

/* The bases around a position that have no join or ambiguous letter among them. If it is itself ambiguous, they end
 * before it. */
typedef struct {
    uint64_t begin, end;
} sw_clear_stretch;

static inline sw_clear_stretch sw_clear_stretch_at(const sw_reference *reference, uint64_t position) {
    const sw_segment *segment = sw_segment_at(reference, position);
    const sw_ambiguity *next = sw_ambiguity_after(reference, position);
    const uint64_t after_last = next > reference->ambiguities ? next[-1].begin + next[-1].length : 0;
    return (sw_clear_stretch){SW_MAX(segment->begin, after_last), SW_MIN(segment[1].begin, next->begin)};
}

#endif
