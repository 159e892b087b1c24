/* Finds where part of a read fits in a small stretch of the reference, by letting its 4-base words vote for diagonals.
 * That sees through many mismatches, and shows a gap as two diagonals. */
#ifndef SW_MAP_VOTE_H
#define SW_MAP_VOTE_H

#include "map/relations.h"

typedef struct {
    const sw_segment *segment;
    int64_t lowest, highest; /* diagonals */
    int64_t likeliest;       /* settles ties */
    int32_t begin, end;      /* the offsets that vote: at most SW_VOTE_MOST_BASES */
    int32_t least_votes;
    bool reverse;
} sw_poll;

/* Leaves the `most` best in the mapper's `tallies`, best first, with offsets from `lowest`. Those with under a third of
 * the winner's votes are left out. False when out of memory. */
bool sw_vote(swathe_mapper *mapper, const sw_read *read, const sw_poll *poll, size_t most);

#endif
