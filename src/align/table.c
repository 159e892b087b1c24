#include "align/table.h"

#include "align/trace.h"
#include "base/error.h"

#include <stdlib.h>

enum { MOST_CELLS = 1 << 28, MOST_STEPS_LOG2 = 36 };

/* With a table of gap costs, two gaps in a row can cost less than one, so a gap opens only from the best path that does
 * not end in a gap of its kind. With affine costs all three tables are the same one. */
typedef struct {
    swathe_aligner *aligner;
    sw_pair *pair;
    size_t width;
    int32_t *best, *not_deleting, *not_inserting;
    int32_t *gap_costs, *down; /* by length; by column and piece */
    uint8_t *used;             /* NULL, or a bit for each pair of letters that may not be aligned */
} table;

/* A cell on the path being tried, and the move from it: 0 is an aligned pair, then a deletion and an insertion of each
 * length. */
typedef struct {
    sw_end at;
    int32_t move;
} step;

swathe_status sw_table_check_size(const swathe_aligner *aligner, const sw_pair *pair, swathe_error *err) {
    const int64_t cells = (int64_t)(pair->rows + 1) * (pair->columns + 1);
    if (cells > MOST_CELLS)
        return sw_fail(err, SWATHE_ERR_LIMIT, "lengths %d and %d need a whole table of more than 2^28 cells",
                       pair->rows, pair->columns);
    if (aligner->options.gaps.table && cells * (pair->rows + pair->columns) >> MOST_STEPS_LOG2)
        return sw_fail(err, SWATHE_ERR_LIMIT,
                       "lengths %d and %d are too long for a table of gap costs: the limit is about 3000 each",
                       pair->rows, pair->columns);
    return SWATHE_OK;
}

static bool open_table(table *t, swathe_aligner *aligner, sw_pair *pair) {
    const size_t width = (size_t)pair->columns + 1, cells = ((size_t)pair->rows + 1) * width;
    const size_t apart = aligner->options.gaps.table ? cells : 0, longest = (size_t)sw_most(pair->rows, pair->columns);
    if (!sw_reserve(&aligner->table, cells + 2 * apart + longest + 1 + 2 * width)) return false;
    int32_t *best = aligner->table.at, *rest = best + cells + 2 * apart;
    *t = (table){aligner, pair, width, best, best + apart, best + 2 * apart, rest, rest + longest + 1, NULL};
    for (size_t length = 0; length <= longest; length++)
        t->gap_costs[length] = (int32_t)SW_MIN(sw_aligner_gap_cost(aligner, (int32_t)length), SW_SCORE_LIMIT);
    return true;
}

static size_t place(const table *t, int32_t row, int32_t column) { return (size_t)row * t->width + (size_t)column; }

/* The score of the cell by way of an aligned pair. */
static int32_t paired(const table *t, int32_t row, int32_t column) {
    const sw_rules *rules = &t->aligner->rules;
    const size_t at = place(t, row, column);
    if (t->used && t->used[at / 8] >> at % 8 & 1) return SW_NO_SCORE;
    return t->best[at - t->width - 1] +
           rules->scores[t->pair->query[row - 1] * rules->letters + t->pair->target[column - 1]];
}

static int32_t best_gap(const table *t, const int32_t *cell, ptrdiff_t stride, int32_t longest) {
    int32_t best = SW_NO_SCORE;
    for (int32_t length = 1; length <= longest; length++)
        best = sw_most(best, cell[-length * stride] - t->gap_costs[length]);
    return best;
}

static int32_t extend_gaps(const sw_rules *rules, int32_t *gaps, int32_t from) {
    for (int p = 0; p < rules->pieces; p++) gaps[p] = sw_most(gaps[p], from - rules->open[p]) - rules->extend[p];
    return sw_most(gaps[0], gaps[rules->pieces - 1]);
}

static bool may_end_at(const table *t, int32_t row, int32_t column) {
    const sw_rules *rules = &t->aligner->rules;
    const bool last_row = row == t->pair->rows, last_column = column == t->pair->columns;
    return rules->ends_anywhere || (last_row && (last_column || rules->free_target_end)) ||
           (last_column && rules->free_query_end);
}

