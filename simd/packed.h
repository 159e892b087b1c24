/* Bases at 2 bits each and integers of any width, packed from the lowest bit of the first byte up.
 * Every load reads whole words, so a packed buffer needs 16 spare bytes. */
#ifndef SW_SIMD_PACKED_H
#define SW_SIMD_PACKED_H

#include <stdint.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "packed data and the index file are little-endian");

enum { SW_WORD_BASES = 32 };
#define SW_LOW_BIT_OF_EACH_BASE UINT64_C(0x5555555555555555)

static inline uint64_t sw_load_word(const void *from) {
    uint64_t word;
    memcpy(&word, from, sizeof word);
    return word;
}

/* A word with its lowest `count` bits set, for a count below 64. */
static inline uint64_t sw_low_bits(unsigned count) { return ((uint64_t)1 << count) - 1; }

/* A, C, G and T are 0 to 3, so the complement is 3 - base. */
static inline unsigned sw_base_at(const uint8_t *bases, uint64_t at) { return bases[at / 4] >> at % 4 * 2 & 3; }

/* The 32 bases from `at`, which may be negative if the buffer has a margin. */
static inline uint64_t sw_bases_at(const uint8_t *bases, int64_t at) {
    const uint8_t *first = bases + (at >> 2);
    unsigned shift = (unsigned)(at & 3) * 2;
    return sw_load_word(first) >> shift | sw_load_word(first + 1) << (8 - shift);
}

/* The lower bit of each base that differs. */
static inline uint64_t sw_differing_bases(uint64_t a, uint64_t b) {
    return ((a ^ b) | (a ^ b) >> 1) & SW_LOW_BIT_OF_EACH_BASE;
}

/* The 32 bases of a word in the opposite order. */
static inline uint64_t sw_reverse_bases(uint64_t word) {
    word = __builtin_bswap64(word);
    word = (word >> 4 & 0x0f0f0f0f0f0f0f0f) | (word & 0x0f0f0f0f0f0f0f0f) << 4;
    return (word >> 2 & 0x3333333333333333) | (word & 0x3333333333333333) << 2;
}

/* Integers of up to 56 bits. */
typedef struct {
    uint64_t *words;
    unsigned bits;
} sw_packed;

static inline uint64_t sw_packed_bytes(uint64_t count, unsigned bits) { return (count * bits + 63) / 64 * 8 + 16; }

static inline const void *sw_packed_address(sw_packed packed, uint64_t i) {
    return (const char *)packed.words + i * packed.bits / 8;
}

static inline uint64_t sw_packed_get(sw_packed packed, uint64_t i) {
    return sw_load_word(sw_packed_address(packed, i)) >> i * packed.bits % 8 & sw_low_bits(packed.bits);
}

/* Sets integers in turn, where all that follow are still 0. Threads may share an array if each keeps to whole groups of
 * 64 integers. */
typedef struct {
    uint64_t *next, word; /* `word` has `used` bits, and is yet to be stored there */
    unsigned used, bits;
} sw_packed_writer;

static inline sw_packed_writer sw_packed_write_from(sw_packed packed, uint64_t i) {
    uint64_t *next = packed.words + i * packed.bits / 64;
    const unsigned used = i * packed.bits % 64;
    return (sw_packed_writer){next, used ? *next : 0, used, packed.bits};
}

static inline void sw_packed_write(sw_packed_writer *writer, uint64_t value) {
    const unsigned full = (writer->used + writer->bits) / 64;
    *writer->next = writer->word |= value << writer->used;
    writer->word = full ? value >> 1 >> (63 - writer->used) : writer->word;
    writer->next += full;
    writer->used = (writer->used + writer->bits) % 64;
}

static inline void sw_packed_finish(const sw_packed_writer *writer) {
    if (writer->used) *writer->next = writer->word;
}

#endif
