/* Models, or a prior, from files of alignments. */
#include "base/error.h"
#include "base/machine.h"
#include "base/pipeline.h"
#include "hmm/estimate.h"
#include "hmm/match.h"
#include "io/output.h"
#include "io/path.h"

#include <stdlib.h>

/* Goes through the alignments of several files. */
typedef struct {
    const char *const *paths;
    size_t count, next_path;
    swathe_alignment_reader *reader;
    size_t number; /* of the last alignment in its file, from 1 */
} alignments;

typedef struct {
    swathe_alignment *alignment;
    const char *path;
    size_t number;
    sw_text text;
} block;

typedef struct {
    const swathe_hmm_build_options *options;
    sw_hmm_prior *prior;
    swathe_tier tier;
    alignments input;
    sw_output output;
    uint64_t read, written;
} build;

swathe_hmm_build_options swathe_hmm_build_defaults(void) {
    return (swathe_hmm_build_options){.occupancy = 0.5, .weigh_rows = true, .bits = -1};
}

static swathe_status next_alignment(alignments *in, block *b, swathe_error *err) {
    swathe_status status = SWATHE_OK;
    swathe_alignment_free(b->alignment), b->alignment = NULL;
    while (status == SWATHE_OK && !b->alignment && (in->reader || in->next_path < in->count)) {
        if (!in->reader) status = swathe_alignment_open(in->paths[in->next_path++], &in->reader, err), in->number = 0;
        if (status == SWATHE_OK) status = swathe_alignment_next(in->reader, &b->alignment, err);
        if (!b->alignment) swathe_alignment_close(in->reader), in->reader = NULL;
        b->path = in->paths[in->next_path - 1], b->number = ++in->number;
    }
    return status;
}

static swathe_status blame(const block *b, swathe_status status, swathe_error *err) {
    if (status != SWATHE_OK && err && b->number > 1) {
        const swathe_error reason = *err;
        sw_describe(err, "alignment %zu: %s", b->number, reason.message);
    }
    return sw_blame_file(b->path, status, err);
}

static swathe_status check_paths(const char *const *paths, size_t count, const char *output, swathe_error *err) {
    swathe_status status = count ? SWATHE_OK : sw_fail(err, SWATHE_ERR_ARGUMENT, "there are no alignments");
    for (size_t i = 0; status == SWATHE_OK && i < count; i++) status = sw_output_check_distinct(output, paths[i], err);
    return status;
}

static swathe_status start(build *run, swathe_error *err) {
    const swathe_status status = swathe_tier_resolve(SWATHE_TIER_AUTO, &run->tier, err);
    return status == SWATHE_OK ? sw_hmm_prior_load(run->options->prior, &run->prior, err) : status;
}

static swathe_status make_model(const build *run, const swathe_alignment *a, const char *name, swathe_hmm **out,
                                swathe_error *err) {
    const swathe_status status = sw_hmm_estimate(a, run->options, run->prior, name, out, err);
    if (status != SWATHE_OK || sw_hmm_calibrate(*out, run->tier)) return status;
    swathe_hmm_free(*out), *out = NULL;
    return sw_fail_memory(err);
}

swathe_status swathe_hmm_build(const swathe_alignment *alignment, const swathe_hmm_build_options *options,
                               swathe_hmm **out, swathe_error *err) {
    build run = {.options = options};
    *out = NULL;
    swathe_status status = start(&run, err);
    if (status == SWATHE_OK) status = make_model(&run, alignment, "model", out, err);
    free(run.prior);
    return status;
}

static swathe_status read_block(void *context, void *memory, bool *more, swathe_error *err) {
    build *run = context;
    block *b = memory;
    const swathe_status status = next_alignment(&run->input, b, err);
    *more = b->alignment;
    if (status != SWATHE_OK || !*more || !run->read++ || !run->options->name) return status;
    return sw_fail(err, SWATHE_ERR_ARGUMENT, "one name cannot serve for several alignments");
}

/* The file's name without its folder and ending, numbered from its second alignment on. */
static bool name_after_file(const block *b, sw_text *name) {
    const char *file = strcmp(b->path, "-") == 0 ? "model" : sw_file_name(b->path);
    return sw_appendf(name, "%.*s", sw_stem_length(file), file) &&
           (b->number == 1 || sw_appendf(name, "-%zu", b->number));
}

