/* Compares a read with the reference along a diagonal, 32 bases at a time. */
#ifndef SW_MAP_COMPARE_H
#define SW_MAP_COMPARE_H

#include "map/relations.h"

/* A difference is an offset in the read, times two, plus one if a base on either side is ambiguous. */
static inline int32_t sw_difference_offset(uint32_t difference) { return (int32_t)(difference / 2); }
static inline bool sw_difference_is_ambiguous(uint32_t difference) { return difference & 1; }

/* Counts the marks of sw_differing_bases in each half of the word, into the low byte of that half. */
static inline uint64_t sw_count_by_halves(uint64_t marks) {
    marks = (marks + (marks >> 2)) & 0x3333333333333333;
    return ((marks + (marks >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x01010101 >> 24 & 0x000000ff000000ff;
}

/* How many of up to 16 packed bases differ. */
static inline int32_t sw_count_differing(const uint8_t *a, int64_t a_from, const uint8_t *b, int64_t b_from,
                                         int32_t count) {
    const uint64_t marks = sw_differing_bases(sw_bases_at(a, a_from), sw_bases_at(b, b_from));
    return (int32_t)sw_count_by_halves(marks & sw_low_bits(2 * (unsigned)count));
}

/* A stretch of aligned bases without a gap. */
typedef struct {
    int64_t diagonal;
    int32_t begin, end;
} sw_run;

/* Lists a run's differences in order, in the mapper's `differences`, and returns how many. The run is not empty, and
 * lies inside the reference. */
size_t sw_list_differences(swathe_mapper *mapper, const sw_read *read, bool reverse, sw_run run);

static inline int32_t sw_difference_cost(const sw_setup *setup, const sw_read *read, bool reverse,
                                         uint32_t difference) {
    int32_t offset = sw_difference_offset(difference);
    uint8_t quality = read->qualities[reverse ? read->length - 1 - offset : offset];
    return setup->errors.mismatch[sw_difference_is_ambiguous(difference) ? 0 : quality];
}

/* The place's first run. */
static inline sw_run sw_first_run(const sw_place *place) {
    return (sw_run){place->diagonal, place->begin,
                    place->cigar_length ? place->begin + (int32_t)swathe_cigar_length(place->cigar[0]) : place->end};
}

/* The run after the gap that is operation `gap` of the place's CIGAR, where runs and gaps alternate. */
static inline sw_run sw_next_run(const sw_place *place, sw_run run, uint32_t gap) {
    int32_t length = (int32_t)swathe_cigar_length(place->cigar[gap]);
    bool inserted = swathe_cigar_kind_of(place->cigar[gap]) == SWATHE_CIGAR_INSERTION;
    int32_t begin = run.end + (inserted ? length : 0);
    return (sw_run){run.diagonal + (inserted ? -length : length), begin,
                    begin + (int32_t)swathe_cigar_length(place->cigar[gap + 1])};
}

static inline int32_t sw_clip_cost(int32_t bases) { return bases ? SW_COST_BREAK + SW_COST_FREE_BASE * bases : 0; }

static inline int32_t sw_gap_cost(uint32_t gap) {
    bool inserted = swathe_cigar_kind_of(gap) == SWATHE_CIGAR_INSERTION;
    return SW_COST_GAP + (int32_t)swathe_cigar_length(gap) * (inserted ? SW_COST_FREE_BASE : SW_COST_GAP_BASE);
}

/* Whether any of the read lies in the place's segment, as surveying and measuring need. */
static inline bool sw_touches_segment(const sw_read *read, const sw_place *place) {
    return place->diagonal < (int64_t)place->segment[1].begin &&
           place->diagonal + read->length > (int64_t)place->segment[0].begin;
}

/* A first look at a diagonal, in blocks of 16 bases. */
typedef struct {
    sw_run run;             /* without the blocks at either end that no alignment would reach */
    int32_t differing;      /* in the whole read, ambiguous bases aside; -1 if they were not counted */
    int32_t core_differing; /* in the blocks that any good alignment here covers */
} sw_survey;

sw_survey sw_survey_diagonal(const sw_setup *setup, const sw_read *read, const sw_place *place);

/* Sets the loss, score, cost, hope and ends of the best gapless alignment within the survey's run. */
void sw_measure_diagonal(swathe_mapper *mapper, const sw_read *read, sw_place *place, sw_survey survey);

/* Sets the score and cost of a place with gaps. */
void sw_measure_gapped(swathe_mapper *mapper, const sw_read *read, sw_place *place);

#endif
