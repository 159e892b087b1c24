/* Prefetches are issued in bursts. One whose page is not in the TLB holds up the instructions behind it until the page
 * is found, so only those that stand close together wait at the same time. */
#ifndef SW_SIMD_BURST_H
#define SW_SIMD_BURST_H

#include <stddef.h>

enum { SW_BURST = 32 };

typedef struct {
    size_t next, end;
} sw_burst;

/* The items to prefetch before working on item `i` of `count`: mostly none. */
static inline sw_burst sw_burst_at(size_t i, size_t count) {
    if (i % SW_BURST) return (sw_burst){0, 0};
    return (sw_burst){i ? i + SW_BURST : 0, i + 2 * SW_BURST < count ? i + 2 * SW_BURST : count};
}

#endif
