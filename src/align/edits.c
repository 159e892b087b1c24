/* The edit distance, in a band of tiles. What lies outside it is taken to cost 1 a letter, so every cell is the cost
 * of some path. A result that no path outside the band could match is exact, and so are the cells on its paths. */
#include "align/near.h"
#include "align/trace.h"
#include "simd/tiles.h"

#include <stdlib.h>

enum { FIRST_BOUND = 1800, GROWTH = 4 }; /* a narrower band would only leave lanes idle */

typedef struct {
    sw_edge down, across;
    int32_t corner;
} tile;

/* A tile, filled again as far as it has been asked for. */
typedef struct {
    int32_t row, column, filled;
    sw_base_bits target;
    sw_edge across, columns[SW_TILE + 1];
    int32_t tops[SW_TILE + 1];
} opened_tile;

/* Rows, columns and diagonals count tiles. The columns' arrays run backwards, to follow an anti-diagonal. */
typedef struct {
    swathe_aligner *aligner;
    int32_t rows, columns, lowest, highest;
    sw_base_bits *query, *target;
    sw_edge *down, *across;
    int32_t *corners; /* by row - column */
    tile *kept;       /* by anti-diagonal and then row; NULL for the score alone */
    tile last;
    opened_tile *opened; /* four, by the parities of the row and the column */
} band;

static int32_t tiles_in(int32_t letters) { return (letters + SW_TILE - 1) / SW_TILE; }
static size_t widest(const band *b) {
    return (size_t)sw_least((b->highest - b->lowest) / 2 + 1, sw_least(b->rows, b->columns));
}

static int32_t first_row(const band *b, int32_t anti_diagonal) {
    return sw_most(sw_most(0, anti_diagonal - b->columns + 1), (anti_diagonal - b->highest + 1) / 2);
}

static sw_base_bits bits_of(const uint8_t *codes, int32_t length, int32_t number) {
    const uint64_t ones = UINT64_MAX / UINT8_MAX, gather = 0x0102040810204080;
    sw_base_bits bits = {0};
    for (int32_t at = number * SW_TILE; at < sw_least(length, (number + 1) * SW_TILE); at += 8) {
        uint64_t word = 0;
        if (at + 8 <= length) word = sw_load_word(codes + at);
        else memcpy(&word, codes + at, (size_t)(length - at));
        bits.low |= (word & ones) * gather >> 56 << at % SW_TILE;
        bits.high |= (word >> 1 & ones) * gather >> 56 << at % SW_TILE;
    }
    return bits;
}

/* Sets the arrays, and the letters' bits. False when out of memory. */
static bool lay_out(band *b, const sw_pair *pair) {
    const size_t rows = (size_t)b->rows + SW_MOST_TILE_LANES, columns = (size_t)b->columns + SW_MOST_TILE_LANES;
    const size_t size = (rows + columns) * (sizeof *b->query + sizeof *b->down + sizeof *b->corners);
    if (!(b->query = sw_kernel_memory(b->aligner, size))) return false;
    memset(b->query, 0, size);
    b->target = b->query + rows, b->down = (sw_edge *)(b->target + columns), b->across = b->down + rows;
    b->corners = (int32_t *)(b->across + columns) + columns;
    for (int32_t i = 0; i < b->rows; i++) b->query[i] = bits_of(pair->query, pair->rows, i);
    for (int32_t i = 0; i < b->columns; i++) b->target[b->columns - 1 - i] = bits_of(pair->target, pair->columns, i);
    return true;
}

static tile tile_at(const band *b, int32_t row, int32_t column) {
    return (tile){b->down[row], b->across[b->columns - 1 - column], b->corners[row - column]};
}

/* False if the work was cancelled. */
static bool fill(band *b) {
    const int32_t end = b->rows + b->columns - 1;
    for (int32_t row = 0; row < b->rows; row++) b->down[row] = (sw_edge){UINT64_MAX, 0};
    for (int32_t column = 0; column < b->columns; column++) b->across[column] = (sw_edge){UINT64_MAX, 0};
    for (int32_t i = 1 - b->columns; i < b->rows; i++) b->corners[i] = SW_TILE * abs(i);
    for (int32_t d = 0; d < end; d++) {
        const int32_t row = first_row(b, d), backwards = b->columns - 1 - (d - row);
        const int32_t count = sw_least(sw_least(d, b->rows - 1), (d - b->lowest) / 2) + 1 - row;
        for (int32_t i = 0; b->kept && i < count; i++)
            b->kept[(size_t)d * widest(b) + (size_t)i] = tile_at(b, row + i, d - row - i);
        if (d + 1 == end) b->last = tile_at(b, row, d - row);
        b->aligner->kernels->fill_tiles(&(sw_tiles){b->query + row, b->target + backwards, b->down + row,
                                                    b->across + backwards, b->corners + 2 * row - d, count});
        if (!sw_aligner_goes_on(b->aligner, (double)d / end)) return false;
    }
    return true;
}

