/* Compares a read with the reference along a diagonal, 32 bases at a time. */
#ifndef SW_MAP_COMPARE_H
#define SW_MAP_COMPARE_H

#include "map/state.h"

/* A difference is an offset in the read, times two, plus one if a base on either side is ambiguous. */
static inline int32_t sw_difference_offset(uint32_t difference) { return (int32_t)(difference / 2); }
static inline bool sw_difference_is_ambiguous(uint32_t difference) { return difference & 1; }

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
                    place->cigar ? place->begin + (int32_t)swathe_cigar_length(place->cigar[0]) : place->end};
}

/* The run after the gap that is operation `gap` of the place's CIGAR, where runs and gaps alternate. */
static inline sw_run sw_next_run(const sw_place *place, sw_run run, uint32_t gap) {
    int32_t length = (int32_t)swathe_cigar_length(place->cigar[gap]);
    bool inserted = swathe_cigar_kind_of(place->cigar[gap]) == SWATHE_CIGAR_INSERTION;
    int32_t begin = run.end + (inserted ? length : 0);
    return (sw_run){run.diagonal + (inserted ? -length : length), begin,
                    begin + (int32_t)swathe_cigar_length(place->cigar[gap + 1])};
}

static inline int32_t sw_gap_cost(uint32_t gap) {
    bool inserted = swathe_cigar_kind_of(gap) == SWATHE_CIGAR_INSERTION;
    return SW_COST_GAP + (int32_t)swathe_cigar_length(gap) * (inserted ? SW_COST_FREE_BASE : SW_COST_GAP_BASE);
}

/* Sets the loss, score, cost, hope and ends of the best gapless alignment on the place's diagonal. */
void sw_measure_diagonal(swathe_mapper *mapper, const sw_read *read, sw_place *place);

/* Sets the score and cost of a place with gaps. */
void sw_measure_gapped(swathe_mapper *mapper, const sw_read *read, sw_place *place);

#endif
