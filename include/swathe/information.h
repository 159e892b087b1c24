/* Measures of information, in bits. A distribution is `count` weights, none negative, which need not add up to 1. If
 * they are all 0, the result is NAN. None of these can fail, and any thread may call them. */
#ifndef SWATHE_INFORMATION_H
#define SWATHE_INFORMATION_H

#include <swathe/core.h>

SWATHE_API double swathe_entropy(const double *p, size_t count);

/** Kullback and Leibler's KL(q || p). INFINITY if q has an outcome that p lacks. */
SWATHE_API double swathe_relative_entropy(const double *q, const double *p, size_t count);

/** H(q) + KL(q || p): the cost of coding q's outcomes as if they were p's. */
SWATHE_API double swathe_cross_entropy(const double *q, const double *p, size_t count);

/** With BC the sum of sqrt(p q), these are -ln BC, in nats, and arccos BC, in radians. */
SWATHE_API double swathe_bhattacharyya_distance(const double *p, const double *q, size_t count);
SWATHE_API double swathe_bhattacharyya_angle(const double *p, const double *q, size_t count);

/** I(X;Y) and H(X|Y), from a joint distribution with a row for each of `xs` values of X and a column for each of Y. */
SWATHE_API double swathe_mutual_information(const double *joint, size_t xs, size_t ys);
SWATHE_API double swathe_conditional_entropy(const double *joint, size_t xs, size_t ys);

/** I(X;Y|Z), from such a table for each of `zs` values of Z, one after another. */
SWATHE_API double swathe_conditional_mutual_information(const double *joint, size_t xs, size_t ys, size_t zs);

#endif
