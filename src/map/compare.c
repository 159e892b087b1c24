#include "map/compare.h"

enum { BLOCK = 16, LONGEST_BY_BLOCKS = 512 };

/* Both bits of each of the 32 bases from `position` that is ambiguous. `run` is the first that ends after them. */
static uint64_t ambiguous_in_reference(const sw_ambiguity *run, int64_t position) {
    uint64_t marks = 0;
    for (; (int64_t)run->begin < position + SW_WORD_BASES; run++) {
        int64_t end = SW_MIN((int64_t)(run->begin + run->length) - position, SW_WORD_BASES);
        for (int64_t at = SW_MAX((int64_t)run->begin - position, 0); at < end; at++) marks |= (uint64_t)3 << 2 * at;
    }
    return marks;
}

static inline bool has_ambiguous(const sw_reference *reference, sw_run run) {
    return (int64_t)sw_ambiguity_after(reference, (uint64_t)(run.diagonal + run.begin))->begin < run.diagonal + run.end;
}

size_t sw_list_differences(swathe_mapper *mapper, const sw_read *read, bool reverse, sw_run run) {
    const sw_reference *reference = mapper->setup.reference;
    const sw_ambiguity *ambiguity = sw_ambiguity_after(reference, (uint64_t)(run.diagonal + run.begin));
    const bool any_ambiguous = read->ambiguous[0] || (int64_t)ambiguity->begin < run.diagonal + run.end;
    const uint64_t *bases = read->bases[reverse];
    uint32_t *restrict out = mapper->differences.at;
    uint64_t wanted = UINT64_MAX << run.begin % SW_WORD_BASES * 2;
    for (int32_t at = run.begin & -SW_WORD_BASES; at < run.end; at += SW_WORD_BASES, wanted = UINT64_MAX) {
        uint64_t differing =
            sw_differing_bases(bases[at / SW_WORD_BASES], sw_bases_at(reference->bases, run.diagonal + at));
        uint64_t ambiguous = 0;
        if (any_ambiguous) {
            ambiguous = ambiguous_in_reference(ambiguity, run.diagonal + at);
            if (read->ambiguous[0]) ambiguous |= read->ambiguous[reverse][at / SW_WORD_BASES];
            /* An ambiguous base is marked by its upper bit, and so gets an odd number. */
            differing = (differing & ~ambiguous) | (ambiguous & ~SW_LOW_BIT_OF_EACH_BASE);
        }
        if (run.end - at < SW_WORD_BASES) wanted &= sw_low_bits(2 * (unsigned)(run.end - at));
        for (differing &= wanted; differing; differing &= differing - 1)
            *out++ = 2 * (uint32_t)at + (uint32_t)__builtin_ctzll(differing);
    }
    return (size_t)(out - mapper->differences.at);
}

/* The best local score along an alignment, taken a difference at a time. */
typedef struct {
    int32_t current, best, matched_from;
} local_score;

static inline void score_up_to(local_score *score, int32_t match, int32_t offset, int32_t penalty, int32_t resume) {
    score->current += match * (offset - score->matched_from);
    score->best = SW_MAX(score->best, score->current);
    score->current = SW_MAX(score->current - penalty, 0);
    score->matched_from = resume;
}

/* The least cost of a read along an alignment that may break off at either end. */
typedef struct {
    int32_t current, best;
} least_cost;

static inline void cost_up_to(least_cost *cost, int32_t length, int32_t offset, int32_t added, int32_t resume) {
    cost->best = SW_MIN(cost->best, cost->current + SW_COST_BREAK + SW_COST_FREE_BASE * (length - offset));
    cost->current = SW_MIN(cost->current + added, SW_COST_BREAK + SW_COST_FREE_BASE * resume);
}

static inline int32_t loss_of(const sw_setup *setup, uint32_t difference) {
    return (int32_t)(sw_difference_is_ambiguous(difference) ? setup->losses.ambiguous : setup->losses.mismatch);
}

/* Stretches a run to the read's ends, as far as the segment allows. */
static inline int32_t first_offset(const sw_place *place, int64_t diagonal) {
    return (int32_t)SW_MAX((int64_t)place->segment[0].begin - diagonal, 0);
}
static inline int32_t last_offset(const sw_read *read, const sw_place *place, int64_t diagonal) {
    return (int32_t)SW_MIN((int64_t)place->segment[1].begin - diagonal, read->length);
}

