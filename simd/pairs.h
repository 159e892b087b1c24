/* The kernels of pairwise alignment: Gotoh's recurrence in three shapes, with cells of 1, 2 or 4 bytes.
 *
 * Rows are the query's letters and columns the target's, both from 1; row 0 and column 0 are the border.
 * A cell holds its score less an offset. Before any cell can overflow, the offset is raised and all cells are lowered.
 * Cells saturate at the bottom, which is the floor of a local alignment and otherwise makes them too high. So a kernel
 * keeps its `doubt`, the most that a path from such a cell could reach. A score above that is exact, and so is every
 * cell on a path to it; any other is redone wider. */
#ifndef SW_SIMD_PAIRS_H
#define SW_SIMD_PAIRS_H

#include "simd/tiers.h"
#include "simd/watch.h"

enum {
    SW_MOST_LETTERS = 80,
    SW_NOT_A_LETTER = 0xff,
    SW_PLAIN_LETTERS = 5,     /* A, C, G, T and N */
    SW_SCORE_LIMIT = 1 << 29, /* no true score of any cell may reach this, of either sign */
    SW_NO_SCORE = -(1 << 30),
    SW_STEPS_PER_CHECK = 4, /* rows or columns between looks at the highest cell */
    SW_CELL_WIDTHS = 3
};

/* A plain pair is scored by one byte shuffle on the XOR of its codes, with the target's N recoded. */
enum { SW_QUERY_N = 4, SW_TARGET_N = 8, SW_QUERY_PADDING = 0x80, SW_TARGET_PADDING = 0x8d };

typedef struct {
    uint8_t of_byte[256];  /* or SW_NOT_A_LETTER */
    uint8_t of_letter[32]; /* 1 + the code of the letter with these low bits, or 0 */
} sw_codes;

typedef struct {
    int letters;
    const int32_t *scores;                        /* [query's code * letters + target's code] */
    const int8_t (*byte_scores)[SW_MOST_LETTERS]; /* the same; NULL if some score needs more than a byte */
    int8_t by_xor[16];                            /* for plain pairs; 0 for padding */
    int32_t gain, worst;                          /* the highest score and the lowest negated, both at least 0 */
    int pieces;                                   /* a gap costs the least open + length * extend of 1 or 2 */
    int32_t open[2], extend[2];
    bool local, free_query_start, free_target_start; /* local implies the other two */
    bool ends_anywhere, free_query_end, free_target_end;
    /* Unless 0, the query is a profile: its row i, from 0, has its scores at scores + i * by_position, and in
     * byte_scores[i] if there are any. Such a pair is not plain, and cannot go in lanes. */
    int32_t by_position;
} sw_rules;

/* How many rows of `byte_scores` a query of this length may use. */
static inline int32_t sw_score_rows(const sw_rules *rules, int32_t length) {
    return rules->by_position ? length : rules->letters;
}

/* The scores of the query's letter `i`, from 0, by the target's code. */
static inline const int32_t *sw_scores_at(const sw_rules *rules, const uint8_t *query, int32_t i) {
    return rules->scores + (rules->by_position ? i * rules->by_position : query[i] * rules->letters);
}

/* Of ends with equal scores, the one in the first row wins, and then the one in the first column. */
typedef struct {
    int32_t score, row, column;
} sw_end;

typedef struct {
    const uint8_t *query, *target; /* codes */
    int32_t rows, columns;
    int32_t lowest, highest; /* the band: limits on column - row, which include 0 */
    bool plain;
    bool exact; /* this and `end` are the kernel's result */
    sw_end end;
} sw_pair;

typedef enum { SW_WANT_SCORE, SW_WANT_END, SW_WANT_CELLS } sw_wanted;

/* Work for the lanes kernel, or with one pair and no band, for the striped. Neither takes an empty sequence. */
typedef struct {
    const sw_rules *rules;
    sw_pair *const *pairs;
    size_t count;
    sw_wanted wanted;
    bool loose_bands; /* paths may leave the bands, which then only say what must be filled; this is faster */
    void *memory;     /* aligned to SW_WIDEST_VECTOR */
    size_t memory_size;
    sw_watch watch; /* for the striped kernel */
    /* Set by the kernel, for sw_lanes_cell and sw_striped_cell. */
    const void *cells;
    const int32_t *offsets;
    size_t lanes, stride;
} sw_fill;

/* One anti-diagonal. Its arrays are indexed by row, aligned at row 0, and have margins of 2 * SW_WIDEST_VECTOR cells.
 */
typedef struct {
    const sw_rules *rules;
    void *cells;                /* those of two anti-diagonals ago, to be replaced */
    void *across[2], *down[2];  /* per piece, the best gap that leaves each cell of the last one */
    const void *query, *target; /* for a plain pair, codes in the top byte of each cell */
    const void *scores;         /* otherwise, each cell's substitution score */
    int32_t low, high;          /* the rows to fill */
    int32_t first, last;        /* the others from here to here are set to the bottom */
} sw_diagonal;

