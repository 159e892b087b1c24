/* One search of the input, which finds its motifs in turn, runs beside the searches of shuffled copies. */
#include "base/error.h"
#include "base/machine.h"
#include "base/pipeline.h"
#include "io/output.h"
#include "motif/motifs.h"
#include "motif/patterns.h"
#include "motif/search.h"
#include "profile/background.h"

#include <math.h>
#include <stdlib.h>

enum {
    FEWEST_SHUFFLES = 3,
    BYTES_PER_LETTER = 16,
    BYTES_PER_LETTER_FOR_PATTERNS = 80,
    BYTES_PER_LETTER_OF_LONGEST = 44
};

typedef struct {
    const swathe_alignment *sequences;
    const swathe_motif_options *options;
    swathe_tier tier;
    swathe_motifs *motifs;
    double *scores, *shuffled_scores;
    sw_text patterns;
    int begun;
    sw_shared_progress progress;
} finder;

swathe_motif_options swathe_motif_defaults(void) {
    return (swathe_motif_options){
        .least_width = 6, .most_width = 24, .count = 1, .order = -1, .shuffles = 10, .seed = 1};
}

static swathe_status check_options(const swathe_motif_options *o, const swathe_alignment *sequences,
                                   swathe_error *err) {
    const sw_pattern_rules rules = sw_pattern_rules_of(o, sequences);
    const char *fault = NULL;
    if ((unsigned)o->method > SWATHE_MOTIF_PATTERNS || (unsigned)o->sites > SWATHE_SITES_ANY || o->count < 1)
        fault = "the method, the model of sites or the count is out of range";
    else if (o->least_width < 2 || o->least_width > o->most_width || o->most_width > SWATHE_WIDEST_FOUND)
        fault = "widths must rise, from 2 to 64";
    else if (o->order > (sequences->nucleotide ? 3 : 1)) fault = "the order may be at most 3, or 1 for proteins";
    else if (o->shuffles && o->shuffles < FEWEST_SHUFFLES) fault = "an E-value needs at least 3 shuffles";
    else if (o->method != SWATHE_MOTIF_PATTERNS && (o->literals || o->window || o->support || o->all_patterns))
        fault = "literals, a window, a support and the table of patterns belong to the method of patterns";
    else if (rules.literals < 2 || rules.literals > rules.window || rules.window > SW_WIDEST_WINDOW || o->support < 0 ||
             rules.support < 2)
        fault = "a pattern needs at least 2 literals, within a window of at most 32, and a support of at least 2";
    return fault ? sw_fail(err, SWATHE_ERR_ARGUMENT, "%s", fault) : SWATHE_OK;
}

/* Leaves the motif's sites in the fitter: none if there is no motif. The caller frees *pattern. */
static swathe_status search(finder *d, sw_motif_fitter *f, sw_text *table, sw_motif_model *model, char **pattern,
                            swathe_error *err) {
    swathe_status status = SWATHE_OK;
    sw_found_pattern found = {0};
    if (d->options->method == SWATHE_MOTIF_PATTERNS) {
        status = sw_find_patterns(f, sw_pattern_rules_of(d->options, d->sequences), table, &found, err);
        if (status == SWATHE_OK && found.best.count) sw_reframe(f, found.best.count - 1, model);
        model->score = found.score;
    } else sw_search_matrix(f, model);
    *pattern = found.best.at;
    return f->failed ? sw_fail_memory(err) : status;
}

static int by_place(const void *a, const void *b) {
    const sw_motif_site *x = a, *y = b;
    return x->at != y->at ? (x->at > y->at) - (x->at < y->at) : x->reverse - y->reverse;
}

