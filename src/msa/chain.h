/* The chain of matched columns with the greatest sum of chances: the most accurate alignment to be expected. */
#ifndef SW_MSA_CHAIN_H
#define SW_MSA_CHAIN_H

#include "base/array.h"
#include "simd/posterior.h"

/* A sparse matrix, the last row first: row r has the cells from first.at[r + 1] up to first.at[r], in no order. */
typedef struct {
    SW_ARRAY(sw_chance) cells;
    SW_ARRAY(uint32_t) first;
    size_t rows, columns;
} sw_chances;

void sw_chances_free(sw_chances *chances);

/* Turns the rows' sizes into their starts, from first[rows] on, and returns where the last ends. Filling each row
 * through first[r]++ then completes the matrix. */
static inline uint32_t sw_start_rows(uint32_t *first, size_t rows) {
    uint32_t at = first[rows];
    for (uint32_t size; rows--; at += size) size = first[rows], first[rows] = at;
    return at;
}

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
