#include "io/output.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NAME_ATTEMPTS = 100 };

static int open_partial(sw_output *output, const char *path, const struct stat *existing) {
    output->final_path = existing ? realpath(path, NULL) : strdup(path); /* a symbolic link stays one */
    if (!output->final_path) return -1;
    int descriptor = -1;
    errno = EEXIST;
    for (int attempt = 0; descriptor < 0 && errno == EEXIST && attempt < NAME_ATTEMPTS; attempt++) {
        free(output->partial_path);
        if (asprintf(&output->partial_path, "%s.%d-%d.partial", output->final_path, (int)getpid(), attempt) < 0) {
            output->partial_path = NULL;
            return -1;
        }
        descriptor = open(output->partial_path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC,
                          existing ? existing->st_mode & 0777 : 0666);
    }
    return descriptor;
}

static void forget(sw_output *output) {
    free(output->partial_path);
    free(output->final_path);
    *output = (sw_output){0};
}

swathe_status sw_output_open(sw_output *output, const char *path, swathe_error *err) {
    struct stat file;
    bool is_stdout = !path || strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
    bool exists = !is_stdout && stat(path, &file) == 0;
    *output = (sw_output){.name = is_stdout ? "standard output" : path};
    if (is_stdout) output->descriptor = dup(STDOUT_FILENO);
    else if (exists && !S_ISREG(file.st_mode)) output->descriptor = open(path, O_WRONLY | O_CLOEXEC);
    else
        output->descriptor = exists && access(path, W_OK) != 0 ? -1 : open_partial(output, path, exists ? &file : NULL);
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

swathe_status sw_output_check_distinct(const char *path, const char *input, swathe_error *err) {
    struct stat written, read;
    if (!path || !input || stat(path, &written) != 0 || !S_ISREG(written.st_mode)) return SWATHE_OK;
    if ((strcmp(input, "-") == 0 ? fstat(STDIN_FILENO, &read) : stat(input, &read)) != 0) return SWATHE_OK;
    if (written.st_dev != read.st_dev || written.st_ino != read.st_ino) return SWATHE_OK;
    return sw_fail(err, SWATHE_ERR_ARGUMENT, "%s: the output would overwrite the input %s", path, input);
}
