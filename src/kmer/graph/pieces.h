/* Paths through the graph, spelled out: at first parts of unitigs, and in the end the unitigs. A "strand" is twice a
 * piece's number, plus 1 for its reverse complement. */
#ifndef SW_KMER_GRAPH_PIECES_H
#define SW_KMER_GRAPH_PIECES_H

#include "kmer/graph/budget.h"
#include "kmer/slots.h"

enum { SW_MOST_PIECES = INT32_MAX - 1 };

typedef struct {
    uint64_t offset; /* of its first byte */
    uint64_t total_count;
    uint32_t length;
    bool open[2]; /* for each strand: its first k-mer is the last of another piece of the same unitig */
    bool dropped;
} sw_piece;

/* Starts zeroed. */
typedef struct {
    SW_ARRAY(sw_piece) list;
    sw_bytes bases; /* they start with a margin */
} sw_pieces;

static inline sw_cursor sw_strand_start(const sw_pieces *pieces, uint32_t strand) {
    const sw_piece *piece = pieces->list.at + strand / 2;
    return (sw_cursor){pieces->bases.at + piece->offset, strand % 2 ? piece->length : 0, strand % 2};
}

/* Of its first bases, for prefetching. */
static inline const uint8_t *sw_strand_address(const sw_pieces *pieces, uint32_t strand) {
    const sw_cursor start = sw_strand_start(pieces, strand);
    return start.bases + start.at / 4;
}

static inline sw_kmer sw_strand_head(const sw_pieces *pieces, uint32_t strand, unsigned length) {
    return sw_kmer_at(sw_strand_start(pieces, strand), length);
}

static inline sw_kmer sw_strand_tail(const sw_pieces *pieces, uint32_t strand, unsigned length) {
    return sw_kmer_opposite(sw_strand_head(pieces, strand ^ 1, length), length);
}

/* The place of its first bases in alphabetical order. */
static inline sw_kmer sw_strand_rank(const sw_pieces *pieces, uint32_t strand, unsigned length) {
    return sw_kmer_rank(sw_strand_head(pieces, strand, length), length);
}

/* Adds a piece of no bases yet, with room for `length`. NULL when out of memory. */
sw_piece *sw_pieces_begin(sw_pieces *pieces, uint64_t length);

/* Appends up to 32 bases to the last piece. */
static inline void sw_piece_put(sw_pieces *pieces, sw_piece *piece, uint64_t word, unsigned count) {
    uint8_t *to = pieces->bases.at + piece->offset + piece->length / 4;
    const unsigned shift = piece->length % 4 * 2;
    word &= sw_first_bases(count);
    const uint64_t low = (to[0] & sw_low_bits(shift)) | word << shift;
    memcpy(to, &low, sizeof low);
    to[sizeof low] = (uint8_t)(word >> 1 >> (63 - shift));
    piece->length += count;
}

static inline void sw_piece_copy(sw_pieces *pieces, sw_piece *piece, sw_cursor from, uint32_t count) {
    for (int64_t done = 0; done < count; done += SW_WORD_BASES)
        sw_piece_put(pieces, piece, sw_cursor_word(from, done), (unsigned)SW_MIN(count - done, SW_WORD_BASES));
}

/* What all of a graph's steps share. */
typedef struct {
    unsigned k;
    int threads;
    sw_budget budget;
    swathe_observer observer;
} sw_graph_setup;

/* Works on all threads through the strands of the pieces, up to SW_SLOTS_AT_A_TIME at a time, and reports. */
typedef void sw_strand_work(void *context, uint32_t first, uint32_t count);
swathe_status sw_for_strands(const sw_graph_setup *setup, const sw_pieces *pieces, const char *stage,
                             sw_strand_work *work, void *context, swathe_error *err);

/* Makes pieces on all threads, and appends them to `out` at the budget's cost. */
typedef struct {
    const char *stage, *unit;
    size_t begin, end, count; /* the things to make them from, among all that the stage has */
    size_t step;              /* how many at a time */
    void *context;
    swathe_status (*make)(void *context, size_t begin, size_t end, int worker, sw_pieces *made, swathe_error *err);
} sw_piece_maker;

swathe_status sw_pieces_make(sw_graph_setup *setup, const sw_piece_maker *maker, sw_pieces *out, swathe_error *err);

/* Removes the dropped pieces, and moves those of `more` to the end. Their bases must be in their order, and stay so. */
swathe_status sw_pieces_renew(sw_pieces *pieces, sw_pieces *more, sw_budget *budget, swathe_error *err);

static inline uint64_t sw_pieces_bytes(const sw_pieces *p) { return p->list.count * sizeof(sw_piece) + p->bases.count; }

/* `budget` is the one that was charged, or NULL. */
void sw_pieces_free(sw_pieces *pieces, sw_budget *budget);

#endif
