/* Every shape, at every width, gives the score, the end and the cells that the scalar definition gives. */
#include "simd/sweep.h"
#include "support/check.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST = 220, LETTERS = 20, MEMORY = 4 << 20, FEWEST_EXACT = 100 };

static _Alignas(SW_WIDEST_VECTOR) char memory[MEMORY], sweep_memory[1 << 16];
static int32_t scores[LETTERS * LETTERS], defined[LONGEST + 1][LONGEST + 1];
static int8_t byte_scores[LETTERS][SW_MOST_LETTERS];
static uint8_t codes[SW_WIDEST_VECTOR][2][LONGEST];
static int exact_counts[3][SW_CELL_WIDTHS];

typedef enum { LANES, STRIPED, DIAGONAL } shape;

static int32_t below(sw_random *random, int32_t bound) { return (int32_t)sw_random_below(random, (uint32_t)bound); }

static sw_rules draw_rules(sw_random *random) {
    sw_rules rules = {.letters = LETTERS,
                      .scores = scores,
                      .byte_scores = byte_scores,
                      .gain = 1 + below(random, 6),
                      .worst = 6,
                      .pieces = 1 + !below(random, 3),
                      .open = {below(random, 8), below(random, 20)},
                      .extend = {below(random, 4), below(random, 2)}};
    for (int slot = 0; slot < 13; slot++) rules.by_xor[slot] = (int8_t)(slot ? -below(random, 7) : rules.gain);
    for (int a = 0; a < LETTERS; a++) {
        for (int b = 0; b < LETTERS; b++) {
            int32_t score = a == b ? rules.gain : 1 - below(random, 7);
            if (a < SW_PLAIN_LETTERS && b < SW_PLAIN_LETTERS)
                score = (int32_t)rules.by_xor[a ^ sw_target_code((uint8_t)b)];
            byte_scores[a][b] = (int8_t)(scores[a * LETTERS + b] = score);
        }
    }
    const int32_t mode = below(random, 4), free = mode == 0 ? 15 : mode == 1 ? 0 : below(random, 16);
    rules.local = mode == 0, rules.ends_anywhere = mode < 2;
    rules.free_query_start = free & 1, rules.free_query_end = free & 2;
    rules.free_target_start = free & 4, rules.free_target_end = free & 8;
    return rules;
}

static sw_pair draw_pair(sw_random *random, uint8_t *query, uint8_t *target, bool plain, bool banded) {
    const int32_t letters = plain ? SW_PLAIN_LETTERS : LETTERS, rarity = 1 + below(random, 40);
    const int32_t rows = 1 + below(random, LONGEST), band = below(random, 20);
    const int32_t columns = below(random, 2) ? 1 + below(random, LONGEST) : sw_most(1, rows - below(random, 4));
    for (int32_t i = 0; i < LONGEST; i++) query[i] = (uint8_t)below(random, letters);
    for (int32_t i = 0, at = 0; i < LONGEST; i++, at++) {
        if (!below(random, 2 * rarity)) at += LONGEST - 4 + below(random, 9);
        target[i] = below(random, rarity) ? query[at % LONGEST] : (uint8_t)below(random, letters);
    }
    return (sw_pair){query,
                     target,
                     rows,
                     columns,
                     banded ? sw_most(-rows, sw_least(0, columns - rows) - band) : -rows,
                     banded ? sw_least(columns, sw_most(0, columns - rows) + band) : columns,
                     plain,
                     false,
                     {0}};
}

/* Sweeps the pair, and keeps its scores in `cells` unless that is NULL. */
static void sweep(swathe_tier tier, int bytes, const sw_rules *rules, sw_pair *pair, int32_t drop,
                  int32_t (*cells)[LONGEST + 1]) {
    sw_sweep s = {.kernel = &sw_pair_kernels_for(tier)->widths[bytes / 2],
                  .rules = rules,
                  .pair = pair,
                  .bytes = bytes,
                  .wants_end = true,
                  .drop = drop,
                  .at_least = SW_NO_SCORE};
    if (sw_sweep_start(&s, sweep_memory, sizeof sweep_memory)) abort();
    for (bool more = true; more;) {
        more = sw_sweep_run(&s, s.diagonal + 1);
        for (int32_t row = s.spans[s.diagonal & 1].low; cells && row <= s.spans[s.diagonal & 1].high; row++)
            cells[row][s.diagonal - row] = sw_cell_get(bytes, sw_sweep_cells(&s), row) + s.offset;
    }
}

