#include "map/proof.h"

#include "map/compare.h"
#include "map/phred.h"

enum {
    BITS_PER_LOAD = 56,
    SPARE_MARGIN = 30 /* for the insert size */,
    SHARED_BASES = 4 /* that two pieces may both match, by chance */
};

/* Adds to `bound`, until it is `enough`, what it costs another place not to match the phrases that lie whole in a
 * stretch that matches here. */
static inline int32_t add_phrases(const sw_setup *setup, const sw_read *read, bool reverse, sw_run exact, int32_t bound,
                                  int32_t enough) {
    for (int32_t at = exact.begin, last = -1; at <= exact.end && bound < enough; at += BITS_PER_LOAD) {
        uint64_t position = (uint64_t)(exact.diagonal + at);
        uint64_t ends = sw_load_word(setup->reference->phrase_ends + position / 8) >> position % 8;
        for (ends &= sw_low_bits((unsigned)SW_MIN(exact.end + 1 - at, BITS_PER_LOAD)); ends && bound < enough;
             ends &= ends - 1) {
            const int32_t end = at + __builtin_ctzll(ends), first = reverse ? read->length - end : last;
            if (last >= 0) bound += sw_break_cost(setup, read, first, first + end - last);
            last = end;
        }
    }
    return bound;
}

/* Sets the place's `inner_cost`, and its `phrase_bound` as far as `enough`. */
static void prove(swathe_mapper *mapper, const sw_read *read, sw_place *place, int32_t enough) {
    const sw_setup *setup = &mapper->setup;
    if (place->proved_to >= enough) return;
    int32_t bound = 0, inner_cost = 0;
    sw_run run = sw_first_run(place);
    for (uint32_t gap = 1;; gap += 2) {
        const size_t count = place->loss ? sw_list_differences(mapper, read, place->reverse, run) : 0;
        sw_run exact = run;
        for (size_t i = 0; i <= count; i++, exact.begin = exact.end + 1) {
            exact.end = i < count ? sw_difference_offset(mapper->differences.at[i]) : run.end;
            const int32_t cost =
                i < count ? sw_difference_cost(setup, read, place->reverse, mapper->differences.at[i]) : 0;
            inner_cost += cost > SW_COST_OF_JUNK ? cost : 0;
            if (exact.end - exact.begin >= SW_FLOOR_SPAN)
                bound = add_phrases(setup, read, place->reverse, exact, bound, enough);
        }
        if (gap >= place->cigar_length) break;
        inner_cost += sw_gap_cost(place->cigar[gap]);
        run = sw_next_run(place, run, gap);
    }
    place->phrase_bound = bound;
    place->inner_cost = inner_cost;
    place->proved_to = bound < enough ? SW_NO_COST : bound;
}

/* The most that pieces between `begin` and `end` add up to, without overlapping. */
static int32_t pieces_within(const sw_read *read, int32_t begin, int32_t end) {
    int32_t total = 0;
    for (sw_read_piece *piece = read->pieces; piece < read->pieces + read->piece_count && piece->end <= end; piece++) {
        if (piece->begin >= begin) {
            const sw_read_piece *after = piece; /* the first that overlaps it */
            while (after > read->pieces && after[-1].end > piece->begin) after--;
            total = SW_MAX(total, piece->cost + (after > read->pieces ? after[-1].total : 0));
        }
        piece->total = total;
    }
    return total;
}

/* By how much any other place differs more from the part of the read that is aligned here. */
static int32_t inner_margin(const sw_read *read, sw_place *place) {
    const int32_t pieces = pieces_within(read, sw_read_begin(read, place), sw_read_end(read, place));
    const int32_t margin = SW_MAX(place->phrase_bound, pieces) - place->inner_cost;
    place->margin = SW_MAX(place->margin, margin);
    return place->margin ? place->margin : margin;
}

/* The bases that are not junk from `begin` to `end`, counted from the 5' end. */
static int32_t sound_bases(const sw_setup *setup, const sw_read *read, int32_t begin, int32_t end) {
    int32_t count = 0;
    for (int32_t i = begin; i < end; i++) count += setup->errors.mismatch[read->qualities[i]] > SW_COST_OF_JUNK;
    return count;
}

