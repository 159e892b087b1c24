#include "map/proof.h"

#include "map/compare.h"

enum { BITS_PER_LOAD = 56, SHORTEST_PIECE = 25, CHANCE_SCORE = 20 };

/* What it costs another place not to match the phrases that lie whole in a stretch that matches here. */
static int32_t phrases_within(const sw_setup *setup, const sw_read *read, bool reverse, sw_run exact) {
    int32_t bound = 0, last = -1;
    for (int32_t at = exact.begin; at <= exact.end; at += BITS_PER_LOAD) {
        uint64_t position = (uint64_t)(exact.diagonal + at);
        uint64_t ends = sw_load_word(setup->reference->phrase_ends + position / 8) >> position % 8;
        for (ends &= sw_low_bits((unsigned)SW_MIN(exact.end + 1 - at, BITS_PER_LOAD)); ends; ends &= ends - 1) {
            int32_t end = at + __builtin_ctzll(ends);
            if (last >= 0)
                bound += sw_break_cost(setup, read, reverse ? read->length - end : last,
                                       reverse ? read->length - last : end);
            last = end;
        }
    }
    return bound;
}

static void prove(swathe_mapper *mapper, const sw_read *read, sw_place *place) {
    const sw_setup *setup = &mapper->setup;
    place->proved = true;
    place->phrase_bound = place->inner_cost = 0;
    sw_run run = sw_first_run(place);
    for (uint32_t gap = 1;; gap += 2) {
        sw_run exact = run;
        for (size_t i = 0, count = place->loss ? sw_list_differences(mapper, read, place->reverse, run) : 0; i < count;
             i++) {
            int32_t cost = sw_difference_cost(setup, read, place->reverse, mapper->differences.at[i]);
            place->inner_cost += cost > SW_COST_OF_JUNK ? cost : 0;
            exact.end = sw_difference_offset(mapper->differences.at[i]);
            if (exact.end - exact.begin >= SW_FLOOR_SPAN)
                place->phrase_bound += phrases_within(setup, read, place->reverse, exact);
            exact.begin = exact.end + 1;
        }
        exact.end = run.end;
        place->phrase_bound += phrases_within(setup, read, place->reverse, exact);
        if (gap >= place->cigar_length) return;
        place->inner_cost += sw_gap_cost(place->cigar[gap]);
        run = sw_next_run(place, run, gap);
    }
}

/* The bases that are not junk from `begin` to `end`, counted from the 5' end. */
static int32_t sound_bases(const sw_setup *setup, const sw_read *read, int32_t begin, int32_t end) {
    int32_t count = 0;
    for (int32_t i = begin; i < end; i++) count += setup->errors.mismatch[read->qualities[i]] > SW_COST_OF_JUNK;
    return count;
}

static int32_t cost_of_clip(int32_t sound) { return sound ? SW_COST_BREAK + SW_COST_FREE_BASE * sound : 0; }

/* A search that ran out without a proof has still found every place that shares a seed with the read, but for those in
 * repeats. So an unseen place is unlikely, as far as the read is no repeat and its place more than chance. */
static int32_t margin_without_proof(const sw_setup *setup, const sw_read *read, const sw_place *place) {
    int32_t aligned = place->end - place->begin, score = place->score / setup->options.match;
    int32_t margin =
        SW_MIN(2 * (score - CHANCE_SCORE), SW_MOST_MAPQ) * SW_MAX(aligned - read->repeat_bases, 0) / aligned;
    return SW_MAX(margin * score / aligned, 0);
}

int32_t sw_piece_margin(swathe_mapper *mapper, const sw_read *read, sw_place *piece) {
    if (!piece->proved) prove(mapper, read, piece);
    return SW_MAX(piece->phrase_bound - piece->inner_cost, margin_without_proof(&mapper->setup, read, piece));
}

static bool has_other_piece(const sw_setup *setup, const sw_read *read, const sw_place *first) {
    for (const sw_place *place = read->places; place < read->places + read->place_count; place++)
        if (place->score >= setup->options.least_score && !sw_places_compete(read, place, first)) return true;
    return false;
}

void sw_bound_unseen(swathe_mapper *mapper, const sw_template *t, sw_read *read) {
    const sw_setup *setup = &mapper->setup;
    read->has_open_end = false;
    if (read->best < 0) {
        /* A read that lies nowhere is no reason to doubt its mate. */
        read->margin = read->exhausted ? setup->unpaired_cost : -sw_nowhere_cost(read);
        return;
    }
    sw_place *best = read->places + read->best;
    if (!best->proved) prove(mapper, read, best);
    int32_t cost = best->inner_cost;
    if (best->end - best->begin < read->length) {
        /* What lies past the end of the fragment is adapter. */
        const int32_t fragment = t->paired && t->distance > 0 ? SW_MIN(t->distance, read->length) : read->length;
        const int32_t head = sound_bases(setup, read, 0, sw_read_begin(read, best));
        const int32_t tail = sound_bases(setup, read, sw_read_end(read, best), fragment);
        cost = SW_MIN(cost + cost_of_clip(head) + cost_of_clip(tail), best->cost);
        const int32_t shortest = SW_MIN(SHORTEST_PIECE, setup->options.least_score / setup->options.match);
        read->has_open_end = !read->exhausted && SW_MAX(head, tail) >= SW_MAX(shortest, setup->seed_length) &&
                             (read->searches < 2 || !has_other_piece(setup, read, best));
    }
    /* Once the clipped part has been searched, what counts is whether the aligned part could be elsewhere. */
    read->margin = SW_MAX(read->bound - cost, best->phrase_bound - (read->searches ? best->inner_cost : cost));
    if (read->exhausted) read->margin = SW_MAX(read->margin, margin_without_proof(setup, read, best));
}
