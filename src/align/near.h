/* Global alignment of near-identical DNA, without filling a table. The results are those of the other shapes. */
#ifndef SW_ALIGN_NEAR_H
#define SW_ALIGN_NEAR_H

#include "align/aligner.h"

/* The options as losses. `unit` is 0 if they leave no such choice of shape, or cannot be put that way. */
sw_losses sw_losses_of(const swathe_aligner *aligner);

/* These set pair->exact if they aligned it, and return false when out of memory. The first only counts mismatches,
 * which is enough if they lose no more than two gaps would. The second gives up where another shape would be faster. */
bool sw_align_gapless(swathe_aligner *aligner, sw_pair *pair, swathe_pairing *result);
bool sw_align_by_wavefront(swathe_aligner *aligner, sw_pair *pair, swathe_pairing *result);

#endif
