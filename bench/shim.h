/* Google Benchmark, for C. */
#ifndef BENCH_SHIM_H
#define BENCH_SHIM_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    /* Prepares and checks. Returns NULL, having set the items in a run, or else why it must not be timed. */
    const char *(*open)(void *context, double *items);
    bool (*run)(void *context);
    /* Follows every `open`, with the wall time of one run, or 0 if there was none. */
    void (*close)(void *context, double seconds);
} shim_steps;

/* The name is copied. `steps` and `context` must last until shim_run returns. */
void shim_add(const char *name, const shim_steps *steps, void *context);

/* Takes Google Benchmark's options; false if there are others. */
bool shim_run(int argc, char **argv);

#ifdef __cplusplus
}
#endif

#endif
