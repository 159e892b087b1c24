/* The files of a run's lanes, before any is opened. */
#ifndef SW_JOB_INPUT_PATHS_H
#define SW_JOB_INPUT_PATHS_H

#include <swathe/map_files.h>

/* Each lane has two numbers: for its reads, and for its mates, which may be NULL. */
static inline const char *sw_lane_path(const swathe_lane *lanes, bool interleaved, size_t number) {
    return number % 2 == 0 ? lanes[number / 2].reads : interleaved ? NULL : lanes[number / 2].mates;
}

/* Refuses a file that cannot be read, and one that is given twice, since its reads would count twice. */
swathe_status sw_check_lane_paths(const swathe_lane *lanes, size_t count, bool interleaved, swathe_error *err);

#endif
