/* The lanes shape: a vector holds one cell of each of many pairs. A block of rows crosses the columns in registers.
 * Shorter pairs are padded with letters that score 0, which can tie a pair's best cell only after it. */
#include "simd/gotoh.h"
#include "simd/transpose.h"

enum { BLOCK = SW_STEPS_PER_CHECK };

typedef struct {
    sw_fill *fill;
    size_t lanes, rows, columns;    /* of the largest pair */
    size_t query_size, target_size; /* of a lane's padded codes */
    int32_t lowest, highest;        /* the union of the bands */
    bool plain, general, keeps_all;
    bool profiled;               /* neither plain, nor with one query in every lane */
    uint8_t *letters, *profiles; /* padded codes; each lane's profile, and then a row of zeros */
    vec *query, *target;         /* codes, transposed */
    vec *scores;                 /* unless plain, a block's scores, as bytes: by column, row and lane */
    vec *above, *down;           /* by column: the last row, and the gaps that leave it */
    vec *ceilings;               /* by column - row */
    vec *cells;
    int32_t *offsets; /* by block and lane */
    costs costs;
    border left;
} batch;

static void measure(batch *b) {
    const sw_fill *fill = b->fill;
    b->plain = true;
    b->general = fill->rules->pieces == 2;
    for (size_t lane = 0; lane < fill->count; lane++) {
        const sw_pair *pair = fill->pairs[lane];
        b->rows = (size_t)sw_most((int32_t)b->rows, pair->rows);
        b->columns = (size_t)sw_most((int32_t)b->columns, pair->columns);
        b->lowest = sw_least(b->lowest, pair->lowest);
        b->highest = sw_most(b->highest, pair->highest);
        b->plain &= pair->plain;
        b->profiled |= pair->query != fill->pairs[0]->query || pair->rows != fill->pairs[0]->rows;
        b->general |= !fill->loose_bands && sw_is_banded(pair);
    }
    b->profiled &= !b->plain;
    b->rows = round_up(b->rows, BLOCK);
    b->query_size = round_up(b->rows, 16);
    b->target_size = round_up(b->columns, VEC_BYTES);
    b->keeps_all = fill->wanted == SW_WANT_CELLS || (fill->wanted == SW_WANT_END && fill->rules->ends_anywhere);
}

static size_t lay_out(batch *b, void *memory) {
    sw_carver carver = {memory, 0};
    const size_t profile_rows = b->fill->count * (size_t)b->fill->rules->letters + 1;
    b->letters = sw_carve(&carver, b->lanes * (b->query_size + b->target_size));
    b->profiles = sw_carve(&carver, b->profiled ? profile_rows * b->target_size : 0);
    b->query = sw_carve(&carver, b->plain ? b->query_size * VEC_BYTES : 0);
    b->target = sw_carve(&carver, b->profiled ? 0 : b->target_size * VEC_BYTES);
    b->scores = sw_carve(&carver, b->plain ? 0 : (b->target_size + 1) * BLOCK * b->lanes);
    b->above = sw_carve(&carver, (b->columns + 1) * VEC_BYTES);
    b->down = sw_carve(&carver, (b->columns + 1) * 2 * VEC_BYTES);
    b->ceilings = sw_carve(&carver, b->general ? (b->rows + b->columns + 1) * VEC_BYTES : 0);
    b->offsets = sw_carve(&carver, (b->rows / BLOCK + 1) * b->lanes * sizeof(int32_t));
    b->cells = sw_carve(&carver, (b->keeps_all ? b->rows : BLOCK) * b->columns * VEC_BYTES);
    return carver.used;
}

static void pad(uint8_t *to, size_t size, const uint8_t *codes, int32_t length, uint8_t padding) {
    memcpy(to, codes, (size_t)length);
    memset(to + length, padding, size - (size_t)length);
}

static void transpose_codes(const batch *b, size_t first, size_t size, vec *out) {
    const uint8_t *sequences[VEC_BYTES];
    for (size_t lane = 0; lane < VEC_BYTES; lane++)
        sequences[lane] = b->letters + (lane < b->fill->count ? lane : 0) * (b->query_size + b->target_size) + first;
    for (size_t at = 0; at < size; at += 16) transpose_16(sequences, at, out + at);
}

