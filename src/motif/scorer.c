#include "motif/scorer.h"

#include "score/alphabet.h"

#include <math.h>
#include <stdlib.h>

enum {
    FINE_UNITS = 1000, /* per bit */
    COARSE_UNITS = 100,
    WIDEST_FINE = 40,
    FIRST_BITS = 8,
    IMPOSSIBLE = 1 << 22, /* the loss of a letter of frequency 0, above that of any window without one */
};

static void fill_scores(sw_scorer *s, const swathe_motif *motif, const double *background, double pseudocounts,
                        int units, double *chances) {
    const sw_alphabet *alphabet = sw_alphabet_of(s->letters == SW_BASES);
    for (size_t j = 0; j < s->width; j++) {
        sw_letter_score *column = s->scores[0] + j * s->letters;
        int32_t best = INT32_MIN;
        for (size_t a = 0; a < s->letters; a++) {
            const int code = sw_standard_code(alphabet, motif->profile.letters[a]);
            const double count =
                motif->profile.columns[j].frequencies[a] * motif->weight + pseudocounts * background[a];
            const double bits = log2(count / (motif->weight + pseudocounts) / background[a]);
            column[code] = (sw_letter_score){bits > -64 ? (int32_t)lround(bits * units) : INT32_MIN, (float)bits};
            best = SW_MAX(best, column[code].loss), chances[code] = background[a];
        }
        for (size_t code = 0; code < s->letters; code++) {
            column[code].loss = column[code].loss == INT32_MIN ? IMPOSSIBLE : best - column[code].loss;
            s->scores[1][(s->width - j) * s->letters - 1 - code] = column[code];
        }
    }
}

/* The chance of each loss below `count`, and room for as many more after them. *whole is whether none can be higher. */
static double *loss_chances(const sw_scorer *s, const double *chances, size_t count, bool *whole) {
    double *memory = calloc(2 * count, sizeof *memory);
    if (!memory) return NULL;
    double *known = memory + s->width % 2 * count, *next = memory + !(s->width % 2) * count;
    size_t reach = 1;
    known[0] = 1;
    for (const sw_letter_score *column = s->scores[0]; column < s->scores[0] + s->width * s->letters;
         column += s->letters) {
        size_t worst = 0;
        for (size_t code = 0; code < s->letters; code++)
            if (column[code].loss < IMPOSSIBLE) worst = SW_MAX(worst, (size_t)column[code].loss);
        memset(next, 0, SW_MIN(reach + worst, count) * sizeof *next);
        for (size_t code = 0; code < s->letters; code++) {
            const size_t loss = (size_t)column[code].loss,
                         end = loss < SW_MIN(count, IMPOSSIBLE) ? SW_MIN(reach, count - loss) : 0;
            const double chance = chances[code];
            for (size_t k = 0; k < end; k++) next[k + loss] += chance * known[k];
        }
        double *const done = next;
        next = known, known = done, reach += worst;
    }
    *whole = reach <= count;
    return memory;
}

static bool fill_pvalues(sw_scorer *s, const double *tails) {
    if (!(s->pvalues = calloc((size_t)s->most_loss + 2, sizeof *s->pvalues))) return false;
    int exponent = (int)floor(log10(fmax(tails[0], 1e-300)));
    double scale = pow(10, 2 - exponent);
    for (int32_t loss = 0; loss <= s->most_loss; loss++) {
        while (tails[loss] * scale >= 999.5) scale /= 10, exponent++;
        s->pvalues[loss] = (sw_pvalue){(int16_t)(tails[loss] * scale + 0.5), (int16_t)exponent};
    }
    return true;
}

/* Sums the chances of ever more losses, until they pass the p-value. */
static bool find_threshold(sw_scorer *s, const double *chances, double pvalue, int units) {
    for (size_t count = FIRST_BITS * (size_t)units;; count *= 2) {
        bool whole;
        double *tails = loss_chances(s, chances, count, &whole), sum = 0;
        if (!tails) return false;
        size_t loss = 0;
        for (s->most_loss = -1; loss < count && (sum += tails[loss]) <= pvalue * (1 + 1e-9); tails[loss++] = sum)
            if (tails[loss] || !loss) s->most_loss = (int32_t)loss;
        const bool done = whole || loss < count, ok = !done || fill_pvalues(s, tails);
        free(tails);
        if (done) return ok;
    }
}

static unsigned strictness(const void *test) {
    unsigned total = 0;
    for (size_t code = 0; code < SW_SIEVE_CODES; code++) total += ((const sw_sieve_test *)test)->losses[code];
    return total;
}

static int strictest_first(const void *a, const void *b) { return (int)strictness(b) - (int)strictness(a); }

/* Losses are scaled down to fit a byte, and rounded down, so that no hit fails. */
static bool make_sieve(const sw_scorer *s, int strand, sw_sieve *sieve) {
    const bool pairs = s->letters == SW_BASES;
    *sieve = (sw_sieve){calloc(s->width, sizeof *sieve->tests), 0, pairs};
    if (!sieve->tests) return false;
    for (size_t j = 0; j < s->width; j += 1 + pairs) {
        const sw_letter_score *column = s->scores[strand] + j * s->letters;
        sw_sieve_test *test = &sieve->tests[sieve->count++];
        test->offset = j;
        for (size_t code = 0; code < (pairs ? 16 : s->letters); code++) {
            const int64_t loss =
                !pairs ? column[code].loss : column[code % 4].loss + (j + 1 < s->width ? column[4 + code / 4].loss : 0);
            test->losses[code] = (uint8_t)SW_MIN(loss * SW_SIEVE_FAILED / (s->most_loss + 1), SW_SIEVE_FAILED);
        }
    }
    qsort(sieve->tests, sieve->count, sizeof *sieve->tests, strictest_first);
    while (sieve->count && !strictness(&sieve->tests[sieve->count - 1])) sieve->count--;
    return true;
}

bool sw_scorer_init(const swathe_motif *motif, const double *background, const swathe_scan_options *options,
                    sw_scorer *s) {
    *s = (sw_scorer){.width = motif->profile.count, .letters = strlen(motif->profile.letters)};
    const int units = s->width <= WIDEST_FINE ? FINE_UNITS : COARSE_UNITS;
    double chances[SWATHE_MOST_LETTERS] = {0};
    if (!(s->scores[0] = calloc(2 * s->width * s->letters, sizeof *s->scores[0]))) return false;
    s->scores[1] = s->scores[0] + s->width * s->letters;
    fill_scores(s, motif, background, options->pseudocounts, units, chances);
    if (!find_threshold(s, chances, options->pvalue, units)) return false;
    return s->most_loss < 0 || (make_sieve(s, 0, &s->sieves[0]) && make_sieve(s, 1, &s->sieves[1]));
}

void sw_scorer_free(sw_scorer *s) {
    free(s->scores[0]), free(s->pvalues), free(s->sieves[0].tests), free(s->sieves[1].tests);
}
