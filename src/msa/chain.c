#include "msa/chain.h"

#include <stdlib.h>

void sw_chain_free(sw_chain *chain) { free(chain->matches.at), free(chain->best.at), free(chain->found.at); }

/* A link is a chain's sum above 1 + its first cell, so that links compare as their sums do. 0 is the empty chain. */
static inline float sum_of(uint64_t link) {
    const uint32_t bits = (uint32_t)(link >> 32);
    float sum;
    memcpy(&sum, &bits, sizeof sum);
    return sum;
}

static inline uint64_t link_to(uint32_t cell, float sum) {
    uint32_t bits;
    memcpy(&bits, &sum, sizeof bits);
    return (uint64_t)bits << 32 | (cell + 1);
}

bool sw_chain_find(sw_chain *chain, const sw_chances *m) {
    if (!sw_reserve(&chain->best, m->columns + 1) || !sw_reserve(&chain->found, m->first.at[0]) ||
        !sw_reserve(&chain->matches, m->rows + 1))
        return false;
    /* A Fenwick tree of the best chain that starts in each column or a later one. */
    uint64_t *best = memset(chain->best.at, 0, (m->columns + 1) * sizeof *best), *rest = chain->found.at, whole = 0;
    const sw_chance *cells = m->cells.at;
    for (size_t row = m->rows; row--;) {
        const uint32_t begin = m->first.at[row + 1], end = m->first.at[row];
        for (uint32_t k = begin; k < end; k++) {
            uint64_t link = 0;
            for (size_t at = m->columns - 1 - cells[k].column; at; at &= at - 1) link = SW_MAX(link, best[at]);
            rest[k] = link;
        }
        for (uint32_t k = begin; k < end; k++) {
            const uint64_t link = link_to(k, sum_of(rest[k]) + cells[k].chance);
            whole = SW_MAX(whole, link);
            for (size_t at = m->columns - cells[k].column; at <= m->columns; at += at & -at)
                best[at] = SW_MAX(best[at], link);
        }
    }
    chain->sum = sum_of(whole);
    chain->matches.count = 0;
    for (uint32_t next = (uint32_t)whole, row = 0; next; next = (uint32_t)rest[next - 1]) {
        while (m->first.at[row + 1] >= next) row++;
        chain->matches.at[chain->matches.count++] = (sw_match){row, cells[next - 1].column};
    }
    chain->matches.at[chain->matches.count++] = (sw_match){(uint32_t)m->rows, (uint32_t)m->columns};
    return true;
}

size_t sw_chain_lay_out(const sw_chain *chain, uint32_t *of_rows, uint32_t *of_columns) {
    uint32_t row = 0, column = 0, place = 0;
    for (size_t k = 0; k < chain->matches.count; k++) {
        const sw_match match = chain->matches.at[k];
        const uint32_t room = SW_MAX(match.row - row, match.column - column);
        /* What comes before the first match stands next to it. */
        for (uint32_t at = k ? place : room - match.row; row < match.row;) of_rows[row++] = at++;
        for (uint32_t at = k ? place : room - match.column; column < match.column;) of_columns[column++] = at++;
        place += room;
        if (k + 1 < chain->matches.count) of_rows[row++] = of_columns[column++] = place++;
    }
    return place;
}
