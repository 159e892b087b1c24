/* The list of cases that `swathe bench` and bench/ share. A case checks its answers when it is opened. */
#ifndef SW_BENCH_CASES_H
#define SW_BENCH_CASES_H

#include "base/array.h"
#include "bench/workload.h"

#include <swathe/index.h>

typedef struct sw_case sw_case;

/* What neighbouring cases reuse. Starts zeroed. */
typedef struct {
    sw_workload workload;
    swathe_index *index;
} sw_case_inputs;

typedef struct {
    const char *unit;
    bool is_duration; /* nanoseconds an item, rather than items a second */
    double scale;     /* the items in one of `unit` */
    swathe_status (*open)(sw_case *c, sw_case_inputs *inputs, swathe_error *err);
    swathe_status (*run)(sw_case *c, swathe_error *err);
    void (*close)(sw_case *c); /* also after a failed `open` */
} sw_case_kind;

struct sw_case {
    char name[48]; /* those with a '/' are variations, which charts leave out */
    const sw_case_kind *kind;
    swathe_tier tier; /* SWATHE_TIER_AUTO if it uses no kernel */
    const sw_bench_job *job;
    swathe_shape shape;
    int bits, threads;
    size_t bytes;
    /* Set by `open`. */
    double items; /* of one run */
    void *state;
};

typedef SW_ARRAY(sw_case) sw_cases;

extern const sw_case_kind sw_alignment_case, sw_rank_case, sw_locate_case, sw_latency_case;

/* Cases with the same name are neighbours, from the narrowest tier up. */
swathe_status sw_cases_list(int threads, sw_cases *cases, swathe_error *err);

/* Makes and solves the job's workload, unless it is the one there already. */
swathe_status sw_case_inputs_for(sw_case_inputs *inputs, const sw_bench_job *job, swathe_error *err);
void sw_case_inputs_free(sw_case_inputs *inputs);

swathe_status sw_case_wrong(const sw_case *c, swathe_error *err);

static inline double sw_case_value(const sw_case *c, double seconds) {
    return c->kind->is_duration ? seconds * 1e9 / c->items : c->items / seconds / c->kind->scale;
}

#endif
