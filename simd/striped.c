/* The striped shape: one pair, with the query interleaved as Farrar does, so that each lane has a run of `depth` rows.
 * Each lane works one column behind the lane above. What it needs from there is then ready, and there is no loop to
 * correct gaps afterwards: every step costs the same in every mode. */
#include "simd/gotoh.h"
#include "simd/transpose.h"

enum { CHUNK = SW_STEPS_PER_CHECK, STEPS_PER_REPORT = 4096 };

typedef struct {
    const sw_rules *rules;
    sw_pair *pair;
    size_t lanes, depth, steps;
    size_t score_vectors, profile_size; /* per step; per letter */
    vec *query;                         /* a plain pair's codes */
    char *target;
    uint8_t *profile;     /* or the target's padded codes, its profile, and a row of zeros */
    const uint8_t **rows; /* of the profile, for each row of the query */
    vec *scores;          /* of 16 steps, as bytes */
    vec *across, *lowered, *cells;
    int32_t *offsets; /* by chunk */
} stripes;

/* What one step hands to the next. */
typedef struct {
    const vec *left;
    vec corner, down[2], started, highest;
    border top;
} front;

/* A chunk of steps, and the cell in it to look for. */
typedef struct {
    const vec *cells;
    size_t first_step;
    int32_t cell, score;
} chunk;

static size_t lay_out(stripes *s, const sw_fill *fill, void *memory) {
    sw_carver carver = {memory, 0};
    const bool plain = s->pair->plain, keeps_all = fill->wanted == SW_WANT_CELLS;
    s->query = sw_carve(&carver, plain ? s->depth * VEC_BYTES : 0);
    s->target = sw_carve(&carver, plain ? s->profile_size * (VEC_BYTES / s->lanes) + 2 * VEC_BYTES : 0);
    s->profile = sw_carve(&carver, plain ? 0 : ((size_t)sw_score_rows(s->rules, s->pair->rows) + 2) * s->profile_size);
    s->rows = sw_carve(&carver, plain ? 0 : s->score_vectors * VEC_BYTES * sizeof *s->rows);
    s->scores = sw_carve(&carver, plain ? 0 : (16 * s->score_vectors + 1) * VEC_BYTES);
    s->across = sw_carve(&carver, 2 * s->depth * VEC_BYTES);
    s->lowered = sw_carve(&carver, s->depth * VEC_BYTES);
    s->offsets = sw_carve(&carver, keeps_all ? s->steps / CHUNK * sizeof(int32_t) : 0);
    s->cells = sw_carve(&carver, (keeps_all ? s->steps : 2 * (size_t)CHUNK) * s->depth * VEC_BYTES);
    return carver.used;
}

static void prepare_profile(const stripes *s) {
    const sw_pair *pair = s->pair;
    const int32_t score_rows = sw_score_rows(s->rules, pair->rows);
    const bool by_position = s->rules->by_position;
    uint8_t *profile = s->profile + s->profile_size, *zeros = profile + (size_t)score_rows * s->profile_size;
    memset(s->profile, SW_TARGET_PADDING, s->profile_size);
    memcpy(s->profile + s->lanes, pair->target, (size_t)pair->columns);
    fill_profile(s->rules, score_rows, s->profile, s->profile_size, profile);
    memset(zeros, 0, s->profile_size);
    for (size_t k = 0; k < s->score_vectors * VEC_BYTES / s->lanes; k++) {
        for (size_t lane = 0, row = k; lane < s->lanes; lane++, row += s->depth) {
            const uint8_t *scores =
                row < (size_t)pair->rows ? profile + (by_position ? row : pair->query[row]) * s->profile_size : zeros;
            s->rows[k * s->lanes + lane] = scores + s->lanes - lane;
        }
    }
}

SPECIALISED void prepare_codes(int bytes, stripes *s) {
    const size_t lanes = VEC_BYTES / (size_t)bytes, depth = s->depth, rows = (size_t)s->pair->rows;
    const uint8_t *query = s->pair->query;
    for (size_t k = 0; k < depth; k++) {
        vec *codes = s->query + k;
        *codes = cells_splat(bytes, sw_code_cell(bytes, SW_QUERY_PADDING));
        for (size_t lane = 0, row = k; row < rows; lane++, row += depth)
            sw_cell_set(bytes, codes, (ptrdiff_t)lane, sw_code_cell(bytes, query[row]));
    }
    s->target += (lanes + CHUNK) * (size_t)bytes;
    sw_reverse_target(bytes, s->pair, (int32_t)lanes + CHUNK, s->target);
}

