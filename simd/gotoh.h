/* Vectors of signed cells of 1, 2 or 4 `bytes`, and Gotoh's recurrence on them, which all three shapes use. */
#ifndef SW_SIMD_GOTOH_H
#define SW_SIMD_GOTOH_H

#include "simd/pairs.h"
#include "simd/vec.h"

#define BY_WIDTH(op, ...)                                                                                              \
    (bytes == 1   ? VEC_OP(op##_epi8)(__VA_ARGS__)                                                                     \
     : bytes == 2 ? VEC_OP(op##_epi16)(__VA_ARGS__)                                                                    \
                  : VEC_OP(op##_epi32)(__VA_ARGS__))

SPECIALISED vec cells_splat(int bytes, int32_t cell) { return BY_WIDTH(set1, cell); }
SPECIALISED vec cells_max(int bytes, vec a, vec b) { return BY_WIDTH(max, a, b); }
SPECIALISED vec cells_min(int bytes, vec a, vec b) { return BY_WIDTH(min, a, b); }
SPECIALISED vec cells_bottom(int bytes) { return cells_splat(bytes, sw_cell_bottom(bytes)); }

/* Saturates at the bottom. */
SPECIALISED vec cells_add(int bytes, vec a, vec b) {
    if (bytes == 4) return cells_max(bytes, VEC_OP(add_epi32)(a, b), cells_bottom(bytes));
    return bytes == 1 ? VEC_OP(adds_epi8)(a, b) : VEC_OP(adds_epi16)(a, b);
}

/* Four bytes have room below their bottom for one cost, and need no saturation here. */
SPECIALISED vec cells_sub(int bytes, vec a, vec b) {
    return bytes == 1 ? VEC_OP(subs_epi8)(a, b) : bytes == 2 ? VEC_OP(subs_epi16)(a, b) : VEC_OP(sub_epi32)(a, b);
}

SPECIALISED void cells_lower(int bytes, vec *cells, size_t count, vec by) {
    for (size_t i = 0; i < count; i++) cells[i] = cells_sub(bytes, cells[i], by);
}

/* Bit lane * bytes is set where the cells are equal. */
SPECIALISED uint64_t cells_equal(int bytes, vec a, vec b) {
    uint64_t bits = vec_equal_bits(a, b);
    if (bytes > 1) bits &= bits >> 1 & 0x5555555555555555;
    if (bytes > 2) bits &= bits >> 2 & 0x1111111111111111;
    return bits;
}

/* The same, where a's is greater. */
SPECIALISED uint64_t cells_above(int bytes, vec a, vec b) {
    return cells_equal(bytes, b, b) ^ cells_equal(bytes, cells_max(bytes, a, b), b);
}

/* A vector as the cells that sw_cell_get and sw_cell_set take. */
typedef union {
    vec whole;
    int8_t narrow[VEC_BYTES];
    int16_t middle[VEC_BYTES / 2];
    int32_t wide[VEC_BYTES / 4];
} cell_vector;

SPECIALISED int32_t cells_lane(int bytes, vec v, size_t lane) {
    cell_vector cells = {v};
    return sw_cell_get(bytes, &cells, (ptrdiff_t)lane);
}

SPECIALISED int32_t cells_highest(int bytes, vec v) {
#pragma GCC unroll 6
    for (int run = VEC_BYTES / 2; run >= bytes; run /= 2) v = cells_max(bytes, v, vec_exchange(run, v));
    return cells_lane(bytes, v, 0);
}

/* Bytes of codes as sw_code_cell makes them. */
SPECIALISED vec cells_load_codes(int bytes, const void *codes) {
    vec v = vec_load_signed(bytes, codes);
    return bytes == 1 ? v : bytes == 2 ? VEC_OP(slli_epi16)(v, 8) : VEC_OP(slli_epi32)(v, 24);
}

typedef struct {
    vec by_xor, first[2], next[2]; /* per piece, the cost of a gap's first letter and of each further one */
} costs;

SPECIALISED costs costs_of(int bytes, const sw_rules *rules) {
    costs c = {.by_xor = vec_load_table(rules->by_xor)};
    for (int piece = 0; piece < 2; piece++) {
        int given = piece < rules->pieces ? piece : 0;
        c.first[piece] = cells_splat(bytes, rules->open[given] + rules->extend[given]);
        c.next[piece] = cells_splat(bytes, rules->extend[given]);
    }
    return c;
}

SPECIALISED vec plain_scores(int bytes, const costs *c, vec query, vec target) {
    vec scores = vec_lookup(c->by_xor, vec_xor(query, target));
    return bytes == 1 ? scores : bytes == 2 ? VEC_RARE(srai_epi16)(scores, 8) : VEC_RARE(srai_epi32)(scores, 24);
}

typedef enum {
    WHOLE_TABLE, /* a gap down and then across may be taken in the other order, so `down` waits less for itself */
    IN_BAND,     /* it may not, since that could leave the band */
    AT_EDGE      /* and the cell is held under `ceiling`, which is the bottom outside the band */
} cell_place;

/* Returns the cell that `paired` and the gaps that enter it give, and replaces those with the gaps that leave it. */
SPECIALISED vec gotoh(int bytes, int pieces, cell_place place, const costs *c, vec paired, vec *across, vec *down,
                      vec ceiling) {
    vec not_down = paired;
    for (int p = 0; p < pieces; p++) not_down = cells_max(bytes, not_down, across[p]);
    vec cell = not_down;
    for (int p = 0; p < pieces; p++) cell = cells_max(bytes, cell, down[p]);
    if (place == AT_EDGE) cell = cells_min(bytes, cell, ceiling);
    for (int p = 0; p < pieces; p++) {
        vec opened = cells_sub(bytes, place == WHOLE_TABLE ? not_down : cell, c->first[p]);
        across[p] = cells_max(bytes, cells_sub(bytes, across[p], c->next[p]), opened);
        down[p] = cells_max(bytes, cells_sub(bytes, down[p], c->next[p]), opened);
    }
    return cell;
}

/* A border's cells, one after another: the best of two lines, which are level if that start is free. */
typedef struct {
    vec line[2], fall[2];
} border;

SPECIALISED border border_start(int bytes, const costs *c, bool free, vec origin) {
    border b;
    for (int p = 0; p < 2; p++) {
        b.line[p] = free ? origin : cells_sub(bytes, origin, c->first[p]);
        b.fall[p] = free ? vec_zero() : c->next[p];
    }
    return b;
}

SPECIALISED vec border_next(int bytes, border *b) {
    vec cell = cells_max(bytes, b->line[0], b->line[1]);
    for (int p = 0; p < 2; p++) {
        b->line[p] = cells_sub(bytes, b->line[p], b->fall[p]);
        if (bytes == 4) b->line[p] = cells_max(bytes, b->line[p], cells_bottom(bytes));
    }
    return cell;
}

/* Row a of the profile, of `size` bytes, becomes the scores of the query's code a against `target`, which has as many
 * codes. `size` is a multiple of VEC_BYTES. Padding scores 0. */
static inline void fill_profile(const sw_rules *rules, int rows, const uint8_t *target, size_t size, uint8_t *profile) {
    const int sixteens = (rules->letters + 15) / 16;
    const int8_t(*scores)[SW_MOST_LETTERS] = rules->byte_scores;
    for (size_t at = 0; at < size; at += VEC_BYTES) {
        vec codes = vec_load(target + at);
        for (int a = 0; a < rows; a++)
            vec_store(profile + (size_t)a * size + at, sixteens == 2 ? vec_lookup_long(scores[a], 2, codes)
                                                                     : vec_lookup_long(scores[a], sixteens, codes));
    }
}

static inline size_t round_up(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

/* Each shape's entry points in the tier being compiled, by width. */
#define SHAPE_FUNCTION(name, bytes) SW_TIER_TABLE(sw_##name##_##bytes)
#define FOR_EACH_CELL_WIDTH(apply) apply(1) apply(2) apply(4)
#define DECLARE_SHAPES(bytes)                                                                                          \
    size_t SHAPE_FUNCTION(in_lanes, bytes)(sw_fill * fill);                                                            \
    size_t SHAPE_FUNCTION(striped, bytes)(sw_fill * fill);                                                             \
    int32_t SHAPE_FUNCTION(diagonal, bytes)(const sw_diagonal *diagonal);                                              \
    int32_t SHAPE_FUNCTION(find, bytes)(const void *cells, int32_t low, int32_t cell);
FOR_EACH_CELL_WIDTH(DECLARE_SHAPES)
bool SW_TIER_TABLE(sw_wavefront)(sw_wavefront *wave);
void SW_TIER_TABLE(sw_fill_tiles)(const sw_tiles *tiles);

#endif
