/* Seeks a read in the window beside a place of its mate. Both calls leave hits, and are false when out of memory. */
#ifndef SW_MAP_RESCUE_H
#define SW_MAP_RESCUE_H

#include "map/relations.h"

/* Beside the best place of each active pair that has places for one mate only, with a few bases of the other. */
bool sw_rescue_quickly(swathe_mapper *mapper);

/* With the whole read, beside every place where that could change the outcome: at most `most` for each mate. */
bool sw_rescue(swathe_mapper *mapper, size_t most);

#endif
