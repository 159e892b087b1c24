#include "job/input/paths.h"

#include "base/error.h"
#include "io/file.h"

swathe_status sw_check_lane_paths(const swathe_lane *lanes, size_t count, bool interleaved, swathe_error *err) {
    for (size_t i = 0; i < 2 * count; i++) {
        const char *path = sw_lane_path(lanes, interleaved, i);
        if (!path && i % 2 == 0) return sw_fail(err, SWATHE_ERR_ARGUMENT, "lane %zu has no file of reads", i / 2 + 1);
        if (!path) continue;
        if (sw_check_readable(path, err) != SWATHE_OK) return SWATHE_ERR_IO;
        for (size_t earlier = 0; earlier < i; earlier++) {
            const char *other = sw_lane_path(lanes, interleaved, earlier);
            if (sw_same_file(other, path))
                return sw_fail(err, SWATHE_ERR_ARGUMENT, "%s and %s are one file, given %s", other, path,
                               earlier / 2 == i / 2 ? "as both mates" : "for two lanes");
        }
    }
    return SWATHE_OK;
}
