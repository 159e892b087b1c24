#include "map/profile.h"

#include "base/error.h"

void sw_profile_add(sw_map_profile *total, const sw_map_profile *part) {
    for (int stage = 0; stage < SW_STAGES; stage++) total->stage_seconds[stage] += part->stage_seconds[stage];
    for (int rung = 0; rung < SW_RUNGS; rung++) {
        total->rung_seconds[rung] += part->rung_seconds[rung];
        total->rung_reads[rung] += part->rung_reads[rung];
    }
    total->index_steps += part->index_steps;
    total->hits += part->hits;
    total->windows += part->windows;
    total->extensions += part->extensions;
    total->cells += part->cells;
}

void sw_profile_tell(const sw_map_profile *profile, uint64_t reads, const swathe_observer *observer) {
    static const char *const stages[SW_STAGES] = {"read",  "encode", "seed",   "locate", "place", "rescue",
                                                  "weigh", "extend", "record", "format", "write"};
    static const char *const rungs[SW_RUNGS] = {"glance", "tile", "shift", "deep", "dense"};
    if (!reads) return;
    const double each = 1 / (double)reads;
    double total = 0;
    for (int stage = 0; stage < SW_STAGES; stage++) total += profile->stage_seconds[stage];
    for (int stage = 0; stage < SW_STAGES; stage++)
        sw_notify(observer, SWATHE_NOTICE_INFO, "stage %-7s %7.0f ns a read %5.1f%% of the time", stages[stage],
                  1e9 * profile->stage_seconds[stage] * each, 100 * profile->stage_seconds[stage] / total);
    for (int rung = 0; rung < SW_RUNGS; rung++)
        sw_notify(observer, SWATHE_NOTICE_INFO, "rung  %-7s %7.0f ns a read %5.1f%% of the time %6.2f%% of the reads",
                  rungs[rung], 1e9 * profile->rung_seconds[rung] * each, 100 * profile->rung_seconds[rung] / total,
                  100 * (double)profile->rung_reads[rung] * each);
    sw_notify(observer, SWATHE_NOTICE_INFO,
              "a read: %.0f ns, %.1f index steps, %.2f hits, %.2f windows, %.3f bands, %.0f cells", 1e9 * total * each,
              (double)profile->index_steps * each, (double)profile->hits * each, (double)profile->windows * each,
              (double)profile->extensions * each, (double)profile->cells * each);
}
