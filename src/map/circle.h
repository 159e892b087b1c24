/* Circular contigs. The index holds them cut at the origin, so what runs off one end is sought again at the other. */
#ifndef SW_MAP_CIRCLE_H
#define SW_MAP_CIRCLE_H

#include "map/relations.h"

static inline bool sw_contig_is(const sw_setup *setup, uint64_t contig, unsigned flag) {
    return setup->options.contig_flags && setup->options.contig_flags[contig] & flag;
}

/* For positions from `begin` to `end`, counted on from a segment of a circular contig: if they cross its origin,
 * returns the segment at the other end, and sets what moves a position there. Else NULL. */
const sw_segment *sw_across_origin(const sw_setup *setup, const sw_segment *segment, int64_t begin, int64_t end,
                                   int64_t *shift);

/* If the newest place runs off its circular contig, adds the rest of the read at the other end. Neither then pays for
 * the break. False when out of memory. */
bool sw_continue_past_origin(swathe_mapper *mapper, sw_read *read);

#endif
