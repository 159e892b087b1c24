/* Records that are held back until all have come, to be sorted or marked. */
#ifndef SW_JOB_FINISH_HELD_H
#define SW_JOB_FINISH_HELD_H

#include "io/sort/sorter.h"
#include "job/finish/duplicates.h"
#include "job/finish/sink.h"

/* Starts zeroed. */
typedef struct {
    const sw_sink_plan *plan;
    sw_sorter *records;
    sw_duplicates *duplicates; /* NULL unless they are marked */
    _Atomic uint64_t count;
} sw_held;

swathe_status sw_held_open(sw_held *held, const sw_sink_plan *plan, swathe_error *err);

/* As sw_sink_take. */
swathe_status sw_held_take(sw_held *held, int worker, const char *records, size_t size, uint64_t first_read,
                           swathe_error *err);
swathe_status sw_held_release(sw_held *held, sw_alignment_writer *writer, swathe_error *err);
void sw_held_free(sw_held *held);

#endif