static void fill_row(const table *t, int32_t row) {
    const sw_rules *rules = &t->aligner->rules;
    int32_t across[2] = {SW_NO_SCORE, SW_NO_SCORE};
    for (int32_t column = 0; column <= t->pair->columns; column++) {
        const size_t at = place(t, row, column);
        int32_t other = SW_NO_SCORE, deleting = SW_NO_SCORE, inserting = SW_NO_SCORE;
        if (sw_in_band(t->pair, row, column) && (!row || !column)) {
            other = (row ? rules->free_query_start : rules->free_target_start) ? 0 : -t->gap_costs[row + column];
        } else if (sw_in_band(t->pair, row, column)) {
            other = sw_most(paired(t, row, column), rules->local ? 0 : SW_NO_SCORE);
            bool affine = t->not_deleting == t->best;
            deleting =
                affine ? extend_gaps(rules, across, t->best[at - 1]) : best_gap(t, t->not_deleting + at, 1, column);
            inserting = affine ? extend_gaps(rules, t->down + 2 * column, t->best[at - t->width])
                               : best_gap(t, t->not_inserting + at, (ptrdiff_t)t->width, row);
        }
        t->not_deleting[at] = sw_most(other, inserting);
        t->not_inserting[at] = sw_most(other, deleting);
        t->best[at] = sw_most(other, sw_most(deleting, inserting));
        if (t->best[at] > t->pair->end.score && may_end_at(t, row, column))
            t->pair->end = (sw_end){t->best[at], row, column};
    }
}

/* False if the work was cancelled. */
static bool fill(const table *t) {
    for (size_t i = 0; i < 2 * t->width; i++) t->down[i] = SW_NO_SCORE;
    t->pair->end.score = SW_NO_SCORE;
    for (int32_t row = 0; row <= t->pair->rows; row++) {
        fill_row(t, row);
        if (!sw_aligner_goes_on(t->aligner, row / (t->pair->rows + 1.0))) return false;
    }
    return true;
}

static swathe_cigar_kind kind_of(int32_t move) {
    return !move ? SWATHE_CIGAR_MATCH : move % 2 ? SWATHE_CIGAR_DELETION : SWATHE_CIGAR_INSERTION;
}
static int32_t length_of(int32_t move) { return sw_most(1, (move + 1) / 2); }

/* Advances to the next move that explains the step's score, and sets where it leads. `later` is the move after it. */
static bool next_move(const table *t, step *s, swathe_cigar_kind later, sw_end *to) {
    const sw_end at = s->at;
    while (++s->move <= 2 * sw_most(at.row, at.column)) {
        const swathe_cigar_kind kind = kind_of(s->move);
        const int32_t length = length_of(s->move);
        to->row = at.row - (kind == SWATHE_CIGAR_DELETION ? 0 : length);
        to->column = at.column - (kind == SWATHE_CIGAR_INSERTION ? 0 : length);
        if (to->row < 0 || to->column < 0 || (s->move && kind == later)) continue;
        const int32_t *from = !s->move ? t->best : kind == SWATHE_CIGAR_DELETION ? t->not_deleting : t->not_inserting;
        to->score = from[place(t, to->row, to->column)];
        if (at.score == (s->move ? to->score - t->gap_costs[length] : paired(t, at.row, at.column))) return true;
    }
    return false;
}

static bool add_path(const table *t, const step *steps, size_t count) {
    swathe_aligner *aligner = t->aligner;
    sw_pair ended = *t->pair;
    ended.end = steps[0].at;
    swathe_pairing result = {.score = ended.end.score,
                             .query_end = (uint32_t)ended.end.row,
                             .target_end = (uint32_t)ended.end.column,
                             .shape = SWATHE_SHAPE_TABLE,
                             .bits = 32};
    sw_trace trace;
    if (!sw_trace_start(aligner, &ended, &trace)) return false;
    for (size_t i = 0; i < count; i++) sw_trace_move(&trace, kind_of(steps[i].move), length_of(steps[i].move));
    return sw_trace_finish(aligner, &trace, &result) && sw_push(&aligner->found, result);
}

/* Adds the optimal paths to `end`, depth first, until the aligner has found `enough`. */
static bool add_paths(const table *t, sw_end end, size_t enough) {
    step *steps = malloc(((size_t)end.row + (size_t)end.column + 1) * sizeof *steps);
    bool added = steps;
    if (steps) steps[0] = (step){end, -1};
    for (size_t depth = 1; added && depth && t->aligner->found.count < enough;) {
        step *last = &steps[depth - 1];
        sw_end to;
        if (sw_trace_is_over(&t->aligner->rules, last->at)) added = add_path(t, steps, --depth);
        else if (next_move(t, last, depth > 1 ? kind_of(last[-1].move) : SWATHE_CIGAR_MATCH, &to))
            steps[depth++] = (step){to, -1};
        else depth--;
    }
    free(steps);
    return added;
}

