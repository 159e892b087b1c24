/* The best sum of pairs, by A* search. What is still to come is bounded by the sum of the pairs' own best scores, and
 * a state whose bound is below a known alignment's score is never stored (Carrillo and Lipman 1988). A state says which
 * pairs are within a gap, so affine costs are exact too. */
#include "base/error.h"
#include "base/random.h"
#include "msa/family.h"
#include "msa/scoring.h"
#include "score/alphabet.h"

#include <stdlib.h>

enum { MOST_ROWS = 8, LONGEST = 1000, MOST_STATES = 1 << 24, MOST_MOVES = 1 << 27, REPORT_MOVES = 1 << 20 };

/* What a pair's last column was: two letters or none yet, or a letter of just the first or the second. */
enum { PAIRED, FIRST_ALONE, SECOND_ALONE, KINDS };

typedef struct {
    uint64_t place, kinds; /* the letters used, in mixed radix; two bits for each pair */
    int64_t score;
    uint32_t from, rival; /* 1 + the number of another state at this place, or 0 */
} state;

typedef struct {
    int64_t bound;
    uint32_t state, depth;
} candidate;

typedef struct {
    sw_family *family;
    sw_pair_scoring scoring;
    int rows;
    uint8_t codes[MOST_ROWS][LONGEST + 1];
    uint64_t stride[MOST_ROWS + 1], moves;
    int64_t (*best_rest[MOST_ROWS][MOST_ROWS])[KINDS], least; /* no state with a lower bound is stored */
    SW_ARRAY(state) states;
    SW_ARRAY(candidate) heap;
    uint32_t *table; /* 1 + the number of each place's last state, by its hash */
    size_t table_size;
} search;

static int64_t step_score(const search *s, int last, int kind, uint8_t a, uint8_t b) {
    if (kind == PAIRED) return sw_matrix_row(s->scoring.matrix, a)[b];
    return -s->scoring.extend - (kind == last ? 0 : s->scoring.open);
}

static bool tabulate_pair(search *s, int x, int y) {
    const size_t m = sw_length_of(s->family, (size_t)x), n = sw_length_of(s->family, (size_t)y);
    int64_t(*rest)[KINDS] = s->best_rest[x][y] = calloc((m + 1) * (n + 1), sizeof *rest);
    for (size_t at = (m + 1) * (n + 1) - 1; rest && at--;) {
        const size_t i = at / (n + 1), j = at % (n + 1), next[KINDS] = {at + n + 2, at + n + 1, at + 1};
        const bool possible[KINDS] = {i < m && j < n, i < m, j < n};
        for (int last = 0; last < KINDS; last++) {
            rest[at][last] = INT64_MIN;
            for (int kind = 0; kind < KINDS; kind++)
                if (possible[kind])
                    rest[at][last] = SW_MAX(rest[at][last], step_score(s, last, kind, s->codes[x][i], s->codes[y][j]) +
                                                                rest[next[kind]][kind]);
        }
    }
    return rest;
}

static bool precedes(candidate a, candidate b) { return a.bound != b.bound ? a.bound > b.bound : a.depth > b.depth; }

static bool push_candidate(search *s, candidate c) {
    if (!sw_push(&s->heap, c)) return false;
    size_t at = s->heap.count - 1;
    for (; at && precedes(c, s->heap.at[(at - 1) / 2]); at = (at - 1) / 2) s->heap.at[at] = s->heap.at[(at - 1) / 2];
    s->heap.at[at] = c;
    return true;
}

static candidate pop_candidate(search *s) {
    candidate *heap = s->heap.at;
    const candidate top = heap[0], last = heap[--s->heap.count];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < s->heap.count; at = child) {
        child += child + 1 < s->heap.count && precedes(heap[child + 1], heap[child]);
        if (!precedes(heap[child], last)) break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return top;
}

static uint32_t *slot_of(const search *s, uint64_t place) {
    for (size_t at = sw_mix(place);; at++) {
        uint32_t *slot = s->table + (at & (s->table_size - 1));
        if (!*slot || s->states.at[*slot - 1].place == place) return slot;
    }
}

/* Whether `a` is no worse even if it must open every gap that only `b` is within. */
static bool dominates(const search *s, const state *a, const state *b) {
    const uint64_t differ = a->kinds ^ b->kinds;
    const uint64_t gaps = (differ | differ >> 1) & (b->kinds | b->kinds >> 1) & 0x5555555555555555;
    return a->score - (int64_t)s->scoring.open * __builtin_popcountll(gaps) >= b->score;
}

