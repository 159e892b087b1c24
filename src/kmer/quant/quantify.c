/* From reads to classes, and from classes to abundances. */
#include "base/error.h"
#include "base/machine.h"
#include "kmer/quant/estimate.h"
#include "kmer/quant/fragments.h"
#include "kmer/stream.h"

#include <math.h>
#include <stdlib.h>

enum { USUAL_MEAN = 200, AMPLE_DEVIATIONS = 4, WIDTH_PER_REPORT = 1 << 18 };

typedef struct {
    sw_pseudoaligner aligner;
    sw_classes classes, latest;
    uint64_t fragments, lengths[SW_LENGTHS];
} tally;

typedef struct {
    const swathe_transcripts *transcripts;
    const swathe_quant_options *options;
    uint32_t ample_room;
    int threads;
    tally *tallies; /* one for each thread */
} counting;

static double deviation_about(double mean, const swathe_quant_options *o) {
    return o->fragment_deviation ? o->fragment_deviation : mean / 10;
}

static bool list_fragment(const counting *c, tally *own, size_t first, int count) {
    own->fragments++;
    if (!sw_pseudoalign(c->transcripts, &own->aligner, first, count, c->options->strand)) return false;
    const uint32_t size = (uint32_t)own->aligner.guesses.count;
    if (!size) return true;
    uint32_t *members = sw_classes_draft(&own->latest, size);
    if (!members) return false;
    own->lengths[sw_note_lengths(c->transcripts, &own->aligner, count == 2, c->ample_room, members)]++;
    return sw_classes_append(&own->latest, size, 1);
}

static bool count_latest(tally *own) {
    const bool fits = sw_classes_merge(&own->classes, &own->latest);
    own->latest.list.count = own->latest.members.count = 0;
    return fits;
}

static swathe_status count_block(void *context, sw_stream_block *block, int worker, swathe_error *err) {
    const counting *c = context;
    const swathe_read *reads = block->input.reads.at;
    tally *own = c->tallies + worker;
    uint64_t width = 0; /* a read takes long if each of its k-mers is in thousands of transcripts */
    for (size_t first = 0, end; first < block->input.count; first = end) {
        end = SW_MIN(first + SW_TRACED_READS, block->input.count);
        end -= reads[end - 1].pairs_with_next;
        if (!sw_trace_reads(c->transcripts, block->reads + first, end - first, &own->aligner.traces))
            return sw_fail_memory(err);
        for (size_t i = first; i < end; i += 1 + reads[i].pairs_with_next) {
            if (!list_fragment(c, own, i - first, 1 + reads[i].pairs_with_next)) return sw_fail_memory(err);
            if ((width += own->aligner.least_width) < WIDTH_PER_REPORT) continue;
            width = 0;
            const swathe_status status = count_latest(own) ? sw_stream_report(block, i, 0, err) : sw_fail_memory(err);
            if (status != SWATHE_OK) return status;
        }
        if (!count_latest(own)) return sw_fail_memory(err);
    }
    return SWATHE_OK;
}

static void fit_lengths(const counting *c, swathe_abundances *a, sw_fragment_model *model) {
    const swathe_quant_options *o = c->options;
    uint64_t measured = 0;
    for (const tally *own = c->tallies; own < c->tallies + c->threads; own++) {
        a->fragments += own->fragments;
        for (int length = 1; length < SW_LENGTHS; length++)
            a->fragment_lengths[length] += own->lengths[length], measured += own->lengths[length];
    }
    const double mean = o->fragment_mean ? o->fragment_mean : measured ? 0 : USUAL_MEAN;
    if (mean != o->fragment_mean && a->fragments)
        sw_notify(&o->observer, SWATHE_NOTICE_WARNING,
                  "no pair shows the fragments' length, so %d is assumed; give it with --fragment-length", USUAL_MEAN);
    sw_fragment_model_fit(a->fragment_lengths, mean, deviation_about(mean, o), model);
    a->fragment_mean = model->means[SWATHE_LONGEST_FRAGMENT];
}

