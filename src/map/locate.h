/* Turns the rows that seeding found into diagonals. */
#ifndef SW_MAP_LOCATE_H
#define SW_MAP_LOCATE_H

#include "map/seed.h"

/* Completes the mapper's `hits` from its `rows`, and puts each read's together. False when out of memory. */
bool sw_locate_hits(swathe_mapper *mapper, const sw_seeding *plan);

#endif
