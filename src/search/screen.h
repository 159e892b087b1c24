/* Screens DNA seeds before X-drop extension, which costs a hundred times as much. */
#ifndef SW_SEARCH_SCREEN_H
#define SW_SEARCH_SCREEN_H

#include "search/gapped.h"
#include "search/seeds.h"

/* Keeps, in order, those of the frame's seeds whose surroundings align better than by chance, with the query masked.
 * False when out of memory. */
bool sw_screen_seeds(sw_gapped *gapped, const sw_named *targets, sw_search_seed *seeds, size_t *count);

#endif
