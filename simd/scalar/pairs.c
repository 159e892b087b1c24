/* Gotoh's recurrence, one cell at a time: the definition of what the vector shapes compute. */
#include "simd/pairs.h"

static int32_t diagonal(const sw_diagonal *d) {
    const sw_rules rules = *d->rules;
    const int pieces = rules.pieces == 2 ? 2 : 1;
    const int32_t *scores = d->scores, low = d->low, high = d->high, first = d->first;
    int32_t *cells = d->cells, highest = SW_NO_SCORE;
    int32_t *across[2] = {d->across[0], d->across[1]}, *down[2] = {d->down[0], d->down[1]};
    for (int32_t row = d->last; row >= first; row--) {
        if (row < low || row > high) {
            cells[row] = SW_NO_SCORE;
            for (int p = 0; p < pieces; p++) across[p][row] = down[p][row] = SW_NO_SCORE;
            continue;
        }
        int32_t cell = sw_most(cells[row - 1] + scores[row], SW_NO_SCORE);
        for (int p = 0; p < pieces; p++) cell = sw_most(cell, sw_most(across[p][row], down[p][row - 1]));
        for (int p = 0; p < pieces; p++) {
            across[p][row] = sw_most(across[p][row], cell - rules.open[p]) - rules.extend[p];
            down[p][row] = sw_most(down[p][row - 1], cell - rules.open[p]) - rules.extend[p];
        }
        cells[row] = cell;
        highest = sw_most(highest, cell);
    }
    return highest;
}

static int32_t find(const void *cells, int32_t low, int32_t cell) {
    while (((const int32_t *)cells)[low] != cell) low++;
    return low;
}

const sw_pair_kernels sw_pairs_scalar = {{[2] = {1, NULL, NULL, diagonal, find}}, .encode = sw_encode_bytewise};
