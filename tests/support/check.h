/* The harness of the kernel tests. They link nothing but simd/, so that they can be cross-built and run under qemu. */
#ifndef TESTS_SUPPORT_CHECK_H
#define TESTS_SUPPORT_CHECK_H

#include "base/random.h"

#include <swathe/core.h>

#include <stdio.h>

typedef struct {
    const char *name;
    bool (*holds)(swathe_tier tier, sw_random *random);
    int rounds;
} property;

/* Tries each property on each vector tier, with seeds from 1 up. Returns the exit status. */
static inline int check_on_every_tier(const property *properties, size_t count) {
    int passed = 0, failed = 0, skipped = 0;
    for (const property *p = properties; p < properties + count; p++) {
        for (swathe_tier tier = SWATHE_TIER_SCALAR + 1; tier < SWATHE_TIER_COUNT; tier++) {
            if (!swathe_tier_available(tier)) {
                printf("skipped %s on %s\n", p->name, swathe_tier_name(tier));
                skipped++;
                continue;
            }
            int seed = 1;
            while (seed <= p->rounds && p->holds(tier, &(sw_random){(uint64_t)seed})) seed++;
            if (seed <= p->rounds) printf("FAILED %s on %s, seed %d\n", p->name, swathe_tier_name(tier), seed);
            *(seed <= p->rounds ? &failed : &passed) += 1;
        }
    }
    printf("%d passed, %d failed, %d skipped\n", passed, failed, skipped);
    return failed ? 1 : passed ? 0 : 77;
}

#endif
