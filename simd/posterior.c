#include "simd/posterior.h"

#include "simd/sixteen.h"

enum { LANES = SW_STRIPE_LANES, SCAN_STEPS = 4 };

/* Each row is scaled by a power of two, to a sum near 2^ROW_EXPONENT. A path may also jump from any match to any in the
 * next row, at a weight of 2^JUMP_EXPONENT. That changes no alignment that floats can hold, and keeps the two passes
 * in agreement on those that they cannot. */
enum { ROW_EXPONENT = 45, JUMP_EXPONENT = -125 };

/* Sixteen columns' steps in the direction of a pass. A gap that enters a lane from those before it is added a row late:
 * `reach` is the weight with which it ends at this column. */
typedef struct {
    float stay[LANES], open[LANES], close[LANES], extend[LANES], open_long[LANES], extend_long[LANES];
    float close_long[LANES], begin[LANES], end[LANES], reach[LANES], reach_long[LANES];
} segment;

/* The weights of a gap across 1, 2, 4 and 8 whole lanes. */
typedef struct {
    float gap[SCAN_STEPS][LANES], long_gap[SCAN_STEPS][LANES];
} crossings;

/* Where the parts of a striped profile lie, in floats. */
static size_t crossings_at(bool backward) { return backward * sizeof(crossings) / sizeof(float); }
static size_t segments_at(bool backward, size_t width) {
    return 2 * crossings_at(true) + backward * (width / LANES) * (sizeof(segment) / sizeof(float));
}
static size_t odds_at(size_t letter, size_t width) {
    return 2 * segments_at(true, width) - segments_at(false, width) + letter * width;
}

typedef struct {
    float stay, open, close, extend, open_long, extend_long, close_long, begin, end;
} directed;

/* Backward is forward over the mirror image, in which gaps open where they closed. */
SPECIALISED directed direct(bool backward, const sw_steps *steps, size_t column) {
    const sw_steps *own = steps + column, *s = own - (backward && column);
    if (backward)
        return (directed){s->stay, s->close, s->open, s->extend, 1, s->extend_long, s->open_long, own->end, own->begin};
    return (directed){s->stay, s->open, s->close, s->extend, s->open_long, s->extend_long, 1, s->begin, s->end};
}

SPECIALISED void tabulate_crossings(bool backward, sixteen across, float table[SCAN_STEPS][LANES]) {
#pragma GCC unroll 4
    for (int step = 0; step < SCAN_STEPS; step++) {
        sixteen_store(table[step], across);
        across = sixteen_mul(across, sixteen_shift(backward, 1 << step, across));
    }
}

SPECIALISED void stripe_steps(bool backward, const sw_profile_view *profile, float *striped) {
    const size_t width = sw_stripe_width(profile->length), count = width / LANES;
    segment *segments = (segment *)(striped + segments_at(backward, width));
    sixteen across = sixteen_splat(1), across_long = across;
    for (size_t n = 0; n < count; n++) {
        const size_t s = backward ? count - 1 - n : n;
        segment *to = segments + s;
        for (size_t l = 0, column = s; l < LANES; l++, column += count) {
            const directed d = column < profile->length ? direct(backward, profile->steps, column) : (directed){0};
            to->stay[l] = d.stay, to->open[l] = d.open, to->close[l] = d.close, to->extend[l] = d.extend;
            to->open_long[l] = d.open_long, to->extend_long[l] = d.extend_long, to->close_long[l] = d.close_long;
            to->begin[l] = d.begin, to->end[l] = d.end;
        }
        sixteen_store(to->reach, sixteen_mul(across, sixteen_load(to->close)));
        sixteen_store(to->reach_long, sixteen_mul(across_long, sixteen_load(to->close_long)));
        across = sixteen_mul(across, sixteen_load(to->extend));
        across_long = sixteen_mul(across_long, sixteen_load(to->extend_long));
    }
    crossings *table = (crossings *)(striped + crossings_at(backward));
    tabulate_crossings(backward, across, table->gap);
    tabulate_crossings(backward, across_long, table->long_gap);
}

static void stripe(const sw_profile_view *profile, const sw_odds *odds, float *striped) {
    const size_t width = sw_stripe_width(profile->length), count = width / LANES;
    stripe_steps(false, profile, striped), stripe_steps(true, profile, striped);
    for (size_t s = 0; s < count; s++) {
        float shares[SW_PROFILE_LETTERS][LANES] = {{0}};
        for (size_t l = 0, column = s; column < profile->length; l++, column += count)
            for (uint32_t k = profile->first_share[column]; k < profile->first_share[column + 1]; k++)
                shares[profile->shares[k].letter][l] = profile->shares[k].share;
        for (int a = 0; a < odds->letters; a++) {
            sixteen sum = sixteen_splat(0);
            for (int b = 0; b < odds->letters; b++)
                sum = sixteen_add_product(sum, sixteen_splat(odds->of[a][b]), sixteen_load(shares[b]));
            sixteen_store(striped + odds_at((size_t)a, width) + s * LANES, sum);
        }
    }
}

