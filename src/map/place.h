/* Tries each hit's diagonal, without gaps, and keeps those that could matter as places. */
#ifndef SW_MAP_PLACE_H
#define SW_MAP_PLACE_H

#include "map/relations.h"

/* Uses up the mapper's `hits`, in which each read's are together. False when out of memory. */
bool sw_place_hits(swathe_mapper *mapper);

/* The least loss of an alignment with a gap: one that loses no more needs no extension. */
static inline int32_t sw_least_gap_loss(const sw_setup *setup) {
    return (int32_t)SW_MIN(setup->losses.deletion_first, setup->losses.insertion_first);
}

#endif