/* A gap could stand in for each clipped end. If most of the read were on another diagonal, that would be found too. */
static int32_t hope_of(const sw_read *read, const sw_place *place, int32_t inner_cost) {
    int32_t clipped = read->length - (place->end - place->begin);
    int32_t gaps = (place->begin > 0) + (place->end < read->length);
    int32_t hope = inner_cost + gaps * (SW_COST_GAP + SW_COST_GAP_BASE) + 2 * SW_MAX(clipped - read->length / 2, 0);
    return SW_MIN(hope, place->cost);
}

/* On a long read some blocks would match by chance, so it is trimmed by whole words, and more strictly. */
static sw_run trim_long_run(const sw_setup *setup, const sw_read *read, bool reverse, sw_run run) {
    int32_t first = -1, last = 0;
    for (int32_t at = 0; at + SW_WORD_BASES <= read->length; at += SW_WORD_BASES) {
        const uint64_t counts = sw_count_by_halves(sw_differing_bases(
            read->bases[reverse][at / SW_WORD_BASES], sw_bases_at(setup->reference->bases, run.diagonal + at)));
        if (3 * ((counts + (counts >> 32)) & 0xff) > SW_WORD_BASES) continue;
        first = first < 0 ? at : first;
        last = at;
    }
    return first < 0 ? run
                     : (sw_run){run.diagonal, SW_MAX(first - SW_WORD_BASES, 0),
                                SW_MIN(last + 2 * SW_WORD_BASES, read->length)};
}

sw_survey sw_survey_diagonal(const sw_setup *setup, const sw_read *read, const sw_place *place) {
    sw_survey survey = {
        {place->diagonal, first_offset(place, place->diagonal), last_offset(read, place, place->diagonal)}, -1, 0};
    if (survey.run.end - survey.run.begin < read->length || !setup->surveys) return survey;
    if (read->length > LONGEST_BY_BLOCKS) {
        survey.run = trim_long_run(setup, read, place->reverse, survey.run);
        return survey;
    }
    const uint64_t *bases = read->bases[place->reverse];
    uint64_t good = 0; /* a bit for each block of which more than half matches */
    int32_t sums[LONGEST_BY_BLOCKS / BLOCK + 1], blocks = sums[0] = 0;
    for (int32_t at = 0; at < read->length; at += SW_WORD_BASES, blocks += 2) {
        uint64_t marks = sw_differing_bases(*bases++, sw_bases_at(setup->reference->bases, place->diagonal + at));
        if (read->length - at < SW_WORD_BASES) marks &= sw_low_bits(2 * (unsigned)(read->length - at));
        const uint64_t counts = sw_count_by_halves(marks);
        const int32_t low = (uint8_t)counts, high = (int32_t)(counts >> 32);
        good |= (uint64_t)((2 * low < SW_MIN(read->length - at, BLOCK)) |
                           (2 * high < SW_MIN(read->length - at - BLOCK, BLOCK)) << 1)
                << blocks;
        sums[blocks + 1] = sums[blocks] + low;
        sums[blocks + 2] = sums[blocks + 1] + high;
    }
    survey.differing = sums[blocks];
    if (!good) return survey;
    const int32_t first = __builtin_ctzll(good), last = 63 - __builtin_clzll(good);
    survey.run.begin = SW_MAX(first - 1, 0) * BLOCK;
    survey.run.end = SW_MIN((last + 2) * BLOCK, read->length);
    /* Only a stretch of good blocks is sure to be aligned as one, and its outer blocks may be clipped. */
    if (last > first + 1 && good + ((uint64_t)1 << first) == (uint64_t)2 << last)
        survey.core_differing = sums[last] - sums[first + 1];
    return survey;
}

/* Two mismatches near an end are too few to be clipped, but may be a gap. Returns what that would save. */
static inline int32_t saved_by_end_gap(const sw_setup *setup, const sw_read *read, bool reverse, const uint32_t *pair) {
    const int32_t both =
        sw_difference_cost(setup, read, reverse, pair[0]) + sw_difference_cost(setup, read, reverse, pair[1]);
    return SW_MAX(both - SW_COST_GAP - SW_COST_GAP_BASE, 0);
}

