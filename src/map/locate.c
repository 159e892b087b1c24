#include "map/locate.h"

/* Turns located rows into diagonals. A row is of the piece's reverse complement. */
static void finish_hits(swathe_mapper *mapper, bool backwards) {
    const int64_t half = (int64_t)mapper->setup.reference->length;
    size_t kept = 0;
    for (size_t i = 0; i < mapper->hits.count; i++) {
        sw_seed_hit hit = mapper->hits.at[i];
        const int32_t size = hit.end - hit.begin, length = hit.owner->reads[hit.mate].length;
        const int64_t found = (int64_t)mapper->rows.at[i];
        const bool as_searched = found >= half;
        const int64_t position = as_searched ? 2 * half - found - size : found;
        hit.begin = as_searched ? hit.begin : length - hit.end;
        hit.end = hit.begin + size;
        hit.reverse = as_searched == backwards;
        hit.diagonal = position - hit.begin;
        mapper->hits.at[kept] = hit;
        kept += position >= 0 && position + size <= half; /* else it runs off a strand's end */
    }
    mapper->hits.count = kept;
}

/* Hits come as their searches end. The sort is stable, so each read's stay in the order of its pieces. */
static bool group_by_read(swathe_mapper *mapper) {
    const size_t count = mapper->hits.count;
    if (!count) return true;
    const sw_read *first = mapper->active.at[0]->reads;
    const size_t reads = (size_t)(mapper->active.at[mapper->active.count - 1]->reads - first) + 2;
    if (!sw_reserve(&mapper->order, reads + 1) || !sw_reserve(&mapper->hits, 2 * count)) return false;
    int32_t *starts = memset(mapper->order.at, 0, (reads + 1) * sizeof *starts);
    const sw_seed_hit *hits = memcpy(mapper->hits.at + count, mapper->hits.at, count * sizeof *hits);
    for (size_t i = 0; i < count; i++) starts[hits[i].owner->reads + hits[i].mate - first + 1]++;
    for (size_t i = 0; i < reads; i++) starts[i + 1] += starts[i];
    for (size_t i = 0; i < count; i++) mapper->hits.at[starts[hits[i].owner->reads + hits[i].mate - first]++] = hits[i];
    return true;
}

bool sw_locate_hits(swathe_mapper *mapper, const sw_seeding *plan) {
    const sw_setup *setup = &mapper->setup;
    mapper->profile.index_steps += setup->fm_kernels->locate(setup->fm, mapper->rows.at, mapper->rows.count);
    finish_hits(mapper, plan->backwards);
    const bool grouped = plan->glance || group_by_read(mapper); /* a glance has one piece for each template */
    sw_profile_lap(&mapper->profile, SW_STAGE_LOCATE);
    return grouped;
}
