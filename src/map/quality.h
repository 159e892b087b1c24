/* MAPQ: the odds of every other place, seen or unseen, against the one written. */
#ifndef SW_MAP_QUALITY_H
#define SW_MAP_QUALITY_H

#include "map/relations.h"

/* Of the chosen place. */
int sw_chosen_mapq(const sw_setup *setup, const sw_template *t, const sw_read *read);

/* Of another piece of a split read. */
int sw_piece_mapq(swathe_mapper *mapper, const sw_read *read, sw_place *piece);

#endif
