/* Checks a read and packs it for the other stages. */
#ifndef SW_MAP_ENCODE_H
#define SW_MAP_ENCODE_H

#include "map/relations.h"

/* The input's letters and qualities must be followed by SW_PADDING readable bytes. On failure `reason` says what is
 * wrong with the read, but not which it is. */
swathe_status sw_encode_read(swathe_mapper *mapper, const swathe_read *input, sw_read *read, swathe_error *reason);

/* Cuts bases from the 3' end. */
void sw_shorten_read(sw_read *read, int32_t length);

/* The number that settles the template's ties. */
uint64_t sw_template_hash(sw_template *t);

#endif
