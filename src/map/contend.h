/* Which of a read's rivals are worth extending. */
#ifndef SW_MAP_CONTEND_H
#define SW_MAP_CONTEND_H

#include "map/relations.h"

/* Gaps are tried at a rival only if they could bring it this near. */
enum { SW_CONTENDING_COST = 40 };

/* Queues each read's chosen place, and up to `most` others that gaps could bring near it. False when out of memory. */
bool sw_queue_contenders(swathe_mapper *mapper, sw_template *t, size_t most);

/* Whether gaps could bring the place near enough to the chosen ones to change the choice, or MAPQ by much. */
static inline bool sw_is_contender(const sw_setup *setup, const sw_template *t, const sw_read *read,
                                   const sw_place *place) {
    const int32_t wanted = sw_wanted_margin(setup, t);
    return !place->extended && place->hope < place->cost &&
           place->joint_hope < t->total + wanted - (SW_MOST_MAPQ - SW_CONTENDING_COST) &&
           (place->polled || place->hope < read->least_hope + 2 * wanted);
}

#endif
