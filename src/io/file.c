#include "io/file.h"

#include "base/error.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool sw_is_regular_file(const char *path, uint64_t *size) {
    struct stat file;
    if (strcmp(path, "-") == 0 || stat(path, &file) != 0 || !S_ISREG(file.st_mode)) return false;
    if (size) *size = (uint64_t)file.st_size;
    return true;
}

static bool look_up(const char *path, struct stat *file) {
    return path && (strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, file) : stat(path, file)) == 0;
}

bool sw_same_file(const char *path, const char *other) {
    struct stat a, b;
    return look_up(path, &a) && look_up(other, &b) && !S_ISCHR(a.st_mode) && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

swathe_status sw_check_readable(const char *path, swathe_error *err) {
    return strcmp(path, "-") == 0 || access(path, R_OK) == 0 ? SWATHE_OK : sw_fail_errno(err, path);
}

bool sw_read_at(int descriptor, void *into, size_t size, uint64_t offset) {
    for (size_t done = 0; done < size;) {
        ssize_t got = pread(descriptor, (char *)into + done, size - done, (off_t)(offset + done));
        if (got == 0) errno = EIO; /* it shrank */
        if (got <= 0 && errno != EINTR) return false;
        done += got > 0 ? (size_t)got : 0;
    }
    return true;
}

bool sw_write_at(int descriptor, const void *bytes, size_t size, uint64_t offset) {
    for (size_t done = 0; done < size;) {
        ssize_t written = pwrite(descriptor, (const char *)bytes + done, size - done, (off_t)(offset + done));
        if (written < 0 && errno != EINTR) return false;
        done += written > 0 ? (size_t)written : 0;
    }
    return true;
}
