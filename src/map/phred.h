/* Probabilities on the Phred scale, without libm, whose results differ between machines. */
#ifndef SW_MAP_PHRED_H
#define SW_MAP_PHRED_H

#include <stdint.h>

enum { SW_PHRED_STEPS = 80 };

/* 10^(-phred / 10); 1 below 0, and 0 from SW_PHRED_STEPS on. */
double sw_chance(int phred);

/* The nearest whole Phred value, from 0 to SW_PHRED_STEPS. */
int sw_phred(double chance);

#endif
