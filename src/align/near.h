/* Global alignment of DNA by its loss against a perfect match. The results are those of the other shapes. */
#ifndef SW_ALIGN_NEAR_H
#define SW_ALIGN_NEAR_H

#include "align/aligner.h"

/* The options as losses. `unit` is 0 if they leave no such choice of shape, or cannot be put that way. */
sw_losses sw_losses_of(const swathe_aligner *aligner);

static inline int32_t sw_score_of_loss(const swathe_aligner *aligner, int32_t letters, int32_t loss) {
    return (int32_t)(((int64_t)aligner->rules.gain * letters - (int64_t)aligner->losses.unit * loss) / 2);
}

/* Gives the pair, and all of the result but its path, this loss. */
void sw_settle_by_loss(swathe_aligner *aligner, sw_pair *pair, int32_t loss, swathe_shape shape,
                       swathe_pairing *result);

/* Whether the pair has only A, C, G and T. */
bool sw_has_only_bases(const sw_pair *pair);

/* These set pair->exact if they aligned it, and return false when out of memory. The first only counts mismatches,
 * which is enough if they lose no more than two gaps would. The second gives up where another shape would be faster. */
bool sw_align_gapless(swathe_aligner *aligner, sw_pair *pair, swathe_pairing *result);
bool sw_align_by_wavefront(swathe_aligner *aligner, sw_pair *pair, swathe_pairing *result);

/* Whether the losses are the edit distance, and the pair is long enough to fill some tiles. */
static inline bool sw_suits_tiles(const swathe_aligner *aligner, const sw_pair *pair) {
    enum { SHORTEST = 256 };
    const sw_losses losses = aligner->losses;
    return losses.mismatch == 1 && !losses.open && losses.extend == 1 &&
           sw_least(pair->rows, pair->columns) >= SHORTEST;
}

/* As those above, for such a pair. It gives up only if the traceback would need more than its memory. */
bool sw_align_by_tiles(swathe_aligner *aligner, sw_pair *pair, swathe_pairing *result);

#endif
