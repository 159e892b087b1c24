#include "motif/seeds.h"

#include "profile/background.h"
#include "score/alphabet.h"

#include <math.h>
#include <stdlib.h>

enum {
    LONGEST_PIECE = 1000,
    PIECE_FOR_ANY = 200,
    UNITS_PER_NAT = 4,
    MOST_CELLS = 1 << 27, /* windows tried, times the letters that each is tried against */
    MOST_SEEDS = 16,
    WORD = 8,
    WORDS = 1 << 2 * WORD
};

/* A seed is judged as if it were in most pieces, and as if in few. */
static const double CHANCES[] = {0.7, 0.1};
static const double SAME_BASE = 0.7, SAME_BASE_OF_WORD = 0.9;

typedef struct {
    double score, sites;
    size_t at;
} candidate;

/* The best first. */
typedef struct {
    candidate at[MOST_SEEDS];
    size_t count, most;
} shortlist;

static void offer(shortlist *list, candidate c) {
    if (list->count == list->most && c.score <= list->at[list->count - 1].score) return;
    for (size_t i = 0; i < list->count; i++)
        if (list->at[i].score == c.score) return; /* a copy */
    list->count += list->count < list->most;
    size_t i = list->count - 1;
    for (; i && list->at[i - 1].score < c.score; i--) list->at[i] = list->at[i - 1];
    list->at[i] = c;
}

typedef struct {
    uint32_t at, count; /* of windows */
} piece;

typedef struct {
    uint32_t at, piece;
} seed;

typedef struct {
    sw_motif_fitter *fitter;
    sw_letter_weights kin[SWATHE_MOST_LETTERS]; /* the column that a seed's letter stands for */
    int8_t gains[SWATHE_MOST_LETTERS][SWATHE_MOST_LETTERS];
    SW_ARRAY(piece) pieces;
    size_t all_pieces;
    SW_ARRAY(int8_t) starts; /* of the pieces' windows, one piece after another */
    SW_ARRAY(seed) seeds;
    float worth[SW_COUNT_OF(CHANCES)][256]; /* the log odds of a piece, by its best score as a byte */
    sw_trials trials;
    int8_t (*scores)[SW_TRIAL_LANES];
} seeder;

static bool describe_kin(seeder *s) {
    const sw_motif_text *t = &s->fitter->text;
    const char *letters = sw_sorted_letters(false);
    swathe_matrix *blosum = NULL;
    if (t->letters > SW_BASES && swathe_matrix_load("BLOSUM62", &blosum, NULL) != SWATHE_OK) return false;
    for (size_t a = 0; a < t->letters; a++) {
        for (size_t b = 0; b < t->letters; b++) {
            int32_t half_bits = 0;
            if (blosum) swathe_matrix_score(blosum, letters[a], letters[b], &half_bits);
            s->kin[a][b] = blosum ? t->background[b] * exp2(half_bits / 2.0) : a == b ? SAME_BASE : (1 - SAME_BASE) / 3;
        }
        sw_normalise(s->kin[a], t->letters);
        for (size_t b = 0; b < t->letters; b++)
            s->gains[a][b] = (int8_t)lround(UNITS_PER_NAT * log(s->kin[a][b] / t->background[b]));
    }
    swathe_matrix_free(blosum);
    return true;
}

/* Cuts the sequences into pieces, keeps a random sample of them, and lists their windows as seeds. */
static bool take_sample(seeder *s) {
    sw_motif_fitter *f = s->fitter;
    const size_t longest = f->site_model == SWATHE_SITES_ANY ? PIECE_FOR_ANY : LONGEST_PIECE;
    for (size_t q = 0; q < f->text.count; q++) {
        const size_t count = f->window_counts[q] ? sw_sequence_length(&f->text, q) - f->width + 1 : 0;
        for (size_t k = 0, parts = (count + longest - 1) / longest; k < parts; k++) {
            const size_t begin = k * count / parts, end = (k + 1) * count / parts;
            if (!sw_push(&s->pieces, (piece){(uint32_t)(f->text.starts[q] + begin), (uint32_t)(end - begin)}))
                return false;
        }
    }
    s->all_pieces = s->pieces.count;
    for (s->pieces.count = 0; s->pieces.count < s->all_pieces && s->starts.count < SW_SEED_SAMPLE; s->pieces.count++) {
        piece *next = s->pieces.at + s->pieces.count;
        piece *drawn = next + sw_random_below(&f->random, (uint32_t)(s->all_pieces - s->pieces.count));
        const piece p = *drawn;
        *drawn = *next, *next = p;
        for (uint32_t at = p.at; at < p.at + p.count; at++) {
            const float factor = f->factors[at], start = fminf(fmaxf(UNITS_PER_NAT * logf(factor), -100), 100);
            if (!sw_push(&s->starts, (int8_t)(factor ? lrintf(start) : SW_NO_WINDOW)) ||
                (factor && !sw_push(&s->seeds, (seed){at, (uint32_t)s->pieces.count})))
                return false;
        }
    }
    return true;
}

