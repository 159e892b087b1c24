/* Groups too long for a whole matrix of chances are cut to pieces, along the best alignment of their commonest letters.
 */
#ifndef SW_MSA_CUTS_H
#define SW_MSA_CUTS_H

#include "msa/chain.h"
#include "msa/group.h"

/* The pieces' corners, from {0, 0} to the lengths. */
typedef SW_ARRAY(sw_match) sw_cuts;

bool sw_needs_cuts(const sw_side *rows, const sw_side *columns);

/* False when out of memory. */
bool sw_find_cuts(const sw_msa_model *model, const sw_side *rows, const sw_side *columns, sw_cuts *cuts);

#endif
