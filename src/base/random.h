/* Seeded random numbers (SplitMix64), the same on every machine. */
#ifndef SW_BASE_RANDOM_H
#define SW_BASE_RANDOM_H

#include <stdint.h>

/* Spreads every bit of x over the result. */
static inline uint64_t sw_mix(uint64_t x) {
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

typedef struct {
    uint64_t state; /* the seed, at first */
} sw_random;

static inline uint64_t sw_random_next(sw_random *random) { return sw_mix(random->state += 0x9e3779b97f4a7c15); }

/* From 0 to bound - 1. */
static inline uint32_t sw_random_below(sw_random *random, uint32_t bound) {
    return (uint32_t)((sw_random_next(random) >> 32) * bound >> 32);
}

/* At least 0, and below 1. */
static inline double sw_random_unit(sw_random *random) { return (double)(sw_random_next(random) >> 11) * 0x1p-53; }

/* One of `count` outcomes, whose chances add up to 1. */
static inline int sw_random_pick(sw_random *random, const double *chances, int count) {
    double left = sw_random_unit(random);
    int picked = 0;
    while (picked < count - 1 && (left -= chances[picked]) >= 0) picked++;
    return picked;
}

/* The numbers below `count`, shuffled. */
static inline void sw_random_order(sw_random *random, uint32_t *order, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t other = sw_random_below(random, i + 1);
        order[i] = other < i ? order[other] : i;
        order[other] = i;
    }
}

#endif
