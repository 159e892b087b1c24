/* Many seeds get a few rounds each, and the best of them get as many as they need. */
#include "motif/search.h"

#include "motif/seeds.h"

#include <math.h>
#include <stdlib.h>

enum {
    FIRST_WIDTH = 8,
    SEEDS = 12,
    SEEDS_IF_LARGE = 3,
    FINALISTS = 3,
    FEW_ROUNDS = 2,
    MANY_ROUNDS = 30,
    MOST_REFRAMES = 5
};

static const float HIDDEN = 0.2F; /* the posterior from which a site is hidden */

static void run(sw_motif_fitter *f, sw_motif_model *model, int rounds) {
    if (!f->failed) (f->options->method == SWATHE_MOTIF_GIBBS ? sw_run_gibbs : sw_run_em)(f, model, rounds);
}

static void polish(sw_motif_fitter *f, sw_motif_model *model) {
    run(f, model, MANY_ROUNDS / 3);
    sw_motif_model moved;
    for (int step = 0; step < MOST_REFRAMES && !f->failed && sw_reframe(f, model->width, &moved); step++) {
        run(f, &moved, MANY_ROUNDS / 6);
        if (!(moved.score > model->score)) break;
        *model = moved;
    }
}

/* `finalists` has the best first. */
static void try_seeds(sw_motif_fitter *f, sw_motif_model *seeds, size_t count, sw_motif_model *finalists) {
    for (sw_motif_model *seed = seeds; seed < seeds + count; seed++) {
        run(f, seed, FEW_ROUNDS);
        size_t place = FINALISTS;
        while (place && finalists[place - 1].score < seed->score) place--;
        if (place == FINALISTS) continue;
        memmove(finalists + place + 1, finalists + place, (FINALISTS - 1 - place) * sizeof *finalists);
        finalists[place] = *seed;
    }
}

void sw_search_matrix(sw_motif_fitter *f, sw_motif_model *best) {
    const size_t least = (size_t)f->options->least_width, most = (size_t)f->options->most_width;
    const bool large = f->text.size > SW_SEED_SAMPLE;
    sw_motif_model *finalists = calloc(FINALISTS + SEEDS, sizeof *finalists);
    f->sites.count = 0, f->failed |= !finalists;
    if (!finalists) return;
    sw_motif_model *seeds = finalists + FINALISTS;
    for (size_t k = 0; k < FINALISTS; k++) finalists[k].score = -INFINITY;
    size_t first = SW_MAX(least, SW_MIN(FIRST_WIDTH, most));
    for (sw_motif_fitter_set_width(f, first); first > least && 2 * f->roomy <= f->text.count;)
        sw_motif_fitter_set_width(f, --first);
    if (large && f->text.letters == 4)
        try_seeds(f, seeds, sw_seed_by_words(f, first, seeds, SEEDS_IF_LARGE), finalists);
    for (size_t width = first; width <= most && !f->failed; width += (width + 1) / 2)
        try_seeds(f, seeds, sw_seed_by_windows(f, width, seeds, large ? SEEDS_IF_LARGE : SEEDS), finalists);
    best->score = -INFINITY;
    for (sw_motif_model *model = finalists; model < finalists + FINALISTS && model->width; model++) {
        polish(f, model);
        if (model->score > best->score) *best = *model;
    }
    f->sites.count = 0;
    if (best->score > -INFINITY) run(f, best, MANY_ROUNDS);
    free(finalists);
}

/* Rivals are the sites of one sequence or, if it may have any number, those that overlap the best so far. */
void sw_choose_sites(sw_motif_fitter *f, size_t width) {
    size_t kept = 0;
    for (size_t begin = 0, end; begin < f->sites.count; begin = end) {
        const sw_motif_site first = f->sites.at[begin];
        sw_motif_site best = first;
        double total = 0;
        for (end = begin; end < f->sites.count && f->sites.at[end].sequence == first.sequence; end++) {
            const sw_motif_site site = f->sites.at[end];
            if (f->site_model == SWATHE_SITES_ANY && site.at - best.at >= width) break;
            total += site.weight;
            if (site.weight > best.weight) best = site;
        }
        if (total >= 0.5) f->sites.at[kept++] = best;
    }
    f->sites.count = kept;
}

void sw_hide_sites(sw_motif_fitter *f, const sw_motif_model *model) {
    for (size_t i = 0; i < f->sites.count; i++) f->sites.at[i].weight = 1;
    f->site_model = SWATHE_SITES_ANY;
    sw_place_sites(f, model, 0, f->text.count, false);
    f->site_model = f->options->sites;
    for (const sw_motif_site *site = f->sites.at; site < f->sites.at + f->sites.count; site++)
        if (site->weight >= HIDDEN) memset(f->text.codes + site->at, (int)f->text.letters, model->width);
    f->width = 0; /* its windows are out of date */
}