/* Saturation may leave a narrow cell too high, but never too low. */
static bool cells_agree(shape form, int bytes, const sw_fill *fill, size_t lane) {
    const sw_pair *pair = fill->pairs[lane];
    for (int32_t row = 1; row <= pair->rows; row++) {
        for (int32_t column = sw_most(1, row + pair->lowest); column <= sw_least(pair->columns, row + pair->highest);
             column++) {
            int32_t cell = form == LANES ? sw_lanes_cell(fill, bytes, lane, row, column)
                                         : sw_striped_cell(fill, bytes, row, column);
            if (bytes == 1 ? cell < defined[row][column] : cell != defined[row][column]) return false;
        }
    }
    return true;
}

static bool matches_scalar(shape form, swathe_tier tier, sw_random *random) {
    const int bytes = 1 << below(random, SW_CELL_WIDTHS);
    const sw_pair_kernel *kernel = &sw_pair_kernels_for(tier)->widths[bytes / 2];
    const sw_rules rules = draw_rules(random);
    const bool plain = below(random, 2), banded = form != STRIPED && !below(random, 3);
    const int32_t drop = form == DIAGONAL && rules.ends_anywhere && !rules.local ? below(random, 40) - 1 : -1;
    sw_pair pairs[SW_WIDEST_VECTOR] = {0}, *pointers[SW_WIDEST_VECTOR];
    sw_fill fill = {.rules = &rules,
                    .pairs = pointers,
                    .count = form == LANES ? 1 + (size_t)below(random, (int32_t)kernel->lanes) : 1,
                    .wanted = form == DIAGONAL ? SW_WANT_END : (sw_wanted)below(random, 3),
                    .memory = memory,
                    .memory_size = MEMORY};
    for (size_t i = 0; i < fill.count; i++)
        *(pointers[i] = &pairs[i]) = draw_pair(random, codes[i][0], codes[i][1], plain, banded);
    if (!banded && below(random, 2)) /* one query in every lane */
        for (size_t i = 1; i < fill.count; i++)
            pairs[i].query = pairs->query, pairs[i].rows = pairs->rows, pairs[i].lowest = pairs->lowest;
    if (form == DIAGONAL) sweep(tier, bytes, &rules, pairs, drop, NULL);
    else if ((form == LANES ? kernel->in_lanes : kernel->striped)(&fill)) return false;

    for (size_t i = 0; i < fill.count; i++) {
        sw_pair wanted = pairs[i];
        const sw_end *got = &pairs[i].end;
        sweep(SWATHE_TIER_SCALAR, 4, &rules, &wanted, drop, defined);
        if (!pairs[i].exact && bytes == 1) continue;
        exact_counts[form][bytes / 2]++;
        if (!pairs[i].exact || got->score != wanted.end.score) return false;
        if (fill.wanted != SW_WANT_SCORE && (got->row != wanted.end.row || got->column != wanted.end.column))
            return false;
        if (fill.wanted == SW_WANT_CELLS && !cells_agree(form, bytes, &fill, i)) return false;
    }
    return true;
}

static bool lanes(swathe_tier tier, sw_random *random) { return matches_scalar(LANES, tier, random); }
static bool striped(swathe_tier tier, sw_random *random) { return matches_scalar(STRIPED, tier, random); }
static bool diagonal(swathe_tier tier, sw_random *random) { return matches_scalar(DIAGONAL, tier, random); }

/* Runs last: a kernel that called everything doubtful would have passed so far. */
static bool narrow_cells_serve(swathe_tier tier, sw_random *random) {
    (void)tier, (void)random;
    return sw_least(exact_counts[LANES][0], sw_least(exact_counts[STRIPED][0], exact_counts[DIAGONAL][0])) >=
           FEWEST_EXACT;
}

static bool encodes(swathe_tier tier, sw_random *random) {
    sw_codes table = {.of_letter = {[1] = 1, [3] = 2, [26] = 3}};
    memset(table.of_byte, SW_NOT_A_LETTER, sizeof table.of_byte);
    for (int i = 0; i < 7; i++) table.of_byte[(int)"AaCcZz*"[i]] = (uint8_t)(i / 2);
    char letters[LONGEST];
    uint8_t wanted[LONGEST + 1] = {0}, got[LONGEST + 1] = {0};
    const size_t length = (size_t)below(random, LONGEST);
    for (size_t i = 0; i < LONGEST; i++)
        letters[i] = below(random, 200) ? "AaCcZz"[below(random, 6)] : (char)below(random, 256);
    return sw_pair_kernels_for(tier)->encode(&table, letters, length, got) ==
               sw_encode_bytewise(&table, letters, length, wanted) &&
           memcmp(wanted, got, sizeof got) == 0;
}

int main(void) {
    static const property properties[] = {{"lanes", lanes, 200},
                                          {"striped", striped, 800},
                                          {"anti-diagonal", diagonal, 800},
                                          {"8-bit cells", narrow_cells_serve, 1},
                                          {"encoding", encodes, 1000}};
    return check_on_every_tier(properties, sizeof properties / sizeof *properties);
}
