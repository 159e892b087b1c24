/* Gives each shard one range of the input, so that it need not read the others'. That takes files in which a record
 * can be found from any offset: plain or BGZF FASTQ of four lines a record. The place in a mate file is found by name.
 *
 * Such a boundary is a guess, but two neighbouring shards make the same one, and the first of them parses up to it. If
 * every shard ends with whole records and as many in both files, then every guess was right. */
#ifndef SW_JOB_SHARD_RANGES_H
#define SW_JOB_SHARD_RANGES_H

#include "io/source.h"

#include <swathe/map_files.h>

typedef struct {
    bool is_empty;
    sw_source_range files[2];
} sw_lane_range;

/* Sets *out, which the caller frees, to the job's shard's part of each lane; to NULL if the input does not allow it. */
swathe_status sw_find_ranges(const swathe_map_job *job, sw_lane_range **out, swathe_error *err);

#endif
