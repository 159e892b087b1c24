/* Kernels over the letters and qualities of a read. Each may read and write SW_WIDEST_VECTOR + 8 bytes past the end. */
#ifndef SW_SIMD_READS_H
#define SW_SIMD_READS_H

#include "simd/tiers.h"

enum { SW_FLOOR_SPAN = 8, SW_LOWEST_QUALITY = '!', SW_HIGHEST_QUALITY = '~', SW_VOTE_MOST_BASES = 259 };

typedef struct {
    int32_t offset; /* of the first voting base, from the first base of `reference` */
    int32_t votes;
} sw_tally;

/* Each of the read's 4-base words votes for the offsets at which the reference has it at a byte boundary. */
typedef struct {
    const uint8_t *read, *reference; /* packed */
    size_t first, count;             /* the read's bases that vote: from 7 to SW_VOTE_MOST_BASES of them */
    size_t columns;                  /* offsets from -3 to 4 * (columns - 1) are tried */
    uint8_t least_votes;             /* above 0 */
} sw_ballot;

/* The votes of an offset at which every base matches. */
static inline size_t sw_full_vote(size_t count) { return (count - 3) / 4; }

typedef struct {
    /* Packs the letters. False, leaving `packed` undefined, unless all are upper-case A, C, G or T. */
    bool (*pack)(const char *letters, size_t length, uint8_t *packed);
    /* floors[i] is the least of qualities i to i + SW_FLOOR_SPAN - 1, where all exist. False if one is out of range. */
    bool (*floor_qualities)(const char *qualities, size_t length, uint8_t *floors);
    /* Both write exactly `length` bytes. The letters must be ones that `pack` accepts. */
    void (*reverse)(const char *from, size_t length, char *to);
    void (*reverse_complement)(const char *from, size_t length, char *to);
    /* Lists the offsets with enough votes, in no set order, and returns how many: at most 4 * columns. */
    size_t (*vote)(const sw_ballot *ballot, sw_tally *tallies);
} sw_read_kernels;

static inline const sw_read_kernels *sw_read_kernels_for(swathe_tier tier) {
    SW_RETURN_TIER_TABLE(sw_read_kernels, sw_reads, tier);
}

#endif
