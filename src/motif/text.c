#include "motif/text.h"

#include "profile/background.h"

#include <stdlib.h>

enum { LETTERS_PER_PARAMETER = 100, USUAL_ORDER = 2, SLACK = 2 * SWATHE_WIDEST_FOUND };

static void choose_order(sw_motif_text *t, int wanted) {
    const size_t most = wanted >= 0 ? (size_t)wanted : t->letters == 4 ? USUAL_ORDER : 0;
    for (t->contexts = 1; t->order < most; t->order++, t->contexts *= t->letters)
        if (wanted < 0 && t->size < LETTERS_PER_PARAMETER * t->contexts * t->letters * t->letters) break;
}

/* A word of order + 1 letters is a context and then a letter, and also an index: context * letters + letter. */
static size_t opposite_word(size_t word, size_t length) {
    size_t opposite = 0;
    for (size_t i = 0; i < length; i++, word /= 4) opposite = 4 * opposite + 3 - word % 4;
    return opposite;
}

/* The index of the word that ends with this letter, given that of the one before. Protein chains are of order 0 or 1.
 */
static size_t next_word(const sw_motif_text *t, size_t word, size_t letter) {
    return (t->letters == 4 ? word & (t->contexts - 1)
            : t->order      ? word % SWATHE_MOST_LETTERS
                            : 0) *
               t->letters +
           letter;
}

static void learn_background(sw_motif_text *t) {
    uint32_t singles[SWATHE_MOST_LETTERS + 1] = {0}, words[SW_MOST_CONTEXTS * SWATHE_MOST_LETTERS] = {0};
    for (size_t i = 0, run = 0, word = 0; i < t->size; i++) {
        singles[t->codes[i]]++;
        run = t->codes[i] < t->letters ? run + 1 : 0;
        if (run) words[word = next_word(t, word, t->codes[i])] += run > t->order;
    }
    const double prior = 1 + 1e-4 * (double)t->size; /* no letter is so rare that a window's odds could overflow */
    for (size_t a = 0; a < t->letters; a++)
        t->background[a] = prior + singles[a] + (t->strands == 2 ? singles[3 - a] : 0);
    sw_normalise(t->background, t->letters);
    for (size_t context = 0; context < t->contexts; context++) {
        for (size_t a = 0, word = context * t->letters; a < t->letters; a++, word++)
            t->chain[context][a] = prior * t->background[a] + words[word] +
                                   (t->strands == 2 ? words[opposite_word(word, t->order + 1)] : 0);
        sw_normalise(t->chain[context], t->letters);
    }
}

static void fill_excess(sw_motif_text *t) {
    float of_word[SW_MOST_CONTEXTS * SWATHE_MOST_LETTERS];
    for (size_t context = 0; context < t->contexts; context++)
        for (size_t a = 0; a < t->letters; a++)
            of_word[context * t->letters + a] = (float)(t->background[a] / t->chain[context][a]);
    for (size_t i = 0, run = 0, word = 0; i < t->size; i++) {
        run = t->codes[i] < t->letters ? run + 1 : 0;
        if (run) word = next_word(t, word, t->codes[i]);
        t->excess[i] = t->order && run > t->order ? of_word[word] : 1;
    }
}

static void fill_words(sw_motif_text *t) {
    for (size_t i = t->size, word = 0; i--;) {
        const size_t code = t->codes[i] < t->letters ? t->codes[i] : 0;
        t->words[i] = (uint8_t)(word = t->word_width > 1 ? 4 * word + code : code);
    }
}

bool sw_motif_text_init(const swathe_alignment *sequences, const swathe_motif_options *options, sw_random *shuffler,
                        sw_motif_text *t) {
    const bool dna = sequences->nucleotide;
    *t = (sw_motif_text){.letters = strlen(sw_sorted_letters(dna)),
                         .strands = dna && !options->one_strand ? 2 : 1,
                         .count = sequences->count,
                         .starts = calloc(sequences->count + 1, sizeof *t->starts),
                         .word_width = dna ? 4 : 1,
                         .word_count = dna ? SW_MOST_WORDS : SWATHE_MOST_LETTERS};
    if (!t->starts) return false;
    for (size_t s = 0; s < t->count; s++)
        t->starts[s + 1] = (uint32_t)(t->size += strlen(sequences->rows[s].letters) + 1);
    t->codes = calloc(t->size + SLACK, 1), t->words = calloc(t->size + SLACK, 1);
    t->excess = calloc(t->size + SLACK, sizeof *t->excess);
    if (!t->codes || !t->words || !t->excess) return false;
    uint8_t code_of[256];
    sw_sorted_codes(dna, (uint8_t)t->letters, code_of);
    for (size_t s = 0; s < t->count; s++)
        for (size_t i = 0, length = sw_sequence_length(t, s); i <= length; i++)
            t->codes[t->starts[s] + i] = code_of[(uint8_t)sequences->rows[s].letters[i]];
    choose_order(t, options->order);
    for (uint8_t *at = t->codes, *end; shuffler && at < t->codes + t->size; at = end + 1) {
        end = rawmemchr(at, (int)t->letters);
        sw_shuffle_stretch(t, at, (size_t)(end - at), shuffler);
    }
    learn_background(t), fill_excess(t), fill_words(t);
    return true;
}

void sw_motif_text_free(sw_motif_text *t) { free(t->starts), free(t->codes), free(t->words), free(t->excess); }

size_t sw_window_factors(const sw_motif_text *t, size_t width, float *factors) {
    size_t windows = 0, run = 0;
    double product = 1;
    for (size_t i = t->size; i--;) {
        if (t->codes[i] == t->letters) run = 0, product = 1;
        else product *= ++run > width ? (double)t->excess[i] / t->excess[i + width] : t->excess[i];
        factors[i] = run >= width ? (float)SW_MIN(SW_MAX(product, 1e-30), 1e30) : 0;
        windows += run >= width;
    }
    return windows;
}
