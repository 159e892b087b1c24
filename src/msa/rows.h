/* From the places of columns to the rows of an alignment. */
#ifndef SW_MSA_ROWS_H
#define SW_MSA_ROWS_H

#include "profile/alignment.h"

/* Refuses an alignment that would not fit in memory. */
swathe_status sw_check_room(size_t rows, size_t columns, swathe_error *err);

/* Adds a row with letter i at places[i]. Unless `aligned`, its gaps are not counted. False when out of memory. */
bool sw_place_row(sw_draft *draft, const swathe_row *row, bool aligned, const uint32_t *places, size_t columns);

/* Releases the draft. `fits` is false if memory ran out while it was made. */
swathe_status sw_finish_rows(sw_draft *draft, bool fits, bool nucleotide, swathe_alignment **out, swathe_error *err);

#endif
