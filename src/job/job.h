/* The state of swathe_map_files, which run.c sets up and lane_run.c sends each lane through. */
#ifndef SW_JOB_JOB_H
#define SW_JOB_JOB_H

#include "job/finish/sink.h"
#include "job/format/format.h"
#include "job/input/lane.h"
#include "job/shard/ranges.h"
#include "map/profile.h"

typedef struct {
    const swathe_map_job *job;
    int threads;
    swathe_mapper **mappers; /* one for each thread */
    sw_record_style style;
    sw_sink *sink;
    sw_lane_range *ranges; /* NULL unless this is a shard that has ranges */
    size_t lane;           /* the one at hand */
    sw_input input;
    sw_input_block head; /* its first reads, until the pipeline takes them */
    uint64_t next_read;  /* the number that the next read to be taken in gets */
    swathe_map_summary summary;
    sw_map_profile reading, writing;
} sw_job;

/* Opens a lane, and reads its head. */
swathe_status sw_lane_open(sw_job *job, size_t lane, const char *fasta, swathe_error *err);

/* Learns from the head of the open lane, and maps this job's part of it. */
swathe_status sw_lane_run(sw_job *job, swathe_error *err);

#endif
