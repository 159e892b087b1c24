#include "hmm/coemission.h"

#include <math.h>
#include <stdlib.h>

enum { MATCH, INSERT, DELETE, STATES };

/* The chance, summed over all sequences, that both models have emitted it and are in these states of two nodes. Its
 * range along a row is far past a double's. */
typedef struct {
    double chance[STATES][STATES];
    int exponent;
} cell;

/* From each state of a node into one of the next, or into its own insert state. */
typedef struct {
    double from[STATES];
} arrows;

static arrows arrows_into(int state, const sw_hmm_node *node) {
    const float *to = node->to;
    return state == MATCH    ? (arrows){{to[SW_MM], to[SW_IM], to[SW_DM]}}
           : state == INSERT ? (arrows){{to[SW_MI], to[SW_II], 0}}
                             : (arrows){{to[SW_MD], 0, to[SW_DD]}};
}

static double both_move(const cell *from, arrows one, arrows other) {
    double sum = 0;
    for (int s = 0; s < STATES; s++)
        sum +=
            one.from[s] * (from->chance[s][MATCH] * other.from[MATCH] + from->chance[s][INSERT] * other.from[INSERT] +
                           from->chance[s][DELETE] * other.from[DELETE]);
    return sum;
}

enum { EMPTY = INT32_MIN / 2, LEVEL_BITS = 128 };

/* Exponents are multiples of LEVEL_BITS, and neighbours mostly have the same. */
static double rescaled(double chance, const cell *from, int exponent) {
    return from->exponent == exponent ? chance : ldexp(chance, from->exponent - exponent);
}

/* `a` and `b` are the cell's nodes. A neighbour before node 0 is NULL. */
static void fill_cell(const sw_hmm_node *a, const sw_hmm_node *b, const cell *above, const cell *left,
                      const cell *corner, cell *c) {
    *c = (cell){.exponent = above && left ? SW_MAX(SW_MAX(above->exponent, left->exponent), corner->exponent)
                            : above       ? above->exponent
                            : left        ? left->exponent
                                          : 0};
    c->chance[MATCH][MATCH] =
        corner
            ? sw_dot(a->match, b->match) *
                  rescaled(both_move(corner, arrows_into(MATCH, a - 1), arrows_into(MATCH, b - 1)), corner, c->exponent)
            : !above && !left;
    if (left) {
        c->chance[INSERT][MATCH] =
            sw_dot(a->insert, b->match) *
            rescaled(both_move(left, arrows_into(INSERT, a), arrows_into(MATCH, b - 1)), left, c->exponent);
        for (int s = MATCH; s <= INSERT; s++)
            c->chance[s][DELETE] =
                rescaled(left->chance[s][MATCH] * b[-1].to[SW_MD] + left->chance[s][DELETE] * b[-1].to[SW_DD], left,
                         c->exponent);
    }
    if (above) {
        c->chance[MATCH][INSERT] =
            sw_dot(a->match, b->insert) *
            rescaled(both_move(above, arrows_into(MATCH, a - 1), arrows_into(INSERT, b)), above, c->exponent);
        for (int t = 0; t < STATES; t++)
            c->chance[DELETE][t] =
                rescaled(above->chance[MATCH][t] * a[-1].to[SW_MD] + above->chance[DELETE][t] * a[-1].to[SW_DD], above,
                         c->exponent);
    }
    const double same = sw_dot(a->insert, b->insert); /* both insert states loop, in a geometric series */
    c->chance[INSERT][INSERT] = same * both_move(c, arrows_into(INSERT, a), arrows_into(INSERT, b)) /
                                fmax(1 - same * a->to[SW_II] * b->to[SW_II], 1e-9);
    double total = 0;
    for (int s = 0; s < STATES; s++) total += c->chance[s][MATCH] + c->chance[s][INSERT] + c->chance[s][DELETE];
    if (total == 0) c->exponent = EMPTY;
    else if (total < 0x1p-128 || total > 0x1p128) {
        const int by = total < 1 ? LEVEL_BITS : -LEVEL_BITS;
        for (int i = 0; i < STATES * STATES; i++)
            c->chance[i / STATES][i % STATES] = ldexp(c->chance[i / STATES][i % STATES], by);
        c->exponent -= by;
    }
}

bool sw_coemission_bits(const swathe_hmm *one, const swathe_hmm *other, double *bits) {
    const size_t width = other->length + 1;
    cell *cells = calloc(2 * width, sizeof *cells), *row = cells;
    if (!cells) return false;
    for (size_t i = 0; i <= one->length; i++) {
        const cell *above = row;
        row = cells + i % 2 * width;
        for (size_t j = 0; j < width; j++)
            fill_cell(one->nodes + i, other->nodes + j, i ? above + j : NULL, j ? row + j - 1 : NULL,
                      i && j ? above + j - 1 : NULL, row + j);
    }
    const cell *last = row + width - 1;
    *bits = last->exponent + log2(both_move(last, arrows_into(MATCH, one->nodes + one->length),
                                            arrows_into(MATCH, other->nodes + other->length)));
    free(cells);
    return true;
}
