/* Fitting a weight matrix to a text: where a matrix puts its sites, and what matrix those sites give. */
#ifndef SW_MOTIF_FIT_H
#define SW_MOTIF_FIT_H

#include "base/progress.h"
#include "motif/text.h"
#include "simd/windows.h"

typedef double sw_letter_weights[SWATHE_MOST_LETTERS];

typedef struct {
    size_t width;
    sw_letter_weights columns[SWATHE_WIDEST_FOUND];
    double sites; /* how many the text is expected to have */
    double score; /* the log odds, in nats, of the text with some motif like this against none */
} sw_motif_model;

/* The odds of a window, or of a word in it, on each strand. */
typedef double sw_odds __attribute__((vector_size(2 * sizeof(double))));

typedef struct {
    sw_motif_text text;
    const swathe_motif_options *options;
    const sw_window_kernels *kernels;
    swathe_site_model site_model;
    double prior; /* the sites' worth of background in each column */
    sw_random random;
    sw_shared_progress *progress; /* may be NULL */
    bool failed; /* out of memory, or cancelled; what follows is harmless, and its results are not used */
    sw_sites sites;
    /* For windows of this width: */
    size_t width, windows, roomy; /* `roomy` sequences have any */
    float *factors;
    uint32_t *window_counts; /* of each sequence */
    /* Scratch. */
    sw_odds (*tables)[SW_MOST_WORDS];
    sw_odds *odds;
    double *sums;
    uint32_t *likely;
} sw_motif_fitter;

/* Release it with sw_motif_fitter_free, also after a failure. The rest is as for sw_motif_text_init. */
bool sw_motif_fitter_init(sw_motif_fitter *fitter, const swathe_alignment *sequences,
                          const swathe_motif_options *options, swathe_tier tier, sw_random random, bool shuffled);
void sw_motif_fitter_free(sw_motif_fitter *fitter);

/* Tells the observer that the work goes on. False once the fitter has failed. */
bool sw_motif_fitter_goes_on(sw_motif_fitter *fitter);

void sw_motif_fitter_set_width(sw_motif_fitter *fitter, size_t width);

/* Adds the likely sites of sequences `begin` to `end` to fitter->sites, with their posteriors, and returns the log odds
 * of those sequences. Or, with `draw`, adds sites drawn from those posteriors, and returns nothing of use. */
double sw_place_sites(sw_motif_fitter *fitter, const sw_motif_model *model, size_t begin, size_t end, bool draw);

/* Adds each site's letters, times `scale`, to the counts, and returns the weight added. */
double sw_count_sites(const sw_motif_text *text, const sw_motif_site *sites, size_t count, size_t width, double scale,
                      sw_letter_weights *counts);

/* Sets the model's columns from counts of `sites` sites. */
void sw_model_from_counts(const sw_motif_fitter *fitter, sw_letter_weights *counts, double sites,
                          sw_motif_model *model);

/* The log odds of a column's counts under the prior, whatever its true frequencies, against the background. */
double sw_column_evidence(const sw_motif_fitter *fitter, const double *counts);

/* Scores the model and leaves its sites in the fitter. With `improve`, the model then becomes the one that they give.
 */
void sw_em_round(sw_motif_fitter *fitter, sw_motif_model *model, bool improve);

/* These improve a model for at most this many rounds, and end as a round without `improve` does. */
void sw_run_em(sw_motif_fitter *fitter, sw_motif_model *model, int rounds);
void sw_run_gibbs(sw_motif_fitter *fitter, sw_motif_model *model, int rounds);

/* Moves the fitter's sites, which are `width` wide, to the most telling columns in and beside them that are of an
 * allowed width, and sets the model from them. False if those are the columns that they had. */
bool sw_reframe(sw_motif_fitter *fitter, size_t width, sw_motif_model *model);

#endif
