/* Trains a profile HMM on the sequences, and aligns each to it. Training from nothing ends in poor local optima, so the
 * first model is that of a sample, aligned by consistency. Each round then aligns all to the model and estimates it
 * anew, which also adds and drops match states. */
#include "base/error.h"
#include "hmm/estimate.h"
#include "msa/family.h"

#include <stdlib.h>

enum { SAMPLE_ROWS = 100, ROUNDS = 5 };

/* Evenly spaced among the sequences of at least half the mean length. */
static swathe_status align_sample(const sw_family *f, swathe_alignment **out) {
    swathe_alignment sample = {malloc(f->count * sizeof *sample.rows), .nucleotide = f->input->nucleotide};
    if (!sample.rows) return sw_fail_memory(f->err);
    size_t whole = 0;
    for (size_t s = 0; s < f->count; s++)
        if (2 * sw_length_of(f, s) * f->count >= f->starts[f->count]) sample.rows[whole++] = f->input->rows[s];
    sample.count = SW_MIN(whole, SAMPLE_ROWS);
    for (size_t i = 0; i < sample.count; i++) sample.rows[i] = sample.rows[i * whole / sample.count];
    swathe_msa_options options = *f->options;
    options.method = SWATHE_MSA_CONSISTENCY, options.rounds = -1;
    const swathe_status status = swathe_msa(&sample, &options, out, f->err);
    free(sample.rows);
    return status;
}

static swathe_status realign(const sw_family *f, const sw_hmm_prior *prior, swathe_alignment **aligned) {
    swathe_hmm_build_options build = swathe_hmm_build_defaults();
    build.alphabet = f->input->nucleotide ? SWATHE_HMM_DNA : SWATHE_HMM_PROTEIN;
    swathe_hmm *model;
    swathe_status status = sw_hmm_estimate(*aligned, &build, prior, "model", &model, f->err);
    build.occupancy = 0; /* unrelated sequences may have no full column */
    if (status == SWATHE_ERR_FORMAT) status = sw_hmm_estimate(*aligned, &build, prior, "model", &model, f->err);
    swathe_alignment_free(*aligned), *aligned = NULL;
    const swathe_hmm_align_options align = {.threads = f->threads, .observer = f->options->observer};
    if (status == SWATHE_OK) status = swathe_hmm_align(model, f->input, &align, aligned, f->err);
    swathe_hmm_free(model);
    return status;
}

/* Leaves out the columns of match states that no sequence uses. */
static swathe_status take_places(sw_family *f, const swathe_alignment *aligned) {
    uint32_t *used = calloc(aligned->columns + 1, sizeof *used), *place = f->places;
    if (!used) return sw_fail_memory(f->err);
    for (size_t s = 0; s < f->count; s++)
        for (uint32_t c = 0; c < aligned->columns; c++)
            if (!swathe_is_gap(aligned->rows[s].letters[c])) used[(*place++ = c) + 1] = 1;
    for (size_t c = 0; c < aligned->columns; c++) used[c + 1] += used[c];
    while (place-- > f->places) *place = used[*place];
    f->columns = used[aligned->columns];
    free(used);
    return SWATHE_OK;
}

swathe_status sw_align_by_hmm(sw_family *f) {
    if (!f->longest) return sw_align_progressively(f);
    sw_hmm_prior *prior;
    swathe_alignment *aligned = NULL;
    swathe_status status = sw_hmm_prior_load(NULL, &prior, f->err);
    if (status == SWATHE_OK) status = align_sample(f, &aligned);
    for (int round = 0; status == SWATHE_OK && round < ROUNDS; round++) status = realign(f, prior, &aligned);
    if (status == SWATHE_OK) status = take_places(f, aligned);
    swathe_alignment_free(aligned), free(prior);
    return status;
}
