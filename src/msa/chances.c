#include "msa/chances.h"

#include <stdlib.h>

bool sw_chances_start(sw_chances *m, size_t rows, size_t columns, size_t cells) {
    if (!sw_reserve(&m->first, rows + 1) || !sw_reserve(&m->cells, cells)) return false;
    m->rows = rows, m->columns = columns, m->cells.count = 0;
    memset(m->first.at, 0, (rows + 1) * sizeof *m->first.at);
    return true;
}

void sw_chances_free(sw_chances *m) {
    free(m->cells.at), free(m->first.at);
    *m = (sw_chances){0};
}

uint32_t sw_start_rows(uint32_t *first, size_t rows) {
    uint32_t at = first[rows];
    for (uint32_t size; rows--; at += size) size = first[rows], first[rows] = at;
    return at;
}

void sw_transpose(const sw_chances *m, uint32_t *first, sw_chance *cells) {
    for (uint32_t k = 0; k < m->first.at[0]; k++) first[m->cells.at[k].column]++;
    sw_start_rows(first, m->columns);
    for (uint32_t r = (uint32_t)m->rows; r--;)
        for (const sw_chance *cell = sw_row_begin(m, r), *end = sw_row_end(m, r); cell < end; cell++)
            cells[first[cell->column]++] = (sw_chance){r, cell->chance};
}
