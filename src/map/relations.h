/* How a read's places relate to it and to each other, and what they cost. */
#ifndef SW_MAP_RELATIONS_H
#define SW_MAP_RELATIONS_H

#include "map/state.h"

#include <stdlib.h>

enum {
    SW_SAME_LOCUS_SHIFT = 15, /* alignments whose diagonals are this close are two readings of one place */
    SW_SAME_CLIP_SHIFT = 12   /* those whose ends are this close, in all, break off for the same reason */
};

/* Where the read's next place goes, before it is counted; NULL when out of memory. */
static inline sw_place *sw_room_for_place(swathe_mapper *mapper, sw_read *read) {
    if (read->place_count == read->place_capacity) {
        read->place_capacity = read->place_count ? 4 * read->place_count : 1;
        read->places = sw_arena_move(&mapper->block_memory, read->places, (size_t)read->place_count * sizeof(sw_place),
                                     (size_t)read->place_capacity * sizeof(sw_place));
        if (!read->places) return NULL;
    }
    return read->places + read->place_count;
}

/* A diagonal can run through several segments, and is a place of its own in each. */
static inline bool sw_is_known(const sw_read *read, const sw_segment *segment, int64_t diagonal, bool reverse) {
    for (const sw_place *place = read->places; place < read->places + read->place_count; place++)
        if ((place->diagonal == diagonal || place->last_diagonal == diagonal) && place->reverse == reverse &&
            place->segment == segment)
            return true;
    return false;
}

/* The aligned offsets, counted from the read's 5' end. */
static inline int32_t sw_read_begin(const sw_read *read, const sw_place *place) {
    return place->reverse ? read->length - place->end : place->begin;
}
static inline int32_t sw_read_end(const sw_read *read, const sw_place *place) {
    return place->reverse ? read->length - place->begin : place->end;
}

/* Whether two places claim mostly the same part of the read. */
static inline bool sw_places_compete(const sw_read *read, const sw_place *a, const sw_place *b) {
    int32_t shared =
        SW_MIN(sw_read_end(read, a), sw_read_end(read, b)) - SW_MAX(sw_read_begin(read, a), sw_read_begin(read, b));
    return 2 * shared >= SW_MIN(a->end - a->begin, b->end - b->begin);
}

static inline bool sw_same_locus(const sw_place *a, const sw_place *b) {
    return a->reverse == b->reverse && a->segment == b->segment &&
           SW_MIN(a->diagonal, a->last_diagonal) <= SW_MAX(b->diagonal, b->last_diagonal) + SW_SAME_LOCUS_SHIFT &&
           SW_MIN(b->diagonal, b->last_diagonal) <= SW_MAX(a->diagonal, a->last_diagonal) + SW_SAME_LOCUS_SHIFT;
}

static inline bool sw_is_rival(const sw_read *read, const sw_place *place, const sw_place *of) {
    return !sw_same_locus(place, of) && sw_places_compete(read, place, of);
}

/* The position of the read's 5' end, were it not clipped: before its first base, or after its last. */
static inline int64_t sw_five_prime(const sw_read *read, const sw_place *place) {
    return place->reverse ? place->last_diagonal + read->length : place->diagonal;
}

/* Brings the read's `best`, `other` and `least_hope` up to date with a place that is new or has improved. */
static inline void sw_rank_place(sw_read *read, int32_t index) {
    const sw_place *place = read->places + index;
    read->least_hope = SW_MIN(read->least_hope, place->hope);
    if (read->best < 0 || place->cost < read->places[read->best].cost) {
        const int32_t before = read->best;
        read->best = index;
        if (before >= 0 && !sw_places_compete(read, place, read->places + before)) read->other = before;
    } else if ((read->other < 0 || place->cost < read->places[read->other].cost) &&
               !sw_places_compete(read, place, read->places + read->best)) {
        read->other = index;
    }
    if (read->other >= 0 && sw_places_compete(read, read->places + read->other, read->places + read->best))
        read->other = -1;
}

/* A place that fits as the best did without gaps is likely a copy, and to gain as much from them. */
static inline void sw_share_gain(const sw_read *read, sw_place *place) {
    if (!read->gain || place->extended || place->cost > read->gapless.cost + SW_MOST_MAPQ) return;
    if (abs(sw_read_begin(read, place) - read->gapless.begin) + abs(sw_read_end(read, place) - read->gapless.end) >
        SW_SAME_CLIP_SHIFT)
        return;
    place->hope = SW_MIN(place->hope, SW_MAX(place->cost - read->gain, SW_COST_GAP));
    place->polled = true;
}

/* What it is worth that the template costs `difference` more, of which one read has `own`. Where mates overlap, the
 * other may have counted the same variant. */
static inline int32_t sw_discounted(const sw_template *t, int32_t own, int32_t difference) {
    return difference - SW_MAX(SW_MIN(own, difference - own), 0) * t->overlap / SW_FULL_OVERLAP;
}

/* The difference in the template's cost at which another place no longer matters. */
static inline int32_t sw_wanted_margin(const sw_setup *setup, const sw_template *t) {
    return setup->wanted_margin + setup->wanted_margin * t->overlap / SW_FULL_OVERLAP;
}

/* The cost of a read that lies nowhere. */
static inline int32_t sw_nowhere_cost(const sw_read *read) { return SW_COST_BREAK + SW_COST_FREE_BASE * read->length; }

static inline int32_t sw_best_cost(const sw_read *read) {
    return read->best < 0 ? sw_nowhere_cost(read) : read->places[read->best].cost;
}

/* The least that it costs a place not to match the bases from `begin` to `end`, counted from the 5' end. */
static inline int32_t sw_break_cost(const sw_setup *setup, const sw_read *read, int32_t begin, int32_t end) {
    int32_t last = SW_MAX(end - SW_FLOOR_SPAN, 0);
    uint8_t least = SW_MIN(read->floors[SW_MIN(begin, last)], read->floors[last]);
    least = SW_MIN(least, read->floors[SW_MIN(begin + SW_FLOOR_SPAN, last)]);
    for (int32_t at = begin + 2 * SW_FLOOR_SPAN; at < last; at += SW_FLOOR_SPAN)
        least = SW_MIN(least, read->floors[at]);
    return setup->errors.cheapest_break[least];
}

#endif