/* Lane strands * k + 1 is the reverse of seed k. Each word's scores grow by a letter at a time. */
static void fill_trials(seeder *s, const seed *seeds, size_t count) {
    const sw_motif_text *t = &s->fitter->text;
    const size_t width = s->fitter->width;
    for (size_t chunk = 0, column = 0; chunk < s->trials.chunks; chunk++) {
        int8_t(*table)[SW_TRIAL_LANES] = s->scores + chunk * t->word_count;
        memset(table[0], 0, sizeof table[0]);
        for (size_t known = 1; known < t->word_count; known *= t->letters, column++) {
            for (size_t a = t->letters; a--;) {
                int8_t own[SW_TRIAL_LANES] = {0};
                for (size_t k = 0; column < width && k < count; k++) {
                    const uint8_t *codes = t->codes + seeds[k].at;
                    own[t->strands * k] = s->gains[codes[column]][a];
                    if (t->strands == 2) own[2 * k + 1] = s->gains[codes[width - 1 - column]][3 - a];
                }
                for (size_t word = 0; word < known; word++)
                    for (size_t lane = 0; lane < SW_TRIAL_LANES; lane++)
                        table[a * known + word][lane] = (int8_t)(table[word][lane] + own[lane]);
            }
        }
    }
}

/* A seed's own piece is no evidence for it. */
static void try_seeds(seeder *s, const seed *seeds, size_t count, shortlist *list) {
    const sw_motif_fitter *f = s->fitter;
    const size_t strands = f->text.strands;
    float totals[SW_TRIAL_LANES][SW_COUNT_OF(CHANCES)] = {{0}};
    fill_trials(s, seeds, count);
    const int8_t *starts = s->starts.at;
    for (size_t p = 0; p < s->pieces.count; starts += s->pieces.at[p++].count) {
        int8_t best[SW_TRIAL_LANES];
        f->kernels->try_windows(&s->trials, f->text.words + s->pieces.at[p].at, starts, s->pieces.at[p].count, best);
        for (size_t k = 0; k < count; k++) {
            const uint8_t score = (uint8_t)SW_MAX(best[strands * k], best[strands * k + strands - 1]);
            for (size_t c = 0; seeds[k].piece != p && c < SW_COUNT_OF(CHANCES); c++) totals[k][c] += s->worth[c][score];
        }
    }
    for (size_t k = 0; k < count; k++) {
        const size_t c = f->site_model != SWATHE_SITES_ONE && totals[k][1] > totals[k][0];
        const size_t places = f->site_model == SWATHE_SITES_ANY ? s->all_pieces : f->roomy;
        offer(list, (candidate){totals[k][c], CHANCES[c] * (double)places, seeds[k].at});
    }
}

static void try_sample(seeder *s, shortlist *list) {
    sw_motif_fitter *f = s->fitter;
    const double windows = (double)(s->seeds.count * f->text.strands) / (double)s->pieces.count;
    for (size_t c = 0; c < SW_COUNT_OF(CHANCES); c++)
        for (int score = INT8_MIN; score <= INT8_MAX; score++)
            s->worth[c][(uint8_t)score] =
                (float)log(1 - CHANCES[c] + CHANCES[c] * exp((double)score / UNITS_PER_NAT) / windows);
    const size_t tried = SW_MIN(s->seeds.count, MOST_CELLS / s->starts.count),
                 at_once = SW_TRIAL_LANES / f->text.strands;
    for (size_t i = 0; i < tried; i++) {
        seed *drawn = s->seeds.at + i + sw_random_below(&f->random, (uint32_t)(s->seeds.count - i));
        const seed chosen = *drawn;
        *drawn = s->seeds.at[i], s->seeds.at[i] = chosen;
    }
    for (size_t i = 0; i < tried; i += at_once) try_seeds(s, s->seeds.at + i, SW_MIN(at_once, tried - i), list);
}

