/* Guessed bands. A path far from the diagonal pairs few letters, and may have to pay for gaps to get there and back,
 * so it cannot score well. Pairs of one batch tend to be alike: the last group's scores suggest how narrow a band the
 * next needs, and each score then proves whether its band was enough. */
#ifndef SW_ALIGN_GUESS_H
#define SW_ALIGN_GUESS_H

#include "simd/pairs.h"

/* A loss per letter, against a perfect match, that few of these aligned pairs exceed. It is above 0. */
double sw_usual_loss(const sw_rules *rules, sw_pair *const *pairs, size_t count);

/* Gives pairs that have no band the narrowest that holds if they lose no more than usual. A loss of 0 does nothing. */
void sw_guess_bands(const sw_rules *rules, double usual_loss, sw_pair *const *pairs, size_t count);

/* Whether every path that leaves the pair's band scores less than its end. */
bool sw_guess_holds(const sw_rules *rules, const sw_pair *pair);

#endif
