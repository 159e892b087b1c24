/* The ordered batch pipeline: blocks are read one at a time, worked on in parallel, and written in the order read.
 * Any thread does whichever step is due, so one thread is enough and none sits idle. */
#ifndef SW_BASE_PIPELINE_H
#define SW_BASE_PIPELINE_H

#include <swathe/core.h>

typedef struct {
    void *context;
    int threads;       /* at least 1 */
    size_t block_size; /* blocks start zeroed and are reused, so they can keep their buffers */
    /* Fills the block, or sets *more to false at the end of input and leaves it unused. */
    swathe_status (*read)(void *context, void *block, bool *more, swathe_error *err);
    /* `worker` is below `threads`, and no two calls run at once with the same one. */
    swathe_status (*work)(void *context, void *block, int worker, swathe_error *err);
    swathe_status (*write)(void *context, void *block, swathe_error *err);
    void (*release)(void *block); /* may be NULL */
} sw_pipeline;

/* Returns the failure of the earliest block that had one; no later block is written. */
swathe_status sw_pipeline_run(const sw_pipeline *pipeline, swathe_error *err);

/* Runs the tasks numbered below `count`, and returns when all are done. Called from a step, it shares them with threads
 * that have nothing else to do, as happens when that step is what holds the pipeline up. */
void sw_pipeline_share(size_t count, void (*task)(void *context, size_t number), void *context);

#endif
