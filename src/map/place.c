#include "map/place.h"

#include "map/compare.h"
#include "map/table.h"

enum { LOOK_AHEAD = 24, FLANK = 16, FEW = 6, WEAKEST_ANCHOR = 25, WEAKEST_PLACE = 19 };

static inline void prefetch_reference(const sw_reference *reference, const sw_hit *hit) {
    const uint8_t *bases = reference->bases + (hit->diagonal >> 2);
    __builtin_prefetch(bases);
    __builtin_prefetch(bases + 48);
}

/* Whether more than half of the bases from `begin` to `end`, at most FLANK of them, match. */
static inline bool flank_matches(const sw_setup *setup, const sw_read *read, const sw_hit *hit, int32_t begin,
                                 int32_t end) {
    uint64_t differing = sw_differing_bases(sw_bases_at((const uint8_t *)read->bases[hit->reverse], begin),
                                            sw_bases_at(setup->reference->bases, hit->diagonal + begin));
    uint32_t counts = (uint32_t)(differing & sw_low_bits(2 * (unsigned)(end - begin)));
    counts = (counts + (counts >> 2)) & 0x33333333;
    counts = ((counts + (counts >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
    return 2 * (int32_t)counts < end - begin;
}

/* A short seed with random sequence on both sides is not worth a look at the whole read. */
static inline bool is_chance(const sw_setup *setup, const sw_read *read, const sw_hit *hit) {
    int32_t size = hit->end - hit->begin;
    return size && size * setup->options.match < setup->options.least_score - FLANK / 2 &&
           !flank_matches(setup, read, hit, hit->end, SW_MIN(hit->end + FLANK, read->length)) &&
           !flank_matches(setup, read, hit, SW_MAX(hit->begin - FLANK, 0), hit->begin);
}

/* Whether the place can be neither written nor felt in a MAPQ. */
static bool is_hopeless(const sw_setup *setup, const sw_template *t, const sw_read *read, const sw_place *place) {
    if (read->place_count <= setup->options.most_alternatives[0] || read->best < 0) return false;
    const sw_place *best = read->places + read->best;
    int32_t slack = setup->wanted_margin + (t->count == 2 ? setup->unpaired_cost : 0);
    return place->hope > best->cost + slack && sw_places_compete(read, place, best);
}

static sw_place *room_for_place(swathe_mapper *mapper, sw_read *read) {
    if (read->place_count == read->place_capacity) {
        int32_t capacity = read->place_capacity ? 4 * read->place_capacity : 1;
        sw_place *places = sw_arena_take(&mapper->block_memory, (size_t)capacity * sizeof *places);
        if (!places) return NULL;
        if (read->place_count) memcpy(places, read->places, (size_t)read->place_count * sizeof *places);
        read->places = places;
        read->place_capacity = capacity;
    }
    return read->places + read->place_count;
}

static bool try_hit(swathe_mapper *mapper, sw_read *read, const sw_hit *hit) {
    const sw_setup *setup = &mapper->setup;
    const swathe_map_options *options = &setup->options;
    sw_place *place = room_for_place(mapper, read);
    if (!place) return false;
    *place =
        (sw_place){.diagonal = hit->diagonal,
                   .segment = sw_segment_at(setup->reference, (uint64_t)(hit->diagonal + (hit->begin + hit->end) / 2)),
                   .reverse = hit->reverse,
                   .rescued = hit->begin == hit->end};
    sw_measure_diagonal(mapper, read, place);
    /* Bad qualities can leave a true place with a poor score, but not with the cost of a random one. */
    bool unlikely = place->cost > sw_nowhere_cost(read) - SW_MOST_MAPQ - SW_COST_BREAK;
    if (place->end <= place->begin ||
        (unlikely && place->score < SW_MIN(options->least_score, WEAKEST_PLACE * options->match)))
        return true;
    if (is_hopeless(setup, hit->owner, read, place)) {
        if (!sw_same_locus(place, read->places + read->best))
            read->dropped_score = SW_MAX(read->dropped_score, place->score);
        return true;
    }
    place->extended = place->loss <= sw_least_gap_loss(setup);
    place->searched = unlikely && place->score < SW_MIN(options->least_score, WEAKEST_ANCHOR * options->match);
    if (read->best < 0 || place->cost < read->places[read->best].cost) {
        const uint8_t *phrases = setup->reference->phrase_ends + (place->diagonal >> 3);
        __builtin_prefetch(phrases);
        __builtin_prefetch(phrases + 24);
        read->best = read->place_count;
    }
    read->place_count++;
    hit->owner->changed = true;
    return true;
}

static inline uint64_t key_of(int64_t diagonal, bool reverse) { return (uint64_t)diagonal << 1 | reverse; }

static bool is_known(const sw_read *read, const sw_hit *hit) {
    for (const sw_place *place = read->places; place < read->places + read->place_count; place++)
        if (place->reverse == hit->reverse &&
            (place->diagonal == hit->diagonal || place->last_diagonal == hit->diagonal))
            return true;
    return false;
}

static bool list_known(sw_table *table, const sw_read *read, size_t hits) {
    if (!sw_table_clear(table, hits + 2 * (size_t)read->place_count)) return false;
    for (const sw_place *place = read->places; place < read->places + read->place_count; place++) {
        sw_table_put(table, key_of(place->diagonal, place->reverse), 0);
        if (place->cigar) sw_table_put(table, key_of(place->last_diagonal, place->reverse), 0);
    }
    return true;
}

bool sw_place_hits(swathe_mapper *mapper) {
    const sw_setup *setup = &mapper->setup;
    const sw_hit *hits = mapper->hits.at;
    const size_t count = mapper->hits.count;
    for (size_t i = 0; i < SW_MIN(count, LOOK_AHEAD); i++) prefetch_reference(setup->reference, hits + i);
    for (size_t i = 0, end; i < count;) {
        sw_read *read = hits[i].owner->reads + hits[i].mate;
        for (end = i + 1; end < count && hits[end].owner == hits[i].owner && hits[end].mate == hits[i].mate;) end++;
        const bool many = end - i > 1 && end - i + (size_t)read->place_count > FEW;
        if (many && !list_known(&mapper->table, read, end - i)) return false;
        for (; i < end; i++) {
            const sw_hit *hit = hits + i;
            if (i + LOOK_AHEAD < count) prefetch_reference(setup->reference, hit + LOOK_AHEAD);
            if (is_chance(setup, read, hit)) continue;
            if (many ? sw_table_put(&mapper->table, key_of(hit->diagonal, hit->reverse), 0) == 0 : is_known(read, hit))
                continue;
            if (!try_hit(mapper, read, hit)) return false;
        }
    }
    mapper->profile.hits += count;
    mapper->hits.count = 0;
    sw_profile_lap(&mapper->profile, SW_STAGE_PLACE);
    return true;
}
