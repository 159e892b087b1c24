/* What a path leads to, and reading and writing at an offset. In a path, "-" is standard input. */
#ifndef SW_IO_FILE_H
#define SW_IO_FILE_H

#include <swathe/core.h>

/* Whether the path names a regular file, which can be opened again. If so it sets *size, unless that is NULL. */
bool sw_is_regular_file(const char *path, uint64_t *size);

/* Whether two paths lead to one file or pipe. NULL, and devices such as /dev/null, never do. */
bool sw_same_file(const char *path, const char *other);

/* Fails with the system's reason unless the path can be read. It is not opened, since that would disturb a pipe. */
swathe_status sw_check_readable(const char *path, swathe_error *err);

/* These move exactly `size` bytes. False, with errno set, on failure. */
bool sw_read_at(int descriptor, void *into, size_t size, uint64_t offset);
bool sw_write_at(int descriptor, const void *bytes, size_t size, uint64_t offset);

#endif
