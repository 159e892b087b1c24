/* Other aligners, each called as its own documentation suggests. */
#ifndef BENCH_PEERS_H
#define BENCH_PEERS_H

#include "bench/workload.h"

typedef struct {
    const char *library, *variant;
    bool (*takes)(const sw_bench_job *job, const char *variant);
    void *(*open)(const sw_bench_job *job, const char *variant);
    /* Returns the score, having made a CIGAR too if the job wants one. */
    int32_t (*align)(void *state, swathe_sequence query, swathe_sequence target);
    void (*close)(void *state);
} peer;

/* Ends with a NULL library. */
extern const peer peers[];

/* What a user of parasail would write: reads two FASTA files in step, and prints each pair's names, score and any
 * CIGAR. Returns the exit status. */
int parasail_loop(const sw_bench_job *job, const char *variant, const char *queries, const char *targets);

#endif