void sw_measure_diagonal(swathe_mapper *mapper, const sw_read *read, sw_place *place, sw_survey survey) {
    const sw_setup *setup = &mapper->setup;
    const int32_t length = read->length, match = setup->options.match;
    const sw_run run = survey.run;
    const bool exact = !survey.differing && !read->ambiguous[0] && !has_ambiguous(setup->reference, run);
    const size_t count = exact ? 0 : sw_list_differences(mapper, read, place->reverse, run);
    place->last_diagonal = place->diagonal;
    place->proved_to = 0;
    if (!count && run.end - run.begin == length) {
        place->begin = place->loss = place->cost = place->hope = 0;
        place->end = length;
        place->score = match * length;
        return;
    }
    const int32_t start_clip = setup->options.clip[place->reverse], end_clip = setup->options.clip[!place->reverse];
    local_score score = {.matched_from = run.begin};
    least_cost cost = {sw_clip_cost(run.begin), SW_NO_COST};
    /* The alignment of least loss that is still open, and the best that has ended. Ties go to the longer. */
    struct {
        int32_t loss, begin, end, inner_cost;
    } open = {run.begin ? start_clip + match * run.begin : 0, run.begin, 0, 0}, best = {SW_NO_COST, 0, 0, 0};
    for (size_t i = 0; i < count; i++) {
        const uint32_t difference = mapper->differences.at[i];
        const int32_t offset = sw_difference_offset(difference), loss = loss_of(setup, difference);
        const int32_t added = sw_difference_cost(setup, read, place->reverse, difference);
        score_up_to(&score, match, offset, loss - match, offset + 1);
        cost_up_to(&cost, length, offset, added, offset + 1);
        int32_t ended = open.loss + end_clip + match * (length - offset), restarted = start_clip + match * (offset + 1);
        if (ended <= best.loss && offset > open.begin) best = open, best.loss = ended, best.end = offset;
        bool restart = restarted < open.loss + loss;
        open.loss = restart ? restarted : open.loss + loss;
        open.begin = restart ? offset + 1 : open.begin;
        open.inner_cost = restart ? 0 : open.inner_cost + added;
    }
    score_up_to(&score, match, run.end, 0, run.end);
    open.loss += run.end < length ? end_clip + match * (length - run.end) : 0;
    if (open.loss <= best.loss && run.end > open.begin) best = open, best.end = run.end;
    place->begin = best.begin;
    place->end = best.end;
    place->loss = best.loss;
    place->score = score.best;
    place->cost = SW_MIN(cost.best, cost.current + sw_clip_cost(length - run.end));
    place->hope = hope_of(read, place, best.inner_cost);
    if (count < 2 || place->hope < place->cost) return;
    const uint32_t *last_two = mapper->differences.at + count - 2;
    if (sw_difference_offset(mapper->differences.at[1]) < BLOCK)
        place->hope -= saved_by_end_gap(setup, read, place->reverse, mapper->differences.at);
    else if (sw_difference_offset(*last_two) >= length - BLOCK)
        place->hope -= saved_by_end_gap(setup, read, place->reverse, last_two);
}

void sw_measure_gapped(swathe_mapper *mapper, const sw_read *read, sw_place *place) {
    const sw_setup *setup = &mapper->setup;
    const swathe_map_options *options = &setup->options;
    sw_run run = sw_first_run(place);
    run.begin = first_offset(place, run.diagonal); /* a clipped end may still be the likelier for matching here */
    local_score score = {.matched_from = run.begin};
    least_cost cost = {sw_clip_cost(run.begin), SW_NO_COST};
    for (uint32_t gap = 1;; gap += 2) {
        if (gap == place->cigar_length) run.end = last_offset(read, place, run.diagonal);
        for (size_t i = 0, count = sw_list_differences(mapper, read, place->reverse, run); i < count; i++) {
            uint32_t difference = mapper->differences.at[i];
            int32_t offset = sw_difference_offset(difference);
            score_up_to(&score, options->match, offset, loss_of(setup, difference) - options->match, offset + 1);
            cost_up_to(&cost, read->length, offset, sw_difference_cost(setup, read, place->reverse, difference),
                       offset + 1);
        }
        if (gap == place->cigar_length) break;
        sw_run next = sw_next_run(place, run, gap);
        bool inserted = next.begin > run.end;
        int32_t penalty = options->gap_open[inserted] +
                          options->gap_extend[inserted] * (int32_t)swathe_cigar_length(place->cigar[gap]);
        score_up_to(&score, options->match, run.end, penalty, next.begin);
        cost_up_to(&cost, read->length, run.end, sw_gap_cost(place->cigar[gap]), next.begin);
        run = next;
    }
    score_up_to(&score, options->match, run.end, 0, run.end);
    place->last_diagonal = run.diagonal;
    place->score = score.best;
    place->cost = SW_MIN(cost.best, cost.current + sw_clip_cost(read->length - run.end));
    place->proved_to = 0;
}