static bool visit(search *s, state next, candidate c) {
    if (2 * s->states.count >= s->table_size) {
        free(s->table);
        s->table_size = SW_MAX(2 * s->table_size, 1024);
        if (!(s->table = calloc(s->table_size, sizeof *s->table))) return false;
        for (uint32_t k = 0; k < s->states.count; k++) *slot_of(s, s->states.at[k].place) = k + 1;
    }
    uint32_t *slot = slot_of(s, next.place), same = 0;
    for (uint32_t k = *slot; k; k = s->states.at[k - 1].rival, s->moves++) {
        if (dominates(s, s->states.at + k - 1, &next)) return true;
        if (s->states.at[k - 1].kinds == next.kinds) same = k;
    }
    next.rival = same ? s->states.at[same - 1].rival : *slot;
    if (same) s->states.at[same - 1] = next;
    else if (sw_push(&s->states, next)) same = *slot = (uint32_t)s->states.count;
    else return false;
    c.state = same - 1;
    return push_candidate(s, c);
}

/* What each pair's part in a column does, by the bits of its two rows in the column's set. */
typedef struct {
    int64_t score[4], loss[4]; /* the loss is what the bound falls by */
    uint64_t kinds[4];
} choices;

typedef struct {
    size_t used[MOST_ROWS];
    choices of[MOST_ROWS][MOST_ROWS];
} expansion;

/* Returns the state's bound. */
static int64_t list_choices(const search *s, const state *from, expansion *e) {
    int64_t bound = from->score;
    for (int y = 0, shift = 0; y < s->rows; y++) {
        const size_t width = sw_length_of(s->family, (size_t)y) + 1,
                     j = e->used[y] = from->place / s->stride[y] % width;
        for (int x = 0; x < y; x++, shift += 2) {
            const size_t i = e->used[x], height = sw_length_of(s->family, (size_t)x) + 1;
            const int last = (int)(from->kinds >> shift & 3);
            const int64_t rest = s->best_rest[x][y][i * width + j][last];
            choices *c = &e->of[x][y];
            *c = (choices){.kinds = {(uint64_t)last << shift}};
            bound += rest;
            for (size_t bits = 1; bits < 4; bits++) {
                const int kind = bits == 3 ? PAIRED : (int)bits;
                if (i + bits % 2 == height || j + bits / 2 == width) continue;
                c->score[bits] = step_score(s, last, kind, s->codes[x][i], s->codes[y][j]);
                c->loss[bits] = rest - c->score[bits] - s->best_rest[x][y][(i + bits % 2) * width + j + bits / 2][kind];
                c->kinds[bits] = s->scoring.open ? (uint64_t)kind << shift : 0;
            }
        }
    }
    return bound;
}

/* Decides, from row y on, which rows have a letter in the next column. Losses only grow, so it can stop early. */
static bool choose(search *s, const expansion *e, int y, unsigned set, state next, candidate c) {
    if (y == s->rows) return !set || visit(s, next, c);
    s->moves++;
    for (unsigned bit = 0; bit < 2 && e->used[y] + bit <= sw_length_of(s->family, (size_t)y); bit++) {
        state with = {next.place + bit * s->stride[y], next.kinds, next.score, next.from, 0};
        candidate bounded = {c.bound, 0, c.depth + bit};
        for (int x = 0; x < y; x++) {
            const unsigned bits = (set >> x & 1) | bit << 1;
            with.score += e->of[x][y].score[bits], with.kinds |= e->of[x][y].kinds[bits];
            bounded.bound -= e->of[x][y].loss[bits];
        }
        if (bounded.bound >= s->least && !choose(s, e, y + 1, set | bit << y, with, bounded)) return false;
    }
    return true;
}

static void trace(const search *s, uint32_t goal) {
    sw_family *f = s->family;
    f->columns = 0;
    for (uint32_t k = goal; k; k = s->states.at[k].from) f->columns++;
    for (uint32_t k = goal, column = (uint32_t)f->columns; k; k = s->states.at[k].from) {
        column--;
        for (size_t r = 0; r < f->count; r++) {
            const size_t width = sw_length_of(f, r) + 1;
            const size_t before = s->states.at[s->states.at[k].from].place / s->stride[r] % width;
            if (s->states.at[k].place / s->stride[r] % width != before) f->places[f->starts[r] + before] = column;
        }
    }
}

