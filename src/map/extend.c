#include "map/extend.h"

#include "map/compare.h"
#include "map/shortlist.h"
#include "map/vote.h"

enum {
    NEAR_REACH = 15,    /* a gap up to this long is found by the band alone */
    SHORTEST_TAIL = 16, /* a clipped end of this length may vote for a diagonal further off */
    SLACK = 7,          /* around such a diagonal */
    MOST_ROUNDS = 8,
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
    if (tail < SHORTEST_TAIL || reach <= SLACK) return true;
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

/* Sets the band around the place's path, wide enough for any near gap that could lower its loss, and for its ends. */
static bool plan_band(swathe_mapper *mapper, const sw_read *read, const sw_place *place, sw_extension *band) {
    const sw_setup *setup = &mapper->setup;
    const sw_band_losses *losses = &setup->losses;
    int32_t affordable = 1 + (place->loss - 1 - (int32_t)SW_MIN(losses->deletion_first, losses->insertion_first)) /
                                 (int32_t)SW_MAX(SW_MIN(losses->deletion_next, losses->insertion_next), 1);
    const int32_t drift =
        read->length < LONG_READ ? 0 : SW_MIN(read->length / 32, 3 * NEAR_REACH); /* a long read has many small gaps */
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
    const int32_t slack = SW_MIN(SLACK + drift, reach);
    band->lowest = SW_MIN(lowest - reach, far_lowest - slack);
    band->highest = SW_MAX(highest + reach, far_highest + slack);
    return true;
}

bool sw_queue_extension(swathe_mapper *mapper, sw_place_ref at) {
    sw_read *read = at.owner->reads + at.mate;
    sw_place *place = read->places + at.place;
    sw_extension band = {.at = at};
    place->extended = true;
    read->extensions++;
    place->hope = place->cost;
    at.owner->changed = true;
    return plan_band(mapper, read, place, &band) && sw_push(&mapper->extensions, band);
}

/* Whether the place lies well inside a band that is queued for its read, from `first` on, and so needs none. */
static bool is_in_band(const swathe_mapper *mapper, size_t first, const sw_read *read, const sw_place *place) {
    for (const sw_extension *band = mapper->extensions.at + first;
         band < mapper->extensions.at + mapper->extensions.count; band++)
        if (read->places[band->at.place].reverse == place->reverse &&
            read->places[band->at.place].segment == place->segment && place->diagonal >= band->lowest + SLACK &&
            place->diagonal <= band->highest - SLACK)
            return true;
    return false;
}

/* Gives up the hope that rests on a long clipped end which matches no diagonal nearby. Voting is cheaper than a band.
 */
static bool poll_ends(swathe_mapper *mapper, const sw_read *read, sw_place *place) {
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

bool sw_queue_contenders(swathe_mapper *mapper, sw_template *t, size_t most) {
    t->changed = true;
    for (uint8_t mate = 0; mate < t->count; mate++) {
        sw_read *read = t->reads + mate;
        const int32_t lead = read->chosen >= 0 ? read->chosen : read->best;
        sw_shortlist list;
        sw_shortlist_start(&list, most + 1);
        for (int32_t i = 0; i < read->place_count; i++) {
            sw_place *place = read->places + i;
            if (i != lead && sw_is_contender(&mapper->setup, t, read, place) && !poll_ends(mapper, read, place))
                return false;
            if (i == lead ? !place->extended : sw_is_contender(&mapper->setup, t, read, place))
                sw_shortlist_offer(&list, i == lead ? -1 : place->joint_hope, i);
        }
        for (size_t i = 0, first = mapper->extensions.count; i < list.count; i++) {
            sw_place *place = read->places + list.items[i];
            if (is_in_band(mapper, first, read, place)) place->hope = place->cost;
            else if (!sw_queue_extension(mapper, (sw_place_ref){t, list.items[i], mate})) return false;
        }
    }
    return true;
}

/* Spreads packed bases to a byte each, XORed with `flip`. Writes up to 7 more than `count`. */
static void unpack(const uint8_t *bases, int64_t from, size_t count, uint64_t flip, uint8_t *codes) {
    for (size_t at = 0; at < count; at += SW_WORD_BASES) {
        uint64_t word = sw_bases_at(bases, from + (int64_t)at) ^ flip;
        for (size_t part = at; part < SW_MIN(at + SW_WORD_BASES, count); part += 8, word >>= 16) {
            uint64_t spread = ((word & 0xff) | (word & 0xff00) << 24);
            spread = (spread | spread << 12) & 0x000f000f000f000f;
            spread = (spread | spread << 6) & 0x0303030303030303;
            memcpy(codes + part, &spread, sizeof spread);
        }
    }
}

static void write_query(const sw_read *read, bool reverse, uint8_t *codes) {
    unpack((const uint8_t *)read->bases[reverse], 0, (size_t)read->length, UINT64_MAX, codes);
    for (int32_t i = 0; read->ambiguous[0] && i < read->length; i++)
        if (sw_base_at((const uint8_t *)read->ambiguous[reverse], (uint64_t)i)) codes[i] = SW_BAND_AMBIGUOUS;
}

static void write_target(const sw_reference *reference, const sw_segment *segment, int64_t from, int64_t to,
                         uint8_t *codes) {
    const int64_t begin = SW_MAX(from, (int64_t)segment[0].begin), end = SW_MIN(to, (int64_t)segment[1].begin);
    unpack(reference->bases, begin, (size_t)(end - begin), 0, codes + (begin - from));
    if (begin > from) memset(codes, SW_BAND_OUTSIDE, (size_t)(begin - from));
    if (end < to) memset(codes + (end - from), SW_BAND_OUTSIDE, (size_t)(to - end));
    for (const sw_ambiguity *run = sw_ambiguity_after(reference, (uint64_t)begin); (int64_t)run->begin < end; run++)
        for (int64_t at = SW_MAX((int64_t)run->begin, begin); at < SW_MIN((int64_t)(run->begin + run->length), end);
             at++)
            codes[at - from] = SW_BAND_AMBIGUOUS;
}

static bool prepare_fit(swathe_mapper *mapper, const sw_extension *band, sw_fit *fit) {
    const sw_setup *setup = &mapper->setup;
    const sw_read *read = band->at.owner->reads + band->at.mate;
    const sw_place *place = read->places + band->at.place;
    const uint32_t length = (uint32_t)read->length, width = (uint32_t)(band->highest - band->lowest + 1);
    uint8_t *query = sw_arena_take(&mapper->codes, 2 * length + 2 * width + 8 + sw_fit_overread(length));
    if (!query) return false;
    uint8_t *target = query + length + 8;
    sw_arena_shrink(&mapper->codes, query, 2 * length + width + 16); /* the rest need only be readable */
    write_query(read, place->reverse, query);
    write_target(setup->reference, place->segment, band->lowest, band->lowest + length + width - 1, target);
    *fit = (sw_fit){query,
                    target,
                    length,
                    width,
                    (uint32_t)setup->options.clip[place->reverse],
                    (uint32_t)setup->options.clip[!place->reverse],
                    .loss_to_beat = (uint32_t)place->loss};
    return true;
}

static bool adopt_fit(swathe_mapper *mapper, const sw_extension *band, const sw_fit *fit) {
    sw_read *read = band->at.owner->reads + band->at.mate;
    sw_place *place = read->places + band->at.place;
    const sw_place before = *place;
    const int64_t diagonal = band->lowest + fit->target_begin - fit->query_begin;
    for (const sw_place *known = read->places; known < read->places + read->place_count; known++)
        if (known->diagonal == diagonal && known->reverse == place->reverse && known->segment == place->segment &&
            known->loss <= (int32_t)fit->loss)
            return true;
    place->diagonal = diagonal;
    place->cigar = NULL;
    place->cigar_length = 0;
    if (fit->cigar_length == 1) {
        sw_measure_diagonal(mapper, read, place, sw_survey_diagonal(&mapper->setup, read, place));
        if (place->end <= place->begin || place->loss >= before.loss)
            *place = before; /* the fit held nothing that matches */
    } else {
        uint32_t *cigar = sw_arena_take(&mapper->block_memory, fit->cigar_length * sizeof *cigar);
        if (!cigar) return false;
        place->cigar = memcpy(cigar, mapper->fitter.cigars.at + fit->cigar, fit->cigar_length * sizeof *cigar);
        place->cigar_length = (uint32_t)fit->cigar_length;
        place->begin = (int32_t)fit->query_begin;
        place->end = (int32_t)fit->query_end;
        place->loss = (int32_t)fit->loss;
        sw_measure_gapped(mapper, read, place);
    }
    /* The place is as likely as its likeliest reading, though bwa's scores may prefer to write another. */
    place->hope = place->cost = SW_MIN(place->cost, before.cost);
    sw_rank_place(read, band->at.place);
    if (read->best != band->at.place || place->cost == before.cost) return true;
    if (!before.cigar) {
        read->gapless.begin = sw_read_begin(read, &before);
        read->gapless.end = sw_read_end(read, &before);
        read->gapless.cost = before.cost;
    }
    read->gain = SW_MAX(read->gapless.cost - place->cost, 0);
    for (int32_t i = 0; i < read->place_count; i++) sw_share_gain(read, read->places + i);
    return true;
}

/* Runs the queue once. A place that gained, and whose ends now point outside its band, stays queued with a wider one.
 */
static bool run_round(swathe_mapper *mapper) {
    const size_t count = mapper->extensions.count;
    sw_arena_reset(&mapper->codes);
    if (!sw_reserve(&mapper->fits, count)) return false;
    for (size_t i = 0; i < count; i++)
        if (!prepare_fit(mapper, &mapper->extensions.at[i], &mapper->fits.at[i])) return false;
    if (!sw_fit_all(&mapper->fitter, mapper->fits.at, count)) return false;
    mapper->profile.extensions += count;
    mapper->extensions.count = 0;
    for (size_t i = 0; i < count; i++) {
        const sw_extension band = mapper->extensions.at[i];
        const sw_read *read = band.at.owner->reads + band.at.mate;
        const sw_place *place = read->places + band.at.place;
        const sw_fit *fit = &mapper->fits.at[i];
        if (!fit->found) continue;
        if (!adopt_fit(mapper, &band, fit)) return false;
        if (place->loss != (int32_t)fit->loss) continue;
        if (read->length < LONG_READ && SW_MAX(place->begin, read->length - place->end) < SHORTEST_TAIL) continue;
        sw_extension wider = band;
        if (!plan_band(mapper, read, place, &wider)) return false;
        const int32_t tolerance = read->length < LONG_READ ? SLACK : 2 * NEAR_REACH;
        bool moved = wider.lowest + tolerance < band.lowest || wider.highest - tolerance > band.highest;
        if (moved && wider.highest - wider.lowest < WIDEST_BAND)
            mapper->extensions.at[mapper->extensions.count++] = wider;
    }
    return true;
}

bool sw_extend_queued(swathe_mapper *mapper) {
    for (int round = 0; round < MOST_ROUNDS && mapper->extensions.count; round++)
        if (!run_round(mapper)) return false;
    mapper->extensions.count = 0;
    mapper->profile.cells += mapper->fitter.cells_filled;
    mapper->fitter.cells_filled = 0;
    sw_profile_lap(&mapper->profile, SW_STAGE_EXTEND);
    return true;
}
