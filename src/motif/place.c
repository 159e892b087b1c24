/* Where a model puts its sites: the odds of every window, and from them the posteriors. */
#include "motif/fit.h"

#include <math.h>

/* Words are multiplied in this many at a time, which keeps the inner loop free of any other. */
enum { WORDS_AT_ONCE = 3 };

/* A window is no site worth counting if its posterior is below this and the background explains it better. */
static const double NEGLIGIBLE = 1e-3;
static const double LARGE = 1e30;

static size_t chunks_of(const sw_motif_text *t, size_t width) {
    const size_t span = WORDS_AT_ONCE * t->word_width;
    return (width + span - 1) / span * WORDS_AT_ONCE;
}

/* Each word's table grows by a letter at a time. Columns past the model's width have odds of 1. */
static void fill_tables(sw_motif_fitter *f, const sw_motif_model *m) {
    const sw_motif_text *t = &f->text;
    for (size_t chunk = 0, column = 0; chunk < chunks_of(t, m->width); chunk++) {
        sw_odds *table = f->tables[chunk];
        table[0] = (sw_odds){1, t->strands == 2};
        for (size_t known = 1; known < t->word_count; known *= t->letters, column++) {
            for (size_t a = t->letters; a--;) {
                sw_odds own = {1, 1};
                if (column < m->width) own[0] = m->columns[column][a] / t->background[a];
                if (column < m->width && t->strands == 2)
                    own[1] = m->columns[m->width - 1 - column][3 - a] / t->background[a];
                for (size_t word = 0; word < known; word++) table[a * known + word] = table[word] * own;
            }
        }
    }
}

/* Fills f->odds for `count` windows, and returns their sum. */
static double fill_odds(sw_motif_fitter *f, size_t first, size_t count) {
    const size_t step = f->text.word_width, chunks = chunks_of(&f->text, f->width);
    const float *factors = f->factors + first;
    sw_odds *restrict odds = f->odds, sum = {0, 0};
    for (size_t chunk = 0; chunk < chunks; chunk += WORDS_AT_ONCE) {
        const uint8_t *words = f->text.words + first + chunk * step;
        const sw_odds *x = f->tables[chunk], *y = f->tables[chunk + 1], *z = f->tables[chunk + 2];
        sum = (sw_odds){0, 0};
        for (size_t i = 0; i < count; i++) {
            const sw_odds so_far = chunk ? odds[i] : (sw_odds){factors[i], factors[i]};
            sum += odds[i] = so_far * x[words[i]] * (y[words[i + step]] * z[words[i + 2 * step]]);
        }
    }
    return sum[0] + sum[1];
}

static void add_site(sw_motif_fitter *f, size_t sequence, size_t window, int strand, double weight) {
    f->failed |= !sw_push(&f->sites, (sw_motif_site){f->text.starts[sequence] + (uint32_t)window, (uint32_t)sequence,
                                                     (float)weight, strand});
}

/* Which windows are likely cannot be foreseen, so they are picked out without a branch. */
static void add_likely_sites(sw_motif_fitter *f, size_t sequence, size_t count, double least, double share) {
    const sw_odds *odds = f->odds;
    uint32_t *likely = f->likely;
    size_t found = 0;
    for (size_t i = 0; i < count; i++) likely[found] = (uint32_t)i, found += odds[i][0] + odds[i][1] >= least;
    if ((f->failed |= !sw_reserve_more(&f->sites, 2 * found))) return;
    sw_motif_site *site = f->sites.at + f->sites.count;
    const uint32_t start = f->text.starts[sequence];
    for (size_t k = 0; k < found; k++) {
        for (int s = 0; s < 2; s++) {
            *site = (sw_motif_site){start + likely[k], (uint32_t)sequence, (float)(odds[likely[k]][s] * share), s};
            site += 2 * odds[likely[k]][s] >= least;
        }
    }
    f->sites.count = (size_t)(site - f->sites.at);
}

