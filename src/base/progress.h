/* Progress that many threads add to, from within work that is too long to report only at its end. */
#ifndef SW_BASE_PROGRESS_H
#define SW_BASE_PROGRESS_H

#include "base/error.h"

/* The rest starts zeroed. While threads share it, nothing else may call the observer. */
typedef struct {
    const swathe_observer *observer;
    const char *stage, *unit;
    uint64_t total; /* 0 if unknown */
    uint64_t done;
    bool cancelled;
} sw_shared_progress;

/* Adds `count`, which may be 0, and reports. Once the observer has asked to stop, every call fails as cancelled. */
static inline swathe_status sw_progress_add(sw_shared_progress *p, uint64_t count, swathe_error *err) {
    bool cancelled;
#pragma omp critical(sw_shared_progress)
    {
        p->done += count;
        const swathe_progress progress = {p->stage, p->unit, p->done,
                                          p->total ? (double)p->done / (double)p->total : -1};
        cancelled = p->cancelled = p->cancelled || sw_report(p->observer, progress, NULL) != SWATHE_OK;
    }
    return cancelled ? sw_fail(err, SWATHE_ERR_CANCELLED, "stopped while %s", p->stage) : SWATHE_OK;
}

#endif
