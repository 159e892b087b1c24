/* Aligns one pair by anti-diagonals, in linear space.
 *
 * A narrow beam first guesses the score, so that the exact sweep can skip the cells that cannot reach it.
 * Traceback divides and conquers, as Hirschberg's does, but into many parts: the sweep saves its state at intervals,
 * and the parts are replayed last first, each only as far as the path has left it. A part that is still too large is
 * divided again. The path is thus the one that a whole table gives. */
#include "align/trace.h"

enum { BEAM = 64, NARROWEST_TO_GUESS = 512, SEGMENT = 256, DIAGONALS_PER_REPORT = 512 };
static const double SHARE_OF_TRACEBACK = 0.3;

/* The saved states are a stack in aligner->states, each followed by this. */
typedef struct {
    size_t start;
    int32_t diagonal;
} state_mark;

/* The cells of the anti-diagonals from `first`, in aligner->segment. */
typedef struct {
    const uint8_t *cells;
    int bytes;
    int32_t first;
    sw_live_rows spans[SEGMENT];
    size_t starts[SEGMENT];
} segment;

static int32_t read_segment(const void *cells, int32_t row, int32_t column) {
    const segment *s = cells;
    const int32_t i = row + column - s->first;
    if (row < s->spans[i].low || row > s->spans[i].high) return SW_NO_SCORE;
    return sw_cell_get(s->bytes, s->cells + s->starts[i], row - s->spans[i].low) + s->spans[i].offset;
}

static bool push_state(swathe_aligner *aligner, const sw_sweep *sweep) {
    sw_bytes *states = &aligner->states;
    const state_mark mark = {states->count, sweep->diagonal};
    const size_t size = sw_sweep_state_size(sweep);
    if (!sw_reserve_more(states, size + sizeof mark)) return false;
    sw_sweep_save(sweep, states->at + mark.start);
    memcpy(states->at + mark.start + size, &mark, sizeof mark);
    states->count += size + sizeof mark;
    return true;
}

/* Drops the states from `diagonal` on, but for the first, and returns the last one left. */
static state_mark state_before(swathe_aligner *aligner, int32_t diagonal) {
    for (state_mark mark;; aligner->states.count = mark.start) {
        memcpy(&mark, aligner->states.at + aligner->states.count - sizeof mark, sizeof mark);
        if (mark.diagonal < diagonal || !mark.start) return mark;
    }
}

/* Runs the sweep up to `until`, or until it is over. False if the work was cancelled. */
static bool run_until(const swathe_aligner *aligner, sw_sweep *sweep, int32_t until) {
    const double length = sweep->pair->rows + sweep->pair->columns, share = sweep->log ? 1 - SHARE_OF_TRACEBACK : 1;
    for (bool more = true; more;) {
        more = sw_sweep_run(sweep, sw_least(until, sweep->diagonal + DIAGONALS_PER_REPORT)) && sweep->diagonal < until;
        const double part = sweep->beam ? 0
                            : sweep->replaying
                                ? 1 - SHARE_OF_TRACEBACK * (sweep->last_row + sweep->last_column) / length
                                : share * sweep->diagonal / length;
        if (!sw_aligner_goes_on(aligner, part)) return false;
    }
    return true;
}

/* Sweeps towards `until`, saving as many states of `rows` rows as half the memory holds. */
static bool run_saving(swathe_aligner *aligner, sw_sweep *sweep, int32_t until, int32_t rows) {
    const size_t length = (size_t)(until - sweep->diagonal), room = aligner->options.trace_memory / 2;
    const size_t parts = SW_MAX(2, SW_MIN((length + SEGMENT - 1) / SEGMENT, room / sw_sweep_most_state(sweep, rows)));
    const int32_t interval = (int32_t)((length + parts - 1) / parts);
    for (int32_t next = sweep->diagonal + interval; next < until; next += interval) {
        if (!run_until(aligner, sweep, next)) return false;
        if (!sw_sweep_run(sweep, next)) break;
        if (!push_state(aligner, sweep)) return false;
    }
    return true;
}

static bool run_keeping(swathe_aligner *aligner, sw_sweep *sweep, int32_t until, segment *kept) {
    sw_bytes *cells = &aligner->segment;
    cells->count = 0;
    kept->bytes = sweep->bytes, kept->first = sweep->diagonal + 1;
    for (int32_t d = kept->first; d <= until; d++) {
        sw_sweep_run(sweep, d);
        const sw_live_rows span = kept->spans[d - kept->first] =
            sweep->diagonal == d ? sweep->spans[d & 1] : (sw_live_rows){1, 0, 0};
        if (span.low > span.high) continue;
        const size_t size = (size_t)(span.high - span.low + 1) * (size_t)sweep->bytes;
        if (!sw_reserve_more(cells, size)) return false;
        memcpy(cells->at + cells->count, (const char *)sw_sweep_cells(sweep) + (ptrdiff_t)span.low * sweep->bytes,
               size);
        kept->starts[d - kept->first] = cells->count;
        cells->count += size;
    }
    kept->cells = cells->at;
    return true;
}

