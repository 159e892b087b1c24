/* The memory that a graph may use, shared by its threads. */
#ifndef SW_KMER_GRAPH_BUDGET_H
#define SW_KMER_GRAPH_BUDGET_H

#include "base/error.h"
#include "base/machine.h"

#include <inttypes.h>
#include <stdatomic.h>

typedef struct {
    uint64_t limit;
    _Atomic uint64_t used;
    atomic_bool exceeded;
} sw_budget;

static inline void sw_budget_refund(sw_budget *budget, uint64_t bytes) { budget->used -= bytes; }

static inline bool sw_budget_charge(sw_budget *budget, uint64_t bytes) {
    if (atomic_fetch_add(&budget->used, bytes) + bytes <= budget->limit) return true;
    sw_budget_refund(budget, bytes);
    budget->exceeded = true;
    return false;
}

/* As sw_pages_take and sw_pages_free. */
static inline void *sw_budget_take(sw_budget *budget, size_t bytes) {
    return sw_budget_charge(budget, bytes) ? sw_pages_take(bytes) : NULL;
}

static inline void sw_budget_give(sw_budget *budget, void *pages, size_t bytes) {
    if (pages) sw_budget_refund(budget, bytes);
    sw_pages_free(pages, bytes);
}

/* After any failure to get memory. */
static inline swathe_status sw_fail_budget(const sw_budget *budget, swathe_error *err) {
    if (!budget->exceeded) return sw_fail_memory(err);
    return sw_fail(err, SWATHE_ERR_MEMORY,
                   "the graph does not fit in %" PRIu64 " MB: allow more --memory, or for reads raise --min-count",
                   budget->limit >> 20);
}

#endif
