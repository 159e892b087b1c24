#include "io/output.h"

#include "base/array.h"
#include "base/error.h"
#include "io/file.h"
#include "io/path.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NAME_ATTEMPTS = 100 };

static bool name_partial(sw_output *output, int attempt) {
    sw_text path = {0};
    const bool named = sw_appendf(&path, "%s.%d-%d.partial", output->final_path, (int)getpid(), attempt);
    free(output->partial_path);
    output->partial_path = path.at;
    return named;
}

/* A file without a name vanishes however the process ends. Network file systems have none, and get a named one. */
static int open_partial(sw_output *output, const char *path, const struct stat *existing) {
    output->final_path = existing ? realpath(path, NULL) : strdup(path); /* a symbolic link stays one */
    char *copy = output->final_path ? strdup(output->final_path) : NULL;
    if (!copy) return -1;
    const mode_t mode = existing ? existing->st_mode & 0777 : 0666;
    int descriptor =
        access("/proc/self/fd", X_OK) == 0 ? open(dirname(copy), O_TMPFILE | O_RDWR | O_CLOEXEC, mode) : -1;
    free(copy);
    errno = EEXIST;
    for (int attempt = 0; descriptor < 0 && errno == EEXIST && attempt < NAME_ATTEMPTS; attempt++)
        if (name_partial(output, attempt))
            descriptor = open(output->partial_path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    return descriptor;
}

static bool link_partial(sw_output *output) {
    for (int attempt = 0; attempt < NAME_ATTEMPTS && name_partial(output, attempt); attempt++) {
        if (linkat(AT_FDCWD, output->alias, AT_FDCWD, output->partial_path, AT_SYMLINK_FOLLOW) == 0) return true;
        if (errno != EEXIST) break;
    }
    free(output->partial_path);
    output->partial_path = NULL;
    return false;
}

static void forget(sw_output *output) {
    free(output->partial_path);
    free(output->final_path);
    *output = (sw_output){0};
}

static bool promises_compression(const char *path) {
    static const char *const ENDINGS[] = {".gz", ".bgz", ".bz2", ".xz", ".zst"};
    for (size_t i = 0; i < SW_COUNT_OF(ENDINGS); i++)
        if (sw_has_ending(path, ENDINGS[i])) return true;
    return false;
}

swathe_status sw_output_open(sw_output *output, const char *path, swathe_error *err) {
    struct stat file;
    bool is_stdout = !path || strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
    bool exists = !is_stdout && stat(path, &file) == 0;
    *output = (sw_output){0};
    if (path && !*path) return sw_fail(err, SWATHE_ERR_ARGUMENT, "the name of an output is empty");
    if (path && !(exists && !S_ISREG(file.st_mode)) && promises_compression(path))
        return sw_fail(err, SWATHE_ERR_ARGUMENT,
                       "%s: swathe would not compress it; pipe standard output into a compressor", path);
    output->name = is_stdout ? "standard output" : path;
    if (is_stdout) output->descriptor = dup(STDOUT_FILENO);
    else if (exists && !S_ISREG(file.st_mode)) output->descriptor = open(path, O_WRONLY | O_CLOEXEC);
    else
        output->descriptor = exists && access(path, W_OK) != 0 ? -1 : open_partial(output, path, exists ? &file : NULL);
    snprintf(output->alias, sizeof output->alias, "/proc/self/fd/%d", output->descriptor);
    if (output->descriptor >= 0) return SWATHE_OK;
    swathe_status status = sw_fail_errno(err, output->name);
    forget(output);
    return status;
}

swathe_status sw_output_write(sw_output *output, const void *bytes, size_t size, swathe_error *err) {
    for (const char *at = bytes; size;) {
        ssize_t written = write(output->descriptor, at, size);
        if (written < 0 && errno == EINTR) continue;
        if (written < 0) return sw_fail_errno(err, output->name);
        at += written;
        size -= (size_t)written;
    }
    return SWATHE_OK;
}

swathe_status sw_output_close(sw_output *output, swathe_status status, swathe_error *err) {
    if (!output->name) return status;
    if (status == SWATHE_OK && output->final_path && !output->partial_path && !link_partial(output))
        status = sw_fail_errno(err, output->name);
    if (close(output->descriptor) != 0 && status == SWATHE_OK) status = sw_fail_errno(err, output->name);
    if (output->partial_path && status == SWATHE_OK && rename(output->partial_path, output->final_path) != 0)
        status = sw_fail_errno(err, output->name);
    if (output->partial_path && status != SWATHE_OK) unlink(output->partial_path);
    forget(output);
    return status;
}

swathe_status sw_output_save(const char *path, const void *bytes, size_t size, swathe_error *err) {
    sw_output output;
    swathe_status status = sw_output_open(&output, path, err);
    if (status == SWATHE_OK) status = sw_output_write(&output, bytes, size, err);
    return sw_output_close(&output, status, err);
}

swathe_status sw_output_save_text(const char *path, sw_text *text, bool whole, swathe_error *err) {
    const swathe_status status = whole ? sw_output_save(path, text->at, text->count, err) : sw_fail_memory(err);
    free(text->at);
    *text = (sw_text){0};
    return status;
}

swathe_status sw_output_check_distinct(const char *path, const char *input, swathe_error *err) {
    if (!path || !sw_is_regular_file(path, NULL) || !sw_same_file(path, input)) return SWATHE_OK;
    return sw_fail(err, SWATHE_ERR_ARGUMENT, "%s: the output would overwrite the input %s", path, input);
}

/* Finds the folder of a path, and returns the name in it; NULL on failure. */
static const char *split_path(const char *path, struct stat *folder) {
    const char *name = sw_file_name(path);
    char *head = name > path ? strndup(path, (size_t)(name - path)) : strdup(".");
    const bool found = head && stat(head, folder) == 0;
    free(head);
    return found ? name : NULL;
}

/* Whether two paths, of files that need not exist yet, name one. */
static bool collide(const char *path, const char *other) {
    if (sw_is_regular_file(path, NULL) && sw_is_regular_file(other, NULL)) return sw_same_file(path, other);
    struct stat folders[2];
    const char *names[] = {split_path(path, folders), split_path(other, folders + 1)};
    return names[0] && names[1] && strcmp(names[0], names[1]) == 0 && strcmp(path, "/dev/null") != 0 &&
           folders[0].st_dev == folders[1].st_dev && folders[0].st_ino == folders[1].st_ino;
}

swathe_status sw_outputs_check(const char *const *paths, size_t count, const char *input, swathe_error *err) {
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; paths[i] && j < i; j++)
            if (paths[j] && collide(paths[i], paths[j]))
                return sw_fail(err, SWATHE_ERR_ARGUMENT, "%s: two outputs would go there", paths[i]);
        if (sw_output_check_distinct(paths[i], input, err) != SWATHE_OK) return SWATHE_ERR_ARGUMENT;
    }
    return SWATHE_OK;
}
