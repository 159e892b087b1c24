/* The anti-diagonal shape: no cell of an anti-diagonal depends on another. simd/sweep.c chooses the rows. */
#include "simd/gotoh.h"

/* The top in the lanes from `low` to `high`, and the bottom in the others. */
SPECIALISED vec ceiling_between(int bytes, int32_t low, int32_t high) {
#define SIXTEEN(x) x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x
#define WIDEST(x) SIXTEEN(x), SIXTEEN(x), SIXTEEN(x), SIXTEEN(x)
    static const int8_t window[3 * SW_WIDEST_VECTOR] = {WIDEST(0), WIDEST(-1), WIDEST(0)};
    const int32_t lanes = VEC_BYTES / bytes;
    vec from = vec_load(window + SW_WIDEST_VECTOR - sw_least(sw_most(low, 0), lanes) * bytes);
    vec to = vec_load(window + 2 * SW_WIDEST_VECTOR - sw_least(sw_most(high + 1, 0), lanes) * bytes);
    return vec_xor(vec_and(from, to), cells_bottom(bytes));
}

/* Fills one vector from `row` up, and returns it. */
SPECIALISED vec fill_vector(int bytes, int pieces, bool plain, cell_place place, const sw_diagonal *d, const costs *c,
                            int32_t row) {
    const ptrdiff_t at = (ptrdiff_t)row * bytes;
    vec ceiling = place == AT_EDGE ? ceiling_between(bytes, d->low - row, d->high - row) : vec_zero();
    vec scores =
        plain ? plain_scores(bytes, c, vec_load((const char *)d->query + at), vec_load((const char *)d->target + at))
              : vec_load((const char *)d->scores + at);
    vec across[2], down[2], paired = cells_add(bytes, vec_load((char *)d->cells + at - bytes), scores);
    for (int p = 0; p < pieces; p++) {
        across[p] = vec_load((char *)d->across[p] + at);
        down[p] = vec_load((char *)d->down[p] + at - bytes);
    }
    vec cell = gotoh(bytes, pieces, place, c, paired, across, down, ceiling);
    vec_store((char *)d->cells + at, cell);
    for (int p = 0; p < pieces; p++) {
        vec_store((char *)d->across[p] + at, place == AT_EDGE ? cells_min(bytes, across[p], ceiling) : across[p]);
        vec_store((char *)d->down[p] + at, place == AT_EDGE ? cells_min(bytes, down[p], ceiling) : down[p]);
    }
    return cell;
}

/* From the last row back, so that each array is replaced in place. */
SPECIALISED int32_t fill(int bytes, int pieces, bool plain, const sw_diagonal *given) {
    const sw_diagonal d = *given; /* a copy, which the stores cannot alias */
    const costs c = costs_of(bytes, d.rules);
    const int32_t lanes = VEC_BYTES / bytes;
    vec highest = cells_bottom(bytes);
    for (int32_t row = d.last & -lanes; row + lanes > d.first; row -= lanes) {
        if (row + lanes - 1 <= d.high)
            for (; row > d.low; row -= lanes)
                highest = cells_max(bytes, highest, fill_vector(bytes, pieces, plain, IN_BAND, &d, &c, row));
        highest = cells_max(bytes, highest, fill_vector(bytes, pieces, plain, AT_EDGE, &d, &c, row));
    }
    return cells_highest(bytes, highest);
}

SPECIALISED int32_t diagonal(int bytes, const sw_diagonal *d) {
    if (d->rules->pieces == 2) return fill(bytes, 2, !d->scores, d);
    return d->scores ? fill(bytes, 1, false, d) : fill(bytes, 1, true, d);
}

SPECIALISED int32_t find(int bytes, const char *cells, int32_t low, int32_t cell) {
    for (vec wanted = cells_splat(bytes, cell);; low += VEC_BYTES / bytes) {
        uint64_t equal = cells_equal(bytes, vec_load(cells + (ptrdiff_t)low * bytes), wanted);
        if (equal) return low + __builtin_ctzll(equal) / bytes;
    }
}

#define DEFINE(bytes)                                                                                                  \
    int32_t SHAPE_FUNCTION(diagonal, bytes)(const sw_diagonal *d) { return diagonal(bytes, d); }                       \
    int32_t SHAPE_FUNCTION(find, bytes)(const void *cells, int32_t low, int32_t cell) {                                \
        return find(bytes, cells, low, cell);                                                                          \
    }
FOR_EACH_CELL_WIDTH(DEFINE)
