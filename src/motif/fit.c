#include "motif/fit.h"

#include "base/gamma.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_CHUNKS = SWATHE_WIDEST_FOUND + 2, GIBBS_BLOCKS = 128, FEWEST_TO_LEAVE_OUT = 4 };

/* EM has settled once a round gains less than this many nats, or this share of the score. */
static const double LEAST_GAIN = 0.02, LEAST_SHARE = 3e-4;

bool sw_motif_fitter_init(sw_motif_fitter *f, const swathe_alignment *sequences, const swathe_motif_options *options,
                          swathe_tier tier, sw_random random, bool shuffled) {
    *f = (sw_motif_fitter){.options = options,
                           .kernels = sw_window_kernels_for(tier),
                           .site_model = options->sites,
                           .prior = sequences->nucleotide ? 2 : 5,
                           .random = random};
    if (!sw_motif_text_init(sequences, options, shuffled ? &f->random : NULL, &f->text)) return false;
    size_t longest = 0;
    for (size_t s = 0; s < f->text.count; s++) longest = SW_MAX(longest, sw_sequence_length(&f->text, s));
    f->factors = calloc(f->text.size + 1, sizeof *f->factors);
    f->window_counts = calloc(f->text.count + 1, sizeof *f->window_counts);
    f->tables = calloc(MOST_CHUNKS, sizeof *f->tables);
    f->odds = calloc(longest + 1, sizeof *f->odds), f->sums = calloc(longest + 2, sizeof *f->sums);
    f->likely = calloc(longest + 1, sizeof *f->likely);
    return f->likely && f->factors && f->window_counts && f->tables && f->odds && f->sums && sw_reserve(&f->sites, 1);
}

void sw_motif_fitter_free(sw_motif_fitter *f) {
    sw_motif_text_free(&f->text);
    free(f->sites.at), free(f->factors), free(f->window_counts), free(f->tables), free(f->odds), free(f->sums);
    free(f->likely);
}

bool sw_motif_fitter_goes_on(sw_motif_fitter *f) {
    f->failed |= f->progress && sw_progress_add(f->progress, 0, NULL) != SWATHE_OK;
    return !f->failed;
}

void sw_motif_fitter_set_width(sw_motif_fitter *f, size_t width) {
    if (f->width == width) return;
    f->width = width, f->windows = sw_window_factors(&f->text, width, f->factors), f->roomy = 0;
    for (size_t s = 0; s < f->text.count; s++) {
        uint32_t count = 0;
        for (size_t i = f->text.starts[s]; i < f->text.starts[s + 1]; i++) count += f->factors[i] > 0;
        f->window_counts[s] = count, f->roomy += count > 0;
    }
}

double sw_count_sites(const sw_motif_text *text, const sw_motif_site *sites, size_t count, size_t width, double scale,
                      sw_letter_weights *counts) {
    double total = 0;
    for (const sw_motif_site *site = sites; site < sites + count; site++) {
        const uint8_t *codes = text->codes + site->at;
        const double weight = scale * site->weight;
        const size_t complement = site->reverse ? 3 : 0;
        const ptrdiff_t step = site->reverse ? -1 : 1;
        for (size_t j = 0, at = site->reverse ? width - 1 : 0; j < width; j++, at += (size_t)step)
            counts[j][codes[at] ^ complement] += weight;
        total += weight;
    }
    return total;
}

void sw_model_from_counts(const sw_motif_fitter *f, sw_letter_weights *counts, double sites, sw_motif_model *model) {
    const double share = 1 / (sites + f->prior);
    for (size_t j = 0; j < model->width; j++)
        for (size_t a = 0; a < f->text.letters; a++)
            model->columns[j][a] = (counts[j][a] + f->prior * f->text.background[a]) * share;
    model->sites = sites;
}

