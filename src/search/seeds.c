/* A clock ticks once for each letter of the targets, so a word's diagonal is the clock less its place in the table, and
 * nothing has to be cleared between targets. */
#include "search/seeds.h"

#include <math.h>
#include <stdlib.h>

enum { SCORES_TABULATED = 512, LARGEST_AREA = 1 << 22, LOOK_AHEAD = 4 };
enum { TRIGGER = 25, LETTERS_PER_WEIGHT = 4, DROP_BITS = 7 };
static const double SEEDS_PER_PAIR = 0.15; /* by chance, for pairs up to the largest area */

typedef struct {
    sw_seeder *seeder;
    const sw_word_table *table;
    uint32_t *tallies;            /* by diagonal: the clock at its last word << 8 | the tally then */
    uint32_t *reached;            /* by diagonal: the clock at the end of its last extension */
    uint32_t mask, target, clock; /* the clock is that at the target's first letter */
    sw_encoded letters;
    int32_t drop;
    bool failed;
    uint8_t fading[SW_SPACER];       /* by the distance from the last word */
    float largest[SCORES_TABULATED]; /* the table in which an ungapped score is still unlikely */
} walk;

/* The best run of pairs from (row, column) on, by X-drop. Returns its score, and sets how many it takes. */
static inline int32_t extend_one_way(const sw_scan_query *query, const uint8_t *target, ptrdiff_t row, ptrdiff_t step,
                                     int32_t most, int32_t drop, int32_t *taken) {
    const uint32_t *row_at = query->row_at + row;
    int32_t score = 0, best = 0, length = 0;
    for (int32_t i = 0; i < most && score > best - drop; i++) {
        score += query->rows[row_at[i * step]][target[i * step]];
        length = score > best ? i + 1 : length;
        best = sw_most(best, score);
    }
    *taken = length;
    return best;
}

static __attribute__((noinline)) void extend(walk *w, uint32_t place, int32_t column) {
    uint32_t *reached = &w->reached[(w->clock + (uint32_t)column - place) & w->mask];
    if (w->clock + (uint32_t)column <= *reached) return;
    const sw_placed_frame placed = w->table->by_place.at[place / SW_SPACER];
    const sw_scan_query *query = &placed.frame->scan;
    const int32_t row = (int32_t)(place - placed.start), rows = (int32_t)query->length, columns = w->letters.length;
    int32_t left, right;
    const int32_t score =
        extend_one_way(query, w->letters.codes + column, row, -1, sw_least(row, column) + 1, w->drop, &left) +
        extend_one_way(query, w->letters.codes + column + 1, row + 1, 1, sw_least(rows - row, columns - column) - 1,
                       w->drop, &right);
    *reached = w->clock + (uint32_t)(column + right);
    if (score < SCORES_TABULATED && (float)rows * (float)columns > w->largest[score]) return;
    const int32_t middle = (right - left + 1) / 2;
    w->failed |= !sw_push(&w->seeder->seeds, (sw_search_seed){placed.frame, w->target, row + middle, column + middle});
}

static uint32_t word_ending_at(const uint8_t *last) {
    return ((uint32_t)last[-2] << SW_PROTEIN_BITS | last[-1]) << SW_PROTEIN_BITS | last[0];
}

/* As in FASTA (Pearson and Lipman 1988), a diagonal gains each word's weight and loses some for the distance between.
 */