bool sw_align_in_table(swathe_aligner *aligner, sw_pair *pair, swathe_pairing *result) {
    table t;
    if (!open_table(&t, aligner, pair) || !fill(&t)) return false;
    aligner->settled++;
    *result = sw_result_of(aligner, pair, SWATHE_SHAPE_TABLE, 4);
    if (aligner->options.detail != SWATHE_DETAIL_CIGAR) return true;
    if (!add_paths(&t, pair->end, aligner->found.count + 1)) return false;
    *result = aligner->found.at[--aligner->found.count];
    return true;
}

static swathe_status fill_for(swathe_aligner *aligner, swathe_sequence query, swathe_sequence target, sw_pair *pair,
                              table *t, swathe_error *err) {
    if (aligner->options.xdrop != SWATHE_UNLIMITED)
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "X-drop cannot be used where the whole table is needed");
    swathe_status status = sw_aligner_take_pair(aligner, query, target, pair, err);
    if (status == SWATHE_OK) status = sw_table_check_size(aligner, pair, err);
    if (status != SWATHE_OK) return status;
    return open_table(t, aligner, pair) && fill(t) ? SWATHE_OK : sw_fail_memory(err);
}

swathe_status swathe_align_table(swathe_aligner *aligner, swathe_sequence query, swathe_sequence target,
                                 swathe_pairing *result, const int32_t **cells, swathe_error *err) {
    sw_pair pair;
    table t;
    swathe_status status = fill_for(aligner, query, target, &pair, &t, err);
    if (status != SWATHE_OK) return status;
    if (!add_paths(&t, pair.end, 1)) return sw_fail_memory(err);
    *result = aligner->found.at[0], *cells = t.best;
    return SWATHE_OK;
}

swathe_status swathe_align_ties(swathe_aligner *aligner, swathe_sequence query, swathe_sequence target, size_t most,
                                const swathe_pairing **results, size_t *count, swathe_error *err) {
    sw_pair pair;
    table t;
    swathe_status status = fill_for(aligner, query, target, &pair, &t, err);
    if (status != SWATHE_OK) return status;
    const size_t enough = aligner->rules.local && !pair.end.score ? 1 : SW_MAX(most, most + 1); /* all are empty */
    for (sw_end end = {pair.end.score, 0, 0}; end.row <= pair.rows; end.row++)
        for (end.column = 0; end.column <= pair.columns && aligner->found.count < enough; end.column++)
            if (t.best[place(&t, end.row, end.column)] == end.score && may_end_at(&t, end.row, end.column) &&
                !add_paths(&t, end, enough))
                return sw_fail_memory(err);
    if (aligner->found.count > most) return sw_fail(err, SWATHE_ERR_LIMIT, "more than %zu alignments tie", most);
    *results = aligner->found.at, *count = aligner->found.count;
    return SWATHE_OK;
}

static void mark_used(const table *t, const swathe_pairing *alignment) {
    size_t at = place(t, (int32_t)alignment->query_begin, (int32_t)alignment->target_begin);
    for (uint32_t i = 0; i < alignment->cigar_length; i++) {
        const swathe_cigar_kind kind = swathe_cigar_kind_of(alignment->cigar[i]);
        for (uint32_t left = swathe_cigar_length(alignment->cigar[i]); left; left--) {
            at += (kind == SWATHE_CIGAR_DELETION ? 0 : t->width) + (kind != SWATHE_CIGAR_INSERTION);
            if (kind == SWATHE_CIGAR_MATCH) t->used[at / 8] |= (uint8_t)(1 << at % 8);
        }
    }
}

swathe_status swathe_align_best_local(swathe_aligner *aligner, swathe_sequence query, swathe_sequence target,
                                      size_t most, const swathe_pairing **results, size_t *count, swathe_error *err) {
    if (!aligner->rules.local) return sw_fail(err, SWATHE_ERR_ARGUMENT, "the best few alignments need local mode");
    sw_pair pair;
    table t;
    swathe_status status = fill_for(aligner, query, target, &pair, &t, err);
    if (status != SWATHE_OK) return status;
    bool added = (t.used = calloc(place(&t, pair.rows, pair.columns) / 8 + 1, 1));
    while (added && aligner->found.count < most && pair.end.score > 0) {
        added = add_paths(&t, pair.end, aligner->found.count + 1);
        if (!added || aligner->found.count == most) break;
        mark_used(&t, &aligner->found.at[aligner->found.count - 1]);
        added = fill(&t);
    }
    free(t.used);
    *results = aligner->found.at, *count = aligner->found.count;
    return added ? SWATHE_OK : sw_fail_memory(err);
}
