/* The text that is sorted: the reference, then its reverse complement. The first base of a word is in its highest bits,
 * so that words compare as their bases do. Past its end the text reads as A. */
#ifndef SW_INDEX_TEXT_H
#define SW_INDEX_TEXT_H

#include "simd/packed.h"

#include <stdbool.h>

typedef struct {
    uint64_t *words;
    uint64_t length;
} sw_sort_text;

static inline uint64_t sw_sort_text_bytes(uint64_t length) { return (length / SW_WORD_BASES + 4) * sizeof(uint64_t); }

/* The 32 bases from `at`, which may be up to 32 past the end. */
static inline uint64_t sw_text_word(const sw_sort_text *text, uint64_t at) {
    const uint64_t *word = text->words + at / SW_WORD_BASES;
    unsigned shift = at % SW_WORD_BASES * 2;
    return word[0] << shift | word[1] >> 1 >> (63 - shift);
}

/* False when out of memory. `bases` are packed, and followed by a zero word. */
bool sw_sort_text_make(sw_sort_text *text, const uint64_t *bases, uint64_t base_count, int threads);

/* Packs the text's first half again. */
void sw_sort_text_unmake(const sw_sort_text *text, uint64_t *bases, int threads);
void sw_sort_text_free(sw_sort_text *text);

#endif