typedef struct {
    size_t lanes; /* 0 if the tier lacks this width */
    /* These two return 0, or without having run, the `memory_size` that they need. The scalar tier has neither. */
    size_t (*in_lanes)(sw_fill *fill);
    size_t (*striped)(sw_fill *fill);
    int32_t (*diagonal)(const sw_diagonal *diagonal);              /* returns the highest cell */
    int32_t (*find)(const void *cells, int32_t low, int32_t cell); /* its first row from `low`; there must be one */
} sw_pair_kernel;

typedef struct sw_wavefront sw_wavefront; /* see wavefront.h */
typedef struct sw_tiles sw_tiles;         /* see tiles.h */

typedef struct {
    sw_pair_kernel widths[SW_CELL_WIDTHS]; /* by bytes / 2 */
    /* Returns the highest code, which is SW_NOT_A_LETTER if there is such a byte. */
    uint8_t (*encode)(const sw_codes *codes, const char *letters, size_t length, uint8_t *out);
    /* The scalar tier has none of these. The first compares plain codes, and returns -1 if any is N. The second
     * returns false if the loss is above the wave's `most_loss`, or is heading there. */
    int32_t (*mismatches)(const uint8_t *query, const uint8_t *target, size_t length);
    bool (*wavefront)(sw_wavefront *wave);
    void (*fill_tiles)(const sw_tiles *tiles);
} sw_pair_kernels;

static inline const sw_pair_kernels *sw_pair_kernels_for(swathe_tier tier) {
    SW_RETURN_TIER_TABLE(sw_pair_kernels, sw_pairs, tier);
}

static inline int32_t sw_least(int32_t a, int32_t b) { return a < b ? a : b; }
static inline int32_t sw_most(int32_t a, int32_t b) { return a > b ? a : b; }

static inline int32_t sw_cell_bottom(int bytes) { return bytes == 1 ? INT8_MIN : bytes == 2 ? INT16_MIN : SW_NO_SCORE; }
static inline int32_t sw_cell_top(int bytes) { return -1 - sw_cell_bottom(bytes); }

static inline int32_t sw_cell_get(int bytes, const void *cells, ptrdiff_t i) {
    if (bytes == 1) return ((const int8_t *)cells)[i];
    return bytes == 2 ? ((const int16_t *)cells)[i] : ((const int32_t *)cells)[i];
}

static inline void sw_cell_set(int bytes, void *cells, ptrdiff_t i, int32_t cell) {
    if (bytes == 1) ((int8_t *)cells)[i] = (int8_t)cell;
    else if (bytes == 2) ((int16_t *)cells)[i] = (int16_t)cell;
    else ((int32_t *)cells)[i] = cell;
}

/* Whether cells of this width can hold the rules' scores and costs, with room to work in. */
static inline bool sw_rules_fit(const sw_rules *rules, int bytes) {
    int32_t top = sw_cell_top(bytes), last = rules->pieces - 1;
    return bytes == 4 || (rules->gain <= top / 8 && rules->worst <= top && rules->open[0] + rules->extend[0] <= top &&
                          rules->open[last] + rules->extend[last] <= top);
}

/* Once a cell is above `limit`, all are lowered to bring it to `rest`. */
typedef struct {
    int32_t limit, rest, first_offset;
} sw_scale;

static inline sw_scale sw_scale_for(const sw_rules *rules, int bytes) {
    int32_t top = sw_cell_top(bytes), limit = bytes == 4 ? top : top - SW_STEPS_PER_CHECK * rules->gain;
    int32_t rest = limit - top / 4;
    return (sw_scale){limit, rest, rules->local ? -sw_cell_bottom(bytes) : bytes == 4 ? 0 : -rest};
}

/* The most that a path can reach from a saturated cell with at most `pairs_left` letters to pair. */
static inline int32_t sw_doubt(const sw_rules *rules, int bytes, int32_t offset, int32_t pairs_left) {
    int32_t floor = sw_cell_bottom(bytes) + offset;
    return rules->local && !floor ? SW_NO_SCORE : floor + rules->gain * pairs_left;
}

static inline int32_t sw_gap_cost(const sw_rules *rules, int32_t length) {
    int64_t cost = rules->open[0] + (int64_t)length * rules->extend[0];
    int64_t other = rules->pieces == 2 ? rules->open[1] + (int64_t)length * rules->extend[1] : cost;
    cost = other < cost ? other : cost;
    return cost < SW_SCORE_LIMIT ? (int32_t)cost : SW_SCORE_LIMIT;
}

static inline bool sw_in_band(const sw_pair *pair, int32_t row, int32_t column) {
    return column - row >= pair->lowest && column - row <= pair->highest;
}

