#include "simd/sweep.h"

#include <string.h>

enum { MARGIN = 2 * SW_WIDEST_VECTOR, DIAGONALS_PER_TRIM = 16, TELLING_RUN = 40, NO_ROW = 1 << 30 };

typedef struct {
    int32_t diagonal;
    sw_live_rows span;
} state_head;

static int array_count(const sw_sweep *s) { return 2 + 2 * s->rules->pieces; }
static char *across(const sw_sweep *s, int piece) { return s->arrays[2 + 2 * piece]; }
static char *down(const sw_sweep *s, int piece) { return s->arrays[3 + 2 * piece]; }
static bool is_empty(sw_live_rows span) { return span.low > span.high; }
static size_t span_bytes(const sw_sweep *s, sw_live_rows span) {
    return is_empty(span) ? 0 : (size_t)(span.high - span.low + 1) * (size_t)s->bytes;
}

/* An empty span is made one that adds nothing to a union. */
static sw_live_rows clip(sw_live_rows span, int32_t low, int32_t high) {
    span = (sw_live_rows){sw_most(span.low, low), sw_least(span.high, high), span.offset};
    return is_empty(span) ? (sw_live_rows){NO_ROW, -NO_ROW, span.offset} : span;
}

/* Outside these rows, every array is at the bottom. */
static sw_live_rows live_rows(const sw_sweep *s) {
    return (sw_live_rows){sw_least(s->spans[0].low, s->spans[1].low), sw_most(s->spans[0].high, s->spans[1].high),
                          s->offset};
}

static void clear(const sw_sweep *s, int32_t low, int32_t high) {
    const int bytes = s->bytes;
    for (int a = 0; a < array_count(s); a++) {
        char *array = s->arrays[a];
        for (int32_t row = low; row <= high; row++) sw_cell_set(bytes, array, row, sw_cell_bottom(bytes));
    }
}

static void set_cell(const sw_sweep *s, int32_t row, int32_t cell) {
    const int32_t bottom = sw_cell_bottom(s->bytes);
    cell = sw_most(cell, bottom);
    sw_cell_set(s->bytes, s->arrays[s->diagonal & 1], row, cell);
    for (int p = 0; p < s->rules->pieces; p++) {
        int32_t opened = sw_most(cell - s->rules->open[p] - s->rules->extend[p], bottom);
        sw_cell_set(s->bytes, across(s, p), row, opened);
        sw_cell_set(s->bytes, down(s, p), row, opened);
    }
}

static int32_t score_at(const sw_sweep *s, int32_t row) {
    return sw_cell_get(s->bytes, sw_sweep_cells(s), row) + s->offset;
}

static void note_floor(sw_sweep *s) {
    const sw_pair *pair = s->pair;
    int32_t pairs_left =
        sw_least(sw_least(pair->rows, pair->columns), (pair->rows + pair->columns - s->diagonal + 1) / 2);
    s->doubt = sw_most(s->doubt, sw_doubt(s->rules, s->bytes, s->offset, pairs_left));
    int64_t rising = 2 * ((int64_t)sw_cell_bottom(s->bytes) + s->offset) - (int64_t)s->rules->gain * (s->diagonal - 1);
    if (!s->diagonal || rising > s->rising_doubt) s->rising_doubt = rising;
}

static void *carve_rows(sw_carver *carver, int32_t count, int bytes) {
    char *cells = sw_carve(carver, ((size_t)count + 1 + 2 * (size_t)MARGIN) * (size_t)bytes);
    return cells ? cells + MARGIN * bytes : NULL;
}

static size_t lay_out(sw_sweep *s, void *memory) {
    sw_carver carver = {memory, 0};
    for (int a = 0; a < array_count(s); a++) s->arrays[a] = carve_rows(&carver, s->pair->rows, s->bytes);
    if (s->pair->plain && s->kernel->lanes > 1) {
        s->query = carve_rows(&carver, s->pair->rows, s->bytes);
        s->target = carve_rows(&carver, s->pair->columns, s->bytes);
    } else s->scores = carve_rows(&carver, s->pair->rows, s->bytes);
    return carver.used;
}

size_t sw_sweep_start(sw_sweep *s, void *memory, size_t memory_size) {
    size_t needed = lay_out(s, NULL);
    if (needed > memory_size) return needed;
    lay_out(s, memory);
    sw_pair *pair = s->pair;
    clear(s, -MARGIN, pair->rows + MARGIN);
    if (s->scores)
        memset(s->scores - MARGIN * s->bytes, 0, ((size_t)pair->rows + 2 * (size_t)MARGIN) * (size_t)s->bytes);
    else {
        for (int32_t row = 0; row <= pair->rows + MARGIN; row++) {
            uint8_t code = row && row <= pair->rows ? pair->query[row - 1] : SW_QUERY_PADDING;
            sw_cell_set(s->bytes, s->query, row, sw_code_cell(s->bytes, code));
        }
        sw_reverse_target(s->bytes, pair, MARGIN, s->target);
    }
    s->offset = sw_scale_for(s->rules, s->bytes).first_offset;
    s->highest = -s->offset;
    s->doubt = SW_NO_SCORE;
    s->last_row = pair->rows, s->last_column = pair->columns;
    s->spans[0] = (sw_live_rows){0, 0, s->offset};
    s->spans[1] = clip(s->spans[0], 1, 0);
    if (s->log) s->log[0] = s->spans[0];
    set_cell(s, 0, -s->offset);
    note_floor(s);
    sw_start_ends(s->rules, pair);
    return 0;
}

