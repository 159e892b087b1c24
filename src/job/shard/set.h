/* All the shards of one job, read as one stream of records. */
#ifndef SW_JOB_SHARD_SET_H
#define SW_JOB_SHARD_SET_H

#include "io/alignment_reader.h"
#include "job/shard/label.h"

typedef struct {
    sw_source *source;
    sw_alignment_reader *reader;
    sw_shard_label label;
    sw_bam *front; /* NULL at the end */
    bool met_end_tag;
} sw_shard;

/* Starts zeroed. */
typedef struct {
    sw_shard *shards; /* by number, once open */
    size_t count, current;
    int32_t contigs;
    uint64_t reads; /* so far */
} sw_shard_set;

/* Refuses a missing, repeated or foreign shard, and a file that can be seen to be cut without reading it all. */
swathe_status sw_shards_open(sw_shard_set *set, const char *const *paths, size_t count, swathe_error *err);
void sw_shards_close(sw_shard_set *set);

/* Replaces the records with about `size` bytes of the next; none at the end. Unless the shards are sorted, they are
 * whole templates in the input's order. */
swathe_status sw_shards_read(sw_shard_set *set, sw_text *records, size_t size, swathe_error *err);

/* The share that has been read; negative if unknown. */
double sw_shards_fraction(const sw_shard_set *set);

#endif
