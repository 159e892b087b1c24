/* The alignment jobs that `swathe bench` and bench/ time, and their seeded inputs. */
#ifndef SW_BENCH_WORKLOAD_H
#define SW_BENCH_WORKLOAD_H

#include "base/arena.h"

#include <swathe/align.h>

typedef struct {
    int match, mismatch; /* both 0 for proteins, under BLOSUM62 */
    int open, extend;
} sw_job_scoring;

typedef struct {
    const char *name;
    sw_job_scoring scoring;
    swathe_mode mode;
    swathe_detail detail;
    bool one_at_a_time;
    int count, shortest, longest; /* of the queries */
    int flanks;                   /* random letters around each target, in all */
    int changes;                  /* from query to target, per 1000 letters; 1000 makes them unrelated */
} sw_bench_job;

/* Ends with a NULL name. The jobs whose pairs are unrelated are run in each shape and width. */
extern const sw_bench_job sw_jobs[];

typedef struct {
    const sw_bench_job *job;
    size_t count;
    uint64_t cells; /* of the whole tables, however many a kernel skips */
    swathe_matrix *matrix;
    swathe_align_options options;
    swathe_sequence *queries, *targets; /* NUL-terminated */
    swathe_pairing *expected;           /* by the scalar tier, once sw_workload_solve has run */
    swathe_aligner *scalar;
    sw_arena memory;
} sw_workload;

/* Makes `count` pairs; the first ones are the same for any count. Release it even after a failure. */
swathe_status sw_workload_make(const sw_bench_job *job, size_t count, sw_workload *workload, swathe_error *err);
swathe_status sw_workload_solve(sw_workload *workload, swathe_error *err);
swathe_status sw_workload_align(const sw_workload *workload, swathe_aligner *aligner, swathe_pairing *results,
                                swathe_error *err);
void sw_workload_free(sw_workload *workload);

#endif
