/* Places at which two long sequences are surely aligned, found in about linear time. */
#ifndef SW_MSA_ANCHORS_H
#define SW_MSA_ANCHORS_H

#include "msa/chain.h"

#include <swathe/align.h>

/* Makes the chain's matches the middles of the most words, in one order, that each sequence has just once and around
 * which the two are alike. False when out of memory. */
bool sw_chain_unique_words(bool nucleotide, const swathe_sequence pair[2], sw_chain *chain);

#endif
