/* The chance that two models emit the same sequence (Lyngso, Pedersen and Nielsen 1999). */
#ifndef SW_HMM_COEMISSION_H
#define SW_HMM_COEMISSION_H

#include "hmm/model.h"

/* Of two nodes' emissions. */
static inline float sw_dot(const float *a, const float *b) {
    float sums[4] = {0};
    for (int i = 0; i < SW_AMINO_ACIDS; i += 4)
        for (int lane = 0; lane < 4; lane++) sums[lane] += a[i + lane] * b[i + lane];
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

/* Its log2. False when out of memory. */
bool sw_coemission_bits(const swathe_hmm *one, const swathe_hmm *other, double *bits);

#endif