size_t sw_seed_by_windows(sw_motif_fitter *f, size_t width, sw_motif_model *models, size_t most) {
    const sw_motif_text *t = &f->text;
    const size_t chunks = (width + t->word_width - 1) / t->word_width;
    sw_motif_fitter_set_width(f, width);
    seeder s = {.fitter = f, .scores = aligned_alloc(SW_WIDEST_VECTOR, chunks * t->word_count * SW_TRIAL_LANES)};
    s.trials = (sw_trials){(const int8_t(*)[SW_TRIAL_LANES])s.scores, chunks, t->word_width, t->word_count};
    shortlist list = {.most = SW_MIN(most, MOST_SEEDS)};
    if (!s.scores || !describe_kin(&s) || !take_sample(&s)) f->failed = true;
    else if (s.seeds.count && s.starts.count) try_sample(&s, &list);
    for (size_t k = 0; k < list.count; k++) {
        models[k].width = width, models[k].sites = list.at[k].sites;
        for (size_t j = 0; j < width; j++)
            memcpy(models[k].columns[j], s.kin[t->codes[list.at[k].at + j]], sizeof s.kin[0]);
    }
    free(s.scores), free(s.pieces.at), free(s.starts.at), free(s.seeds.at);
    return list.count;
}

/* Words here have their first base highest. */
static size_t base_of(size_t word, size_t j) { return word >> 2 * (WORD - 1 - j) & 3; }

static double chance_of_word(const sw_motif_text *t, size_t word) {
    double chance = 1;
    for (size_t j = 0; j < WORD; j++)
        chance *=
            (j < t->order ? t->background : t->chain[word >> 2 * (WORD - j) & (t->contexts - 1)])[base_of(word, j)];
    return chance;
}

typedef struct {
    uint32_t count, last_piece;
} tally;

/* A word counts once in a piece, so that tandem repeats do not drown the rest. Returns the windows seen. */
static size_t tally_words(const sw_motif_text *t, tally *tallies) {
    size_t windows = 0;
    uint32_t number = 0;
    for (size_t i = 0, run = 0, word = 0, opposite = 0; i < t->size; i++) {
        run = t->codes[i] < t->letters ? run + 1 : 0;
        number += run % PIECE_FOR_ANY == 1;
        word = (4 * word + (t->codes[i] & 3)) % WORDS, opposite = opposite / 4 + (3 - (t->codes[i] & 3U)) * (WORDS / 4);
        if (run < WORD) continue;
        tally *own = &tallies[t->strands == 2 ? SW_MIN(word, opposite) : word];
        own->count += own->last_piece != number, own->last_piece = number;
        windows += t->strands;
    }
    return windows;
}

size_t sw_seed_by_words(sw_motif_fitter *f, size_t width, sw_motif_model *models, size_t most) {
    const sw_motif_text *t = &f->text;
    tally *tallies = calloc(WORDS, sizeof *tallies);
    if (!tallies) return f->failed = true, 0;
    const double windows = (double)tally_words(t, tallies);
    shortlist list = {.most = SW_MIN(most, MOST_SEEDS)};
    for (size_t word = 0; word < WORDS; word++) {
        const double seen = tallies[word].count, expected = windows * chance_of_word(t, word);
        if (seen > expected)
            offer(&list, (candidate){seen * log(seen / expected) - seen + expected, 2 * (seen - expected), word});
    }
    free(tallies);
    for (size_t k = 0; k < list.count; k++) {
        models[k].width = width, models[k].sites = list.at[k].sites;
        for (size_t j = 0; j < width; j++) {
            const size_t in_word = j + WORD / 2 - width / 2; /* wraps round before the word */
            for (size_t a = 0; a < SW_BASES; a++)
                models[k].columns[j][a] = in_word >= WORD                        ? t->background[a]
                                          : a == base_of(list.at[k].at, in_word) ? SAME_BASE_OF_WORD
                                                                                 : (1 - SAME_BASE_OF_WORD) / 3;
        }
    }
    return list.count;
}
