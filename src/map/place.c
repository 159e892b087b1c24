#include "map/place.h"

#include "map/circle.h"
#include "map/compare.h"
#include "map/table.h"
#include "simd/burst.h"

enum { FLANK = 16, TYPICAL_COST = 22, WORTH_PRUNING = 12, FEW = 6, WEAKEST_ANCHOR = 25, WEAKEST_PLACE = 19 };

/* Whether more than half of the bases from `begin` to `end`, at most FLANK of them, match. */
static inline bool flank_matches(const sw_setup *setup, const sw_read *read, const sw_seed_hit *hit, int32_t begin,
                                 int32_t end) {
    const uint8_t *bases = (const uint8_t *)read->bases[hit->reverse];
    return 2 * sw_count_differing(bases, begin, setup->reference->bases, hit->diagonal + begin, end - begin) <
           end - begin;
}

/* A short seed with random sequence on both sides is not worth a look at the whole read. */
static inline bool is_chance(const sw_setup *setup, const sw_read *read, const sw_seed_hit *hit) {
    int32_t size = hit->end - hit->begin;
    return size && size * setup->options.match < setup->options.least_score - FLANK / 2 &&
           !flank_matches(setup, read, hit, hit->end, SW_MIN(hit->end + FLANK, read->length)) &&
           !flank_matches(setup, read, hit, SW_MAX(hit->begin - FLANK, 0), hit->begin);
}

/* How much worse than the best a place can be, and still be written or felt in a MAPQ. */
static inline int32_t slack_of(const sw_setup *setup, const sw_template *t) {
    return sw_wanted_margin(setup, t) + (t->count == 2 ? setup->unpaired_cost : 0);
}

static bool is_hopeless(const sw_read *read, const sw_place *place, int32_t slack) {
    if (place->hope <= read->least_hope + slack) return false;
    const sw_place *leader = read->places + read->best;
    if (!sw_places_compete(read, place, leader)) {
        if (read->other < 0 || !sw_places_compete(read, place, read->places + read->other)) return false;
        leader = read->places + read->other;
    }
    return place->cost > leader->cost + slack;
}

/* Judges by the count of mismatches alone, against a best place that covers the read. Its own show the junk bases. */
static inline bool looks_hopeless(const sw_read *read, sw_survey survey, int32_t slack) {
    const sw_place *best = read->places + read->best;
    return best->end - best->begin == read->length &&
           survey.core_differing * TYPICAL_COST > 2 * best->cost + read->gain + slack;
}

static void drop(sw_read *read, const sw_place *place) {
    if (place->score > read->dropped_score && sw_is_rival(read, place, read->places + read->best))
        read->dropped_score = place->score;
}

/* Places that were kept while the best was a poorer one would slow every later step. */
static void prune(sw_read *read, int32_t slack) {
    for (int32_t i = read->place_count - 1; i >= 0; i--) {
        if (i == read->best || i == read->other || !is_hopeless(read, read->places + i, slack)) continue;
        drop(read, read->places + i);
        const int32_t last = --read->place_count;
        read->places[i] = read->places[last];
        if (read->best == last) read->best = i;
        if (read->other == last) read->other = i;
    }
}