/* What is claimed when a search ends without a proof. An unseen place is unlikely as far as the read lies outside
 * repeats, or the search would hardly have missed it; and no more than this one fits better than chance. The weights
 * are fitted to keep MAPQ calibrated on simulated reads. */
static int32_t margin_without_proof(const sw_setup *setup, const sw_read *read, const sw_place *place) {
    const int32_t aligned = place->end - place->begin, score = place->score / setup->options.match;
    const int32_t plain = read->plain_bases - (read->length - aligned); /* at the least, in the aligned part */
    const int32_t missed = sw_phred(read->miss) * aligned / read->length;
    const int32_t evidence = SW_MAX(3 * plain / 4, SW_MAX(missed - 10, (missed + place->phrase_bound) / 2));
    return SW_MAX(SW_MIN(SW_MIN(evidence, 2 * (score - setup->chance_score)), SW_MOST_MAPQ) * (aligned + score) /
                      (2 * aligned),
                  0);
}

int32_t sw_piece_margin(swathe_mapper *mapper, const sw_read *read, sw_place *piece) {
    prove(mapper, read, piece, SW_NO_COST);
    return SW_MAX(inner_margin(read, piece), margin_without_proof(&mapper->setup, read, piece));
}

/* Whether a second piece has been found that is hardly in doubt. */
static bool has_other_piece(swathe_mapper *mapper, const sw_read *read) {
    if (read->other < 0 || read->places[read->other].score < mapper->setup.options.least_score) return false;
    sw_place *piece = read->places + read->other;
    prove(mapper, read, piece, SW_NO_COST);
    return read->searches >= 2 || (read->searches && inner_margin(read, piece) >= SW_MOST_MAPQ / 2);
}

/* Returns the cost of the best place's clips, junk aside, and opens those that could hold a piece of their own. */
static int32_t open_clipped_ends(swathe_mapper *mapper, sw_read *read) {
    const sw_setup *setup = &mapper->setup;
    const sw_place *best = read->places + read->best;
    const int32_t begin = sw_read_begin(read, best), end = sw_read_end(read, best);
    const int32_t head = sound_bases(setup, read, 0, begin), tail = sound_bases(setup, read, end, read->length);
    const int32_t shortest =
        SW_MAX(setup->options.least_score / setup->options.match - SHARED_BASES, setup->seed_length);
    if (!read->exhausted && SW_MAX(head, tail) >= shortest && !has_other_piece(mapper, read)) {
        read->open_begin = head >= shortest ? 0 : SW_MAX(end - SHARED_BASES, 0);
        read->open_end = tail >= shortest ? read->length : SW_MIN(begin + SHARED_BASES, read->length);
    }
    return sw_clip_cost(head) + sw_clip_cost(tail);
}

void sw_bound_unseen(swathe_mapper *mapper, const sw_template *t, sw_read *read) {
    const sw_setup *setup = &mapper->setup;
    read->open_begin = read->open_end = 0;
    if (read->best < 0 || (read->chosen < 0 && read->exhausted)) {
        /* A read that lies nowhere is no reason to doubt its mate. */
        read->margin = read->exhausted ? setup->unpaired_cost : -sw_nowhere_cost(read);
        return;
    }
    sw_place *best = read->places + read->best;
    /* Most templates need no more than a few phrases. */
    const bool at_a_glance =
        !read->searches && (t->paired || t->count == 1) && read->place_count == 1 && read->family <= SW_SMALL_FAMILY;
    prove(mapper, read, best, at_a_glance ? best->cost + sw_wanted_margin(setup, t) + SPARE_MARGIN : SW_NO_COST);
    read->margin = inner_margin(read, best);
    if (best->end - best->begin < read->length) {
        const int32_t cost = SW_MIN(best->inner_cost + open_clipped_ends(mapper, read), best->cost);
        /* Once the clipped part has been searched, it is enough that the aligned part could not be elsewhere. */
        if (!read->searches) read->margin = best->phrase_bound - cost;
        read->margin = SW_MAX(read->margin, pieces_within(read, 0, read->length) - cost);
    }
    if (read->exhausted) read->margin = SW_MAX(read->margin, margin_without_proof(setup, read, best));
}
