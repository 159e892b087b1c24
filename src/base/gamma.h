#ifndef SW_BASE_GAMMA_H
#define SW_BASE_GAMMA_H

#include <math.h>

/* lgamma() keeps the sign in a global, which threads would share. */
static inline double sw_log_gamma(double x) { return lgamma_r(x, &(int){0}); }

#endif
