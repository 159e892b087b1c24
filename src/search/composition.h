/* The correction for composition (Schaffer and others 2001). */
#ifndef SW_SEARCH_COMPOSITION_H
#define SW_SEARCH_COMPOSITION_H

#include "search/queries.h"

/* What a point is worth, from 0.5 to 1: lambda for the letters in and around the alignment, over the background's. */
double sw_composition_scale(const sw_scoring *scoring, const sw_frame *frame, sw_encoded target,
                            const swathe_pairing *alignment);

/* The score of the alignment's best part once the letters' scores, but not the gap costs, are scaled down to suit the
 * pair's composition. It is never above the alignment's own. */
double sw_corrected_score(const sw_scoring *scoring, const sw_frame *frame, sw_encoded target,
                          const swathe_pairing *alignment);

/* Lambda for a profile's positions against letters of these frequencies. */
double sw_profile_lambda(const int32_t *profile, size_t length, const double *frequencies);

#endif