/* A sequence has a site with this `chance`, and then in any window alike. */
static double place_at_most_one(sw_motif_fitter *f, size_t sequence, size_t count, double chance, bool draw) {
    const double prior = chance / (double)(f->window_counts[sequence] * f->text.strands);
    const double sum = fill_odds(f, f->text.starts[sequence], count), total = 1 - chance + prior * sum;
    const sw_odds *odds = f->odds;
    if (draw) {
        double left = sw_random_unit(&f->random) * total / prior;
        for (size_t i = 0; left < sum && i < count; i++) {
            const double both = odds[i][0] + odds[i][1];
            if (left < both) return add_site(f, sequence, i, left >= odds[i][0], 1), 0;
            left -= both;
        }
        return 0;
    }
    add_likely_sites(f, sequence, count, fmin(NEGLIGIBLE * total / prior, 1), prior / total);
    return log(total);
}

/* Any number of sites that do not overlap, each with these `prior` odds. The forward sums, over the ways to fill the
 * letters before each place, turn f->odds into the chance that a site ends there, given that none runs on. Returns the
 * log of the last sum. */
static double sum_forwards(sw_motif_fitter *f, size_t count, double prior) {
    const size_t width = f->width;
    double *sums = f->sums, scaled = 0;
    for (size_t i = 0; i < width; i++) sums[i] = 1;
    for (size_t i = 0; i < count; i++) {
        const sw_odds odds = f->odds[i];
        const double before = sums[i] * prior, sum = sums[i + width - 1] + before * (odds[0] + odds[1]);
        f->odds[i] = odds * (before / sum);
        sums[i + width] = sum;
        if (sum < LARGE) continue;
        for (size_t k = 1; k <= width; k++) sums[i + k] /= sum;
        scaled += log(sum);
    }
    return scaled + log(sums[count + width - 1]);
}

/* At each step along a sequence, a site starts with this `chance`. */
static double place_any(sw_motif_fitter *f, size_t sequence, size_t count, double chance, bool draw) {
    const size_t width = f->width, first = f->sites.count;
    const double prior = chance / pow(1 - chance, (double)width) / (double)f->text.strands;
    fill_odds(f, f->text.starts[sequence], count);
    const double log_odds = sum_forwards(f, count, prior) + f->window_counts[sequence] * log1p(-chance);
    /* Backwards, `open` is the chance that no site runs past the end of window i; `taken` holds those of later sites.
     */
    double *taken = f->sums, open = 1;
    memset(taken + count, 0, width * sizeof *taken);
    for (size_t i = count; i--;) {
        const sw_odds ends = f->odds[i];
        const double drawn = draw && open ? sw_random_unit(&f->random) : 1;
        const double weights[] = {draw ? drawn < ends[0] : open * ends[0],
                                  draw ? drawn >= ends[0] && drawn < ends[0] + ends[1] : open * ends[1]};
        for (int s = 2; s--;)
            if (weights[s] >= SW_MIN(NEGLIGIBLE, prior)) add_site(f, sequence, i, s, weights[s]);
        taken[i] = weights[0] + weights[1];
        open = SW_MAX(open + taken[i + width - 1] - taken[i], 0);
    }
    for (size_t a = first, b = f->sites.count; a + 1 < b--; a++) {
        const sw_motif_site later = f->sites.at[a];
        f->sites.at[a] = f->sites.at[b], f->sites.at[b] = later;
    }
    return log_odds;
}

double sw_place_sites(sw_motif_fitter *f, const sw_motif_model *model, size_t begin, size_t end, bool draw) {
    sw_motif_fitter_set_width(f, model->width);
    fill_tables(f, model);
    const bool any = f->site_model == SWATHE_SITES_ANY;
    const double sites = fmax(model->sites, 0.01), outside = (double)f->windows - sites * (double)(model->width - 1);
    const double chance = any                                 ? sites / fmax(outside, 2 * sites)
                          : f->site_model == SWATHE_SITES_ONE ? 1
                                                              : fmin(sites / (double)f->roomy, 0.999);
    double log_odds = 0;
    for (size_t s = begin; s < end; s++)
        if (f->window_counts[s])
            log_odds += (any ? place_any : place_at_most_one)(f, s, sw_sequence_length(&f->text, s) - model->width + 1,
                                                              chance, draw);
    return log_odds;
}
