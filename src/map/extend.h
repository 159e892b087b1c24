/* Tries gaps: places are queued, and then aligned in bands, many at a time. All calls are false when out of memory. */
#ifndef SW_MAP_EXTEND_H
#define SW_MAP_EXTEND_H

#include "map/state.h"

/* Queues a place that has not been extended. */
bool sw_queue_extension(swathe_mapper *mapper, sw_place_ref at);

/* Queues each read's chosen place, and up to `most` others that gaps could bring near it. */
bool sw_queue_contenders(swathe_mapper *mapper, sw_template *t, size_t most);

/* Whether gaps could bring the place near enough to the chosen ones to be felt. */
static inline bool sw_is_contender(const sw_setup *setup, const sw_template *t, const sw_place *place) {
    return !place->extended && place->joint - (place->cost - place->hope) < t->total + setup->wanted_margin;
}

bool sw_extend_queued(swathe_mapper *mapper);

#endif