/* The frequencies are those of all the sites, by their posteriors. Afterwards the fitter has only the likely ones. */
static bool add_motif(finder *d, sw_motif_fitter *f, size_t width, const char *pattern) {
    const sw_motif_text *t = &f->text;
    swathe_motif *motif = sw_motifs_add(d->motifs, "", 0, width);
    if (!motif) return false;
    sw_letter_weights counts[SWATHE_WIDEST_FOUND] = {{0}};
    char consensus[SWATHE_WIDEST_FOUND];
    motif->weight = sw_count_sites(t, f->sites.at, f->sites.count, width, 1, counts);
    motif->profile.letters = sw_sorted_letters(d->sequences->nucleotide);
    memcpy(motif->profile.background, t->background, sizeof t->background);
    for (size_t j = 0; j < width; j++) {
        sw_normalise(memcpy(motif->profile.columns[j].frequencies, counts[j], sizeof counts[j]), t->letters);
        consensus[j] = swathe_columns_consensus(&motif->profile, j);
    }
    qsort(f->sites.at, f->sites.count, sizeof *f->sites.at, by_place);
    sw_choose_sites(f, width);
    free(motif->name);
    motif->name = strndup(consensus, width), motif->sites = calloc(f->sites.count + 1, sizeof *motif->sites);
    for (const sw_motif_site *site = f->sites.at; motif->sites && site < f->sites.at + f->sites.count; site++)
        motif->sites[motif->site_count++] =
            (swathe_site){site->sequence, site->at - t->starts[site->sequence], site->reverse};
    return motif->name && motif->sites && (!pattern || (motif->alias = strdup(pattern)));
}

static swathe_status search_input(finder *d, sw_motif_fitter *f, swathe_error *err) {
    swathe_status status = SWATHE_OK;
    bool more = true;
    for (int k = 0; more && status == SWATHE_OK && k < d->options->count; k++) {
        sw_motif_model model = {0};
        char *pattern;
        status = search(d, f, k == 0 && d->options->all_patterns ? &d->patterns : NULL, &model, &pattern, err);
        if (status == SWATHE_OK && (more = f->sites.count)) {
            d->scores[k] = model.score;
            if (!add_motif(d, f, model.width, pattern)) status = sw_fail_memory(err);
            else if (k + 1 < d->options->count) sw_hide_sites(f, &model);
        }
        free(pattern);
    }
    return status;
}

static swathe_status begin_search(void *context, void *number, bool *more, swathe_error *err) {
    finder *d = context;
    (void)err;
    if ((*more = d->begun <= d->options->shuffles)) *(int *)number = d->begun++;
    return SWATHE_OK;
}

/* Search 0 is that of the input. */
static swathe_status run_search(void *context, void *block, int worker, swathe_error *err) {
    finder *d = context;
    const int number = *(int *)block;
    const sw_random random = {sw_mix(sw_mix(d->options->seed) + (uint64_t)number)};
    sw_motif_fitter f;
    (void)worker;
    swathe_status status =
        sw_motif_fitter_init(&f, d->sequences, d->options, d->tier, random, number) ? SWATHE_OK : sw_fail_memory(err);
    f.progress = &d->progress;
    if (status == SWATHE_OK && !number) status = search_input(d, &f, err);
    else if (status == SWATHE_OK) {
        sw_motif_model model;
        char *pattern;
        status = search(d, &f, NULL, &model, &pattern, err);
        const double usual = d->options->method != SWATHE_MOTIF_PATTERNS
                                 ? 0
                                 : sw_chance_surprise(sw_pattern_rules_of(d->options, d->sequences), f.text.letters);
        d->shuffled_scores[number - 1] = status == SWATHE_OK && f.sites.count ? model.score : usual;
        free(pattern);
    }
    sw_motif_fitter_free(&f);
    return status;
}

static swathe_status end_search(void *context, void *block, swathe_error *err) {
    (void)block;
    return sw_progress_add(&((finder *)context)->progress, 1, err);
}

/* A best score follows Gumbel's law. Its scale is taken one standard error high, since few shuffles can understate it,
 * and as at least 1, which is that of any log odds. */
