/* Runs a job: learns from the head of the input, then sends it all through the pipeline. */
#include "base/error.h"
#include "base/pipeline.h"
#include "io/alignments.h"
#include "io/output.h"
#include "job/header.h"
#include "job/input.h"
#include "job/sam.h"
#include "map/ladder.h"
#include "map/learn.h"
#include "map/mapper.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

enum { USUAL_BATCH_BASES = 1 << 21, HEAD_BASES = 1 << 22, CONFIDENT_MAPQ = 20 };

typedef struct {
    sw_input_block input;
    sw_alignment_block output;
    swathe_map_summary counts;
} block;

typedef struct {
    const swathe_map_job *job;
    int threads;
    swathe_mapper **mappers; /* one for each thread */
    sw_input input;
    sw_input_block head; /* until the pipeline takes it */
    sw_read_group read_group;
    sw_sam_style style;
    sw_alignment_writer *writer;
    swathe_map_summary summary;
    sw_map_profile reading, writing;
} run;

static swathe_status read_block(void *context, void *item, bool *more, swathe_error *err) {
    run *r = context;
    block *b = item;
    swathe_status status = SWATHE_OK;
    const size_t bases =
        r->job->batch_bases > 0 ? SW_MIN((size_t)r->job->batch_bases, USUAL_BATCH_BASES) : USUAL_BATCH_BASES;
    sw_profile_resume(&r->reading);
    if (sw_input_block_is_empty(&r->head)) {
        status = sw_input_fill(&r->input, &b->input, SW_BLOCK_READS, bases, err);
    } else {
        sw_input_block unused = b->input;
        b->input = r->head;
        r->head = unused;
    }
    *more = !sw_input_block_is_empty(&b->input);
    sw_profile_lap(&r->reading, SW_STAGE_READ);
    return status;
}

static void count_reads(swathe_map_summary *counts, const swathe_read *reads, const swathe_mapping *mappings,
                        size_t count) {
    counts->reads += count;
    for (size_t i = 0; i < count; i++) {
        counts->mapped += mappings[i].piece_count > 0;
        counts->split += mappings[i].piece_count > 1;
        counts->paired += reads[i].pairs_with_next ? 2 : 0;
        counts->proper += mappings[i].proper;
        counts->empty += !reads[i].length;
        counts->confident += mappings[i].piece_count && mappings[i].pieces->mapq >= CONFIDENT_MAPQ;
    }
}

static swathe_status map_block(void *context, void *item, int worker, swathe_error *err) {
    const run *r = context;
    block *b = item;
    swathe_mapper *mapper = r->mappers[worker];
    sw_profile_resume(&mapper->profile);
    swathe_status status = sw_input_list_reads(&r->input, &b->input, err);
    if (status != SWATHE_OK) return status;
    const swathe_read *reads = b->input.reads.at;
    const size_t count = b->input.reads.count;
    sw_arena_reset(&mapper->result_memory);
    swathe_mapping *mappings = sw_arena_take(&mapper->result_memory, count * sizeof *mappings);
    if (!mappings) return sw_fail_memory(err);
    sw_profile_lap(&mapper->profile, SW_STAGE_READ);
    size_t bad = 0;
    swathe_error reason;
    status = sw_map_reads(mapper, reads, count, mappings, &bad, &reason);
    if (status != SWATHE_OK) return sw_input_blame(&r->input, &b->input, bad, status, reason.message, err);
    b->counts = (swathe_map_summary){0};
    b->output.sam.count = 0;
    count_reads(&b->counts, reads, mappings, count);
    if (!sw_write_sam(&b->output.sam, &r->style, reads, mappings, count)) return sw_fail_memory(err);
    status = sw_alignments_encode(r->writer, &b->output, err);
    sw_profile_lap(&mapper->profile, SW_STAGE_FORMAT);
    return status;
}

