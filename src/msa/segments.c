/* Alignment by ungapped segments, with no gap costs (as DIALIGN: Morgenstern 1999). Each pair of sequences offers its
 * best chain of segments. These are taken, the weightiest first, wherever they agree with those taken before. */
#include "base/error.h"
#include "msa/closure.h"
#include "msa/scoring.h"
#include "score/alphabet.h"
#include "simd/likeness.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_SEQUENCES = 500, MOST_LETTERS = 250000 };
enum { DROP = 14 }; /* scores are in thirds of a nat */

typedef struct {
    sw_letter a, b;
    uint32_t length;
    float weight;
} segment;

typedef SW_ARRAY(segment) segments;

typedef struct {
    sw_family *family;
    const sw_likeness_kernels *kernels;
    int8_t scores[SW_PROFILE_LETTERS][SW_PROFILE_LETTERS];
    segments *found; /* for each sequence, with those before it */
} job;

/* One sequence against others. */
typedef struct {
    const job *job;
    uint32_t a, b;
    int least;
    int8_t *profile;
    int16_t *diagonals;
    segments candidates;
    sw_pairer *pairer;
} comparison;

/* The best-scoring stretches of a diagonal, each ended by a fall to zero or by a drop that a gap would explain. */
static bool scan_diagonal(comparison *c, uint32_t i, uint32_t j) {
    const sw_family *f = c->job->family;
    const uint8_t *x = sw_codes_of(f, c->a) + i, *y = sw_codes_of(f, c->b) + j;
    const uint32_t length = (uint32_t)SW_MIN(sw_length_of(f, c->a) - i, sw_length_of(f, c->b) - j);
    for (uint32_t begin = 0; begin < length;) {
        int score = 0, best = 0;
        uint32_t at = begin, end = begin;
        while (at < length && (score += c->job->scores[x[at]][y[at]], at++, score > 0 && score > best - DROP))
            if (score > best) best = score, end = at;
        const segment found = {{c->a, i + begin}, {c->b, j + begin}, end - begin, (float)(best - c->least + 1)};
        if (best >= c->least && !sw_push(&c->candidates, found)) return false;
        begin = score > 0 ? end : at;
    }
    return true;
}

static bool find_candidates(comparison *c) {
    const sw_family *f = c->job->family;
    const size_t m = sw_length_of(f, c->a), n = sw_length_of(f, c->b);
    int16_t *best = c->diagonals + m + n;
    c->least = 1 + (int)(1.5 * log((double)(m * n + 1))); /* weak ones too, for the chain to choose from */
    c->candidates.count = 0;
    memset(c->diagonals, 0, 2 * (m + n) * sizeof *best);
    c->job->kernels->best_segments(c->profile, n, sw_codes_of(f, c->a), m, c->diagonals, best);
    for (uint32_t d = 0; d + 1 < m + n; d++)
        if (best[d] >= c->least && !scan_diagonal(c, d < m ? (uint32_t)m - 1 - d : 0, d < m ? 0 : d + 1 - (uint32_t)m))
            return false;
    return true;
}

/* Segments often overlap by a few letters, so they are chained letter by letter, each with its share of the weight. */
static bool chain_candidates(comparison *c) {
    sw_chances *m = &c->pairer->chances;
    if (!sw_chances_start(m, sw_length_of(c->job->family, c->a), sw_length_of(c->job->family, c->b), 0)) return false;
    uint32_t *first = m->first.at;
    const segment *end = c->candidates.at + c->candidates.count;
    for (const segment *s = c->candidates.at; s < end; s++)
        for (uint32_t k = 0; k < s->length; k++) first[s->a.position + k]++;
    const uint32_t cells = sw_start_rows(first, m->rows);
    if (!sw_reserve(&m->cells, cells)) return false;
    for (const segment *s = c->candidates.at; s < end; s++)
        for (uint32_t k = 0; k < s->length; k++)
            m->cells.at[first[s->a.position + k]++] = (sw_chance){s->b.position + k, s->weight / (float)s->length};
    return sw_chain_find(&c->pairer->chain, m);
}

/* A segment between close sequences is the more to be trusted. */
static bool keep_chain(const comparison *c, segments *kept) {
    const sw_chain *chain = &c->pairer->chain;
    const sw_chances *m = &c->pairer->chances;
    const float trust = chain->sum * chain->sum;
    for (size_t k = 0; k + 1 < chain->matches.count; k++) {
        const sw_match *match = chain->matches.at + k;
        if ((!k || match[-1].row + 1 != match->row || match[-1].column + 1 != match->column) &&
            !sw_push(kept, (segment){{c->a, match->row}, {c->b, match->column}, 0, 0}))
            return false;
        const sw_chance *cell = sw_row_begin(m, match->row);
        while (cell->column != match->column) cell++;
        kept->at[kept->count - 1].length++, kept->at[kept->count - 1].weight += trust * cell->chance;
    }
    return true;
}

