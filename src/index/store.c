/* The public calls that make and find an index, and keep it in step with its FASTA file. */
#include "base/array.h"
#include "base/error.h"
#include "base/machine.h"
#include "index/build.h"
#include "index/file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char ENDING[] = ".swathe";
static const swathe_index_options DEFAULTS;

static char *with_ending(const char *prefix, const char *ending) {
    char *path;
    return asprintf(&path, "%s%s", prefix, ending) < 0 ? NULL : path;
}

static bool exists_with_ending(const char *prefix, const char *ending) {
    char *path = with_ending(prefix, ending);
    bool exists = path && access(path, F_OK) == 0;
    free(path);
    return exists;
}

static bool names_the_file(const char *prefix) {
    size_t length = strlen(prefix);
    return length > strlen(ENDING) && strcmp(prefix + length - strlen(ENDING), ENDING) == 0 &&
           !exists_with_ending(prefix, ENDING);
}

swathe_status swathe_index_build(const char *fasta, const swathe_index_options *options, swathe_index **out,
                                 swathe_error *err) {
    sw_origin origin;
    swathe_status status = sw_index_build(fasta, "", options ? options : &DEFAULTS, out, err);
    if (status == SWATHE_OK && sw_origin_of(fasta, &origin)) (*out)->fasta = strdup(fasta);
    return status;
}

static swathe_status build_into(sw_output *output, const char *fasta, const char *prefix,
                                const swathe_index_options *options, swathe_error *err) {
    sw_origin origin = {0};
    bool is_file = strcmp(fasta, "-") != 0 && sw_origin_of(fasta, &origin);
    char *elsewhere = is_file && strcmp(fasta, prefix) != 0 ? realpath(fasta, NULL) : NULL;
    swathe_index *index = NULL;
    swathe_status status =
        is_file ? sw_origin_checksum(fasta, sw_thread_count(options->threads), &origin, err) : SWATHE_OK;
    if (status == SWATHE_OK) status = sw_index_build(fasta, elsewhere ? elsewhere : "", options, &index, err);
    if (status == SWATHE_OK) {
        index->header->origin = origin;
        status = sw_index_write(index, output, options, err);
    }
    swathe_index_close(index);
    free(elsewhere);
    return status;
}

swathe_status swathe_index_create(const char *fasta, const char *prefix, const swathe_index_options *options,
                                  swathe_error *err) {
    if (!prefix && (strcmp(fasta, "-") == 0 || strncmp(fasta, "/dev/", 5) == 0))
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "%s: a reference from a pipe needs a prefix (-p) for its index",
                       fasta);
    char *path = with_ending(prefix ? prefix : fasta, ENDING);
    if (!path) return sw_fail_memory(err);
    sw_output output = {0};
    swathe_status status = prefix || access(fasta, R_OK) == 0 ? SWATHE_OK : sw_fail_errno(err, fasta);
    if (status == SWATHE_OK) status = sw_output_check_distinct(path, fasta, err);
    if (status == SWATHE_OK) status = sw_output_open(&output, path, err); /* first, so that a bad path fails at once */
    if (status == SWATHE_OK)
        status = build_into(&output, fasta, prefix ? prefix : fasta, options ? options : &DEFAULTS, err);
    status = sw_output_close(&output, status, err);
    free(path);
    return status;
}

/* Finds the FASTA file, if it is still there, and checks it. Copying changes its time, so then its bytes decide. */
static swathe_status check_origin(swathe_index *index, const char *prefix, int threads, swathe_error *err) {
    const sw_origin *then = &index->header->origin;
    const char *fasta = *index->stored_path ? index->stored_path : prefix;
    sw_origin now;
    if (!then->size || !sw_origin_of(fasta, &now)) return SWATHE_OK;
    index->fasta = strdup(fasta);
    if (!index->fasta) return sw_fail_memory(err);
    if (now.size == then->size && now.modified_ns == then->modified_ns) return SWATHE_OK;
    swathe_status status = now.size == then->size ? sw_origin_checksum(fasta, threads, &now, err) : SWATHE_OK;
    if (status != SWATHE_OK || (now.size == then->size && now.checksum == then->checksum)) return status;
    return sw_fail(err, SWATHE_ERR_FORMAT, "the index is stale: %s has changed since it was built", fasta);
}

/* Says what is wrong, and gives the command that makes a good index. */
static swathe_status advise(swathe_error *err, swathe_status status, const char *path, const char *reason,
                            const char *prefix, const char *fasta) {
    sw_origin origin;
    if (sw_origin_of(prefix, &origin) && (!fasta || strcmp(fasta, prefix) == 0))
        return sw_fail(err, status, "%s: %s; build it with: swathe index %s", path, reason, prefix);
    return sw_fail(err, status, "%s: %s; build it with: swathe index -p %s %s", path, reason, prefix,
                   fasta ? fasta : "REFERENCE.fa");
}

static swathe_status open_at(swathe_index *index, const char *prefix, const swathe_index_options *options,
                             swathe_error *err) {
    if (access(index->path, F_OK) != 0 && errno == ENOENT)
        return advise(err, SWATHE_ERR_IO, index->path,
                      exists_with_ending(prefix, ".bwt") ? "there is no such index, and swathe cannot use bwa's"
                                                         : "there is no such index",
                      prefix, NULL);
    swathe_error reason;
    swathe_status status = sw_index_read(index, index->path, options, &reason);
    if (status == SWATHE_OK) status = check_origin(index, prefix, sw_thread_count(options->threads), &reason);
    if (status == SWATHE_ERR_FORMAT) return advise(err, status, index->path, reason.message, prefix, index->fasta);
    return status == SWATHE_OK ? SWATHE_OK : sw_fail(err, status, "%s", reason.message);
}

swathe_status swathe_index_open(const char *prefix, const swathe_index_options *options, swathe_index **out,
                                swathe_error *err) {
    *out = NULL;
    char *bare = strndup(prefix, strlen(prefix) - (names_the_file(prefix) ? strlen(ENDING) : 0));
    swathe_index *index = calloc(1, sizeof *index);
    if (index && bare) index->path = with_ending(bare, ENDING);
    swathe_status status =
        index && index->path ? open_at(index, bare, options ? options : &DEFAULTS, err) : sw_fail_memory(err);
    if (status == SWATHE_OK) *out = index;
    else swathe_index_close(index);
    free(bare);
    return status;
}

swathe_status swathe_index_open_or_build(const char *prefix, const swathe_index_options *options, swathe_index **out,
                                         swathe_error *err) {
    if (exists_with_ending(prefix, ENDING) || names_the_file(prefix) || access(prefix, F_OK) != 0)
        return swathe_index_open(prefix, options, out, err);
    sw_notify(options ? &options->observer : &DEFAULTS.observer, SWATHE_NOTICE_INFO,
              "%s has no index, so one is built for this run; to keep one, run: swathe index %s", prefix, prefix);
    return swathe_index_build(prefix, options, out, err);
}