static void prepare_letters(const batch *b) {
    const sw_rules *rules = b->fill->rules;
    const size_t profile_size = (size_t)rules->letters * b->target_size;
    for (size_t lane = 0; lane < b->fill->count; lane++) {
        const sw_pair *pair = b->fill->pairs[lane];
        uint8_t *query = b->letters + lane * (b->query_size + b->target_size), *target = query + b->query_size;
        pad(target, b->target_size, pair->target, pair->columns, SW_TARGET_PADDING);
        if (b->plain) pad(query, b->query_size, pair->query, pair->rows, SW_QUERY_PADDING);
        if (b->profiled) fill_profile(rules, rules->letters, target, b->target_size, b->profiles + lane * profile_size);
    }
    if (b->profiled) memset(b->profiles + b->fill->count * profile_size, 0, b->target_size);
    else transpose_codes(b, b->query_size, b->columns, b->target);
    if (!b->plain) return;
    transpose_codes(b, 0, b->rows, b->query);
    static const uint8_t n_to_target[16] = {[SW_QUERY_N] = SW_QUERY_N ^ SW_TARGET_N};
    for (size_t i = 0; i < b->columns; i++)
        b->target[i] = vec_xor(b->target[i], vec_lookup(vec_load_table(n_to_target), b->target[i]));
}

/* Each lane's scores for a row are one row of its profile, so transposing those gives vectors of scores. */
static void transpose_scores(const batch *b, size_t top, size_t first, size_t last) {
    const size_t letters = (size_t)b->fill->rules->letters, count = b->fill->count;
    const uint8_t *rows[BLOCK * VEC_BYTES];
    for (size_t lane = 0; lane < b->lanes; lane++) {
        const sw_pair *pair = lane < count ? b->fill->pairs[lane] : NULL;
        for (size_t r = 0; r < BLOCK; r++) {
            size_t row = pair && top + r < (size_t)pair->rows ? lane * letters + pair->query[top + r] : count * letters;
            rows[r * b->lanes + lane] = b->profiles + row * b->target_size;
        }
    }
    const size_t vectors = BLOCK * b->lanes / VEC_BYTES;
    for (size_t at = first / 16 * 16; at < last; at += 16)
        transpose_16_many(rows, vectors, at, b->scores + at * vectors);
}

/* With one query, a row's scores are a lookup in one row of the matrix. Each store's excess is overwritten. */
SPECIALISED void look_up_scores(int sixteens, const batch *b, size_t top, size_t first, size_t last) {
    static const int8_t padding[SW_MOST_LETTERS];
    const sw_pair *pair = b->fill->pairs[0];
    const int8_t *rows[BLOCK];
    for (size_t r = 0; r < BLOCK; r++)
        rows[r] = top + r < (size_t)pair->rows ? b->fill->rules->byte_scores[pair->query[top + r]] : padding;
    const size_t lanes = b->lanes;
    char *restrict scores = (char *)b->scores;
    for (const vec *target = b->target; first < last; first++) {
        const vec codes = target[first];
        for (size_t r = 0; r < BLOCK; r++)
            vec_store(scores + (first * BLOCK + r) * lanes, vec_lookup_long(rows[r], sixteens, codes));
    }
}

static void prepare_scores(const batch *b, size_t top, size_t first, size_t last) {
    if (b->profiled) transpose_scores(b, top, first, last);
    else if (b->fill->rules->letters <= 32) look_up_scores(2, b, top, first, last);
    else look_up_scores(SW_MOST_LETTERS / 16, b, top, first, last);
}

static void prepare_ceilings(batch *b, int bytes) {
    b->ceilings += b->rows;
    for (int32_t shift = -(int32_t)b->rows; shift <= (int32_t)b->columns; shift++) {
        cell_vector ceiling;
        for (size_t lane = 0; lane < b->lanes; lane++) {
            bool inside = lane < b->fill->count && sw_in_band(b->fill->pairs[lane], 0, shift);
            sw_cell_set(bytes, &ceiling, (ptrdiff_t)lane, inside ? sw_cell_top(bytes) : sw_cell_bottom(bytes));
        }
        b->ceilings[shift] = ceiling.whole;
    }
}

