/* Sparse matrices of the chances that columns are aligned. */
#ifndef SW_MSA_CHANCES_H
#define SW_MSA_CHANCES_H

#include "base/array.h"
#include "simd/posterior.h"

/* The last row comes first: row r has the cells from first.at[r + 1] up to first.at[r], in no order. Starts zeroed, and
 * can be reused. */
typedef struct {
    SW_ARRAY(sw_chance) cells;
    SW_ARRAY(uint32_t) first;
    size_t rows, columns;
} sw_chances;

static inline sw_chance *sw_row_begin(const sw_chances *m, size_t row) { return m->cells.at + m->first.at[row + 1]; }
static inline sw_chance *sw_row_end(const sw_chances *m, size_t row) { return m->cells.at + m->first.at[row]; }

/* Empties it, and makes room for so many cells. False when out of memory. */
bool sw_chances_start(sw_chances *chances, size_t rows, size_t columns, size_t cells);
void sw_chances_free(sw_chances *chances);

/* Turns the rows' sizes into their starts, from first[rows] on, and returns where the last ends. Filling each row
 * through first[r]++ then completes the matrix. */
uint32_t sw_start_rows(uint32_t *first, size_t rows);

/* Adds a row for each column of `m`, from cells[first[m->columns]] on. Their sizes in `first` start at 0. */
void sw_transpose(const sw_chances *m, uint32_t *first, sw_chance *cells);

#endif
