/* Lets a kernel that may run for seconds say how far it has come, and be stopped. */
#ifndef SW_SIMD_WATCH_H
#define SW_SIMD_WATCH_H

#include <stdbool.h>

/* All zero never stops it. A kernel that is stopped leaves no valid result. */
typedef struct {
    bool (*goes_on)(const void *context, double share);
    const void *context;
} sw_watch;

static inline bool sw_watch_goes_on(sw_watch watch, double share) {
    return !watch.goes_on || watch.goes_on(watch.context, share);
}

#endif