static void open_tile(const band *b, opened_tile *o, int32_t row, int32_t column, const tile *edges) {
    o->row = row, o->column = column, o->filled = 0, o->target = b->target[b->columns - 1 - column];
    o->across = edges->across, o->columns[0] = edges->down, o->tops[0] = edges->corner;
}

/* The row and the column are of the whole table, from 1. */
static int32_t loss_in(const band *b, opened_tile *o, int32_t row, int32_t column) {
    const int32_t within = column - o->column * SW_TILE;
    if (o->filled < within) {
        const sw_base_bits query = b->query[o->row];
        sw_base_bits target = o->target;
        sw_edge down = o->columns[o->filled], across = o->across;
        for (int32_t i = o->filled; i < within; i++) {
            o->tops[i + 1] = o->tops[i] + (int32_t)(across.rises & 1) - (int32_t)(across.falls & 1);
            sw_tile_step(query, &target, &down, &across);
            o->columns[i + 1] = down;
        }
        o->target = target, o->across = across, o->filled = within;
    }
    return o->tops[within] + sw_edge_change(o->columns[within], row - o->row * SW_TILE);
}

static int32_t read_cell(const void *cells, int32_t row, int32_t column) {
    const band *b = cells;
    const int32_t down = (row - 1) / SW_TILE, across = (column - 1) / SW_TILE, d = down + across;
    if (across - down < b->lowest || across - down > b->highest) return SW_NO_SCORE;
    opened_tile *o = b->opened + down % 2 * 2 + across % 2;
    if (o->row != down || o->column != across)
        open_tile(b, o, down, across, b->kept + (size_t)d * widest(b) + (size_t)(down - first_row(b, d)));
    return sw_score_of_loss(b->aligner, row + column, loss_in(b, o, row, column));
}

/* Makes the band hold every path that loses at most `bound`. */
static void set_limits(band *b, const sw_pair *pair, int32_t bound) {
    const int32_t lead = pair->columns - pair->rows, stray = (bound - abs(lead)) / 2 + 1;
    b->lowest = -tiles_in(sw_most(-lead, 0) + stray), b->highest = tiles_in(sw_most(lead, 0) + stray);
}

bool sw_align_by_tiles(swathe_aligner *aligner, sw_pair *pair, swathe_pairing *result) {
    if (!sw_has_only_bases(pair)) return true;
    opened_tile opened[4];
    band b = {aligner, tiles_in(pair->rows), tiles_in(pair->columns), .opened = opened};
    if (!lay_out(&b, pair)) return false;
    const bool traces = aligner->options.detail == SWATHE_DETAIL_CIGAR;
    int32_t bound = abs(pair->columns - pair->rows) + FIRST_BOUND, loss;
    for (;; bound = (int32_t)SW_MIN(loss, (int64_t)GROWTH * bound)) {
        set_limits(&b, pair, bound);
        const size_t kept = traces ? (size_t)(b.rows + b.columns) * widest(&b) * sizeof *b.kept : 0;
        if (kept > aligner->options.trace_memory) return true;
        if (!sw_reserve(&aligner->states, kept)) return false;
        b.kept = traces ? (tile *)aligner->states.at : NULL;
        if (!fill(&b)) return false;
        open_tile(&b, opened, b.rows - 1, b.columns - 1, &b.last);
        if ((loss = loss_in(&b, opened, pair->rows, pair->columns)) <= bound) break;
    }
    sw_settle_by_loss(aligner, pair, loss, SWATHE_SHAPE_TILES, result);
    if (!traces) return true;
    for (size_t i = 0; i < SW_COUNT_OF(opened); i++) opened[i].row = -1;
    sw_trace trace;
    if (!sw_trace_start(aligner, pair, &trace)) return false;
    sw_trace_run(&trace, read_cell, &b, 0);
    return sw_trace_finish(aligner, &trace, result);
}
