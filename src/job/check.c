/* What can be refused before an index is loaded. */
#include "base/error.h"
#include "job/finish/sink.h"
#include "job/header.h"
#include "job/shard/ranges.h"
#include "map/mapper.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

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

static const char *input_path(const swathe_map_job *job, size_t number) {
    const swathe_lane *lane = job->lanes + number / 2;
    return number % 2 == 0 ? lane->reads : job->interleaved ? NULL : lane->mates;
}

static bool look_up(const char *path, struct stat *file) {
    return (strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, file) : stat(path, file)) == 0;
}

/* Its reads would count twice. */
static swathe_status check_not_repeated(const swathe_map_job *job, size_t number, const struct stat *file,
                                        swathe_error *err) {
    for (size_t i = 0; i < number && !S_ISCHR(file->st_mode); i++) {
        struct stat other;
        if (input_path(job, i) && look_up(input_path(job, i), &other) && other.st_dev == file->st_dev &&
            other.st_ino == file->st_ino)
            return sw_fail(err, SWATHE_ERR_ARGUMENT, "%s and %s are one file, given %s", input_path(job, i),
                           input_path(job, number), i / 2 == number / 2 ? "as both mates" : "for two lanes");
    }
    return SWATHE_OK;
}

static swathe_status check_inputs(const swathe_map_job *job, swathe_error *err) {
    swathe_status status = SWATHE_OK;
    for (size_t i = 0; i < 2 * job->lane_count && status == SWATHE_OK; i++) {
        const char *path = input_path(job, i);
        struct stat file;
        if (!path && i % 2 == 0) return sw_fail(err, SWATHE_ERR_ARGUMENT, "lane %zu has no file of reads", i / 2 + 1);
        if (!path) continue;
        if (!look_up(path, &file) || (strcmp(path, "-") != 0 && access(path, R_OK) != 0))
            return sw_fail_errno(err, path);
        status = check_not_repeated(job, i, &file, err);
        if (status == SWATHE_OK) status = sw_sink_check_input(&job->output, path, err);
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
        if (!look_up(path, &(struct stat){0})) return sw_fail_errno(err, path);
        can_read = can_read && sw_is_plain_path(path, &(uint64_t){0});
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
