/* Alignment in a whole table, without vectors: for any gap costs, for ties, and for further local alignments. */
#ifndef SW_ALIGN_TABLE_H
#define SW_ALIGN_TABLE_H

#include "align/aligner.h"

/* On SWATHE_ERR_LIMIT, `err` holds just the reason. */
swathe_status sw_table_check_size(const swathe_aligner *aligner, const sw_pair *pair, swathe_error *err);

/* Leaves the cells at the start of aligner->table. False when out of memory or cancelled. */
bool sw_align_in_table(swathe_aligner *aligner, sw_pair *pair, swathe_pairing *result);

#endif
