#include "map/seed.h"

#include "map/compare.h"
#include "map/encode.h"

/* Offsets here count along the strand that is searched. */
static inline int32_t break_cost(const sw_setup *setup, const sw_read *read, bool backwards, int32_t begin,
                                 int32_t end) {
    return backwards ? sw_break_cost(setup, read, read->length - end, read->length - begin)
                     : sw_break_cost(setup, read, begin, end);
}

static inline int32_t sound_offset(const sw_setup *setup, const sw_read *read, bool backwards, int32_t from,
                                   int32_t span) {
    for (; from + span <= read->length; from += SW_FLOOR_SPAN / 2)
        if (break_cost(setup, read, backwards, from, from + span)) return from;
    return -1;
}

int32_t sw_first_sound_offset(const sw_setup *setup, const sw_read *read, int32_t span) {
    return sound_offset(setup, read, false, 0, span);
}

/* Queues the read's next piece, if there is room for one from `from` on. */
static inline bool queue_piece(swathe_mapper *mapper, const sw_seeding *plan, sw_seed seed, int32_t from) {
    const sw_setup *setup = &mapper->setup;
    const sw_read *read = seed.owner->reads + seed.mate;
    seed.begin = plan->through_junk ? from : sound_offset(setup, read, plan->backwards, from, setup->seed_length);
    return seed.begin < 0 || seed.begin + setup->seed_length > read->length || sw_push(&mapper->next_seeds, seed);
}

bool sw_seed_read(swathe_mapper *mapper, const sw_seeding *plan, sw_template *t, int mate) {
    sw_read *read = t->reads + mate;
    if (read->searches || plan->backwards || plan->stride) read->tile_end = read->tile_bound = 0; /* or go on */
    read->searches += !plan->one_piece;
    if (!plan->stride) read->repeat_bases = 0;
    return queue_piece(mapper, plan, (sw_seed){t, 0, (uint8_t)mate}, read->tile_end);
}

static bool run_searches(swathe_mapper *mapper, const sw_seeding *plan) {
    const sw_setup *setup = &mapper->setup;
    const size_t count = mapper->seeds.count;
    if (!sw_reserve(&mapper->searches, count)) return false;
    for (size_t i = 0; i < count; i++) {
        const sw_seed *seed = &mapper->seeds.at[i];
        const sw_read *read = seed->owner->reads + seed->mate;
        mapper->searches.at[i] = (sw_fm_search){.bases = (const uint8_t *)read->bases[plan->backwards],
                                                .high = setup->fm->rows,
                                                .end = (uint32_t)seed->begin,
                                                .enough = (uint32_t)(seed->begin + setup->seed_length),
                                                .rare = plan->rare,
                                                .limit = (uint32_t)read->length};
    }
    if (setup->seed_length >= (int32_t)setup->fm->k)
        mapper->profile.index_steps += setup->fm_kernels->start(setup->fm, mapper->searches.at, count);
    mapper->profile.index_steps += setup->fm_kernels->extend(setup->fm, mapper->searches.at, count);
    return true;
}

/* Whether the read's best place matches the piece, and so is one of its hits. */
static bool best_place_matches(const sw_setup *setup, const sw_read *read, bool backwards, int32_t begin, int32_t end) {
    if (read->best < 0 || end - begin > SW_WORD_BASES) return false;
    const sw_place *place = read->places + read->best;
    int32_t offset = place->reverse == backwards ? begin : read->length - end;
    if (offset < place->begin || offset + end - begin > place->end) return false;
    uint64_t piece = sw_bases_at((const uint8_t *)read->bases[place->reverse], offset);
    uint64_t first = piece ^ sw_bases_at(setup->reference->bases, place->diagonal + offset);
    uint64_t last = piece ^ sw_bases_at(setup->reference->bases, place->last_diagonal + offset);
    unsigned unused = 2 * (unsigned)(SW_WORD_BASES - (end - begin));
    return !(first << unused) || !(last << unused);
}

/* Queues `wanted` of the search's rows, evenly spread, to be located. */
static bool queue_rows(swathe_mapper *mapper, sw_seed seed, const sw_fm_search *search, uint64_t wanted) {
    const uint64_t count = search->high - search->low, step = wanted == count ? 1 : count / wanted;
    if (!sw_reserve_more(&mapper->rows, wanted) || !sw_reserve_more(&mapper->hits, wanted)) return false;
    uint64_t offset = wanted == count ? 0 : (sw_template_hash(seed.owner) >> 8) % count;
    for (uint64_t i = 0; i < wanted; i++, offset += step) {
        mapper->rows.at[mapper->rows.count++] = search->low + (offset < count ? offset : offset - count);
        mapper->hits.at[mapper->hits.count++] =
            (sw_hit){.owner = seed.owner, .begin = seed.begin, .end = (int32_t)search->end, .mate = seed.mate};
    }
    return true;
}