static swathe_status write_block(void *context, void *item, swathe_error *err) {
    run *r = context;
    block *b = item;
    sw_profile_resume(&r->writing);
    swathe_status status = sw_alignments_write(r->writer, &b->output, err);
    if (status != SWATHE_OK) return status;
    r->summary.reads += b->counts.reads;
    r->summary.mapped += b->counts.mapped;
    r->summary.split += b->counts.split;
    r->summary.paired += b->counts.paired;
    r->summary.proper += b->counts.proper;
    r->summary.empty += b->counts.empty;
    r->summary.confident += b->counts.confident;
    sw_profile_lap(&r->writing, SW_STAGE_WRITE);
    return sw_report(&r->job->observer, (swathe_progress){"mapping", "reads", r->summary.reads, b->input.fraction},
                     err);
}

static void release_block(void *item) {
    block *b = item;
    sw_input_block_free(&b->input);
    sw_alignment_block_free(&b->output);
}

static void tell_insert_model(const run *r) {
    const sw_setup *setup = &r->mappers[0]->setup;
    const sw_insert_model *model = &setup->insert;
    const swathe_observer *observer = &r->job->observer;
    if (!r->input.interleaved && !r->input.readers[1]) return;
    if (model->pairs)
        sw_notify(observer, SWATHE_NOTICE_INFO,
                  "insert sizes, from %zu pairs: median %" PRId32 ", interquartile range %" PRId32
                  "; proper from %" PRId32 " to %" PRId32 "%s",
                  model->pairs, model->median, model->spread, model->least, model->most,
                  model->least < 0 ? " (below 0 is outward)" : "");
    else
        sw_notify(observer, SWATHE_NOTICE_INFO, "insert sizes, %s: proper from %" PRId32 " to %" PRId32,
                  setup->options.insert.mean > 0 ? "as given" : "assumed, for too few pairs to learn from",
                  model->least, model->most);
}

static swathe_status learn_from_head(run *r, swathe_error *err) {
    swathe_status status = sw_input_fill(&r->input, &r->head, SWATHE_READS_TO_LEARN_FROM, HEAD_BASES, err);
    if (status == SWATHE_OK) status = sw_input_list_reads(&r->input, &r->head, err);
    if (status != SWATHE_OK) return status;
    size_t bad = 0;
    swathe_error reason;
    status = sw_learn(r->mappers, r->threads, r->head.reads.at, r->head.reads.count, &bad, &reason);
    if (status != SWATHE_OK) return sw_input_blame(&r->input, &r->head, bad, status, reason.message, err);
    if (r->head.reads.count) tell_insert_model(r);
    return SWATHE_OK;
}

static swathe_status make_mappers(run *r, const swathe_index *index, const swathe_map_options *options,
                                  swathe_error *err) {
    r->mappers = calloc((size_t)r->threads, sizeof(swathe_mapper *));
    swathe_status status = r->mappers ? swathe_mapper_new(index, options, r->mappers, err) : sw_fail_memory(err);
    for (int i = 1; i < r->threads && status == SWATHE_OK; i++)
        status = swathe_mapper_copy(r->mappers[0], r->mappers + i, err);
    return status;
}

/* Sets the style, and finds a contig that the output's format cannot hold. */
static swathe_status survey_contigs(run *r, const swathe_index *index, swathe_error *err) {
    const sw_setup *setup = &r->mappers[0]->setup;
    r->style = (sw_sam_style){r->job, setup->reference, setup->read_kernels, &r->read_group.tag,
                              .all_alignments = setup->options.all_alignments};
    const char *too_long = NULL;
    for (uint64_t i = 0; i < setup->reference->contig_count; i++) {
        const swathe_contig contig = swathe_index_contig(index, i);
        r->style.longest_contig_name = SW_MAX(r->style.longest_contig_name, strlen(contig.name));
        if (contig.length > INT32_MAX) too_long = contig.name;
    }
    if (too_long && sw_alignment_format_of(r->job->output) != SW_FORMAT_SAM)
        return sw_fail(err, SWATHE_ERR_LIMIT,
                       "%s: contig %s is longer than the 2^31 - 1 bases that BAM and CRAM allow; write SAM",
                       r->job->output, too_long);
    if (too_long)
        sw_notify(&r->job->observer, SWATHE_NOTICE_WARNING,
                  "contig %s is longer than 2^31 - 1 bases; few tools will read this SAM", too_long);
    return SWATHE_OK;
}

