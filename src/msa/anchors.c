#include "msa/anchors.h"

#include "base/random.h"

#include <stdlib.h>

/* Of the letters around a word, so many must be equal: chance gives that once in millions of words. */
enum { AROUND = 48, EQUAL_BASES = 36, EQUAL_AMINO_ACIDS = 20 };
enum { WORD_BASES = 12, WORD_AMINO_ACIDS = 5, LETTER_BITS = 5 };

static const uint32_t REPEATED = UINT32_MAX;

typedef struct {
    uint64_t letters;    /* 0 in an empty slot */
    uint32_t middles[2]; /* in each sequence: 0 if it lacks the word, or REPEATED */
} word;

typedef struct {
    word *slots;
    size_t size; /* a power of two */
} word_table;

/* Notes the words that have enough letters around them. Only the first sequence's get new slots. */
static void note_words(word_table table, swathe_sequence s, int number, size_t length) {
    uint64_t letters = 0;
    for (size_t last = 0; last + AROUND / 2 < s.length; last++) {
        letters = letters << LETTER_BITS | (uint64_t)(s.letters[last] - 'A' + 1);
        letters &= ((uint64_t)1 << LETTER_BITS * length) - 1;
        if (last < length + AROUND / 2) continue;
        size_t at = sw_mix(letters) & (table.size - 1);
        while (table.slots[at].letters && table.slots[at].letters != letters) at = (at + 1) & (table.size - 1);
        word *w = table.slots + at;
        if (w->letters || !number)
            w->letters = letters, w->middles[number] = w->middles[number] ? REPEATED : (uint32_t)(last - length / 2);
    }
}

static bool is_anchor(bool nucleotide, const swathe_sequence pair[2], const word *w) {
    if (!w->middles[1] || w->middles[0] == REPEATED || w->middles[1] == REPEATED) return false;
    const char *a = pair[0].letters + w->middles[0] - AROUND / 2, *b = pair[1].letters + w->middles[1] - AROUND / 2;
    int equal = 0;
    for (int i = 0; i < AROUND; i++) equal += a[i] == b[i];
    return equal >= (nucleotide ? EQUAL_BASES : EQUAL_AMINO_ACIDS);
}

bool sw_chain_unique_words(bool nucleotide, const swathe_sequence pair[2], sw_chain *chain) {
    word_table table = {.size = 1};
    while (table.size < 2 * pair[0].length) table.size *= 2;
    table.slots = calloc(table.size, sizeof *table.slots);
    uint32_t *partners = calloc(pair[0].length + 1, sizeof *partners); /* 0 for none */
    sw_chances anchors = {0};
    bool fits = table.slots && partners && sw_chances_start(&anchors, pair[0].length, pair[1].length, pair[0].length);
    if (fits) {
        for (int s = 0; s < 2; s++) note_words(table, pair[s], s, nucleotide ? WORD_BASES : WORD_AMINO_ACIDS);
        for (const word *w = table.slots; w < table.slots + table.size; w++)
            if (is_anchor(nucleotide, pair, w)) partners[w->middles[0]] = w->middles[1];
        for (size_t r = anchors.rows; r--; anchors.first.at[r] = (uint32_t)anchors.cells.count)
            if (partners[r]) anchors.cells.at[anchors.cells.count++] = (sw_chance){partners[r], 1};
        fits = sw_chain_find(chain, &anchors);
    }
    free(table.slots), free(partners), sw_chances_free(&anchors);
    return fits;
}
