/* Where the mapper's time goes. */
#ifndef SW_MAP_PROFILE_H
#define SW_MAP_PROFILE_H

#include "base/machine.h"

typedef enum {
    SW_STAGE_READ,
    SW_STAGE_ENCODE,
    SW_STAGE_SEED,
    SW_STAGE_LOCATE,
    SW_STAGE_PLACE,
    SW_STAGE_RESCUE,
    SW_STAGE_WEIGH,
    SW_STAGE_EXTEND,
    SW_STAGE_RECORD,
    SW_STAGE_FORMAT,
    SW_STAGE_WRITE,
    SW_STAGES
} sw_stage;

typedef enum { SW_RUNG_GLANCE, SW_RUNG_TILE, SW_RUNG_SHIFT, SW_RUNG_DEEP, SW_RUNG_DENSE, SW_RUNGS } sw_rung_number;

typedef struct {
    double lap_began;
    double stage_seconds[SW_STAGES], rung_seconds[SW_RUNGS];
    uint64_t rung_reads[SW_RUNGS]; /* that reached each */
    uint64_t index_steps, hits, windows, extensions, cells;
} sw_map_profile;

static inline void sw_profile_resume(sw_map_profile *profile) { profile->lap_began = sw_seconds(); }

/* Gives the stage the time since the last lap. */
static inline void sw_profile_lap(sw_map_profile *profile, sw_stage stage) {
    double now = sw_seconds();
    profile->stage_seconds[stage] += now - profile->lap_began;
    profile->lap_began = now;
}

void sw_profile_add(sw_map_profile *total, const sw_map_profile *part);

/* Sends it to the observer as a table, a line at a time. */
void sw_profile_tell(const sw_map_profile *profile, uint64_t reads, const swathe_observer *observer);

#endif
