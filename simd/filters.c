#include "simd/filters.h"

#include "simd/gotoh.h"

/* One vector of a shelf's lanes, whose diagonals stay in registers. Saturating at the bottom is the local restart.
 * `carry` brings each row's last cell from the vector before, and takes this one's on. */
static void sweep_lanes(const sw_shelf *shelf, size_t lane, const uint8_t *codes, size_t length, uint8_t *best,
                        uint8_t *carry) {
    const vec bottom = cells_bottom(1), ceiling = vec_load(shelf->ceiling + lane);
    vec cells[SW_SHELF_DEPTH], highest = bottom;
    for (int step = 0; step < SW_SHELF_DEPTH; step++) cells[step] = bottom;
    for (size_t i = 0; i < length; i++, carry += SW_SHELF_CARRY) {
        const int8_t *scores = shelf->scores[codes[i]][0] + lane;
        const vec last = cells[SW_SHELF_DEPTH - 1];
        const vec entering = cells_min(1, vec_shift_in(1, last, vec_load_table(carry)), ceiling);
        vec_store_top_part(carry, last);
        vec row = bottom;
#pragma GCC unroll 16
        for (int step = SW_SHELF_DEPTH - 1; step >= 0; step--) {
            cells[step] = cells_add(1, step ? cells[step - 1] : entering, vec_load(scores + step * SW_SHELF_LANES));
            row = step == SW_SHELF_DEPTH - 1 ? cells[step] : cells_max(1, row, cells[step]);
        }
        highest = cells_max(1, highest, row);
    }
    vec_store(best, vec_xor(highest, bottom));
}

static void ungapped(const sw_shelf *shelves, size_t lanes, const uint8_t *codes, size_t length, uint8_t *best,
                     void *memory) {
    for (size_t lane = 0; lane < lanes; lane += VEC_BYTES)
        sweep_lanes(shelves + lane / SW_SHELF_LANES, lane % SW_SHELF_LANES, codes, length, best + lane, memory);
}

/* The nodes at which the two vectors of diagonals from `first` on meet the target, and their letter at node 0. */
typedef struct {
    ptrdiff_t begin, end, letter;
} crossing;

static crossing crossing_of(size_t first, size_t nodes, size_t length) {
    const ptrdiff_t letter = (ptrdiff_t)(first + 1) - (ptrdiff_t)nodes, left = (ptrdiff_t)length - letter,
                    width = 2 * (ptrdiff_t)VEC_BYTES;
    return (crossing){letter < -width ? -letter - width : 0, left < (ptrdiff_t)nodes ? left : (ptrdiff_t)nodes, letter};
}

/* Codes from 16 up get the top bit, so that each of a row's two lookups gives 0 for those of the other. */
static uint8_t ungapped_alone(const int8_t (*scores)[SW_SCORE_ROW], size_t nodes, const uint8_t *codes, size_t length,
                              void *memory) {
    const vec bottom = cells_bottom(1), padding = vec_splat_u8(UINT8_MAX);
    uint8_t *marked = (uint8_t *)memory + SW_DIAGONAL_BLOCK;
    for (size_t i = 0; i < length; i += VEC_BYTES)
        vec_store(marked + i, vec_add_u8(vec_load(codes + i), vec_splat_u8(0x70)));
    for (size_t i = 0; i < 2; i++)
        vec_store(marked - (i + 1) * VEC_BYTES, padding), vec_store(marked + length + i * VEC_BYTES, padding);
    vec highest[2] = {bottom, bottom};
    for (size_t first = 0; first + 1 < length + nodes; first += 2 * VEC_BYTES) {
        const crossing c = crossing_of(first, nodes, length);
        vec cells[2] = {bottom, bottom};
        for (ptrdiff_t k = c.begin; k < c.end; k++) {
            const vec low = vec_load_table(scores[k]), high = vec_load_table(scores[k] + 16);
            for (int i = 0; i < 2; i++) {
                const vec letters = vec_load(marked + (c.letter + k + i * VEC_BYTES));
                cells[i] = cells_add(1, cells[i],
                                     vec_or(vec_lookup(low, letters), vec_lookup(high, vec_xor(letters, bottom))));
                highest[i] = cells_max(1, highest[i], cells[i]);
            }
        }
    }
    return (uint8_t)(cells_highest(1, cells_max(1, highest[0], highest[1])) - INT8_MIN);
}