static void judge(const finder *d) {
    const int count = d->options->shuffles;
    double mean = 0, squares = 0;
    for (int i = 0; i < count; i++) mean += d->shuffled_scores[i] / count;
    for (int i = 0; i < count; i++) squares += pow(d->shuffled_scores[i] - mean, 2);
    const double euler = 0.5772156649, scale = fmax(1, sqrt(6 * squares / (count - 1)) / M_PI * (1 + 1 / sqrt(count)));
    for (size_t k = 0; k < d->motifs->count; k++) {
        d->motifs->at[k].log_evalue = -((d->scores[k] - mean) / scale + euler) / M_LN10;
        int beaten = 0;
        for (int i = 0; i < count; i++) beaten += d->shuffled_scores[i] < d->scores[k];
        sw_notify(&d->options->observer, SWATHE_NOTICE_INFO,
                  "%s: %.0f sites; its score of %.1f beats %d of %d shuffles, which average %.1f",
                  d->motifs->at[k].name, d->motifs->at[k].weight, d->scores[k], beaten, count, mean);
    }
}

static swathe_status run_searches(finder *d, swathe_error *err) {
    const swathe_motif_options *options = d->options;
    const bool by_patterns = options->method == SWATHE_MOTIF_PATTERNS;
    uint64_t letters = 1, longest = 0;
    for (size_t s = 0; s < d->sequences->count; s++) {
        const size_t length = strlen(d->sequences->rows[s].letters);
        letters += length + 1, longest = SW_MAX(longest, length);
    }
    if (letters > SWATHE_MOST_MOTIF_LETTERS)
        return sw_fail(err, SWATHE_ERR_LIMIT, "motifs are sought in at most %d letters", SWATHE_MOST_MOTIF_LETTERS);
    const uint64_t each = by_patterns ? letters * BYTES_PER_LETTER_FOR_PATTERNS
                                      : letters * BYTES_PER_LETTER + longest * BYTES_PER_LETTER_OF_LONGEST;
    const uint64_t fitting = sw_memory_allowed() / 2 / each;
    const int threads = sw_threads_for(options->threads, fitting);
    const swathe_status status =
        sw_pipeline_run(&(sw_pipeline){d, threads, sizeof(int), begin_search, run_search, end_search, NULL}, err);
    if (d->progress.cancelled) return sw_progress_add(&d->progress, 0, err); /* a search only knows that it failed */
    if (status != SWATHE_OK || d->motifs->count) return status;
    return by_patterns
               ? sw_fail(err, SWATHE_ERR_FORMAT, "no pattern has a support of %zu and room for a motif of %d letters",
                         sw_pattern_rules_of(options, d->sequences).support, options->least_width)
               : sw_fail(err, SWATHE_ERR_FORMAT, "the sequences are too short or too plain for a motif of %d letters",
                         options->least_width);
}

swathe_status swathe_motifs_find(const swathe_alignment *sequences, const swathe_motif_options *options,
                                 swathe_motifs **out, swathe_error *err) {
    finder d = {
        .sequences = sequences,
        .options = options,
        .progress = {&options->observer, "finding motifs", "searches", .total = (uint64_t)options->shuffles + 1}};
    *out = NULL;
    swathe_status status = check_options(options, sequences, err);
    if (status == SWATHE_OK) status = swathe_tier_resolve(SWATHE_TIER_AUTO, &d.tier, err);
    if (status != SWATHE_OK) return status;
    d.motifs = calloc(1, sizeof *d.motifs);
    d.scores = calloc((size_t)options->count + (size_t)options->shuffles, sizeof *d.scores);
    if (d.motifs && d.scores && sw_appendf(&d.patterns, "#pattern\tsequences\toccurrences\tscore\n")) {
        d.shuffled_scores = d.scores + options->count, d.motifs->one_strand = options->one_strand;
        status = run_searches(&d, err);
    } else status = sw_fail_memory(err);
    if (status == SWATHE_OK && options->shuffles) judge(&d);
    if (status == SWATHE_OK && options->all_patterns)
        status = sw_output_save_text(options->all_patterns, &d.patterns, true, err);
    free(d.scores), free(d.patterns.at);
    return sw_motifs_finish(d.motifs, status, out);
}