static void lower(sw_sweep *s, int32_t by) {
    const sw_live_rows live = live_rows(s);
    const int bytes = s->bytes;
    for (int a = 0; a < array_count(s); a++) {
        char *array = s->arrays[a];
        for (int32_t row = live.low; row <= live.high; row++)
            sw_cell_set(bytes, array, row, sw_most(sw_cell_get(bytes, array, row) - by, sw_cell_bottom(bytes)));
    }
    s->offset += by;
    note_floor(s);
}

/* The rows of the next anti-diagonal that a live cell leads to, within the table and the band. */
static sw_live_rows next_rows(const sw_sweep *s) {
    const int32_t d = s->diagonal + 1;
    const sw_live_rows last = s->spans[~d & 1], before = s->spans[d & 1];
    sw_live_rows span = {sw_least(last.low, before.low + 1), sw_most(last.high, before.high) + 1, s->offset};
    if (s->replaying) span = s->log[d];
    return clip(span, sw_most(sw_most(0, d - s->last_column), (d - s->pair->highest + 1) / 2),
                sw_least(sw_least(d, s->last_row), (d - s->pair->lowest) / 2));
}

static void look_up_scores(const sw_sweep *s, sw_live_rows span) {
    const sw_rules rules = *s->rules; /* a copy, which the stores cannot alias */
    const int32_t d = s->diagonal;
    const uint8_t *query = s->pair->query, *target = s->pair->target;
    const int bytes = s->bytes;
    char *out = s->scores;
    if (span.high == d) sw_cell_set(bytes, out, d, 0); /* the border pairs nothing */
    for (int32_t row = sw_most(span.low, 1), high = sw_least(span.high, d - 1); row <= high; row++)
        sw_cell_set(bytes, out, row, sw_scores_at(&rules, query, row - 1)[target[d - row - 1]]);
}

static void start_free(sw_sweep *s, int32_t row) {
    set_cell(s, row, -s->offset);
    s->highest = sw_most(s->highest, -s->offset);
}

static void fill(sw_sweep *s, sw_live_rows span) {
    const sw_live_rows live = live_rows(s);
    const int32_t d = ++s->diagonal;
    if (s->scores) look_up_scores(s, span);
    const sw_diagonal diagonal = {s->rules,
                                  s->arrays[d & 1],
                                  {across(s, 0), across(s, 1)},
                                  {down(s, 0), down(s, 1)},
                                  s->query,
                                  s->target ? s->target + (ptrdiff_t)(s->pair->columns - d) * s->bytes : NULL,
                                  s->scores,
                                  span.low,
                                  span.high,
                                  sw_least(live.low, span.low),
                                  sw_most(live.high, span.high)};
    s->highest = s->kernel->diagonal(&diagonal);
    s->spans[d & 1] = span;
    if (s->rules->local) return;
    if (span.low == 0 && s->rules->free_target_start) start_free(s, 0);
    if (span.high == d && s->rules->free_query_start) start_free(s, d);
}

static void offer_ends(const sw_sweep *s, sw_live_rows span) {
    sw_pair *pair = s->pair;
    const int32_t d = s->diagonal, score = s->highest + s->offset;
    if (s->rules->ends_anywhere) {
        if (score <= 0 || score < pair->end.score) return;
        if (!s->wants_end || score < s->at_least) pair->end.score = score;
        else {
            int32_t row = s->kernel->find(sw_sweep_cells(s), span.low, s->highest);
            sw_offer_end(pair, score, row, d - row);
        }
        return;
    }
    if (span.high == pair->rows && (s->rules->free_target_end || d - span.high == pair->columns))
        sw_offer_end(pair, score_at(s, span.high), span.high, d - span.high);
    if (d - span.low == pair->columns && s->rules->free_query_end)
        sw_offer_end(pair, score_at(s, span.low), span.low, pair->columns);
}

static bool is_hopeless(const sw_sweep *s, int32_t row) {
    const sw_rules *rules = s->rules;
    if (s->drop >= 0) return score_at(s, row) < s->pair->end.score - s->drop;
    int32_t rows_left = s->pair->rows - row, columns_left = s->pair->columns - (s->diagonal - row);
    int32_t pairs_left = sw_least(rows_left, columns_left);
    bool rest_is_free =
        rules->ends_anywhere || (rows_left > columns_left ? rules->free_query_end : rules->free_target_end);
    /* The gap that the rest needs may be open already. */
    int64_t gap = rest_is_free ? 0
                               : (int64_t)(rows_left + columns_left - 2 * pairs_left) *
                                     sw_least(rules->extend[0], rules->extend[rules->pieces - 1]);
    return (int64_t)score_at(s, row) + rules->gain * pairs_left - gap < s->at_least;
}