/* 0 below the range of floats. */
static inline float power_of_two(int exponent) {
    const uint32_t bits = (uint32_t)(exponent < -126 ? 0 : exponent > 127 ? 254 : exponent + 127) << 23;
    float power;
    memcpy(&power, &bits, sizeof power);
    return power;
}

static inline int exponent_of(float x) {
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    return (int)(bits >> 23) - 127;
}

typedef struct {
    const sw_profile_view *rows;
    const float *striped;
    size_t width;
    float *matches, *odds;         /* for each cell: the forward weight, and the odds of a row of several letters */
    float *ready, *gap, *gap_long; /* for each column: the weight on the way to the next match, and within rows' gaps */
    int32_t *exponents;            /* of the forward rows' scales */
} matrix;

/* What a pass takes from row to row. Stored weights are the true ones times 2^exponent. */
typedef struct {
    sixteen entering, entering_long; /* the gaps that enter each lane */
    float sum;
    int exponent;
} carried;

/* A weight that may be beyond the range of floats. */
typedef struct {
    float value;
    int exponent;
} scaled;

static inline void accumulate(scaled *total, float value, int exponent) {
    if (exponent < total->exponent)
        *total = (scaled){total->value * power_of_two(exponent - total->exponent), exponent};
    total->value += value * power_of_two(total->exponent - exponent);
}

static inline const float *odds_of_row(const matrix *m, size_t row) {
    const uint32_t *first = m->rows->first_share + row;
    if (first[1] - first[0] > 1) return m->odds + row * m->width;
    return m->striped + odds_at(m->rows->shares[first[0]].letter, m->width);
}

SPECIALISED void mix_segments(int count, const matrix *m, size_t row, size_t at) {
    const sw_share *share = m->rows->shares + m->rows->first_share[row];
    const sw_share *end = m->rows->shares + m->rows->first_share[row + 1];
    const float *table = m->striped + odds_at(0, m->width) + at;
    sixteen sums[4];
    for (int k = 0; k < count; k++) sums[k] = sixteen_splat(0);
    for (; share < end; share++)
        for (int k = 0; k < count; k++)
            sums[k] = sixteen_add_product(sums[k], sixteen_splat(share->share),
                                          sixteen_load(table + share->letter * m->width + k * LANES));
    for (int k = 0; k < count; k++) sixteen_store(m->odds + row * m->width + at + k * LANES, sums[k]);
}

static inline void mix_odds(const matrix *m, size_t row) {
    size_t at = 0;
    if (m->rows->first_share[row + 1] - m->rows->first_share[row] == 1) return;
    for (; at + 4 * LANES <= m->width; at += 4 * LANES) mix_segments(4, m, row, at);
    for (; at < m->width; at += LANES) mix_segments(1, m, row, at);
}

SPECIALISED sixteen cross_lanes(bool backward, sixteen leaving, const float table[SCAN_STEPS][LANES]) {
#pragma GCC unroll 4
    for (int step = 0; step < SCAN_STEPS; step++)
        leaving = sixteen_add_product(leaving, sixteen_load(table[step]), sixteen_shift(backward, 1 << step, leaving));
    return sixteen_shift(backward, 1, leaving);
}

SPECIALISED sixteen ready_at(const float *ready, const segment *steps, const carried *c) {
    const sixteen sum = sixteen_add_product(sixteen_load(ready), c->entering, sixteen_load(steps->reach));
    return sixteen_add_product(sum, c->entering_long, sixteen_load(steps->reach_long));
}

SPECIALISED sixteen blend(sixteen a, sixteen a_weight, sixteen b, sixteen b_weight) {
    return sixteen_add_product(sixteen_mul(a, a_weight), b, b_weight);
}

