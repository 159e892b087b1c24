/* Gives each pair a shape and a width, groups pairs for the lanes, and redoes wider what is not exact. */
#include "align/guess.h"
#include "align/near.h"
#include "align/table.h"
#include "align/trace.h"

#include <math.h>
#include <stdlib.h>

enum {
    LONG_PAIR = 2500,           /* from here, skipping hopeless cells saves more than anti-diagonals cost */
    LONGEST_IN_LANES = 1 << 16, /* every lane is padded to the longest */
    LARGEST_PROFILE = 1 << 27,  /* bytes */
    LONGEST_BACKOFF = 64
};

typedef struct {
    swathe_aligner *aligner;
    swathe_pairing *results;
    sw_wanted wanted;
} schedule;

typedef struct {
    sw_fill fill;
    size_t lane;
} kept_cells;

#define DEFINE_READERS(bytes)                                                                                          \
    static inline int32_t read_lane_##bytes(const void *cells, int32_t row, int32_t column) {                          \
        const kept_cells *kept = cells;                                                                                \
        return sw_lanes_cell(&kept->fill, bytes, kept->lane, row, column);                                             \
    }                                                                                                                  \
    static inline int32_t read_stripes_##bytes(const void *cells, int32_t row, int32_t column) {                       \
        return sw_striped_cell(&((const kept_cells *)cells)->fill, bytes, row, column);                                \
    }                                                                                                                  \
    static void trace_##bytes(sw_trace *trace, swathe_shape shape, kept_cells kept) {                                  \
        if (shape == SWATHE_SHAPE_LANES) sw_trace_run(trace, read_lane_##bytes, &kept, 0);                             \
        else sw_trace_run(trace, read_stripes_##bytes, &kept, 0);                                                      \
    }
DEFINE_READERS(1)
DEFINE_READERS(2)
DEFINE_READERS(4)

static swathe_pairing *result_for(const schedule *s, const sw_pair *pair) {
    return s->results + (pair - s->aligner->pairs.at);
}

static bool finish(const schedule *s, const sw_pair *pair, swathe_shape shape, int bytes, const kept_cells *kept) {
    swathe_pairing *result = result_for(s, pair);
    *result = sw_result_of(s->aligner, pair, shape, bytes);
    s->aligner->settled++;
    if (s->wanted != SW_WANT_CELLS) return true;
    sw_trace trace;
    if (!sw_trace_start(s->aligner, pair, &trace)) return false;
    if (kept) (bytes == 1 ? trace_1 : bytes == 2 ? trace_2 : trace_4)(&trace, shape, *kept);
    return sw_trace_finish(s->aligner, &trace, result);
}

static bool is_due(sw_backoff *backoff) {
    if (!backoff->skips) return true;
    backoff->skips--;
    return false;
}

static void note_outcome(sw_backoff *backoff, bool worked) {
    backoff->skips = worked ? 0 : backoff->next_skips;
    backoff->next_skips = worked ? backoff->next_skips / 2 : SW_MIN(2 * backoff->next_skips + 1, LONGEST_BACKOFF);
}

static bool tries_narrow(swathe_aligner *aligner) { return aligner->options.bits || is_due(&aligner->narrow); }

/* Runs the lanes or the striped kernel, and finishes the pairs that it gets exact. If their bands are `guessed`, a pair
 * that could do better outside its band is left in aligner->strayed. */
static bool run(const schedule *s, swathe_shape shape, int bytes, sw_pair *const *pairs, size_t count, bool guessed) {
    swathe_aligner *aligner = s->aligner;
    const sw_pair_kernel *kernel = &aligner->kernels->widths[bytes / 2];
    kept_cells kept = {.fill = {&aligner->rules, pairs, count, s->wanted, .loose_bands = guessed,
                                .watch = {sw_aligner_goes_on, aligner}}};
    for (size_t needed = 1; needed;) {
        if (!(kept.fill.memory = sw_kernel_memory(aligner, needed))) return false;
        kept.fill.memory_size = aligner->kernel_memory.capacity;
        needed = (shape == SWATHE_SHAPE_LANES ? kernel->in_lanes : kernel->striped)(&kept.fill);
    }
    size_t exact = 0;
    for (; kept.lane < count; kept.lane++) {
        sw_pair *pair = pairs[kept.lane];
        exact += pair->exact;
        bool strayed = guessed && !sw_guess_holds(&aligner->rules, pair);
        if (pair->exact && !(strayed ? sw_push(&aligner->strayed, pair) : finish(s, pair, shape, bytes, &kept)))
            return false;
    }
    if (bytes == 1) note_outcome(&aligner->narrow, 2 * exact > count);
    return sw_aligner_goes_on(aligner, 0);
}

/* Whether the shape, which is lanes or striped, is allowed and has what the pair needs. */
static bool suits(const swathe_aligner *aligner, swathe_shape shape, const sw_pair *pair) {
    const swathe_align_options *options = &aligner->options;
    if (!aligner->kernels->widths[0].lanes || !aligner->rules.byte_scores || options->xdrop != SWATHE_UNLIMITED)
        return false;
    if (options->shape != SWATHE_SHAPE_AUTO) return options->shape == shape;
    return !pair->plain || sw_least(pair->rows, pair->columns) < LONG_PAIR;
}

static bool suits_stripes(const schedule *s, const sw_pair *pair, int bytes) {
    const size_t rows = (size_t)pair->rows + SW_WIDEST_VECTOR, columns = (size_t)pair->columns + SW_WIDEST_VECTOR;
    return suits(s->aligner, SWATHE_SHAPE_STRIPED, pair) && !sw_is_banded(pair) &&
           (pair->plain || columns * (size_t)sw_score_rows(&s->aligner->rules, pair->rows) <= LARGEST_PROFILE) &&
           (s->wanted != SW_WANT_CELLS || rows * columns * (size_t)bytes <= s->aligner->options.trace_memory);
}

static bool lanes_have_room(const schedule *s, int32_t rows, int32_t columns) {
    bool keeps = s->wanted == SW_WANT_CELLS || (s->wanted == SW_WANT_END && s->aligner->rules.ends_anywhere);
    return sw_most(rows, columns) <= LONGEST_IN_LANES &&
           (!keeps || (size_t)rows * (size_t)columns * SW_WIDEST_VECTOR <= s->aligner->options.trace_memory);
}

static bool align_alone(const schedule *s, sw_pair *pair, int bytes) {
    /* A long pair always tries: failing costs it a few percent, and success saves nearly all. */
    if (s->aligner->losses.unit && (pair->rows >= LONG_PAIR || is_due(&s->aligner->wavefront))) {
        if (!sw_align_by_wavefront(s->aligner, pair, result_for(s, pair))) return false;
        note_outcome(&s->aligner->wavefront, pair->exact);
        if (pair->exact) return true;
    }
    if (sw_suits_tiles(s->aligner, pair)) {
        if (!sw_align_by_tiles(s->aligner, pair, result_for(s, pair))) return false;
        if (pair->exact) return true;
    }
    for (; bytes <= 4 && suits_stripes(s, pair, bytes); bytes *= 2) {
        if (bytes == 1 && !tries_narrow(s->aligner)) continue;
        if (!run(s, SWATHE_SHAPE_STRIPED, bytes, &pair, 1, false)) return false;
        if (pair->exact) return true;
    }
    return sw_align_swept(s->aligner, pair, s->aligner->options.bits ? bytes : 0, result_for(s, pair));
}

/* Compares the vectors that a group needs in lanes, where all are padded to the largest, with those it needs alone. */
static bool is_worth_lanes(const schedule *s, sw_pair *const *pairs, size_t count, size_t lanes) {
    int32_t rows = 0, columns = 0, lowest = 0, highest = 0;
    double alone = 0;
    for (size_t i = 0; i < count; i++) {
        const sw_pair *pair = pairs[i];
        rows = sw_most(rows, pair->rows), columns = sw_most(columns, pair->columns);
        lowest = sw_least(lowest, pair->lowest), highest = sw_most(highest, pair->highest);
        if (sw_is_banded(pair))
            alone += (pair->rows + pair->columns) * (30 + (pair->highest - pair->lowest) / (double)lanes);
        else alone += (1.3 * pair->rows / (double)lanes + 3) * (pair->columns + (double)lanes);
    }
    const double together = (double)rows * sw_least(columns, highest - lowest + 4);
    return lanes_have_room(s, rows, columns) && (s->aligner->options.shape == SWATHE_SHAPE_LANES || together < alone);
}

static int by_rows(const void *a, const void *b) {
    const sw_pair *x = *(sw_pair *const *)a, *y = *(sw_pair *const *)b;
    return x->plain != y->plain ? x->plain - y->plain
           : x->rows != y->rows ? x->rows - y->rows
                                : x->columns - y->columns;
}

static int by_columns(const void *a, const void *b) {
    const sw_pair *x = *(sw_pair *const *)a, *y = *(sw_pair *const *)b;
    return x->plain != y->plain ? x->plain - y->plain : x->columns - y->columns;
}

static int by_query(const void *a, const void *b) {
    const uintptr_t x = (uintptr_t)(*(sw_pair *const *)a)->query, y = (uintptr_t)(*(sw_pair *const *)b)->query;
    return x != y ? (x > y) - (x < y) : by_columns(a, b);
}

static void sort(sw_pair **pairs, size_t count, int (*order)(const void *, const void *)) {
    size_t sorted = 1;
    while (sorted < count && order(pairs + sorted - 1, pairs + sorted) <= 0) sorted++;
    if (sorted < count) qsort(pairs, count, sizeof *pairs, order);
}

/* Brings pairs of like size together: into slabs by their rows, and within each slab by their columns.
 * A query with many targets is a slab of its own, since lanes that share a query are faster. */
static void group_by_size(sw_pair **pairs, size_t count, size_t lanes) {
    const size_t slab = lanes * (size_t)ceil(sqrt((double)count / (double)lanes));
    size_t queries = 1;
    for (size_t i = 1; i < count; i++) queries += pairs[i]->query != pairs[i - 1]->query;
    const bool shared = count >= 8 * lanes * queries;
    sort(pairs, count, shared ? by_query : by_rows);
    for (size_t first = 0; !shared && first < count; first += slab)
        sort(pairs + first, SW_MIN(slab, count - first), by_columns);
}

/* Runs a group in lanes, within guessed bands if that is wanted and possible. */
static bool run_group(const schedule *s, int bytes, sw_pair *const *group, size_t count, bool guesses) {
    swathe_aligner *aligner = s->aligner;
    if (!guesses || aligner->options.band != SWATHE_UNLIMITED)
        return run(s, SWATHE_SHAPE_LANES, bytes, group, count, false);
    sw_guess_bands(&aligner->rules, aligner->usual_loss, group, count);
    const bool ran = run(s, SWATHE_SHAPE_LANES, bytes, group, count, true);
    aligner->usual_loss = sw_usual_loss(&aligner->rules, group, count);
    for (size_t i = 0; i < count; i++) group[i]->lowest = -group[i]->rows, group[i]->highest = group[i]->columns;
    return ran;
}

/* Aligns a list in cells of one width, and adds those that need wider ones to aligner->waiting, which may be the list.
 */
static bool align_list(const schedule *s, int bytes, sw_pair **pairs, size_t count, bool guesses) {
    sw_pair_list *waiting = &s->aligner->waiting;
    const size_t lanes = s->aligner->kernels->widths[bytes / 2].lanes;
    for (size_t first = 0; first < count; first += lanes) {
        sw_pair **group = pairs + first;
        const size_t size = SW_MIN(lanes, count - first);
        for (size_t i = 0; i < size; i++) group[i]->exact = false;
        if (!is_worth_lanes(s, group, size, lanes)) {
            for (size_t i = 0; i < size; i++)
                if (!align_alone(s, group[i], bytes)) return false;
            continue;
        }
        if ((bytes > 1 || tries_narrow(s->aligner)) && !run_group(s, bytes, group, size, guesses)) return false;
        for (size_t i = 0; i < size; i++)
            if (!group[i]->exact) waiting->at[waiting->count++] = group[i];
    }
    return true;
}

static bool align_waiting(const schedule *s, int bytes) {
    sw_pair_list *waiting = &s->aligner->waiting, *strayed = &s->aligner->strayed;
    const size_t count = waiting->count;
    waiting->count = strayed->count = 0;
    return align_list(s, bytes, waiting->at, count, true) && align_list(s, bytes, strayed->at, strayed->count, false);
}

bool sw_align_pairs(swathe_aligner *aligner, swathe_pairing *results) {
    static const sw_wanted wanted[] = {[SWATHE_DETAIL_CIGAR] = SW_WANT_CELLS,
                                       [SWATHE_DETAIL_ENDS] = SW_WANT_END,
                                       [SWATHE_DETAIL_SCORE] = SW_WANT_SCORE};
    const schedule s = {aligner, results, wanted[aligner->options.detail]};
    const int narrowest = sw_usable_width(aligner, sw_most(1, aligner->options.bits / 8));
    const bool has_company = aligner->pairs.count > 1 || aligner->options.shape == SWATHE_SHAPE_LANES;
    aligner->waiting.count = aligner->settled = 0;
    for (sw_pair *pair = aligner->pairs.at; pair < aligner->pairs.at + aligner->pairs.count; pair++) {
        pair->exact = false;
        if (!sw_align_gapless(aligner, pair, result_for(&s, pair))) return false;
        if (pair->exact) continue;
        bool done;
        if (aligner->options.gaps.table) done = sw_align_in_table(aligner, pair, result_for(&s, pair));
        else if (!pair->rows || !pair->columns) {
            sw_start_ends(&aligner->rules, pair);
            done = finish(&s, pair, SWATHE_SHAPE_TABLE, 4, NULL);
        } else if (has_company && suits(aligner, SWATHE_SHAPE_LANES, pair) &&
                   lanes_have_room(&s, pair->rows, pair->columns))
            done = sw_push(&aligner->waiting, pair);
        else done = align_alone(&s, pair, narrowest);
        if (!done) return false;
    }
    if (aligner->waiting.count)
        group_by_size(aligner->waiting.at, aligner->waiting.count, aligner->kernels->widths[narrowest / 2].lanes);
    for (int bytes = narrowest; aligner->waiting.count; bytes *= 2)
        if (!align_waiting(&s, bytes)) return false;
    return true;
}