/* The columns, from 0, in which the block under row `top` meets a band. */
static size_t first_column(const batch *b, size_t top) { return (size_t)sw_most(0, (int32_t)top + b->lowest); }
static size_t end_column(const batch *b, size_t top) {
    return (size_t)sw_least((int32_t)b->columns, (int32_t)top + BLOCK + b->highest);
}

/* Fills the block under row `top`, and returns each lane's highest cell. A general block has two pieces and a band. */
SPECIALISED vec fill_block(int bytes, bool general, bool plain, bool keep, batch *b, size_t top, vec *restrict kept) {
    const int pieces = general ? 2 : 1;
    const size_t first = first_column(b, top), end = end_column(b, top), lanes = VEC_BYTES / (size_t)bytes;
    const costs c = b->costs;
    const vec *restrict target = b->target, *restrict ceilings = general ? b->ceilings - top : NULL;
    const char *restrict scores = (const char *)b->scores;
    vec *restrict above = b->above + 1, *restrict downs = b->down;
    vec left[BLOCK], across[BLOCK][2], query[BLOCK], corner = b->above[first], highest = cells_bottom(bytes);
    for (int r = 0; r < BLOCK; r++) {
        left[r] = border_next(bytes, &b->left);
        if (first) left[r] = cells_bottom(bytes);
        else if (general) left[r] = cells_min(bytes, left[r], ceilings[-1 - r]);
        for (int p = 0; p < pieces; p++) across[r][p] = cells_sub(bytes, left[r], c.first[p]);
        query[r] = plain ? b->query[top + (size_t)r] : vec_zero();
    }
    b->above[0] = left[BLOCK - 1];
    for (size_t column = top ? end_column(b, top - BLOCK) : end; !general && column < end; column++)
        above[column] = downs[column] = cells_bottom(bytes); /* the last block did not reach these */
    for (size_t column = first; column < end; column++) {
        vec diagonal = corner, down[2];
        corner = above[column];
        for (int p = 0; p < pieces; p++) down[p] = downs[column * (size_t)pieces + (size_t)p];
#pragma GCC unroll 4
        for (size_t r = 0; r < BLOCK; r++) {
            vec score = plain ? plain_scores(bytes, &c, query[r], target[column])
                              : vec_load_signed(bytes, scores + (column * BLOCK + r) * lanes);
            vec paired = cells_add(bytes, diagonal, score);
            diagonal = left[r];
            left[r] = gotoh(bytes, pieces, general ? AT_EDGE : WHOLE_TABLE, &c, paired, across[r], down,
                            general ? ceilings[(ptrdiff_t)column - (ptrdiff_t)r] : vec_zero());
            highest = cells_max(bytes, highest, left[r]);
            if (keep) kept[column * BLOCK + r] = left[r];
        }
        above[column] = left[BLOCK - 1];
        for (int p = 0; p < pieces; p++) downs[column * (size_t)pieces + (size_t)p] = down[p];
    }
    return highest;
}

SPECIALISED vec fill_any_block(int bytes, bool keep, batch *b, size_t top, vec *kept) {
    if (!b->plain) prepare_scores(b, top, first_column(b, top), end_column(b, top));
    if (b->general) return fill_block(bytes, true, b->plain, true, b, top, kept);
    if (b->plain)
        return keep ? fill_block(bytes, false, true, true, b, top, kept)
                    : fill_block(bytes, false, true, false, b, top, kept);
    return keep ? fill_block(bytes, false, false, true, b, top, kept)
                : fill_block(bytes, false, false, false, b, top, kept);
}

