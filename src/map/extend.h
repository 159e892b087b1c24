/* Tries gaps: places are queued, and then aligned in bands, many at a time. All calls are false when out of memory. */
#ifndef SW_MAP_EXTEND_H
#define SW_MAP_EXTEND_H

#include "map/relations.h"

/* Queues a place that has not been extended. */
bool sw_queue_extension(swathe_mapper *mapper, sw_place_ref at);

bool sw_extend_queued(swathe_mapper *mapper);

#endif
