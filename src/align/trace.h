/* Traceback from the cells' scores alone, for every shape. It takes an aligned pair where it can, which leaves gaps
 * leftmost, and otherwise the shortest gap, a deletion before an insertion. It asks for anti-diagonals in falling
 * order, so that it can pause while earlier ones are recomputed. */
#ifndef SW_ALIGN_TRACE_H
#define SW_ALIGN_TRACE_H

#include "align/aligner.h"
#include "simd/packed.h"

typedef struct {
    const sw_rules *rules;
    const sw_pair *pair;
    sw_end at;
    int32_t gap;          /* the next length to try from `at`; 0 for an aligned pair */
    uint32_t *next, *end; /* the operations so far, written backwards */
    bool trusts_matches;
} sw_trace;

/* The score of a cell in the band and off the border, or SW_NO_SCORE. */
typedef int32_t sw_cell_reader(const void *cells, int32_t row, int32_t column);

/* Starts at the pair's end. False when out of memory. */
static inline bool sw_trace_start(swathe_aligner *aligner, const sw_pair *pair, sw_trace *trace) {
    size_t most = 2 * (size_t)sw_least(pair->end.row, pair->end.column) + 2;
    if (!sw_reserve(&aligner->path, most)) return false;
    const sw_rules *rules = &aligner->rules;
    *trace = (sw_trace){rules,
                        pair,
                        pair->end,
                        0,
                        aligner->path.at + most,
                        aligner->path.at + most,
                        pair->plain && rules->by_xor[0] == rules->gain && aligner->options.xdrop == SWATHE_UNLIMITED};
    return true;
}

static inline void sw_trace_move(sw_trace *t, swathe_cigar_kind kind, int32_t length) {
    if (!length) return;
    if (t->next < t->end && swathe_cigar_kind_of(*t->next) == kind) *t->next += swathe_cigar_make(0, (uint32_t)length);
    else *--t->next = swathe_cigar_make(kind, (uint32_t)length);
    if (kind != SWATHE_CIGAR_DELETION) t->at.row -= length;
    if (kind != SWATHE_CIGAR_INSERTION) t->at.column -= length;
}

static inline bool sw_trace_is_over(const sw_rules *rules, sw_end at) {
    return !at.row || !at.column || (rules->local && !at.score);
}

/* The earliest anti-diagonal that the next move needs. */
static inline int32_t sw_trace_needs(const sw_trace *t) { return t->at.row + t->at.column - (t->gap ? t->gap : 2); }

static inline __attribute__((always_inline)) int32_t sw_trace_cell(const sw_trace *t, sw_cell_reader *read,
                                                                   const void *cells, int32_t row, int32_t column) {
    if (row < 0 || column < 0 || !sw_in_band(t->pair, row, column)) return SW_NO_SCORE;
    return row && column ? read(cells, row, column) : sw_border(t->rules, row, column);
}

/* How many of the 8 letters before these are equal bases, counting back. A pair with the highest score is always an
 * optimal last step, unless X-drop has removed cells, so no cell need be read for these. */
static inline int32_t sw_matches_before(const uint8_t *query, const uint8_t *target) {
    const uint64_t letters = sw_load_word(query - 8);
    const uint64_t others =
        (letters ^ sw_load_word(target - 8)) | (letters & UINT64_C(0x0101010101010101) * SW_QUERY_N);
    return others ? __builtin_clzll(others) / 8 : 8;
}

/* Takes aligned pairs for as long as they explain the score. Most of any path is this loop. */
static inline __attribute__((always_inline)) void sw_trace_pairs(sw_trace *t, sw_cell_reader *read, const void *cells,
                                                                 int32_t first) {
    const uint8_t *query = t->pair->query, *target = t->pair->target;
    const int32_t stop = t->rules->local ? 0 : SW_NO_SCORE;
    const int32_t most = sw_least(sw_least(t->at.row, t->at.column), (t->at.row + t->at.column - first) / 2);
    int32_t row = t->at.row - 1, column = t->at.column - 1, score = t->at.score, taken = 0;
    const int32_t gain = t->rules->gain, last_word = t->trusts_matches ? most - 8 : 0;
    for (; taken < most && score != stop; taken++, row--, column--) {
        for (int32_t run = 8; run == 8 && taken < last_word && score - 8 * gain > stop;) {
            run = sw_matches_before(query + row + 1, target + column + 1);
            taken += run, row -= run, column -= run, score -= run * gain;
        }
        int32_t before = score - sw_scores_at(t->rules, query, row)[target[column]];
        if (before != (row && column ? read(cells, row, column) : sw_border(t->rules, row, column))) {
            t->gap = 1;
            break;
        }
        score = before;
    }
    t->at.score = score;
    sw_trace_move(t, SWATHE_CIGAR_MATCH, taken);
}

/* Goes on while it needs no anti-diagonal before `first`. Returns whether the path is complete. */
static inline __attribute__((always_inline)) bool sw_trace_run(sw_trace *t, sw_cell_reader *read, const void *cells,
                                                               int32_t first) {
    while (!sw_trace_is_over(t->rules, t->at)) {
        if (sw_trace_needs(t) < first) return false;
        if (!t->gap) {
            sw_trace_pairs(t, read, cells, first);
            continue;
        }
        int32_t before = t->at.score + sw_gap_cost(t->rules, t->gap);
        bool deletion = sw_trace_cell(t, read, cells, t->at.row, t->at.column - t->gap) == before;
        if (deletion || sw_trace_cell(t, read, cells, t->at.row - t->gap, t->at.column) == before) {
            sw_trace_move(t, deletion ? SWATHE_CIGAR_DELETION : SWATHE_CIGAR_INSERTION, t->gap);
            t->at.score = before, t->gap = 0;
        } else t->gap++;
    }
    return true;
}

/* Adds the gap along the border, unless that is free, and gives the result its start and CIGAR. */
static inline bool sw_trace_finish(swathe_aligner *aligner, sw_trace *t, swathe_pairing *result) {
    if (!t->rules->free_query_start) sw_trace_move(t, SWATHE_CIGAR_INSERTION, t->at.row);
    if (!t->rules->free_target_start) sw_trace_move(t, SWATHE_CIGAR_DELETION, t->at.column);
    const size_t length = (size_t)(t->end - t->next);
    uint32_t *cigar = sw_arena_take(&aligner->cigars, length * sizeof *cigar);
    if (!cigar) return false;
    result->cigar = memcpy(cigar, t->next, length * sizeof *cigar);
    result->cigar_length = (uint32_t)length;
    result->query_begin = (uint32_t)t->at.row, result->target_begin = (uint32_t)t->at.column;
    return true;
}

#endif
