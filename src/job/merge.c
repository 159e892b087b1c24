#include <swathe/merge.h>

#include "base/error.h"
#include "base/machine.h"
#include "base/pipeline.h"
#include "io/bgzf.h"
#include "io/cram.h"
#include "job/finish/sink.h"
#include "job/shard/set.h"

#include <stdlib.h>

enum { BLOCK_BYTES = 8 * SW_BGZF_FILL - 2048 };

typedef struct {
    const swathe_merge_job *job;
    sw_shard_set set;
    sw_sink *sink;
} merging;

typedef struct {
    sw_alignment_block output;
    uint64_t first_read;
    swathe_progress progress;
} block;

static swathe_status read_block(void *context, void *item, bool *more, swathe_error *err) {
    merging *m = context;
    block *b = item;
    b->first_read = m->set.reads;
    swathe_status status = sw_shards_read(&m->set, &b->output.records, BLOCK_BYTES, err);
    b->progress = (swathe_progress){"merging", "reads", m->set.reads, sw_shards_fraction(&m->set)};
    *more = b->output.records.count;
    return status;
}

static swathe_status take_block(void *context, void *item, int worker, swathe_error *err) {
    const merging *m = context;
    block *b = item;
    swathe_status status =
        sw_sink_take(m->sink, worker, b->output.records.at, b->output.records.count, b->first_read, err);
    return status == SWATHE_OK ? sw_sink_encode(m->sink, &b->output, err) : status;
}

static swathe_status write_block(void *context, void *item, swathe_error *err) {
    const merging *m = context;
    const block *b = item;
    swathe_status status = sw_sink_write(m->sink, &b->output, err);
    return status == SWATHE_OK ? sw_report(&m->job->observer, b->progress, err) : status;
}

static void free_block(void *item) { sw_alignment_block_free(&((block *)item)->output); }

static bool compose_header(const swathe_merge_job *job, const char *first, sw_text *header) {
    bool fits = sw_header_add_order(header, sw_header_line(first, "@HD"), job->output.sort);
    SW_FOR_EACH_LINE(line, first, "@") {
        if (strncmp(line.at, "@HD", 3) != 0 && strncmp(line.at, SW_LABEL_START, strlen(SW_LABEL_START)) != 0)
            fits = fits && sw_header_add(header, line);
    }
    return fits && sw_header_add_program(header, job->command_line);
}

static swathe_status check_job(const swathe_merge_job *job, swathe_error *err) {
    if (sw_format_of(&job->output) == SWATHE_OUTPUT_PAF)
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "shards are merged into SAM, BAM or CRAM, not PAF");
    swathe_status status = sw_sink_check(&job->output, err);
    for (size_t i = 0; i < job->shard_count && status == SWATHE_OK; i++)
        status = sw_sink_check_input(&job->output, job->shards[i], err);
    return status == SWATHE_OK ? sw_sink_check_input(&job->output, job->reference, err) : status;
}

static swathe_status open_sink(merging *m, int threads, sw_text *header, swathe_error *err) {
    const swathe_merge_job *job = m->job;
    const sw_shard *first = m->set.shards;
    if (!compose_header(job, sw_alignment_reader_header(first->reader), header)) return sw_fail_memory(err);
    const bool is_cram = sw_format_of(&job->output) == SWATHE_OUTPUT_CRAM;
    swathe_status status =
        is_cram && job->reference ? sw_cram_check_reference(header->at, job->reference, err) : SWATHE_OK;
    const sw_sink_plan plan = {&job->output,
                               header->at,
                               job->reference,
                               sw_source_name(first->source),
                               threads,
                               .is_shuffled = first->label.sorted,
                               .observer = &job->observer};
    return status == SWATHE_OK ? sw_sink_open(&plan, &m->sink, err) : status;
}

swathe_status swathe_merge(const swathe_merge_job *job, uint64_t *reads, swathe_error *err) {
    merging m = {.job = job};
    const sw_pipeline pipeline = {
        &m, sw_thread_count(job->threads), sizeof(block), read_block, take_block, write_block, free_block};
    sw_text header = {0};
    swathe_status status = check_job(job, err);
    if (status == SWATHE_OK) status = sw_shards_open(&m.set, job->shards, job->shard_count, err);
    if (status == SWATHE_OK) status = open_sink(&m, pipeline.threads, &header, err);
    if (status == SWATHE_OK) status = sw_pipeline_run(&pipeline, err);
    status = sw_sink_close(m.sink, status, err);
    if (reads) *reads = m.set.reads;
    sw_shards_close(&m.set);
    free(header.at);
    return status;
}