static swathe_status open_output(run *r, const swathe_index *index, swathe_error *err) {
    const char *path = r->job->output;
    sw_text header = {0};
    swathe_status status = sw_output_check_distinct(path, index->path, err);
    if (status == SWATHE_OK) status = sw_output_check_distinct(path, index->fasta, err);
    if (status == SWATHE_OK && !sw_write_header(&header, index, r->job, &r->read_group)) status = sw_fail_memory(err);
    const sw_alignment_file file = {path, sw_alignment_format_of(path), header.at, index->fasta, r->threads};
    if (status == SWATHE_OK) status = sw_alignments_open(&file, &r->writer, err);
    free(header.at);
    return status;
}

static void tell_outcome(run *r) {
    const swathe_observer *observer = &r->job->observer;
    if (!r->summary.reads) sw_notify(observer, SWATHE_NOTICE_WARNING, "%s has no reads", r->job->reads);
    if (r->summary.empty)
        sw_notify(observer, SWATHE_NOTICE_WARNING,
                  "%" PRIu64 " reads have no bases; Picard and Manta refuse such records", r->summary.empty);
    if (!r->job->profile) return;
    sw_profile_add(&r->reading, &r->writing);
    for (int i = 0; i < r->threads; i++) sw_profile_add(&r->reading, &r->mappers[i]->profile);
    sw_profile_tell(&r->reading, r->summary.reads, observer);
}

swathe_status swathe_map_check(const swathe_map_options *options, const swathe_map_job *job, swathe_error *err) {
    if (!job->reads) return sw_fail(err, SWATHE_ERR_ARGUMENT, "no file of reads is given");
    sw_read_group group = {0};
    swathe_status status = options ? sw_check_map_options(options, err) : SWATHE_OK;
    if (status == SWATHE_OK) status = sw_read_group_parse(&group, job->read_group, err);
    sw_read_group_free(&group);
    const char *inputs[] = {job->reads, job->interleaved ? NULL : job->mates};
    for (size_t i = 0; i < SW_COUNT_OF(inputs) && inputs[i] && status == SWATHE_OK; i++) {
        if (strcmp(inputs[i], "-") != 0 && access(inputs[i], R_OK) != 0) return sw_fail_errno(err, inputs[i]);
        status = sw_output_check_distinct(job->output, inputs[i], err);
    }
    return status;
}

swathe_status swathe_map_files(const swathe_index *index, const swathe_map_options *options, const swathe_map_job *job,
                               swathe_map_summary *summary, swathe_error *err) {
    run r = {.job = job, .threads = sw_thread_count(job->threads)};
    const sw_pipeline pipeline = {&r, r.threads, sizeof(block), read_block, map_block, write_block, release_block};
    swathe_status status = swathe_map_check(options, job, err);
    if (status == SWATHE_OK) status = sw_read_group_parse(&r.read_group, job->read_group, err);
    if (status == SWATHE_OK) status = make_mappers(&r, index, options, err);
    if (status == SWATHE_OK) status = survey_contigs(&r, index, err);
    if (status == SWATHE_OK) status = sw_input_open(&r.input, job, err);
    if (status == SWATHE_OK) status = learn_from_head(&r, err);
    if (status == SWATHE_OK) status = open_output(&r, index, err);
    if (status == SWATHE_OK) status = sw_pipeline_run(&pipeline, err);
    status = sw_alignments_close(r.writer, status, err);
    if (status == SWATHE_OK) tell_outcome(&r);
    if (summary) *summary = r.summary;
    for (int i = 0; r.mappers && i < r.threads; i++) swathe_mapper_free(r.mappers[i]);
    free(r.mappers);
    sw_input_block_free(&r.head);
    sw_input_close(&r.input);
    sw_read_group_free(&r.read_group);
    return status;
}