double sw_column_evidence(const sw_motif_fitter *f, const double *counts) {
    double evidence = sw_log_gamma(f->prior), total = f->prior;
    for (size_t a = 0; a < f->text.letters; a++) {
        const double background = f->text.background[a], alpha = f->prior * background;
        evidence += sw_log_gamma(counts[a] + alpha) - sw_log_gamma(alpha) - counts[a] * log(background);
        total += counts[a];
    }
    return evidence - sw_log_gamma(total);
}

/* The likelihood alone would always favour more columns. So each column's fit gives way to its evidence, which pays for
 * its parameters (Cheeseman and Stutz 1996). */
void sw_em_round(sw_motif_fitter *f, sw_motif_model *model, bool improve) {
    sw_letter_weights counts[SWATHE_WIDEST_FOUND] = {{0}};
    f->sites.count = 0;
    model->score = sw_place_sites(f, model, 0, f->text.count, false);
    const double sites = sw_count_sites(&f->text, f->sites.at, f->sites.count, model->width, 1, counts);
    for (size_t j = 0; j < model->width; j++) {
        model->score += sw_column_evidence(f, counts[j]);
        for (size_t a = 0; a < f->text.letters; a++)
            if (counts[j][a]) model->score -= counts[j][a] * log(model->columns[j][a] / f->text.background[a]);
    }
    if (!f->sites.count) model->score = -INFINITY;
    if (improve) sw_model_from_counts(f, counts, sites, model);
}

void sw_run_em(sw_motif_fitter *f, sw_motif_model *model, int rounds) {
    for (double before = -INFINITY; rounds-- && sw_motif_fitter_goes_on(f); before = model->score) {
        sw_em_round(f, model, true);
        if (!(fabs(model->score - before) >= fmax(LEAST_GAIN, LEAST_SHARE * fabs(model->score)))) break;
    }
    sw_em_round(f, model, false);
}

/* Each sequence in turn is left out, and its sites are drawn anew by the model of the others. Many sequences go in
 * blocks, since one of them then hardly moves the model. The result is the mean over the later rounds. */
void sw_run_gibbs(sw_motif_fitter *f, sw_motif_model *model, int rounds) {
    const size_t count = f->text.count, width = model->width;
    const size_t blocks = count < FEWEST_TO_LEAVE_OUT ? 1 : SW_MIN(count, GIBBS_BLOCKS);
    sw_letter_weights counts[SWATHE_WIDEST_FOUND] = {{0}}, mean[SWATHE_WIDEST_FOUND] = {{0}};
    sw_sites old = {0};
    f->failed |= !sw_reserve(&old, 1);
    f->sites.count = 0;
    sw_place_sites(f, model, 0, count, true);
    double sites = sw_count_sites(&f->text, f->sites.at, f->sites.count, width, 1, counts), mean_sites = 0;
    for (int round = 0, kept = (rounds + 1) / 2; round < rounds && sw_motif_fitter_goes_on(f); round++) {
        const sw_sites drawn = f->sites;
        f->sites = old, old = drawn, f->sites.count = 0;
        for (size_t block = 0, next = 0; block < blocks; block++) {
            const size_t begin = block * count / blocks, end = (block + 1) * count / blocks, first = next,
                         had = f->sites.count;
            while (next < old.count && old.at[next].sequence < end) next++;
            if (blocks == 1) sw_model_from_counts(f, counts, sites, model);
            sites += sw_count_sites(&f->text, old.at + first, next - first, width, -1, counts);
            if (blocks > 1) sw_model_from_counts(f, counts, sites, model);
            model->sites += 0.5; /* so that sites can come back */
            sw_place_sites(f, model, begin, end, true);
            sites += sw_count_sites(&f->text, f->sites.at + had, f->sites.count - had, width, 1, counts);
        }
        if (round >= rounds - kept)
            mean_sites += sw_count_sites(&f->text, f->sites.at, f->sites.count, width, 1.0 / kept, mean);
    }
    free(old.at);
    sw_model_from_counts(f, mean, mean_sites, model);
    sw_em_round(f, model, false);
}