/* The most rows that an anti-diagonal has, in the table up to a cell. */
static int32_t most_rows(const sw_pair *pair, int32_t row, int32_t column) {
    return sw_least(sw_least(row, column), (pair->highest - pair->lowest) / 2 + 1) + 1;
}

static bool trace_back(swathe_aligner *aligner, sw_sweep *sweep, swathe_pairing *result) {
    sw_trace trace;
    segment kept;
    if (!sw_trace_start(aligner, sweep->pair, &trace)) return false;
    while (!sw_trace_is_over(trace.rules, trace.at)) {
        const int32_t row = trace.at.row, column = trace.at.column, until = row + column - sw_most(trace.gap, 1);
        const state_mark from = state_before(aligner, sw_trace_needs(&trace));
        const int32_t length = until - from.diagonal;
        const int32_t rows = sw_least(most_rows(sweep->pair, row, column), row + column - from.diagonal + 2);
        sw_sweep_replay(sweep, aligner->states.at + from.start, row, column);
        const size_t size = (size_t)length * (size_t)rows * (size_t)sweep->bytes;
        if (length > SEGMENT || (length > 4 && size > aligner->options.trace_memory / 2)) {
            if (!run_saving(aligner, sweep, until, rows)) return false;
            continue;
        }
        if (!run_keeping(aligner, sweep, until, &kept)) return false;
        sw_trace_run(&trace, read_segment, &kept, from.diagonal ? kept.first : 0);
    }
    return sw_trace_finish(aligner, &trace, result);
}

/* Runs a whole sweep. One with a log also saves states. */
static bool run_sweep(swathe_aligner *aligner, sw_sweep *sweep) {
    const sw_pair *pair = sweep->pair;
    sweep->kernel = &aligner->kernels->widths[sweep->bytes / 2];
    const size_t needed = sw_sweep_start(sweep, NULL, 0);
    void *memory = sw_kernel_memory(aligner, needed);
    if (!memory) return false;
    sw_sweep_start(sweep, memory, needed);
    aligner->states.count = 0;
    if (sweep->log && !(push_state(aligner, sweep) && run_saving(aligner, sweep, pair->rows + pair->columns,
                                                                 most_rows(pair, pair->rows, pair->columns))))
        return false;
    return run_until(aligner, sweep, INT32_MAX);
}

bool sw_align_swept(swathe_aligner *aligner, sw_pair *pair, int bytes, swathe_pairing *result) {
    const swathe_align_options *options = &aligner->options;
    sw_sweep plan = {.rules = &aligner->rules, .pair = pair, .drop = options->xdrop, .at_least = SW_NO_SCORE};
    const int usual = sw_usable_width(aligner, 2);
    if (plan.drop < 0 && most_rows(pair, pair->rows, pair->columns) > NARROWEST_TO_GUESS) {
        sw_sweep guess = plan;
        guess.beam = BEAM, guess.bytes = usual;
        if (!run_sweep(aligner, &guess)) return false;
        plan.at_least = pair->end.score;
        /* 16 bits are exact if the alignment loses less than they span. */
        int32_t loss = aligner->rules.gain * sw_least(pair->rows, pair->columns) - plan.at_least;
        if (!bytes && loss > UINT16_MAX) bytes = 4;
    }
    plan.bytes = bytes ? sw_usable_width(aligner, bytes) : usual;
    plan.wants_end = options->detail != SWATHE_DETAIL_SCORE;
    if (options->detail == SWATHE_DETAIL_CIGAR) {
        if (!sw_reserve(&aligner->spans, (size_t)pair->rows + (size_t)pair->columns + 1)) return false;
        plan.log = aligner->spans.at;
    }
    for (;;) {
        sw_sweep sweep = plan;
        if (!run_sweep(aligner, &sweep)) return false;
        if (pair->exact) {
            *result = sw_result_of(aligner, pair, SWATHE_SHAPE_DIAGONAL, sweep.bytes);
            const bool traced = !sweep.log || trace_back(aligner, &sweep, result);
            return aligner->settled++, traced;
        }
        if (plan.bytes < 4) plan.bytes *= 2;
        else plan.at_least = SW_NO_SCORE; /* the guess came from a saturated cell */
    }
}