/* Forward, stores the row's matches and adds the paths that end in it to `total`. Backward, turns them to chances. */
SPECIALISED void sweep_row(bool backward, const matrix *m, size_t row, carried *c, scaled *total) {
    const size_t count = m->width / LANES, last = backward ? 0 : count - 1;
    const segment *segments = (const segment *)(m->striped + segments_at(backward, m->width));
    const directed d = direct(backward, m->rows->steps, row);
    const float *odds = odds_of_row(m, row);
    float *matches = m->matches + row * m->width, *ready = m->ready, *gaps = m->gap, *long_gaps = m->gap_long;
    /* The scale changes on the way to the next row, by the last row's sum, so that no row waits for its own. */
    const int change = (ROW_EXPONENT - exponent_of(c->sum)) / 2;
    const float rescale = power_of_two(change);
    const sixteen stay = sixteen_splat(d.stay * rescale), open = sixteen_splat(d.open * rescale);
    const sixteen close = sixteen_splat(d.close * rescale), extend = sixteen_splat(d.extend * rescale);
    const sixteen open_long = sixteen_splat(d.open_long * rescale), close_long = sixteen_splat(d.close_long * rescale);
    const sixteen extend_long = sixteen_splat(d.extend_long * rescale);
    const sixteen begin = sixteen_splat(d.begin * power_of_two(c->exponent));
    const sixteen jump = sixteen_splat(c->sum * power_of_two(JUMP_EXPONENT));
    const sixteen to_chance = sixteen_splat(
        backward ? power_of_two(total->exponent - c->exponent - m->exponents[row] - exponent_of(total->value)) *
                       (power_of_two(exponent_of(total->value)) / total->value)
                 : 0);
    sixteen sum = sixteen_splat(0), ended = sum, across = sum, across_long = sum;
    sixteen diagonal = sixteen_shift(backward, 1, ready_at(ready + last * LANES, segments + last, c));
    for (size_t n = 0; n < count; n++) {
        const size_t s = backward ? count - 1 - n : n, at = s * LANES;
        const segment *steps = segments + s;
        const sixteen arriving = sixteen_add(diagonal, sixteen_add_product(jump, begin, sixteen_load(steps->begin)));
        const sixteen match = sixteen_mul(arriving, sixteen_load(odds + at));
        const sixteen gap = sixteen_load(gaps + at), long_gap = sixteen_load(long_gaps + at);
        const sixteen down = sixteen_add_product(blend(match, stay, gap, close), long_gap, close_long);
        diagonal = ready_at(ready + at, steps, c);
        sum = sixteen_add(sum, match);
        if (!backward) ended = sixteen_add_product(ended, match, sixteen_load(steps->end));
        sixteen_store(matches + at,
                      backward ? sixteen_mul(sixteen_mul(sixteen_load(matches + at), to_chance), arriving) : match);
        sixteen_store(gaps + at, blend(match, open, gap, extend));
        sixteen_store(long_gaps + at, blend(match, open_long, long_gap, extend_long));
        const sixteen closed = blend(down, sixteen_load(steps->stay), across, sixteen_load(steps->close));
        sixteen_store(ready + at, backward ? sixteen_add_product(closed, across_long, sixteen_load(steps->close_long))
                                           : sixteen_add(closed, across_long));
        across = blend(down, sixteen_load(steps->open), across, sixteen_load(steps->extend));
        across_long = sixteen_add_product(backward ? down : sixteen_mul(down, sixteen_load(steps->open_long)),
                                          across_long, sixteen_load(steps->extend_long));
    }
    if (!backward) m->exponents[row] = c->exponent, accumulate(total, sixteen_sum(ended) * d.end, c->exponent);
    const crossings *table = (const crossings *)(m->striped + crossings_at(backward));
    *c = (carried){cross_lanes(backward, across, table->gap), cross_lanes(backward, across_long, table->long_gap),
                   sixteen_sum(sum) * rescale, c->exponent + change};
}

static inline carried begin_pass(const matrix *m) {
    memset(m->ready, 0, 3 * m->width * sizeof(float));
    return (carried){sixteen_splat(0), sixteen_splat(0), power_of_two(ROW_EXPONENT), ROW_EXPONENT};
}

/* `hits` has room for a number per segment. */
static inline uint32_t pick_chances(const float *row, size_t width, float least, size_t most, uint32_t *hits,
                                    sw_chance *chances) {
    const size_t count = width / LANES;
    uint32_t hit_count = 0, picked = 0;
    for (size_t s = 0; s < count; s++) {
        const unsigned lanes = sixteen_greater(sixteen_load(row + s * LANES), sixteen_splat(least));
        hits[hit_count] = (uint32_t)s << LANES | lanes;
        hit_count += lanes != 0;
    }
    for (uint32_t h = 0; h < hit_count && picked + LANES < most; h++) {
        const uint32_t s = hits[h] >> LANES;
        for (unsigned lanes = hits[h] & 0xffff; lanes; lanes &= lanes - 1) {
            const uint32_t l = (uint32_t)__builtin_ctz(lanes);
            chances[picked++] = (sw_chance){l * (uint32_t)count + s, row[s * LANES + l]};
        }
    }
    return picked;
}

static void posterior(const sw_profile_view *rows, const float *striped, size_t columns, float least,
                      sw_chance *chances, uint32_t *first, float *memory) {
    const unsigned mode = flush_denormals(); /* they would be lost beside a jump's weight */
    const size_t width = sw_stripe_width(columns), length = rows->length, most = sw_most_chances(least);
    float *cells = memory + 5 * width;
    const matrix m = {rows,
                      striped,
                      width,
                      cells,
                      cells + length * width,
                      memory,
                      memory + width,
                      memory + 2 * width,
                      (int32_t *)(cells + 2 * length * width)};
    scaled total = {0, ROW_EXPONENT};
    carried c = begin_pass(&m);
    for (size_t row = 0; row < length; row++) mix_odds(&m, row), sweep_row(false, &m, row, &c, &total);
    c = begin_pass(&m);
    first[length] = 0;
    for (size_t row = length; row--;) {
        sweep_row(true, &m, row, &c, &total);
        first[row] = first[row + 1] + pick_chances(cells + row * width, width, least, most,
                                                   (uint32_t *)(memory + 3 * width), chances + first[row + 1]);
    }
    restore_denormals(mode);
}

const sw_posterior_kernels SW_TIER_TABLE(sw_posterior) = {stripe, posterior};
