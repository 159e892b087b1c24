/* What can be refused before an index is loaded. */
#include "base/error.h"
#include "io/file.h"
#include "job/finish/sink.h"
#include "job/header.h"
#include "job/input/paths.h"
#include "map/mapper.h"

#include <stdlib.h>

static swathe_status check_shard(const swathe_map_job *job, swathe_error *err) {
    if (!job->shard && !job->shard_count) return SWATHE_OK;
    if (job->shard < 1 || job->shard > job->shard_count || job->shard_count > SWATHE_MOST_SHARDS)
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "--shard %d/%d: expected I/N, with I from 1 to N and N up to %d",
                       job->shard, job->shard_count, SWATHE_MOST_SHARDS);
    if (job->output.mark_duplicates)
        return sw_fail(
            err, SWATHE_ERR_ARGUMENT,
            "--shard cannot go with --mark-duplicates, since duplicates cross shards; give that to swathe merge");
    const swathe_output_format format = sw_format_of(&job->output);
    if (format == SWATHE_OUTPUT_SAM || format == SWATHE_OUTPUT_BAM) return SWATHE_OK;
    return sw_fail(err, SWATHE_ERR_ARGUMENT, "a shard is SAM or BAM; swathe merge can then write CRAM");
}

static swathe_status check_inputs(const swathe_map_job *job, swathe_error *err) {
    swathe_status status = sw_check_lane_paths(job->lanes, job->lane_count, job->interleaved, err);
    for (size_t i = 0; i < 2 * job->lane_count && status == SWATHE_OK; i++) {
        const char *path = sw_lane_path(job->lanes, job->interleaved, i);
        if (path) status = sw_sink_check_input(&job->output, path, err);
    }
    return status;
}

/* A pipe can be read but once, so if -H names one, its lines are checked later. */
static swathe_status check_header(const swathe_map_job *job, swathe_error *err) {
    bool can_read = true;
    swathe_status status = SWATHE_OK;
    for (size_t i = 0; i < job->header_line_count && status == SWATHE_OK; i++) {
        const char *path = job->header_lines[i];
        if (path[0] == '@') continue;
        if (sw_check_readable(path, err) != SWATHE_OK) return SWATHE_ERR_IO;
        can_read = can_read && sw_is_regular_file(path, NULL);
        status = sw_sink_check_input(&job->output, path, err);
    }
    sw_text given = {0};
    if (status == SWATHE_OK) status = sw_gather_given_lines(job, can_read, &given, err);
    free(given.at);
    return status;
}

swathe_status swathe_map_check(const swathe_map_options *options, const swathe_map_job *job, swathe_error *err) {
    if (!job->lane_count) return sw_fail(err, SWATHE_ERR_ARGUMENT, "no file of reads is given");
    swathe_status status = options ? sw_check_map_options(options, err) : SWATHE_OK;
    if (status == SWATHE_OK) status = check_shard(job, err);
    if (status == SWATHE_OK) status = sw_sink_check(&job->output, err);
    if (status == SWATHE_OK) status = check_header(job, err);
    return status == SWATHE_OK ? check_inputs(job, err) : status;
}