SPECIALISED void fill_top_row(int bytes, batch *b, vec origin) {
    const size_t pieces = b->general ? 2 : 1;
    border top = border_start(bytes, &b->costs, b->fill->rules->free_target_start, origin);
    b->above[0] = origin;
    for (size_t column = 0; column < b->columns; column++) {
        vec cell = border_next(bytes, &top);
        if (b->general) cell = cells_min(bytes, cell, b->ceilings[column + 1]);
        b->above[column + 1] = cell;
        for (size_t p = 0; p < pieces; p++) b->down[column * pieces + p] = cells_sub(bytes, cell, b->costs.first[p]);
    }
}

static bool has_last_row(const batch *b, size_t top) {
    for (size_t lane = 0; lane < b->fill->count; lane++)
        if ((size_t)b->fill->pairs[lane]->rows - 1 - top < BLOCK) return true;
    return false;
}

/* Offers the block's cells in each pair's last row and column. */
SPECIALISED void offer_edges(int bytes, const batch *b, size_t top, const vec *kept, const int32_t *offsets) {
    const sw_rules *rules = b->fill->rules;
    for (size_t lane = 0; lane < b->fill->count; lane++) {
        sw_pair *pair = b->fill->pairs[lane];
        for (int32_t r = 0, row = (int32_t)top + 1; r < BLOCK && row <= pair->rows; r++, row++) {
            if (row < pair->rows && !rules->free_query_end) continue;
            int32_t from = row == pair->rows && rules->free_target_end ? 1 : pair->columns;
            int32_t to = sw_least(pair->columns, row + pair->highest);
            for (int32_t column = sw_most(from, row + pair->lowest); column <= to; column++) {
                int32_t cell = sw_cell_get(bytes, kept + (size_t)(column - 1) * BLOCK + r, (ptrdiff_t)lane);
                sw_offer_end(pair, cell + offsets[lane], row, column);
            }
        }
    }
}

/* Finds each pair's score in the block where it was first reached. Pairs that share a block share the search. */
SPECIALISED void find_ends(int bytes, const batch *b, const uint32_t *best_blocks) {
    sw_pair *const *pairs = b->fill->pairs;
    cell_vector wanted = {vec_zero()};
    uint64_t left = 0;
    for (size_t lane = 0; lane < b->fill->count; lane++) {
        if (!pairs[lane]->exact || pairs[lane]->end.score <= 0) continue;
        sw_cell_set(bytes, &wanted, (ptrdiff_t)lane,
                    pairs[lane]->end.score - b->offsets[best_blocks[lane] * b->lanes + lane]);
        left |= UINT64_C(1) << lane * (size_t)bytes;
    }
    while (left) {
        const size_t block = best_blocks[__builtin_ctzll(left) / bytes], top = block * BLOCK;
        uint64_t sought = 0;
        for (uint64_t rest = left; rest; rest &= rest - 1)
            if (best_blocks[__builtin_ctzll(rest) / bytes] == block) sought |= rest & -rest;
        left ^= sought;
        const vec *kept = b->cells + top * b->columns;
        for (size_t r = 0; r < BLOCK && sought; r++) {
            for (size_t column = first_column(b, top), end = end_column(b, top); column < end; column++) {
                uint64_t found = cells_equal(bytes, kept[column * BLOCK + r], wanted.whole) & sought;
                for (sought ^= found; found; found &= found - 1) {
                    sw_end *best = &pairs[__builtin_ctzll(found) / bytes]->end;
                    *best = (sw_end){best->score, (int32_t)(top + r + 1), (int32_t)column + 1};
                }
            }
        }
    }
}

/* Lowers the lanes whose best cell is above `rest`, once `done` rows are filled, and returns the new best. */
SPECIALISED vec lower(int bytes, batch *b, size_t done, vec best, int32_t rest, int32_t *offsets, int32_t *doubts) {
    const cell_vector by = {cells_max(bytes, cells_sub(bytes, best, cells_splat(bytes, rest)), vec_zero())};
    cells_lower(bytes, b->above, b->columns + 1, by.whole);
    cells_lower(bytes, b->down, b->columns * (b->general ? 2 : 1), by.whole);
    cells_lower(bytes, b->left.line, 2, by.whole);
    for (size_t lane = 0; lane < b->fill->count; lane++) {
        const sw_pair *pair = b->fill->pairs[lane];
        int32_t pairs_left = sw_least(pair->rows - (int32_t)done, pair->columns);
        offsets[lane] += sw_cell_get(bytes, &by, (ptrdiff_t)lane);
        if (pairs_left > 0)
            doubts[lane] = sw_most(doubts[lane], sw_doubt(b->fill->rules, bytes, offsets[lane], pairs_left));
    }
    return cells_sub(bytes, best, by.whole);
}