static bool try_hit(swathe_mapper *mapper, sw_read *read, const sw_seed_hit *hit, const sw_segment *segment) {
    const sw_setup *setup = &mapper->setup;
    const swathe_map_options *options = &setup->options;
    sw_place *place = sw_room_for_place(mapper, read);
    if (!place) return false;
    *place = (sw_place){
        .diagonal = hit->diagonal, .segment = segment, .reverse = hit->reverse, .rescued = hit->begin == hit->end};
    if (!mapper->with_alts && sw_contig_is(setup, place->segment->contig, SWATHE_CONTIG_ALT)) {
        hit->owner->hit_alt = true;
        return true;
    }
    const bool circular = sw_contig_is(setup, place->segment->contig, SWATHE_CONTIG_CIRCULAR);
    const sw_survey survey = sw_survey_diagonal(setup, read, place);
    const int32_t slack = slack_of(setup, hit->owner);
    const bool choosy = read->place_count > sw_most_alternatives(mapper) && read->best >= 0 && !circular;
    if (choosy && looks_hopeless(read, survey, slack)) return true;
    sw_measure_diagonal(mapper, read, place, survey);
    /* Bad qualities can leave a true place with a poor score, but not with the cost of a random one. */
    bool unlikely = place->cost > sw_nowhere_cost(read) - SW_MOST_MAPQ - SW_COST_BREAK;
    if (place->end <= place->begin ||
        (unlikely && place->score < SW_MIN(options->least_score, WEAKEST_PLACE * options->match)))
        return true;
    place->extended = place->loss <= sw_least_gap_loss(setup);
    sw_share_gain(read, place);
    if (choosy && is_hopeless(read, place, slack)) {
        drop(read, place);
        return true;
    }
    place->searched = unlikely && place->score < SW_MIN(options->least_score, WEAKEST_ANCHOR * options->match);
    sw_rank_place(read, read->place_count++);
    hit->owner->changed = true;
    return !circular || sw_continue_past_origin(mapper, read);
}

/* Segments that share a diagonal are close in memory, so the low bits of their addresses tell them apart. */
static inline uint64_t key_of(const sw_segment *segment, int64_t diagonal, bool reverse) {
    return ((uint64_t)(uintptr_t)segment << 38) + ((uint64_t)diagonal << 1 | reverse);
}

static bool list_known(sw_hash_table *table, const sw_read *read, size_t hits) {
    if (!sw_hash_table_clear(table, hits + 2 * (size_t)read->place_count)) return false;
    for (const sw_place *place = read->places; place < read->places + read->place_count; place++) {
        sw_hash_table_put(table, key_of(place->segment, place->diagonal, place->reverse), 0);
        if (place->cigar) sw_hash_table_put(table, key_of(place->segment, place->last_diagonal, place->reverse), 0);
    }
    return true;
}

bool sw_place_hits(swathe_mapper *mapper) {
    const sw_setup *setup = &mapper->setup;
    const sw_seed_hit *hits = mapper->hits.at;
    const size_t count = mapper->hits.count;

    for (size_t i = 0, end; i < count;) {
        sw_read *read = hits[i].owner->reads + hits[i].mate;
        for (end = i + 1; end < count && hits[end].owner == hits[i].owner && hits[end].mate == hits[i].mate;) end++;
        const bool many = end - i > 1 && end - i + (size_t)read->place_count > FEW;
        const int32_t best_before = read->best;
        if (many && !list_known(&mapper->table, read, end - i)) return false;
        for (; i < end; i++) {
            const sw_seed_hit *hit = hits + i;
            for (sw_burst ahead = sw_burst_at(i, count); ahead.next < ahead.end; ahead.next++) {
                const uint8_t *bases = setup->reference->bases + (hits[ahead.next].diagonal >> 2);
                __builtin_prefetch(bases);
                __builtin_prefetch(bases + 44);
            }
            if (is_chance(setup, read, hit)) continue;
            const sw_segment *segment =
                sw_segment_at(setup->reference, (uint64_t)(hit->diagonal + (hit->begin + hit->end) / 2));
            if (many ? sw_hash_table_put(&mapper->table, key_of(segment, hit->diagonal, hit->reverse), 0) == 0
                     : sw_is_known(read, segment, hit->diagonal, hit->reverse))
                continue;
            if (!try_hit(mapper, read, hit, segment)) return false;
        }
        if (read->best != best_before && read->place_count > SW_MAX(WORTH_PRUNING, sw_most_alternatives(mapper)))
            prune(read, slack_of(setup, hits[i - 1].owner));
    }
    mapper->profile.hits += count;
    mapper->hits.count = 0;
    sw_profile_lap(&mapper->profile, SW_STAGE_PLACE);
    return true;
}
