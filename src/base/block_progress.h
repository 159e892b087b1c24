/* The progress of a file that goes through the pipeline in blocks, of which one may take long: each adds its part as
 * its work goes on, on any thread. While blocks are about, nothing else may call the observer. */
#ifndef SW_BASE_BLOCK_PROGRESS_H
#define SW_BASE_BLOCK_PROGRESS_H

#include <swathe/core.h>

/* The rest starts zeroed. */
typedef struct {
    const swathe_observer *observer;
    const char *stage, *unit;
    double done, fraction, fraction_read;
    bool read_at_once, fraction_unknown, cancelled;
} sw_file_progress;

typedef struct {
    sw_file_progress *file;
    uint64_t items; /* in the file's unit; they may be set later, before the first report */
    double span;    /* of the file */
    double share, reported_at;
} sw_block_progress;

/* For the step that reads, unless the block is empty. `fraction` is the share of the file that has been read now. */
sw_block_progress sw_block_begin(sw_file_progress *file, uint64_t items, double fraction);

/* Says that this share of the block's work is done; it is never lowered. Costs only a look at the clock, unless a
 * report is due. False once the observer has asked to stop. */
bool sw_block_reach(sw_block_progress *block, double share);

/* Returns `status`, unless the observer has asked to stop: that is then the reason for any failure. */
swathe_status sw_block_outcome(const sw_block_progress *block, swathe_status status, swathe_error *err);

/* For the step that writes. */
swathe_status sw_block_end(sw_block_progress *block, swathe_error *err);

#endif