static void diagonals(const sw_strands *s, size_t first, size_t count, uint8_t *const best[2]) {
    const vec bottom = cells_bottom(1);
    for (size_t done = 0; done < count; done += 2 * VEC_BYTES) {
        const crossing c = crossing_of(first + done, s->nodes, s->length);
        vec cells[4] = {bottom, bottom, bottom, bottom}, highest[4] = {bottom, bottom, bottom, bottom};
        for (ptrdiff_t k = c.begin; k < c.end; k++) {
            const vec codes[2] = {vec_load(s->codes + (c.letter + k)), vec_load(s->codes + (c.letter + k + VEC_BYTES))};
#pragma GCC unroll 4
            for (int i = 0; i < 4; i++) {
                cells[i] = cells_add(1, cells[i], vec_lookup(vec_load_table(s->scores[k][i / 2]), codes[i % 2]));
                highest[i] = cells_max(1, highest[i], cells[i]);
            }
        }
        for (int i = 0; i < 4; i++) vec_store(best[i / 2] + done + i % 2 * VEC_BYTES, vec_xor(highest[i], bottom));
    }
}

/* Deletions are first followed within lanes. What `leaving` hands on to the next lane is only added when the next row
 * reads the cells, so there is no second pass. */
static vec carry_deletions(vec leaving, vec whole_lane, vec start) {
    const vec bottom = cells_bottom(2);
    vec carried = vec_shift_in(2, leaving, bottom);
    for (;;) {
        const vec further = vec_shift_in(2, cells_add(2, carried, whole_lane), bottom);
        if (!vec_any_above_i16(further, cells_max(2, carried, start))) return carried;
        carried = cells_max(2, carried, further);
    }
}

static int viterbi(const sw_viterbi_model *model, const uint8_t *codes, size_t length, int again, void *memory) {
    const size_t depth = model->depth;
    const vec bottom = cells_bottom(2), whole_lane = vec_load(model->whole_lane);
    const vec *first_costs = (const vec *)model->costs, *last_costs = first_costs + (depth - 1) * SW_INNER_LINKS;
    vec *restrict onward = memory, *restrict inserted = onward + depth;
    vec best = vec_zero(), start = vec_zero(), worth_another = cells_splat(2, again), carried = bottom;
    for (size_t step = 0; step < depth; step++) onward[step] = inserted[step] = bottom;
    for (size_t i = 0; i < length; i++) {
        const vec *scores = (const vec *)model->scores + codes[i] * depth, *cost = first_costs;
        const vec last = cells_max(2, onward[depth - 1], cells_add(2, carried, last_costs[SW_LINK_LANE_TO_HERE]));
        vec diagonal = vec_shift_in(2, last, bottom), deleted = bottom;
        for (size_t step = 0; step < depth; step++, cost += SW_INNER_LINKS) {
            const vec match = cells_add(2, cells_max(2, diagonal, start), scores[step]), insert = inserted[step];
            best = cells_max(2, best, match);
            diagonal = cells_max(2, onward[step], cells_add(2, carried, cost[SW_LINK_LANE_TO_HERE]));
            onward[step] = cells_max(2, cells_max(2, cells_add(2, match, cost[SW_LINK_MATCH]), insert),
                                     cells_add(2, deleted, cost[SW_LINK_DELETE_END]));
            inserted[step] = cells_max(2, cells_add(2, match, cost[SW_LINK_INSERT]),
                                       cells_add(2, insert, cost[SW_LINK_INSERT_MORE]));
            deleted = cells_max(2, cells_add(2, match, cost[SW_LINK_DELETE]),
                                cells_add(2, deleted, cost[SW_LINK_DELETE_MORE]));
        }
        carried = carry_deletions(deleted, whole_lane, start);
        if (vec_any_above_i16(best, worth_another)) {
            worth_another = cells_splat(2, cells_highest(2, best));
            start = cells_sub(2, worth_another, cells_splat(2, again));
        }
    }
    return cells_highest(2, best);
}

const sw_filter_kernels SW_TIER_TABLE(sw_filters) = {ungapped, ungapped_alone, diagonals,
                                                     viterbi,  VEC_BYTES / 2,  4 * VEC_BYTES};