SPECIALISED void fill_left_border(int bytes, const stripes *s, const costs *c, int32_t offset) {
    const sw_rules rules = *s->rules;
    const size_t pieces = (size_t)rules.pieces, depth = s->depth,
                 rows = rules.free_query_start ? 0 : (size_t)s->pair->rows;
    vec *cells = s->lowered;
    for (size_t k = 0; k < depth; k++)
        cells[k] = rules.free_query_start ? cells_splat(bytes, -offset) : cells_bottom(bytes);
    for (size_t k = 0; k < depth; k++) {
        for (size_t lane = 0, row = k; row < rows; lane++, row += depth) {
            int32_t cell = -sw_gap_cost(&rules, (int32_t)row + 1) - offset;
            if (cell <= sw_cell_bottom(bytes)) break;
            sw_cell_set(bytes, cells + k, (ptrdiff_t)lane, cell);
        }
    }
    for (size_t k = 0; k < depth; k++)
        for (size_t p = 0; p < pieces; p++) s->across[k * pieces + p] = cells_sub(bytes, cells[k], c->first[p]);
}

/* Lane l fills its rows of column step + 1 - l. While `starting`, the lanes before column 1 keep the border. */
SPECIALISED void fill_step(int bytes, size_t pieces, bool plain, bool starting, const stripes *s, const costs *c,
                           front *f, size_t step, vec *out) {
    const size_t depth = s->depth, lanes = VEC_BYTES / (size_t)bytes;
    const vec *left = f->left, *query = s->query;
    const char *scores = (const char *)(s->scores + (plain ? 0 : step % 16 * s->score_vectors));
    const vec target = plain ? vec_load(s->target + (s->pair->columns - 1 - (ptrdiff_t)step) * bytes) : vec_zero();
    vec *acrosses = s->across, above = border_next(bytes, &f->top), diagonal = f->corner, down[2], highest = f->highest;
    f->corner = vec_shift_in(bytes, left[depth - 1], above);
    for (size_t p = 0; p < pieces; p++) down[p] = vec_shift_in(bytes, f->down[p], cells_sub(bytes, above, c->first[p]));
    if (starting) f->started = vec_shift_in(bytes, f->started, vec_splat_u8(0xff));
    for (size_t k = 0; k < depth; k++, acrosses += pieces) {
        vec score = plain ? plain_scores(bytes, c, query[k], target) : vec_load_signed(bytes, scores + k * lanes);
        vec paired = cells_add(bytes, diagonal, score), across[2];
        diagonal = left[k];
        for (size_t p = 0; p < pieces; p++) across[p] = acrosses[p];
        vec cell = gotoh(bytes, (int)pieces, WHOLE_TABLE, c, paired, across, down, vec_zero());
        if (starting) cell = vec_select(f->started, cell, diagonal);
        for (size_t p = 0; p < pieces; p++)
            acrosses[p] = starting ? vec_select(f->started, across[p], acrosses[p]) : across[p];
        out[k] = cell;
        highest = cells_max(bytes, highest, cell);
    }
    for (size_t p = 0; p < pieces; p++) f->down[p] = down[p];
    f->left = out;
    f->highest = highest;
}

/* Offers a chunk's cells in the last row and the last column. */
SPECIALISED void offer_edges(int bytes, const stripes *s, const vec *cells, size_t first_step, int32_t offset) {
    sw_pair *pair = s->pair;
    const int32_t depth = (int32_t)s->depth, last_lane = (pair->rows - 1) / depth;
    for (int32_t step = (int32_t)first_step; step < (int32_t)first_step + CHUNK; step++, cells += depth) {
        int32_t column = step + 1 - last_lane, lane = step + 1 - pair->columns;
        if (column == pair->columns || (s->rules->free_target_end && column >= 1 && column < pair->columns))
            sw_offer_end(pair, sw_cell_get(bytes, cells + (pair->rows - 1) % depth, last_lane) + offset, pair->rows,
                         column);
        if (lane < 0 || !s->rules->free_query_end) continue;
        for (int32_t k = 0; k < depth && lane * depth + k < pair->rows; k++)
            sw_offer_end(pair, sw_cell_get(bytes, cells + k, lane) + offset, lane * depth + k + 1, pair->columns);
    }
}

SPECIALISED void offer_best(int bytes, const stripes *s, chunk best) {
    const vec wanted = cells_splat(bytes, best.cell);
    for (size_t step = 0; step < CHUNK; step++) {
        for (size_t k = 0; k < s->depth; k++) {
            for (uint64_t found = cells_equal(bytes, best.cells[step * s->depth + k], wanted); found;
                 found &= found - 1) {
                int32_t lane = __builtin_ctzll(found) / bytes, row = lane * (int32_t)s->depth + (int32_t)k + 1;
                int32_t column = (int32_t)(best.first_step + step) + 1 - lane;
                if (row <= s->pair->rows && column <= s->pair->columns) sw_offer_end(s->pair, best.score, row, column);
            }
        }
    }
}

/* The last step's cells are lowered in a copy, since they may be kept. */
SPECIALISED void lower(int bytes, size_t pieces, const stripes *s, front *f, vec by) {
    for (size_t k = 0; k < s->depth; k++) s->lowered[k] = cells_sub(bytes, f->left[k], by);
    f->left = s->lowered;
    cells_lower(bytes, s->across, pieces * s->depth, by);
    cells_lower(bytes, f->down, 2, by);
    cells_lower(bytes, f->top.line, 2, by);
    f->corner = cells_sub(bytes, f->corner, by);
}

