/* Words of up to 63 bases as numbers, with the first base in the lowest bits. */
#ifndef SW_KMER_KMER_H
#define SW_KMER_KMER_H

#include "kmer/dna.h"

__extension__ typedef unsigned __int128 sw_kmer __attribute__((aligned(8)));

static inline sw_kmer sw_kmer_mask(unsigned k) { return ((sw_kmer)1 << 2 * k % 128) - 1; }

static inline sw_kmer sw_kmer_at(sw_cursor cursor, unsigned k) {
    const uint64_t low = sw_cursor_word(cursor, 0);
    if (k <= SW_WORD_BASES) return low & sw_first_bases(k);
    return (sw_kmer)(sw_cursor_word(cursor, SW_WORD_BASES) & sw_first_bases(k - SW_WORD_BASES)) << 64 | low;
}

/* The reverse complement. */
static inline sw_kmer sw_kmer_opposite(sw_kmer kmer, unsigned k) {
    const uint64_t first = ~sw_reverse_bases((uint64_t)kmer);
    if (k <= SW_WORD_BASES) return first >> (64 - 2 * k);
    return ((sw_kmer)first << 64 | ~sw_reverse_bases((uint64_t)(kmer >> 64))) >> (128 - 2 * k);
}

/* Its place in alphabetical order. */
static inline sw_kmer sw_kmer_rank(sw_kmer kmer, unsigned k) { return sw_kmer_opposite(kmer, k) ^ sw_kmer_mask(k); }

static inline uint64_t sw_kmer_hash(sw_kmer kmer) {
    const sw_kmer product =
        (sw_kmer)((uint64_t)kmer ^ (uint64_t)(kmer >> 64) * 0xbf58476d1ce4e5b9 ^ 0x94d049bb133111eb) *
        0x9e3779b97f4a7c15;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

#endif
