#include "map/bands.h"

#include "map/compare.h"
#include "map/vote.h"

enum {
    NEAR_REACH = 15,    /* a gap up to this long is found by the band alone */
    SHORTEST_TAIL = 16, /* a clipped end of this length may vote for a diagonal further off */
    LONG_READ = 400,
    CHAIN_PASSES = 4,
    WIDEST_BAND = 1024
};

/* The diagonal that a clipped end prefers, if the gap to it could pay; else the one that it leaves. */
static bool vote_for_tail(swathe_mapper *mapper, const sw_read *read, const sw_place *place, bool left,
                          int64_t *diagonal) {
    const swathe_map_options *options = &mapper->setup.options;
    const int32_t tail = left ? place->begin : read->length - place->end, count = SW_MIN(tail, SW_VOTE_MOST_BASES);
    const int32_t per_base = SW_MAX(SW_MIN(options->gap_extend[0], options->gap_extend[1]), 1);
    const int32_t reach = SW_MIN(options->longest_gap, tail * options->match / per_base);
    const int64_t own = *diagonal = left ? place->diagonal : place->last_diagonal;
    mapper->tallies.count = 0;
    if (tail < SHORTEST_TAIL || reach <= SW_BAND_SLACK) return true;
    const int32_t begin = left ? place->begin - count : place->end;
    const sw_poll poll = {place->segment, own - reach,   own + reach,    own,
                          begin,          begin + count, 3 + count / 64, place->reverse};
    if (!sw_vote(mapper, read, &poll, 2)) return false;
    for (size_t i = 0; i < mapper->tallies.count && *diagonal == own; i++) {
        int32_t shift = mapper->tallies.at[i].offset - reach, gap = SW_MAX(shift, -shift);
        /* Up to 6 bases of a matching stretch lie in no word that votes, and a mismatch takes 4 more. */
        int32_t gain = (4 * mapper->tallies.at[i].votes + 10) * options->match * tail / count;
        if (gain > gap * per_base) *diagonal = own + shift;
    }
    return true;
}

/* Widens a range of diagonals to those of the read's other parts nearby. That follows a long read through many gaps,
 * and shows a short one the way in a tandem repeat, where votes are spread over many diagonals. */
static void chain(const sw_setup *setup, const sw_read *read, const sw_place *place, int64_t *lowest,
                  int64_t *highest) {
    const bool is_long = read->length >= LONG_READ;
    const sw_place *first = read->places + (is_long ? 0 : read->other),
                   *end = is_long ? first + read->place_count : first + 1;
    for (int pass = 0; pass < (is_long ? CHAIN_PASSES : 1); pass++) {
        for (const sw_place *piece = first; piece < end; piece++) {
            if (piece->reverse != place->reverse || piece->segment != place->segment ||
                piece->score < setup->options.least_score || piece->diagonal < *lowest - setup->options.longest_gap ||
                piece->diagonal > *highest + setup->options.longest_gap ||
                llabs(piece->diagonal - place->diagonal) > WIDEST_BAND / 2 || sw_places_compete(read, piece, place))
                continue;
            *lowest = SW_MIN(*lowest, piece->diagonal);
            *highest = SW_MAX(*highest, piece->diagonal);
        }
    }
}

bool sw_plan_band(swathe_mapper *mapper, const sw_read *read, const sw_place *place, sw_extension *band) {
    const sw_setup *setup = &mapper->setup;
    const sw_band_losses *losses = &setup->losses;
    int32_t affordable = 1 + (place->loss - 1 - (int32_t)SW_MIN(losses->deletion_first, losses->insertion_first)) /
                                 (int32_t)SW_MAX(SW_MIN(losses->deletion_next, losses->insertion_next), 1);
    /* A long read has many small gaps, which add up. */
    const int32_t drift = read->length < LONG_READ ? 0 : SW_MIN(read->length / 32, 3 * NEAR_REACH);
    const int32_t reach = SW_MIN(SW_MIN(affordable, NEAR_REACH + drift), setup->options.longest_gap);
    int64_t left, right, lowest = place->diagonal, highest = place->diagonal;
    sw_run run = sw_first_run(place);
    for (uint32_t gap = 1; gap < place->cigar_length; gap += 2) {
        run = sw_next_run(place, run, gap);
        lowest = SW_MIN(lowest, run.diagonal);
        highest = SW_MAX(highest, run.diagonal);
    }
    if (!vote_for_tail(mapper, read, place, true, &left) || !vote_for_tail(mapper, read, place, false, &right))
        return false;
    int64_t far_lowest = SW_MIN(left, right), far_highest = SW_MAX(left, right);
    if (read->other >= 0 && (read->length >= LONG_READ || place == read->places + read->best))
        chain(setup, read, place, &far_lowest, &far_highest);
    const int32_t slack = SW_MIN(SW_BAND_SLACK + drift, reach);
    band->lowest = SW_MIN(lowest - reach, far_lowest - slack);
    band->highest = SW_MAX(highest + reach, far_highest + slack);
    return true;
}

bool sw_widen_band(swathe_mapper *mapper, const sw_read *read, const sw_place *place, sw_extension *band,
                   bool *is_wider) {
    const sw_extension before = *band;
    const bool is_long = read->length >= LONG_READ;
    const int32_t tolerance = is_long ? 2 * NEAR_REACH : SW_BAND_SLACK;
    *is_wider = false;
    if (!is_long && SW_MAX(place->begin, read->length - place->end) < SHORTEST_TAIL) return true;
    if (!sw_plan_band(mapper, read, place, band)) return false;
    *is_wider = (band->lowest + tolerance < before.lowest || band->highest - tolerance > before.highest) &&
                band->highest - band->lowest < WIDEST_BAND;
    return true;
}

bool sw_poll_ends(swathe_mapper *mapper, const sw_read *read, sw_place *place) {
    if (place->polled) return true;
    place->polled = true;
    for (int left = 0; left < 2; left++) {
        const int32_t tail = left ? place->begin : read->length - place->end;
        int64_t diagonal;
        if (tail < 2 * SHORTEST_TAIL) continue;
        if (!vote_for_tail(mapper, read, place, left, &diagonal)) return false;
        if (mapper->tallies.count) continue;
        const int32_t lost = SW_MIN(SW_COST_FREE_BASE * tail, place->cost - place->hope);
        place->hope += lost;
        place->joint_hope += lost;
    }
    return true;
}
