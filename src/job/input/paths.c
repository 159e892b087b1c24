#include "job/input/paths.h"

#include "base/error.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool look_up(const char *path, struct stat *file) {
    return path && (strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, file) : stat(path, file)) == 0;
}

bool sw_same_input(const char *path, const char *other) {
    struct stat a, b;
    return look_up(path, &a) && look_up(other, &b) && !S_ISCHR(a.st_mode) && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

swathe_status sw_check_lane_paths(const swathe_lane *lanes, size_t count, bool interleaved, swathe_error *err) {
    for (size_t i = 0; i < 2 * count; i++) {
        const char *path = sw_lane_path(lanes, interleaved, i);
        if (!path && i % 2 == 0) return sw_fail(err, SWATHE_ERR_ARGUMENT, "lane %zu has no file of reads", i / 2 + 1);
        if (!path) continue;
        if (!look_up(path, &(struct stat){0}) || (strcmp(path, "-") != 0 && access(path, R_OK) != 0))
            return sw_fail_errno(err, path);
        for (size_t earlier = 0; earlier < i; earlier++) {
            const char *other = sw_lane_path(lanes, interleaved, earlier);
            if (sw_same_input(other, path))
                return sw_fail(err, SWATHE_ERR_ARGUMENT, "%s and %s are one file, given %s", other, path,
                               earlier / 2 == i / 2 ? "as both mates" : "for two lanes");
        }
    }
    return SWATHE_OK;
}
