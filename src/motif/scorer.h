/* A weight matrix made ready to scan with. Its scores are rounded to whole units, and kept as losses from each column's
 * best, so that both the sieve and the p-values need only look at the windows that lose little. */
#ifndef SW_MOTIF_SCORER_H
#define SW_MOTIF_SCORER_H

#include "simd/windows.h"

#include <swathe/motif.h>

typedef struct {
    int32_t loss;
    float bits;
} sw_letter_score;

/* digits * 10^(exponent - 2), with three digits. */
typedef struct {
    int16_t digits, exponent;
} sw_pvalue;

/* Starts zeroed; release it with sw_scorer_free. Codes are those of score/alphabet.h. */
typedef struct {
    size_t width, letters;
    sw_letter_score *scores[2]; /* for each strand, by column and then by code */
    int32_t most_loss;          /* of a hit; negative if even the best window is too likely */
    sw_pvalue *pvalues;         /* by loss */
    /* Over amino acids, or over pairs of bases with the first lowest. They pass every hit, and few other windows. */
    sw_sieve sieves[2];
} sw_scorer;

/* `background` is in alphabetical order. False when out of memory. */
bool sw_scorer_init(const swathe_motif *motif, const double *background, const swathe_scan_options *options,
                    sw_scorer *out);
void sw_scorer_free(sw_scorer *scorer);

/* The loss of the window at `codes`, which is above `most_loss` unless it is a hit. */
static inline int32_t sw_window_loss(const sw_scorer *scorer, int strand, const uint8_t *codes, float *bits) {
    const sw_letter_score *column = scorer->scores[strand];
    int32_t loss = 0;
    float sum = 0;
    for (size_t j = 0; j < scorer->width; j++, column += scorer->letters) {
        if (codes[j] >= scorer->letters) return INT32_MAX;
        loss += column[codes[j]].loss, sum += column[codes[j]].bits;
    }
    *bits = sum;
    return loss;
}

#endif
