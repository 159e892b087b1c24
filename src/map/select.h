/* Picks the places that are written besides the chosen one. */
#ifndef SW_MAP_SELECT_H
#define SW_MAP_SELECT_H

#include "map/relations.h"

enum { SW_MOST_PIECES = 16 };

/* The chosen place, then the best for each other part of the read. Returns how many. */
size_t sw_select_pieces(const sw_setup *setup, const sw_read *read, int32_t pieces[SW_MOST_PIECES]);

/* Leaves a piece's alternatives in the mapper's `order`, best first, and sets the best score of any rival.
 * False when out of memory. */
bool sw_select_alternatives(swathe_mapper *mapper, const sw_read *read, int32_t piece, int32_t *runner_up);

#endif
