/* The chain of matched columns with the greatest sum of chances: the most accurate alignment to be expected. */
#ifndef SW_MSA_CHAIN_H
#define SW_MSA_CHAIN_H

#include "msa/chances.h"

typedef struct {
    uint32_t row, column;
} sw_match;

/* Starts zeroed, and can be reused. */
typedef struct {
    SW_ARRAY(sw_match) matches; /* rising, and ending with {rows, columns} */
    float sum;
    SW_ARRAY(uint64_t) best, found;
} sw_chain;

/* False when out of memory. */
bool sw_chain_find(sw_chain *chain, const sw_chances *chances);
void sw_chain_free(sw_chain *chain);

/* Gives each row and column its place in the alignment, and returns its length. Between matches they share places. */
size_t sw_chain_lay_out(const sw_chain *chain, uint32_t *of_rows, uint32_t *of_columns);

#endif