static bool gather(const counting *c, swathe_abundances *a) {
    const size_t count = swathe_transcript_count(c->transcripts);
    a->evidence = calloc(1, sizeof *a->evidence);
    a->effective_lengths = malloc(3 * count * sizeof(double));
    if (!a->evidence || !a->effective_lengths) return false;
    a->counts = a->effective_lengths + count, a->tpm = a->counts + count;
    a->evidence->transcript_count = (uint32_t)count;
    sw_fragment_model model;
    fit_lengths(c, a, &model);
    for (size_t t = 0; t < count; t++)
        a->effective_lengths[t] = sw_effective_length(&model, c->transcripts->lengths.at[t]);
    sw_classes *classes = &a->evidence->classes;
    for (tally *own = c->tallies; own < c->tallies + c->threads; own++) {
        sw_classes_renote(&own->classes, sw_note_penalties, &model);
        if (!sw_classes_merge(classes, &own->classes)) return false;
        sw_classes_free(&own->classes);
    }
    for (size_t i = 0; i < classes->list.count; i++) {
        a->assigned += classes->list.at[i].fragments;
        a->unique += classes->list.at[i].size == 1 ? classes->list.at[i].fragments : 0;
    }
    return sw_classes_sort(classes);
}

static swathe_status check_options(const swathe_quant_options *o, swathe_error *err) {
    if (o->fragment_deviation && !o->fragment_mean)
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "the deviation of the fragments' lengths needs their mean too");
    if (o->strand <= SWATHE_STRAND_REVERSE && o->fragment_deviation >= 0 && o->fragment_deviation < SW_LENGTHS &&
        (!o->fragment_mean || (o->fragment_mean >= 1 && o->fragment_mean <= SWATHE_LONGEST_FRAGMENT)))
        return SWATHE_OK;
    return sw_fail(err, SWATHE_ERR_ARGUMENT, "an option of the quantification is out of range");
}

swathe_status swathe_quantify(const swathe_transcripts *transcripts, const swathe_quant_options *o,
                              swathe_abundances **out, swathe_error *err) {
    *out = NULL;
    swathe_status status = check_options(o, err);
    if (status != SWATHE_OK) return status;
    const double ample = o->fragment_mean + AMPLE_DEVIATIONS * deviation_about(o->fragment_mean, o);
    counting c = {transcripts, o, (uint32_t)fmin(ample, SWATHE_LONGEST_FRAGMENT), sw_thread_count(o->threads), NULL};
    swathe_abundances *a = calloc(1, sizeof *a);
    c.tallies = calloc((size_t)c.threads, sizeof *c.tallies);
    if (!a || !c.tallies) status = sw_fail_memory(err);
    sw_stream stream = {.interleaved = o->interleaved,
                        .threads = c.threads,
                        .kernels = transcripts->kernels,
                        .observer = &o->observer,
                        .stage = "pseudoaligning",
                        .context = &c,
                        .work = count_block};
    for (size_t i = 0; i < o->lane_count && status == SWATHE_OK; i++) {
        stream.lane = o->lanes[i];
        status = sw_stream_run(&stream, err);
    }
    if (status == SWATHE_OK && !gather(&c, a)) status = sw_fail_memory(err);
    if (status == SWATHE_OK) status = sw_estimate(a, NULL, a->counts, &o->observer, err);
    if (status == SWATHE_OK) sw_counts_to_tpm(a, a->counts, a->tpm);
    for (int i = 0; c.tallies && i < c.threads; i++) {
        sw_pseudoaligner_free(&c.tallies[i].aligner);
        sw_classes_free(&c.tallies[i].latest);
        sw_classes_free(&c.tallies[i].classes);
    }
    free(c.tallies);
    if (status == SWATHE_OK) *out = a;
    else swathe_abundances_free(a);
    return status;
}

void swathe_abundances_free(swathe_abundances *a) {
    if (!a) return;
    if (a->evidence) sw_classes_free(&a->evidence->classes);
    free(a->evidence);
    free(a->effective_lengths);
    free(a);
}
