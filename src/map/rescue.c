#include "map/rescue.h"

#include "map/circle.h"
#include "map/seed.h"
#include "map/shortlist.h"
#include "map/vote.h"
#include "simd/burst.h"

enum { QUICK_BASES = 35, QUICK_VOTES = 6, QUICK_HITS = 2, VOTES = 4, HITS = 12, MOST_LINES_AHEAD = 6 };

static inline sw_poll window_of(const sw_setup *setup, const sw_read *read, const sw_place *anchor,
                                const sw_read *mate) {
    const sw_insert_model *insert = &setup->insert;
    const int64_t from = sw_five_prime(read, anchor);
    if (anchor->reverse)
        return (sw_poll){anchor->segment, from - insert->most, from - insert->least,
                         .likeliest = from - insert->median};
    const int64_t start = from - mate->length;
    return (sw_poll){anchor->segment, start + insert->least, start + insert->most, start + insert->median,
                     .reverse = true};
}

/* Inlined by force, since compilers drop a call that does nothing but prefetch. */
static inline __attribute__((always_inline)) void prefetch_window(const sw_setup *setup, sw_place_ref anchor) {
    const sw_read *read = anchor.owner->reads + anchor.mate, *mate = anchor.owner->reads + !anchor.mate;
    const sw_poll window = window_of(setup, read, read->places + anchor.place, mate);
    const uint8_t *bases = setup->reference->bases + (SW_MAX(window.lowest, 0) >> 2);
    int64_t lines = SW_MIN((window.highest - window.lowest + mate->length) / 256 + 2, MOST_LINES_AHEAD);
    for (int64_t line = 0; line < MOST_LINES_AHEAD; line++) __builtin_prefetch(bases + 64 * SW_MIN(line, lines - 1));
}

static bool add_winners(swathe_mapper *mapper, sw_place_ref anchor, const sw_poll *poll, size_t most) {
    if (!sw_vote(mapper, anchor.owner->reads + !anchor.mate, poll, most) || !sw_reserve_more(&mapper->hits, most))
        return false;
    const int32_t middle = poll->begin + (poll->end - poll->begin) / 2;
    for (size_t i = 0; i < mapper->tallies.count; i++)
        mapper->hits.at[mapper->hits.count++] = (sw_seed_hit){
            poll->lowest + mapper->tallies.at[i].offset, anchor.owner, middle, middle, !anchor.mate, poll->reverse};
    return true;
}

static bool search_window(swathe_mapper *mapper, sw_place_ref anchor, bool quick) {
    const sw_setup *setup = &mapper->setup;
    const sw_read *read = anchor.owner->reads + anchor.mate, *mate = anchor.owner->reads + !anchor.mate;
    sw_poll poll = window_of(setup, read, read->places + anchor.place, mate);
    const int32_t count = SW_MIN(mate->length, quick ? QUICK_BASES : SW_VOTE_MOST_BASES);
    const int32_t first = quick ? sw_first_sound_offset(setup, mate, count) : 0;
    if (first < 0) return true;
    poll.begin = poll.reverse ? mate->length - first - count : first;
    poll.end = poll.begin + count;
    poll.least_votes = quick ? QUICK_VOTES : SW_MIN(VOTES, ((int32_t)sw_full_vote((size_t)count) + 1) / 2 + 1);
    if (!add_winners(mapper, anchor, &poll, quick ? QUICK_HITS : HITS)) return false;
    if (!sw_contig_is(setup, poll.segment->contig, SWATHE_CONTIG_CIRCULAR)) return true;
    int64_t shift;
    poll.segment = sw_across_origin(setup, poll.segment, poll.lowest, poll.highest + mate->length, &shift);
    if (!poll.segment) return true;
    poll.lowest += shift;
    poll.highest += shift;
    poll.likeliest += shift;
    return add_winners(mapper, anchor, &poll, quick ? QUICK_HITS : HITS);
}

static bool search_windows(swathe_mapper *mapper, bool quick) {
    const size_t count = mapper->anchors.count;
    for (size_t i = 0; i < count; i++) {
        for (sw_burst ahead = sw_burst_at(i, count); ahead.next < ahead.end; ahead.next++)
            prefetch_window(&mapper->setup, mapper->anchors.at[ahead.next]);
        if (!search_window(mapper, mapper->anchors.at[i], quick)) return false;
    }
    mapper->profile.windows += count;
    mapper->anchors.count = 0;
    sw_profile_lap(&mapper->profile, SW_STAGE_RESCUE);
    return true;
}

static bool can_be_rescued(const sw_setup *setup, const sw_read *read) {
    return read->length >= setup->seed_length && read->length * setup->options.match >= setup->options.least_score;
}

bool sw_rescue_quickly(swathe_mapper *mapper) {
    if (mapper->setup.options.no_rescue) return true;
    if (!sw_reserve(&mapper->anchors, mapper->active.count)) return false;
    for (size_t i = 0; i < mapper->active.count; i++) {
        sw_template *t = mapper->active.at[i];
        uint8_t mate = t->reads[0].best < 0;
        if (t->count == 2 && t->reads[mate].best >= 0 && can_be_rescued(&mapper->setup, t->reads + !mate))
            mapper->anchors.at[mapper->anchors.count++] = (sw_place_ref){t, t->reads[mate].best, mate};
    }
    return search_windows(mapper, true);
}

/* A window matters if its anchor and a mate that has not been seen could together come near the chosen total. */
static bool queue_anchors(swathe_mapper *mapper, sw_template *t, uint8_t mate, size_t most) {
    const sw_setup *setup = &mapper->setup;
    sw_read *read = t->reads + mate, *other = t->reads + !mate;
    if (read->best < 0) return true;
    int32_t limit = t->total + sw_wanted_margin(setup, t) - (sw_best_cost(other) + other->margin);
    limit = SW_MIN(limit, sw_best_cost(read) + setup->unpaired_cost + setup->wanted_margin);
    const bool possible = can_be_rescued(setup, other);
    sw_shortlist list;
    sw_shortlist_start(&list, most);
    for (int32_t i = 0; i < read->place_count; i++) {
        sw_place *place = read->places + i;
        if (place->searched || place->hope >= limit ||
            (place->cost >= limit && place->hope > read->least_hope + setup->wanted_margin))
            continue;
        if (possible) sw_shortlist_offer(&list, place->cost, i);
        else place->searched = t->changed = true;
    }
    for (size_t i = 0; i < list.count; i++) {
        read->places[list.items[i]].searched = t->changed = true;
        if (!sw_push(&mapper->anchors, (sw_place_ref){t, list.items[i], mate})) return false;
    }
    return true;
}

bool sw_rescue(swathe_mapper *mapper, size_t most) {
    if (mapper->setup.options.no_rescue) return true;
    for (size_t i = 0; i < mapper->active.count; i++) {
        sw_template *t = mapper->active.at[i];
        if (t->count == 2 && !(queue_anchors(mapper, t, 0, most) && queue_anchors(mapper, t, 1, most))) return false;
    }
    return search_windows(mapper, false);
}