/* With a free start the alignment may begin anywhere, so for a while the beam waits for a telling score, and then it
 * closes on that. From there it drops the lower of its two ends. */
static void narrow_to_beam(sw_sweep *s, sw_live_rows *span) {
    const int32_t dead = sw_cell_bottom(s->bytes);
    if ((s->rules->free_query_start || s->rules->free_target_start) &&
        s->highest + s->offset < TELLING_RUN * s->rules->gain &&
        s->diagonal < sw_most(s->pair->rows, s->pair->columns) / 2 && span->low == 0 && span->high == s->diagonal)
        return;
    if (span->high - span->low > 2 * s->beam) {
        const int32_t peak = s->kernel->find(sw_sweep_cells(s), span->low, s->highest);
        while (span->low < peak - s->beam / 2) set_cell(s, span->low++, dead);
        while (span->high > peak + s->beam / 2) set_cell(s, span->high--, dead);
    }
    while (span->high - span->low >= s->beam) {
        int32_t lead = score_at(s, span->low) - score_at(s, span->high);
        set_cell(s, lead < ((span->high - span->low) & 1) ? span->low++ : span->high--, dead);
    }
}

static void trim(sw_sweep *s, sw_live_rows *span) {
    const int32_t dead = sw_cell_bottom(s->bytes);
    if (s->beam) narrow_to_beam(s, span);
    if (s->drop < 0 && s->at_least == SW_NO_SCORE) return;
    while (!is_empty(*span) && is_hopeless(s, span->low)) set_cell(s, span->low++, dead);
    while (!is_empty(*span) && is_hopeless(s, span->high)) set_cell(s, span->high--, dead);
    *span = clip(*span, 0, NO_ROW);
}

static bool is_over(const sw_sweep *s) {
    return s->diagonal >= s->last_row + s->last_column || s->spoiled || is_empty(live_rows(s));
}

bool sw_sweep_run(sw_sweep *s, int32_t until) {
    const sw_scale scale = sw_scale_for(s->rules, s->bytes);
    while (s->diagonal < until && !is_over(s)) {
        int32_t by = s->replaying               ? s->log[s->diagonal + 1].offset - s->offset
                     : s->highest > scale.limit ? s->highest - scale.rest
                                                : 0;
        if (by) lower(s, by);
        fill(s, next_rows(s));
        if (s->replaying) continue;
        sw_live_rows *span = &s->spans[s->diagonal & 1];
        if (!is_empty(*span)) {
            offer_ends(s, *span);
            /* The next rows come from the last two anti-diagonals, so both are trimmed. */
            if (s->drop >= 0 || s->diagonal % DIAGONALS_PER_TRIM < 2) trim(s, span);
        }
        if (s->log) s->log[s->diagonal] = *span;
        /* X-drop's result depends on which cells live, so no doubtful one may. */
        s->spoiled =
            s->drop >= 0 && s->bytes < 4 &&
            s->rising_doubt + (int64_t)s->rules->gain * s->diagonal >= 2 * ((int64_t)s->pair->end.score - s->drop);
    }
    if (!is_over(s)) return true;
    if (!s->replaying)
        s->pair->exact =
            s->drop >= 0 ? !s->spoiled : s->pair->end.score > s->doubt && s->pair->end.score >= s->at_least;
    return false;
}

static size_t state_size(const sw_sweep *s, size_t array_bytes) {
    return sizeof(state_head) + (array_bytes * (size_t)array_count(s) + 7) / 8 * 8;
}

size_t sw_sweep_state_size(const sw_sweep *s) { return state_size(s, span_bytes(s, live_rows(s))); }
size_t sw_sweep_most_state(const sw_sweep *s, int32_t rows) { return state_size(s, (size_t)rows * (size_t)s->bytes); }

void sw_sweep_save(const sw_sweep *s, void *state) {
    state_head *head = state;
    *head = (state_head){.diagonal = s->diagonal, .span = live_rows(s)};
    const size_t size = span_bytes(s, head->span);
    for (int a = 0; size && a < array_count(s); a++)
        memcpy((char *)(head + 1) + (size_t)a * size, s->arrays[a] + (ptrdiff_t)head->span.low * s->bytes, size);
}

void sw_sweep_replay(sw_sweep *s, const void *state, int32_t last_row, int32_t last_column) {
    const state_head *head = state;
    const sw_live_rows live = live_rows(s), span = clip(head->span, head->diagonal - 1 - last_column, last_row);
    clear(s, live.low, live.high);
    for (int a = 0; !is_empty(span) && a < array_count(s); a++) {
        const char *saved = (const char *)(head + 1) + (size_t)a * span_bytes(s, head->span);
        memcpy(s->arrays[a] + (ptrdiff_t)span.low * s->bytes, saved + (ptrdiff_t)(span.low - head->span.low) * s->bytes,
               span_bytes(s, span));
    }
    s->spans[0] = s->spans[1] = span;
    s->diagonal = head->diagonal, s->offset = head->span.offset;
    s->last_row = last_row, s->last_column = last_column;
    s->replaying = true;
}
