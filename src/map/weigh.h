/* Weighs a template's chosen places against all others, seen and unseen: whether the search may stop. */
#ifndef SW_MAP_WEIGH_H
#define SW_MAP_WEIGH_H

#include "map/relations.h"

/* Chooses the template's places, and sets `settled` and `needs_extension`. False when out of memory. */
bool sw_weigh(swathe_mapper *mapper, sw_template *t);

/* Ends the search of each read for which going on is not worth it: its unseen places cost `enough` more than the chosen
 * one, or could only be true with more differences than reads have. */
void sw_end_searches(const sw_setup *setup, sw_template *t, int32_t enough);

#endif
