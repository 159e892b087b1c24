/* Joining the shards of a job into the output of one unsharded run: all that `swathe merge` does. */
#ifndef SWATHE_MERGE_H
#define SWATHE_MERGE_H

#include <swathe/output.h>

/** Every string and array is only borrowed. */
typedef struct {
    const char *const *shards; /**< All of one job's, in any order. */
    size_t shard_count;
    swathe_output output;     /**< Not PAF. */
    const char *reference;    /**< The FASTA file, for CRAM; without it, CRAM stores every base. */
    const char *command_line; /**< For the @PG line, or NULL. */
    int threads;              /**< 0: as many as the process may use. */
    swathe_observer observer;
} swathe_merge_job;

/** Sets *reads, unless that is NULL, to how many the shards held.
 *  @return SWATHE_OK, SWATHE_ERR_FORMAT for a missing, repeated, cut or foreign shard, or any other error. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_merge(const swathe_merge_job *job, uint64_t *reads,
                                                        swathe_error *err);

#endif