SPECIALISED size_t in_lanes(int bytes, sw_fill *fill) {
    const sw_rules *rules = fill->rules;
    const size_t lanes = VEC_BYTES / (size_t)bytes;
    batch b = {.fill = fill, .lanes = lanes, .costs = costs_of(bytes, rules)};
    measure(&b);
    size_t needed = lay_out(&b, NULL);
    if (needed > fill->memory_size) return needed;
    lay_out(&b, fill->memory);
    prepare_letters(&b);
    for (size_t i = 0; bytes > 1 && b.plain && i < b.rows; i++) b.query[i] = cells_load_codes(bytes, b.query + i);
    for (size_t i = 0; bytes > 1 && b.plain && i < b.columns; i++) b.target[i] = cells_load_codes(bytes, b.target + i);
    if (b.general) prepare_ceilings(&b, bytes);

    const sw_scale scale = sw_scale_for(rules, bytes);
    int32_t doubts[VEC_BYTES], *offsets = b.offsets;
    uint32_t best_blocks[VEC_BYTES] = {0};
    for (size_t lane = 0; lane < lanes; lane++) offsets[lane] = scale.first_offset;
    for (size_t lane = 0; lane < fill->count; lane++) {
        sw_pair *pair = fill->pairs[lane];
        doubts[lane] = sw_doubt(rules, bytes, scale.first_offset, sw_least(pair->rows, pair->columns));
        sw_start_ends(rules, pair);
    }
    vec best = cells_splat(bytes, -scale.first_offset);
    b.left = border_start(bytes, &b.costs, rules->free_query_start, best);
    fill_top_row(bytes, &b, best);

    for (size_t top = 0; top < b.rows && first_column(&b, top) < b.columns; top += BLOCK) {
        bool has_ends = !rules->ends_anywhere && (rules->free_query_end || has_last_row(&b, top));
        vec *kept = b.cells + (b.keeps_all ? top * b.columns : 0);
        vec highest = fill_any_block(bytes, b.keeps_all || has_ends, &b, top, kept);
        if (has_ends) offer_edges(bytes, &b, top, kept, offsets);
        if (b.keeps_all) {
            for (uint64_t risen = rules->ends_anywhere ? cells_above(bytes, highest, best) : 0; risen;
                 risen &= risen - 1)
                best_blocks[__builtin_ctzll(risen) / bytes] = (uint32_t)(top / BLOCK);
            offsets = memcpy(offsets + lanes, offsets, lanes * sizeof *offsets);
        }
        best = cells_max(bytes, best, highest);
        if (bytes < 4 && cells_above(bytes, best, cells_splat(bytes, scale.limit)))
            best = lower(bytes, &b, top + BLOCK, best, scale.rest, offsets, doubts);
    }

    for (size_t lane = 0; lane < fill->count; lane++) {
        sw_pair *pair = fill->pairs[lane];
        if (rules->ends_anywhere) pair->end.score = cells_lane(bytes, best, lane) + offsets[lane];
        pair->exact = pair->end.score > doubts[lane];
    }
    if (rules->ends_anywhere && b.keeps_all) find_ends(bytes, &b, best_blocks);
    fill->cells = b.cells, fill->offsets = b.offsets, fill->lanes = lanes, fill->stride = b.columns;
    return 0;
}

#define DEFINE(bytes)                                                                                                  \
    size_t SHAPE_FUNCTION(in_lanes, bytes)(sw_fill * fill) { return in_lanes(bytes, fill); }
FOR_EACH_CELL_WIDTH(DEFINE)
