/* The parts of a file's path. */
#ifndef SW_IO_PATH_H
#define SW_IO_PATH_H

#include <stdbool.h>
#include <string.h>
#include <strings.h>

/* What follows the last slash. */
static inline const char *sw_file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* Whether a path, which may be NULL, ends so in either letter case. */
static inline bool sw_has_ending(const char *path, const char *ending) {
    return path && strlen(path) >= strlen(ending) && strcasecmp(path + strlen(path) - strlen(ending), ending) == 0;
}

/* The length of a file's name without its ending, and without .gz after that. */
static inline int sw_stem_length(const char *name) {
    const size_t length = strlen(name) - (sw_has_ending(name, ".gz") ? strlen(".gz") : 0);
    const char *dot = memrchr(name, '.', length);
    return (int)(dot && dot > name ? (size_t)(dot - name) : length ? length : strlen(name));
}

#endif