static void tally_words(walk *w) {
    const uint32_t *starts = w->table->starts, *entries = w->table->entries, mask = w->mask;
    const uint8_t *codes = w->letters.codes, *fading = w->fading;
    const int32_t length = w->letters.length;
    uint32_t *tallies = w->tallies;
    for (int32_t column = SW_PROTEIN_WORD - 1; column < length; column++) {
        if (column + LOOK_AHEAD < length) {
            const uint32_t *ahead = entries + starts[word_ending_at(codes + column + LOOK_AHEAD)];
            for (int line = 0; line < 3; line++) __builtin_prefetch((const char *)ahead + 64 * line);
        }
        const uint32_t word = word_ending_at(codes + column), clock = w->clock + (uint32_t)column, now = clock << 8;
        for (const uint32_t *entry = entries + starts[word], *end = entries + starts[word + 1]; entry < end; entry++) {
            const uint32_t place = *entry >> 8, weight = *entry & 0xff;
            uint32_t *slot = &tallies[(clock - place) & mask];
            const uint32_t last = *slot, distance = SW_MIN(clock - (last >> 8), SW_SPACER - 1);
            const int32_t tally = sw_most((int32_t)(last & 0xff) - fading[distance], 0) + (int32_t)weight;
            *slot = now | (uint32_t)tally;
            if (__builtin_expect(tally < TRIGGER, 1)) continue;
            *slot = now | weight;
            extend(w, place, column);
        }
    }
}

/* An exact word of DNA is rare enough to extend by itself. */
static void extend_words(walk *w, uint32_t length) {
    const sw_word_table *table = w->table;
    const uint32_t mask = (UINT32_C(1) << 2 * length) - 1;
    const uint8_t *codes = w->letters.codes;
    uint32_t word = 0, run = 0;
    for (int32_t column = 0, columns = w->letters.length; column < columns; column++) {
        word = (word << 2 | (codes[column] & 3)) & mask;
        run = codes[column] < SW_BASES ? run + 1 : 0;
        if (!(table->present[word / 64] >> word % 64 & 1) || run < length) continue;
        for (uint32_t i = table->starts[word]; i < table->starts[word + 1]; i++)
            extend(w, table->entries[i] >> 8, column);
    }
}

static void set_thresholds(walk *w, const swathe_statistics *ungapped) {
    w->drop = (int32_t)ceil(DROP_BITS * M_LN2 / ungapped->lambda);
    for (int distance = 0; distance < SW_SPACER; distance++)
        w->fading[distance] = (uint8_t)(distance / LETTERS_PER_WEIGHT);
    w->fading[1] = 9, w->fading[2] = 5; /* the letters that two words share count once */
    w->fading[SW_SPACER - 1] = UINT8_MAX;
    for (int score = 0; score < SCORES_TABULATED; score++) {
        const double area = SEEDS_PER_PAIR * exp(ungapped->lambda * score) / ungapped->k;
        w->largest[score] = area < LARGEST_AREA ? (float)area : INFINITY;
    }
}

static int in_order(const void *a, const void *b) {
    const sw_search_seed *x = a, *y = b;
    return x->frame != y->frame     ? (x->frame > y->frame) - (x->frame < y->frame)
           : x->target != y->target ? (x->target > y->target) - (x->target < y->target)
           : x->column != y->column ? x->column - y->column
                                    : x->row - y->row;
}

bool sw_find_seeds(sw_seeder *seeder, const sw_scoring *scoring, const sw_word_table *table, const sw_named *targets,
                   size_t count) {
    size_t diagonals = SW_SPACER;
    while (diagonals < table->by_place.count * SW_SPACER) diagonals *= 2;
    seeder->seeds.count = 0;
    if (!sw_reserve(&seeder->diagonals, 2 * diagonals) || !sw_reserve(&seeder->seeds, 0)) return false;
    uint32_t *memory = memset(seeder->diagonals.at, 0, 2 * diagonals * sizeof *memory);
    walk w = {seeder, table, memory, memory + diagonals, .mask = (uint32_t)diagonals - 1};
    set_thresholds(&w, &scoring->ungapped);
    for (; w.target < count && !w.failed; w.target++) {
        w.clock += (uint32_t)w.letters.length + SW_SPACER;
        w.letters = targets[w.target].encoded;
        if (scoring->matrix->nucleotide) extend_words(&w, (uint32_t)scoring->options->word);
        else tally_words(&w);
    }
    qsort(seeder->seeds.at, seeder->seeds.count, sizeof(sw_search_seed), in_order);
    return !w.failed;
}