static inline bool sw_is_banded(const sw_pair *pair) {
    return pair->lowest > -pair->rows || pair->highest < pair->columns;
}

/* The score of a cell in row 0 or column 0, whatever the band. */
static inline int32_t sw_border(const sw_rules *rules, int32_t row, int32_t column) {
    bool free = row ? rules->free_query_start : rules->free_target_start || !column;
    return free ? 0 : -sw_gap_cost(rules, row + column);
}

static inline void sw_offer_end(sw_pair *pair, int32_t score, int32_t row, int32_t column) {
    const sw_end *end = &pair->end;
    if (score < end->score || !sw_in_band(pair, row, column)) return;
    if (score > end->score || row < end->row || (row == end->row && column < end->column))
        pair->end = (sw_end){score, row, column};
}

/* Sets the pair's end to the best on the border, which for an empty sequence is the result. */
static inline void sw_start_ends(const sw_rules *rules, sw_pair *pair) {
    pair->end = (sw_end){rules->ends_anywhere ? 0 : SW_NO_SCORE, 0, 0};
    if (rules->ends_anywhere) return;
    if (rules->free_query_end || !pair->rows) sw_offer_end(pair, sw_border(rules, 0, pair->columns), 0, pair->columns);
    if (rules->free_target_end || !pair->columns) sw_offer_end(pair, sw_border(rules, pair->rows, 0), pair->rows, 0);
}

/* The lanes kernel keeps blocks of SW_STEPS_PER_CHECK rows, each of `stride` columns, column by column. */
static inline int32_t sw_lanes_cell(const sw_fill *fill, int bytes, size_t lane, int32_t row, int32_t column) {
    size_t block = (size_t)(row - 1) / SW_STEPS_PER_CHECK, within = (size_t)(row - 1) % SW_STEPS_PER_CHECK;
    size_t vector = (block * fill->stride + (size_t)column - 1) * SW_STEPS_PER_CHECK + within;
    return sw_cell_get(bytes, fill->cells, (ptrdiff_t)(vector * fill->lanes + lane)) +
           fill->offsets[block * fill->lanes + lane];
}

/* In the striped kernel each lane has `stride` rows, and is one column behind the lane before. */
static inline int32_t sw_striped_cell(const sw_fill *fill, int bytes, int32_t row, int32_t column) {
    uint32_t lane = (uint32_t)(row - 1) / (uint32_t)fill->stride, within = (uint32_t)(row - 1) % (uint32_t)fill->stride;
    size_t step = (size_t)column - 1 + lane;
    return sw_cell_get(bytes, fill->cells, (ptrdiff_t)((step * fill->stride + within) * fill->lanes + lane)) +
           fill->offsets[step / SW_STEPS_PER_CHECK];
}

/* Hands out aligned parts of one block of memory. With no memory it only adds up their sizes. */
typedef struct {
    char *memory;
    size_t used;
} sw_carver;

static inline void *sw_carve(sw_carver *carver, size_t size) {
    void *part = carver->memory ? carver->memory + carver->used : NULL;
    carver->used += (size + SW_WIDEST_VECTOR - 1) / SW_WIDEST_VECTOR * SW_WIDEST_VECTOR;
    return part;
}

/* A code as a cell of a plain pair: in the top byte, where a lookup and a signed shift make a score of it. */
static inline int32_t sw_code_cell(int bytes, uint8_t code) { return (int8_t)code * (1 << 8 * (bytes - 1)); }
static inline uint8_t sw_target_code(uint8_t code) { return code == SW_QUERY_N ? SW_TARGET_N : code; }

/* Cell i becomes the target's letter `columns` - i, from 1, with `margin` cells of padding on both sides. */
static inline void sw_reverse_target(int bytes, const sw_pair *pair, int32_t margin, void *restrict cells) {
    const uint8_t *restrict target = pair->target;
    const ptrdiff_t columns = pair->columns;
    for (ptrdiff_t i = -margin; i < 0; i++) sw_cell_set(bytes, cells, i, sw_code_cell(bytes, SW_TARGET_PADDING));
    for (ptrdiff_t i = 0; i < columns; i++)
        sw_cell_set(bytes, cells, i, sw_code_cell(bytes, sw_target_code(target[columns - 1 - i])));
    for (ptrdiff_t i = 0; i < margin; i++)
        sw_cell_set(bytes, cells, columns + i, sw_code_cell(bytes, SW_TARGET_PADDING));
}

static inline uint8_t sw_encode_bytewise(const sw_codes *codes, const char *letters, size_t length, uint8_t *out) {
    uint8_t highest = 0;
    for (size_t i = 0; i < length; i++) {
        uint8_t code = out[i] = codes->of_byte[(uint8_t)letters[i]];
        highest = code > highest ? code : highest;
    }
    return highest;
}

#endif
