/* Where the records of mapping or merging go: straight to the output, or first through sorting and duplicate marking;
 * and into the report. */
#ifndef SW_JOB_FINISH_SINK_H
#define SW_JOB_FINISH_SINK_H

#include "io/alignment_writer.h"

/* Everything here must outlive the sink. */
typedef struct {
    const swathe_output *output;
    const char *header;
    const char *fasta;  /* for CRAM, or NULL */
    const char *source; /* a path that names the sample in the report, if the header and the output do not */
    int threads;
    uint64_t memory_in_use; /* by the index */
    bool is_shard;
    bool is_shuffled; /* the records come from sorted shards, and carry their order in a tag */
    bool profile;     /* tell the observer how long the steps take that one thread must do */
    const swathe_observer *observer;
} sw_sink_plan;

typedef struct sw_sink sw_sink;

/* Refuses options that contradict each other, and outputs that would overwrite each other. */
swathe_status sw_sink_check(const swathe_output *output, swathe_error *err);

/* Refuses an input, which may be NULL, that one of the outputs would overwrite. */
swathe_status sw_sink_check_input(const swathe_output *output, const char *input, swathe_error *err);

/* *out is set even on failure, and must be closed. */
swathe_status sw_sink_open(const sw_sink_plan *plan, sw_sink **out, swathe_error *err);

/* Whether blocks may bring lines of text in `encoded`, and so skip sw_sink_encode; and whether records must be taken
 * even then. */
bool sw_sink_accepts_text(const sw_sink *sink);
bool sw_sink_needs_records(const sw_sink *sink);

/* Takes in records that are whole templates. `first_read` is the number of the first in the input; numbers must grow
 * along it, and stay below 2^46. Different workers may call this, and sw_sink_encode, at the same time. */
swathe_status sw_sink_take(sw_sink *sink, int worker, const char *records, size_t size, uint64_t first_read,
                           swathe_error *err);

/* Each block goes through both after its records were taken, and is written in the input's order. */
swathe_status sw_sink_encode(const sw_sink *sink, sw_alignment_block *block, swathe_error *err);
swathe_status sw_sink_write(sw_sink *sink, const sw_alignment_block *block, swathe_error *err);

/* If `status`, the outcome so far, is SWATHE_OK, writes what was held back. Returns the outcome of the whole. */
swathe_status sw_sink_close(sw_sink *sink, swathe_status status, swathe_error *err);

#endif
