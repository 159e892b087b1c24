/* Hashes of what decides a job's records, so that shards of different jobs are never merged. */
#ifndef SW_JOB_SHARD_IDENTITY_H
#define SW_JOB_SHARD_IDENTITY_H

#include <swathe/map_files.h>

/* The size and samples of each file, and the first reads, which are all that can be known of a pipe in time. */
swathe_status sw_identify_input(const swathe_map_job *job, const swathe_read *head, size_t count, uint64_t *out,
                                swathe_error *err);
uint64_t sw_identify_index(const swathe_index *index);

/* Also covers the version, and the header but for its @PG lines. */
uint64_t sw_identify_options(const swathe_map_options *options, const swathe_map_job *job, const char *header);

#endif