static swathe_status work_on_block(void *context, void *memory, int worker, swathe_error *err) {
    block *b = memory;
    swathe_hmm *model = NULL;
    (void)worker;
    b->text.count = 0;
    swathe_status status =
        name_after_file(b, &b->text) ? make_model(context, b->alignment, b->text.at, &model, err) : sw_fail_memory(err);
    b->text.count = 0;
    if (status == SWATHE_OK && !sw_hmm_put(model, &b->text)) status = sw_fail_memory(err);
    swathe_hmm_free(model);
    return blame(b, status, err);
}

static swathe_status write_block(void *context, void *memory, swathe_error *err) {
    build *run = context;
    const block *b = memory;
    const swathe_status status = sw_output_write(&run->output, b->text.at, b->text.count, err);
    return status == SWATHE_OK
               ? sw_report(&run->options->observer, (swathe_progress){"building", "models", ++run->written, -1}, err)
               : status;
}

static void release_block(void *memory) {
    block *b = memory;
    swathe_alignment_free(b->alignment), free(b->text.at);
}

swathe_status swathe_hmm_build_files(const char *const *paths, size_t count, const swathe_hmm_build_options *options,
                                     const char *output, swathe_error *err) {
    build run = {options, .input = {paths, .count = count}};
    swathe_status status = check_paths(paths, count, output, err);
    if (status == SWATHE_OK) status = start(&run, err);
    if (status == SWATHE_OK && run.prior->kind == SW_PRIOR_GIVEN)
        status = sw_output_check_distinct(output, options->prior, err);
    if (status == SWATHE_OK) status = sw_output_open(&run.output, output, err);
    if (status == SWATHE_OK)
        status = sw_pipeline_run(&(sw_pipeline){&run, sw_thread_count(options->threads), sizeof(block), read_block,
                                                work_on_block, write_block, release_block},
                                 err);
    swathe_alignment_close(run.input.reader), free(run.prior);
    return sw_output_close(&run.output, status, err);
}

typedef SW_ARRAY(sw_column) column_list;

static swathe_status add_columns(const block *b, const swathe_hmm_build_options *options, sw_mixture *mixture,
                                 column_list *columns, swathe_error *err) {
    sw_hmm_counts counts;
    swathe_status status = sw_hmm_count(b->alignment, options, &counts, err);
    const int letters = sw_hmm_alphabet(counts.nucleotide)->standard;
    if (status == SWATHE_OK && mixture->letters && mixture->letters != letters)
        status = sw_fail(err, SWATHE_ERR_FORMAT, "this is %s, unlike the alignments before it",
                         counts.nucleotide ? "DNA" : "protein");
    if (status == SWATHE_OK && !sw_reserve_more(columns, counts.length)) status = sw_fail_memory(err);
    for (size_t k = 1; status == SWATHE_OK && k <= counts.length; k++)
        if (sw_distinct_letters(counts.emissions[k], letters))
            memcpy(columns->at[columns->count++], counts.emissions[k], sizeof(sw_column));
    mixture->letters = letters;
    sw_hmm_counts_free(&counts);
    return blame(b, status, err);
}

swathe_status swathe_hmm_fit_prior(const char *const *paths, size_t count, int components,
                                   const swathe_hmm_build_options *options, const char *output, swathe_error *err) {
    if (components < 1 || components > SWATHE_HMM_MOST_COMPONENTS)
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "a mixture has from 1 to %d components", SWATHE_HMM_MOST_COMPONENTS);
    alignments input = {paths, .count = count};
    block b = {0};
    column_list columns = {0};
    sw_mixture mixture = {.count = components};
    swathe_status status = check_paths(paths, count, output, err);
    while (status == SWATHE_OK && (status = next_alignment(&input, &b, err)) == SWATHE_OK && b.alignment)
        status = add_columns(&b, options, &mixture, &columns, err);
    if (status == SWATHE_OK && columns.count < (size_t)components)
        status = sw_fail(err, SWATHE_ERR_FORMAT, "%zu match columns are too few for %d components", columns.count,
                         components);
    if (status == SWATHE_OK)
        status = sw_mixture_fit((const sw_column *)columns.at, columns.count, options->threads, &options->observer,
                                &mixture, err);
    swathe_alignment_close(input.reader), release_block(&b), free(columns.at);
    return status == SWATHE_OK ? sw_mixture_write(&mixture, output, err) : status;
}