SPECIALISED void fill_steps(int bytes, size_t pieces, bool plain, const stripes *given, const sw_fill *fill) {
    const sw_wanted wanted = fill->wanted;
    const stripes s = *given; /* a copy, which the stores cannot alias */
    const sw_rules *rules = s.rules;
    const costs c = costs_of(bytes, rules);
    const sw_scale scale = sw_scale_for(rules, bytes);
    const int32_t shorter = sw_least(s.pair->rows, s.pair->columns);
    int32_t offset = scale.first_offset, doubt = sw_doubt(rules, bytes, offset, shorter);
    const vec origin = cells_splat(bytes, -offset), bottom = cells_bottom(bytes);
    front f = {s.lowered,  origin, {bottom, bottom},
               vec_zero(), bottom, border_start(bytes, &c, rules->free_target_start, origin)};
    fill_left_border(bytes, &s, &c, offset);
    /* A local border is at the bottom, where padding leaves it. */
    const size_t starting_steps = rules->local ? 0 : s.lanes, chunk_size = CHUNK * s.depth;
    chunk best = {0};
    vec *cells = s.cells;
    for (size_t first = 0; first < s.steps; first += CHUNK) {
        if (first % STEPS_PER_REPORT == STEPS_PER_REPORT - CHUNK &&
            !sw_watch_goes_on(fill->watch, (double)first / (double)s.steps))
            return;
        if (!plain && first % 16 == 0) transpose_16_many(s.rows, s.score_vectors, first, s.scores);
        f.highest = bottom;
        if (first < starting_steps)
            for (size_t i = 0; i < CHUNK; i++)
                fill_step(bytes, pieces, plain, true, &s, &c, &f, first + i, cells + i * s.depth);
        else
            for (size_t i = 0; i < CHUNK; i++)
                fill_step(bytes, pieces, plain, false, &s, &c, &f, first + i, cells + i * s.depth);
        const int32_t highest = cells_highest(bytes, f.highest);
        const chunk filled = {cells, first, highest, highest + offset};
        if (!rules->ends_anywhere) {
            if (rules->free_target_end || first + CHUNK >= (size_t)s.pair->columns)
                offer_edges(bytes, &s, cells, first, offset);
        } else if (filled.score > best.score) best = filled;
        else if (filled.score == best.score && best.score && wanted != SW_WANT_SCORE) offer_best(bytes, &s, filled);

        if (wanted == SW_WANT_CELLS) s.offsets[first / CHUNK] = offset, cells += chunk_size;
        else if (wanted == SW_WANT_END && best.cells == cells) cells = cells == s.cells ? cells + chunk_size : s.cells;
        if (bytes < 4 && highest > scale.limit) {
            lower(bytes, pieces, &s, &f, cells_splat(bytes, highest - scale.rest));
            offset += highest - scale.rest;
            doubt =
                sw_most(doubt, sw_doubt(rules, bytes, offset, sw_least(shorter, (int32_t)(s.steps - first - CHUNK))));
        }
    }
    if (best.score && wanted != SW_WANT_SCORE) offer_best(bytes, &s, best);
    if (rules->ends_anywhere) s.pair->end.score = best.score;
    s.pair->exact = s.pair->end.score > doubt;
}

SPECIALISED size_t striped(int bytes, sw_fill *fill) {
    sw_pair *pair = fill->pairs[0];
    /* A short query gains nothing from the widest vectors: it takes more steps, and each waits longer for the last. */
    if (sizeof(vec) == SW_WIDEST_VECTOR && pair->rows * bytes <= 5 * VEC_BYTES / 2)
        return sw_pair_kernels_for(SWATHE_TIER_AVX2)->widths[bytes / 2].striped(fill);
    const size_t lanes = VEC_BYTES / (size_t)bytes, depth = ((size_t)pair->rows + lanes - 1) / lanes;
    stripes s = {.rules = fill->rules,
                 .pair = pair,
                 .lanes = lanes,
                 .depth = depth,
                 .steps = round_up((size_t)pair->columns + ((size_t)pair->rows - 1) / depth, CHUNK),
                 .score_vectors = (depth + (size_t)bytes - 1) / (size_t)bytes,
                 .profile_size = round_up((size_t)pair->columns + 2 * lanes + 16, VEC_BYTES)};
    size_t needed = lay_out(&s, fill, NULL);
    if (needed > fill->memory_size) return needed;
    lay_out(&s, fill, fill->memory);
    if (pair->plain) prepare_codes(bytes, &s);
    else prepare_profile(&s);
    sw_start_ends(fill->rules, pair);
    if (fill->rules->pieces == 2) fill_steps(bytes, 2, pair->plain, &s, fill);
    else if (pair->plain) fill_steps(bytes, 1, true, &s, fill);
    else fill_steps(bytes, 1, false, &s, fill);
    fill->cells = s.cells, fill->offsets = s.offsets, fill->lanes = lanes, fill->stride = depth;
    return 0;
}

#define DEFINE(bytes)                                                                                                  \
    size_t SHAPE_FUNCTION(striped, bytes)(sw_fill * fill) { return striped(bytes, fill); }
FOR_EACH_CELL_WIDTH(DEFINE)