/* Sets *found, and the family's alignment, if one scores at least s->least. */
static swathe_status seek(search *s, bool *found) {
    sw_family *f = s->family;
    expansion e = {0};
    s->states.count = s->table_size = 0;
    if (!visit(s, (state){0}, (candidate){.bound = list_choices(s, &(state){0}, &e)})) return sw_fail_memory(f->err);
    for (uint64_t reported = 0; s->heap.count;) {
        const candidate c = pop_candidate(s);
        const state from = s->states.at[c.state];
        if (list_choices(s, &from, &e) != c.bound) continue; /* it has been reached in a better way since */
        if (from.place == s->stride[s->rows] - 1) return *found = true, trace(s, c.state), SWATHE_OK;
        if (!choose(s, &e, 0, 0, (state){from.place, 0, from.score, c.state, 0}, c)) return sw_fail_memory(f->err);
        if (s->states.count > MOST_STATES || s->heap.count > MOST_STATES || s->moves > MOST_MOVES)
            return sw_fail(f->err, SWATHE_ERR_LIMIT,
                           "these sequences differ too much for the exact method: the search is past its limit of %d "
                           "states or %d steps",
                           MOST_STATES, MOST_MOVES);
        if (s->moves - reported < REPORT_MOVES) continue;
        const swathe_progress progress = {"searching", "steps", reported = s->moves, -1};
        if (sw_report(&f->options->observer, progress, f->err) != SWATHE_OK) return SWATHE_ERR_CANCELLED;
    }
    return SWATHE_OK;
}

/* Only an alignment that beats the known one is sought. Far fewer states are stored if the aim starts high and sinks.
 */
static swathe_status improve(search *s, int64_t known) {
    expansion e = {0};
    const int64_t highest = list_choices(s, &(state){0}, &e);
    swathe_status status = SWATHE_OK;
    bool found = false;
    s->least = highest + 1;
    for (int64_t slack = 0; status == SWATHE_OK && !found && s->least > known + 1; slack += slack / 6 + 1) {
        s->least = SW_MAX(highest - slack, known + 1);
        status = seek(s, &found);
    }
    return status;
}

static swathe_status check_size(search *s) {
    const sw_family *f = s->family;
    bool fits = f->count <= MOST_ROWS && f->longest <= LONGEST;
    s->stride[0] = 1;
    for (size_t r = 0; fits && r < f->count; r++)
        fits = !__builtin_mul_overflow(s->stride[r], sw_length_of(f, r) + 1, s->stride + r + 1);
    if (fits) return SWATHE_OK;
    return sw_fail(
        f->err, SWATHE_ERR_LIMIT,
        "%zu sequences of up to %zu letters are past the exact method's limit: 6 of %d, 7 of 564 or %d of 254",
        f->count, f->longest, LONGEST, MOST_ROWS);
}

static swathe_status prepare(search *s, int64_t *known) {
    sw_family *f = s->family;
    swathe_alignment *first = NULL;
    swathe_status status = sw_align_by_consistency(f);
    if (status == SWATHE_OK) status = sw_family_rows(f, &first);
    if (status == SWATHE_OK) status = swathe_sum_of_pairs(first, f->options, known, f->err);
    for (int y = 0; status == SWATHE_OK && y < s->rows; y++) {
        for (size_t at = f->starts[y]; at < f->starts[y + 1]; at++)
            s->codes[y][at - f->starts[y]] = sw_scoring_code(&s->scoring, first->rows[y].letters[f->places[at]]);
        for (int x = 0; status == SWATHE_OK && x < y; x++)
            if (!tabulate_pair(s, x, y)) status = sw_fail_memory(f->err);
    }
    swathe_alignment_free(first);
    return status;
}

swathe_status sw_align_exactly(sw_family *f) {
    search s = {.family = f, .rows = (int)f->count};
    int64_t known = 0;
    swathe_status status = check_size(&s);
    if (status == SWATHE_OK) status = sw_pair_scoring_init(&s.scoring, f->input, f->options, f->err);
    if (status == SWATHE_OK) status = prepare(&s, &known);
    if (status == SWATHE_OK) status = improve(&s, known);
    for (int x = 0; x < MOST_ROWS; x++)
        for (int y = 0; y < MOST_ROWS; y++) free(s.best_rest[x][y]);
    free(s.states.at), free(s.heap.at), free(s.table), swathe_matrix_free(s.scoring.own);
    return status;
}