static bool compare_with_earlier(void *context, size_t number, int thread) {
    const job *j = context;
    const sw_family *f = j->family;
    const size_t b = f->count - 1 - number, n = sw_length_of(f, b), letters = (size_t)f->model.odds.letters;
    comparison c = {.job = j,
                    .b = (uint32_t)b,
                    .pairer = f->pairers + thread,
                    .profile = malloc(letters * n + 1),
                    .diagonals = malloc((4 * f->longest + 1) * sizeof *c.diagonals)};
    bool fits = c.profile && c.diagonals && sw_reserve(&c.candidates, 0);
    for (size_t code = 0; fits && code < letters; code++)
        for (size_t i = 0; i < n; i++) c.profile[code * n + i] = j->scores[code][sw_codes_of(f, b)[i]];
    for (; fits && c.a < b; c.a++)
        fits = find_candidates(&c) && chain_candidates(&c) && keep_chain(&c, j->found + b) && sw_family_step(j->family);
    free(c.profile), free(c.diagonals), free(c.candidates.at);
    return fits;
}

static int compare_weights(const void *left, const void *right) {
    const segment *a = left, *b = right;
    if (a->weight != b->weight) return a->weight > b->weight ? -1 : 1;
    return memcmp(a, b, offsetof(segment, weight));
}

/* Takes the pairs that agree with all so far: from the end, so that the letters after them are updated only once. */
static void take_segment(sw_closure *closure, const segment *s) {
    for (uint32_t k = s->length; k--;) {
        const sw_letter a = {s->a.sequence, s->a.position + k}, b = {s->b.sequence, s->b.position + k};
        if (!sw_closure_reaches(closure, a, b) && !sw_closure_reaches(closure, b, a)) sw_closure_join(closure, a, b);
    }
}

static swathe_status assemble(const job *j) {
    enum { REPORT_SEGMENTS = 1024 };
    sw_family *f = j->family;
    segments *all = j->found;
    sw_closure closure;
    bool fits = sw_closure_init(&closure, f) && sw_reserve(all, 0);
    for (size_t s = 1; s < f->count; s++)
        for (size_t k = 0; fits && k < j->found[s].count; k++) fits = sw_push(all, j->found[s].at[k]);
    swathe_status status = fits ? SWATHE_OK : sw_fail_memory(f->err);
    if (fits) qsort(all->at, all->count, sizeof *all->at, compare_weights);
    for (size_t k = 0; status == SWATHE_OK && k < all->count; k++) {
        take_segment(&closure, all->at + k);
        const swathe_progress progress = {"assembling", "segments", k, (double)k / (double)all->count};
        if (k % REPORT_SEGMENTS == 0) status = sw_report(&f->options->observer, progress, f->err);
    }
    if (status == SWATHE_OK && !sw_closure_lay_out(&closure)) status = sw_fail_memory(f->err);
    free(closure.reach);
    return status;
}

swathe_status sw_align_by_segments(sw_family *f) {
    if (f->count > MOST_SEQUENCES || f->starts[f->count] > MOST_LETTERS || f->longest > SW_CLOSURE_LONGEST)
        return sw_fail(f->err, SWATHE_ERR_LIMIT,
                       "this is past the segments method's limit: %d sequences, of %d letters each and %d in all",
                       MOST_SEQUENCES, SW_CLOSURE_LONGEST, MOST_LETTERS);
    job j = {.family = f, .kernels = sw_likeness_kernels_for(f->tier), .found = calloc(f->count, sizeof *j.found)};
    if (!j.found) return sw_fail_memory(f->err);
    for (int a = 0; a < f->model.odds.letters; a++)
        for (int b = 0; b < f->model.odds.letters; b++)
            j.scores[a][b] = (int8_t)lround(3 * logf(f->model.odds.of[a][b]) - 0.5);
    sw_family_begin(f, "comparing", f->count * (f->count - 1) / 2);
    swathe_status status = sw_family_outcome(f, sw_family_share(f, f->count - 1, compare_with_earlier, &j));
    if (status == SWATHE_OK) status = assemble(&j);
    for (size_t s = 0; s < f->count; s++) free(j.found[s].at);
    free(j.found);
    return status;
}
