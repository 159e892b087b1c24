#include "simd/chain.h"

#include "simd/sixteen.h"

/* The compiler makes one vector of such a loop, unless it has unrolled it first. */
#define EACH_LANE(width) _Pragma("GCC unroll 1") for (size_t l = 0; l < lanes_of(width); l++)

#define EACH_HELD(count) _Pragma("GCC unroll 4") for (size_t slot = 0; slot < (count); slot++)

/* Narrow rows get code of their own, without inner loops. */
#define BY_WIDTH(chain, function, ...)                                                                                 \
    ((chain)->width == 2                ? function(2, __VA_ARGS__)                                                     \
     : (chain)->width == 4              ? function(4, __VA_ARGS__)                                                     \
     : (chain)->width <= SW_CHAIN_LANES ? function(SW_CHAIN_LANES, __VA_ARGS__)                                        \
                                        : function((chain)->width, __VA_ARGS__))

enum { MOST_HELD = 4 };

SPECIALISED size_t lanes_of(size_t width) { return width < SW_CHAIN_LANES ? width : SW_CHAIN_LANES; }
SPECIALISED double join(bool sum, double a, double b) { return sum ? a + b : a > b ? a : b; }

/* Joins the table's rows, each times its place in `by`. */
SPECIALISED void multiply(size_t width, bool sum, const double *restrict table, const double *restrict by,
                          double *restrict out) {
    for (size_t first = 0; first < width; first += SW_CHAIN_LANES) {
        const double *cells = table + first;
        double even[SW_CHAIN_LANES], odd[SW_CHAIN_LANES];
        EACH_LANE(width) even[l] = cells[l] * by[0], odd[l] = cells[width + l] * by[1];
        for (size_t row = 2; row < width; row += 2) {
            EACH_LANE(width) {
                even[l] = join(sum, even[l], cells[row * width + l] * by[row]);
                odd[l] = join(sum, odd[l], cells[(row + 1) * width + l] * by[row + 1]);
            }
        }
        EACH_LANE(width) out[first + l] = join(sum, even[l], odd[l]);
    }
}

static double power_of_two(int64_t exponent) {
    const uint64_t bits = (uint64_t)(exponent + 1023) << 52;
    double power;
    memcpy(&power, &bits, sizeof power);
    return power;
}

/* Brings the greatest weight to between a half and 1. */
SPECIALISED bool rescale(size_t width, double *row, double *scale, int64_t *bits) {
    double most = 0;
    for (size_t slot = 0; slot < width; slot++) most = join(false, most, row[slot]);
    uint64_t pattern;
    memcpy(&pattern, &most, sizeof pattern);
    const int64_t exponent = 1022 - (int64_t)(pattern >> 52);
    const double by = *scale = power_of_two(exponent), least = power_of_two(-SW_CHAIN_SPREAD);
    bool near = most > 0;
    for (size_t slot = 0; slot < width; slot++) row[slot] *= by, near &= row[slot] >= least || row[slot] == 0;
    *bits += exponent;
    return near;
}

SPECIALISED bool weigh_back_as(size_t width, bool sum, sw_markov_chain c, sw_chain_stretch s, int64_t *bits) {
    /* A short row is held as it is made, since it would take longer to come back from memory. */
    const size_t kept = width <= MOST_HELD ? width : 0;
    double held[MOST_HELD];
    EACH_HELD(kept) held[slot] = s.weights[s.steps * width + slot];
    for (size_t i = s.steps; i--;) {
        const double *table = c.backward + sw_chain_table(&c, width, s.codes[i], s.codes[i + 1]);
        double *row = s.weights + i * width, next[MOST_HELD];
        if (!kept) multiply(width, sum, table, row + width, row);
        EACH_HELD(kept) {
            next[slot] = join(sum, table[slot] * held[0], table[width + slot] * held[1]);
            if (kept > 2)
                next[slot] = join(sum, next[slot],
                                  join(sum, table[2 * width + slot] * held[2], table[3 * width + slot] * held[3]));
        }
        EACH_HELD(kept) row[slot] = held[slot] = next[slot];
        if (i & (c.period - 1)) continue;
        if (!rescale(width, row, s.scales + i, bits)) return false;
        EACH_HELD(kept) held[slot] *= s.scales[i];
    }
    return true;
}

static bool weigh_back(const sw_markov_chain *c, const sw_chain_stretch *s, bool sum, int64_t *bits) {
    return sum ? BY_WIDTH(c, weigh_back_as, true, *c, *s, bits) : BY_WIDTH(c, weigh_back_as, false, *c, *s, bits);
}

/* A slot's weight is exactly that of its best step. */
static void follow(const sw_markov_chain *c, const sw_chain_stretch *s, uint16_t *slots) {
    const size_t width = c->width;
    const double *row = s->weights;
    for (size_t i = 0, slot = slots[0]; i < s->steps; slots[++i] = (uint16_t)slot, row += width) {
        const double *chances = c->onward + sw_chain_table(c, width, s->codes[i], s->codes[i + 1]) + slot * width;
        const double best = i & (c->period - 1) ? row[slot] : row[slot] / s->scales[i];
        for (slot = 0; chances[slot] * row[width + slot] != best;) slot++;
    }
}

/* `before` is what the letters so far weigh into each slot, scaled so that its products with the weights are the
 * posteriors. A slot from which no path goes on is cleared, or its share might grow without bound. */
SPECIALISED void spread_as(size_t width, sw_markov_chain c, sw_chain_stretch s, double *restrict posteriors,
                           double *restrict pairs) {
    double rows[2][SW_WIDEST_CHAIN];
    const double *restrict weights = s.weights;
    for (size_t slot = 0; slot < width; slot++)
        rows[0][slot] = weights[slot] > 0 ? posteriors[slot] / weights[slot] : 0;
    for (size_t i = 0; i < s.steps; i++) {
        double *before = rows[i % 2], *after = rows[~i % 2];
        const size_t table = sw_chain_table(&c, width, s.codes[i], s.codes[i + 1]);
        for (size_t slot = 0; !(i & (c.period - 1)) && slot < width; slot++)
            before[slot] = weights[slot] > 0 ? before[slot] * s.scales[i] : 0;
        multiply(width, true, c.onward + table, before, after);
        weights += width, posteriors += width;
        for (size_t first = 0; first < width; first += SW_CHAIN_LANES) {
            EACH_LANE(width) posteriors[first + l] = after[first + l] * weights[first + l];
            for (size_t from = 0; pairs && from < width; from++)
                EACH_LANE(width) pairs[table + from * width + first + l] += before[from] * weights[first + l];
        }
    }
}

static void spread(const sw_markov_chain *c, const sw_chain_stretch *s, double *posteriors, double *pairs) {
    const unsigned denormals = flush_denormals();
    BY_WIDTH(c, spread_as, *c, *s, posteriors, pairs);
    restore_denormals(denormals);
}

const sw_chain_kernels SW_TIER_TABLE(sw_markov_chain) = {weigh_back, follow, spread};