static bool take_piece(swathe_mapper *mapper, const sw_seeding *plan, sw_seed seed, const sw_fm_search *search) {
    const sw_setup *setup = &mapper->setup;
    sw_read *read = seed.owner->reads + seed.mate;
    const int32_t end = (int32_t)search->end, next = end + search->absent;
    const uint64_t count = end - seed.begin >= setup->seed_length ? search->high - search->low : 0;
    const bool followed = count <= plan->followed;
    uint64_t wanted = followed ? count : SW_MIN(count, plan->sampled);
    if (count == 1 && best_place_matches(setup, read, plan->backwards, seed.begin, end)) wanted = 0;
    if (wanted && !queue_rows(mapper, seed, search, wanted)) return false;
    read->met_repeat |= count > plan->rare || end - seed.begin > setup->seed_length + 4;
    if (plan->stride) {
        /* Where a piece had to grow long, the next few would only repeat it. */
        int32_t step = SW_MAX(plan->stride, (end - seed.begin - setup->seed_length) / 2);
        return end == read->length || queue_piece(mapper, plan, seed, seed.begin + step);
    }
    if (!followed) read->repeat_bases += end - seed.begin;
    if (followed || search->absent) {
        read->tile_bound += break_cost(setup, read, plan->backwards, seed.begin, next);
        read->bound = SW_MAX(read->bound, read->tile_bound);
        read->tile_end = next;
    }
    return plan->one_piece || queue_piece(mapper, plan, seed, next);
}

/* Turns located rows into diagonals. A row is of the piece's reverse complement. */
static void finish_hits(swathe_mapper *mapper, bool backwards) {
    const int64_t half = (int64_t)mapper->setup.reference->length;
    size_t kept = 0;
    for (size_t i = 0; i < mapper->hits.count; i++) {
        sw_hit hit = mapper->hits.at[i];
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

/* Hits come a round of pieces at a time, each round in the order of the reads. */
static bool group_by_read(swathe_mapper *mapper) {
    const size_t count = mapper->hits.count;
    if (!count) return true;
    const sw_read *first = mapper->active.at[0]->reads;
    const size_t reads = (size_t)(mapper->active.at[mapper->active.count - 1]->reads - first) + 2;
    if (!sw_reserve(&mapper->order, reads + 1) || !sw_reserve(&mapper->hits, 2 * count)) return false;
    int32_t *starts = memset(mapper->order.at, 0, (reads + 1) * sizeof *starts);
    const sw_hit *hits = memcpy(mapper->hits.at + count, mapper->hits.at, count * sizeof *hits);
    for (size_t i = 0; i < count; i++) starts[hits[i].owner->reads + hits[i].mate - first + 1]++;
    for (size_t i = 0; i < reads; i++) starts[i + 1] += starts[i];
    for (size_t i = 0; i < count; i++) mapper->hits.at[starts[hits[i].owner->reads + hits[i].mate - first]++] = hits[i];
    return true;
}

bool sw_find_hits(swathe_mapper *mapper, const sw_seeding *plan) {
    mapper->hits.count = mapper->rows.count = 0;
    while (mapper->next_seeds.count) {
        __typeof__(mapper->seeds) spent = mapper->seeds;
        mapper->seeds = mapper->next_seeds;
        mapper->next_seeds = spent;
        mapper->next_seeds.count = 0;
        if (!run_searches(mapper, plan)) return false;
        for (size_t i = 0; i < mapper->seeds.count; i++)
            if (!take_piece(mapper, plan, mapper->seeds.at[i], &mapper->searches.at[i])) return false;
    }
    sw_profile_lap(&mapper->profile, SW_STAGE_SEED);
    mapper->profile.index_steps +=
        mapper->setup.fm_kernels->locate(mapper->setup.fm, mapper->rows.at, mapper->rows.count);
    finish_hits(mapper, plan->backwards);
    bool grouped = plan->one_piece || group_by_read(mapper);
    sw_profile_lap(&mapper->profile, SW_STAGE_LOCATE);
    return grouped;
}
