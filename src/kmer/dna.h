/* Nucleotides at 2 bits each: packing them, and comparing them along either strand. */
#ifndef SW_KMER_DNA_H
#define SW_KMER_DNA_H

#include "base/arena.h"
#include "base/array.h"
#include "simd/packed.h"
#include "simd/reads.h"

#include <swathe/align.h>

/* Readable bytes that packed bases have on both sides. */
enum { SW_DNA_MARGIN = 16, SW_LONGEST_DNA = INT32_MAX };

typedef struct {
    const uint8_t *bases;   /* an ambiguous letter is an A */
    const uint8_t *unknown; /* NULL, or packed alike, with 1 for each ambiguous letter */
    uint32_t length;
} sw_dna;

/* Takes the letters that the mapper takes, of which SW_PADDING more must be readable. `reason` does not say where. */
swathe_status sw_dna_pack(const sw_read_kernels *kernels, sw_arena *memory, const char *letters, size_t length,
                          sw_dna *out, swathe_error *reason);

/* Packs `count` of a caller's sequences, from number `first`, which may be too long or have nothing after them. */
swathe_status sw_dna_pack_foreign(const sw_read_kernels *kernels, sw_arena *memory, const swathe_sequence *sequences,
                                  size_t first, size_t count, sw_dna *out, swathe_error *err);

/* A stretch without ambiguous letters. */
typedef struct {
    uint32_t begin, end;
} sw_clean_run;

/* Moves on to the next run of at least `least` bases, which is 1 or more. Start with a zeroed one. */
static inline bool sw_dna_next_run(const sw_dna *dna, uint32_t least, sw_clean_run *run) {
    for (uint32_t begin = run->end; begin + least <= dna->length; begin = run->end + 1) {
        uint32_t end = dna->unknown ? begin : dna->length;
        uint64_t marks = 0;
        while (end < dna->length && !(marks = sw_bases_at(dna->unknown, end))) end += SW_WORD_BASES;
        if (marks) end += (uint32_t)__builtin_ctzll(marks) / 2;
        *run = (sw_clean_run){begin, SW_MIN(end, dna->length)};
        if (run->end - begin >= least) return true;
    }
    return false;
}

/* A place between two bases, from which it reads forward, or backward along the other strand. */
typedef struct {
    const uint8_t *bases;
    int64_t at;
    bool reverse;
} sw_cursor;

static inline sw_cursor sw_cursor_moved(sw_cursor cursor, int64_t by) {
    cursor.at += cursor.reverse ? -by : by;
    return cursor;
}

static inline sw_cursor sw_cursor_turned(sw_cursor cursor) {
    cursor.reverse = !cursor.reverse;
    return cursor;
}

/* The 32 bases that lie `ahead`. Without a branch: the strand cannot be predicted. */
static inline uint64_t sw_cursor_word(sw_cursor cursor, int64_t ahead) {
    const uint64_t back = -(uint64_t)cursor.reverse;
    const uint64_t word =
        sw_bases_at(cursor.bases, cursor.at + (int64_t)(((uint64_t)ahead ^ back) - (back & (SW_WORD_BASES - 1))));
    return word ^ ((word ^ ~sw_reverse_bases(word)) & back);
}

/* How many bases the two read alike, up to `most`. */
static inline uint64_t sw_cursors_agree(sw_cursor a, sw_cursor b, uint64_t most) {
    for (uint64_t done = 0; done < most; done += SW_WORD_BASES) {
        const uint64_t differing = sw_cursor_word(a, (int64_t)done) ^ sw_cursor_word(b, (int64_t)done);
        if (differing) return SW_MIN(most, done + (uint64_t)__builtin_ctzll(differing) / 2);
    }
    return most;
}

/* The bits of a word's first `count` bases, for any count above 0. */
static inline uint64_t sw_first_bases(uint64_t count) { return UINT64_MAX >> (64 - 2 * SW_MIN(count, 32)) % 64; }

#endif
