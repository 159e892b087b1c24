/* The sequences that motifs are sought in, end to end, with their background model. */
#ifndef SW_MOTIF_TEXT_H
#define SW_MOTIF_TEXT_H

#include "base/array.h"
#include "base/random.h"

#include <swathe/motif.h>

enum { SW_MOST_CONTEXTS = 64, SW_MOST_WORDS = 256 };

/* The code `letters` ends each sequence, and stands for what is ambiguous or hidden. No site may hold it. */
typedef struct {
    size_t letters, strands, order;
    size_t count, size;
    uint32_t *starts; /* count + 1 */
    uint8_t *codes;   /* in alphabetical order, so that a base's complement is 3 less it */
    /* The word that starts at each place: 4 bases with the first lowest, or 1 amino acid. A window is scored by words.
     */
    uint8_t *words;
    size_t word_width, word_count;
    double background[SWATHE_MOST_LETTERS];
    double chain[SW_MOST_CONTEXTS][SWATHE_MOST_LETTERS]; /* by the letters before, with the nearest lowest */
    size_t contexts;
    float *excess; /* at each place, how many times likelier its letter is in `background` than by the chain */
} sw_motif_text;

/* Release *out with sw_motif_text_free, also after a failure. With `shuffler`, each stretch of standard letters is
 * shuffled, keeping the counts of its words of order + 1 letters. False when out of memory. */
bool sw_motif_text_init(const swathe_alignment *sequences, const swathe_motif_options *options, sw_random *shuffler,
                        sw_motif_text *out);
void sw_motif_text_free(sw_motif_text *text);

void sw_shuffle_stretch(const sw_motif_text *text, uint8_t *codes, size_t length, sw_random *random);

static inline size_t sw_sequence_length(const sw_motif_text *text, size_t sequence) {
    return text->starts[sequence + 1] - text->starts[sequence] - 1;
}

/* Sets each window's product of `excess`, or 0 if no site can be there. Returns how many can hold one. */
size_t sw_window_factors(const sw_motif_text *text, size_t width, float *factors);

/* `at` is its first place on the strand given. */
typedef struct {
    uint32_t at, sequence;
    float weight;
    bool reverse;
} sw_motif_site;

typedef SW_ARRAY(sw_motif_site) sw_sites;

#endif
