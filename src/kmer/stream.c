#include "kmer/stream.h"

#include "base/pipeline.h"
#include "io/file.h"
#include "io/letters.h"

#include <pthread.h>
#include <stdlib.h>

enum { BLOCK_BASES = 1 << 19, LARGE_TEXT = 32 << 20, QUALITY_CHUNK = 1024 };

typedef struct sw_stream_state {
    const sw_stream *stream;
    sw_input input;
    uint64_t blocks_read;
    sw_file_progress progress;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    uint64_t blocks_written, first_failed; /* under the lock */
} stream_state;

static swathe_status read_block(void *context, void *item, bool *more, swathe_error *err) {
    stream_state *s = context;
    sw_stream_block *block = item;
    const size_t reads = s->stream->block_reads ? s->stream->block_reads : SW_STREAM_READS;
    const swathe_status status = sw_input_fill(&s->input, &block->input, reads, BLOCK_BASES, err);
    block->state = s, block->number = s->blocks_read++;
    *more = block->input.count;
    if (*more) block->progress = sw_block_begin(&s->progress, 0, block->input.fraction);
    return status;
}

static swathe_status check_qualities(const sw_read_kernels *kernels, const swathe_read *read, swathe_error *reason) {
    uint8_t floors[QUALITY_CHUNK + SW_PADDING];
    for (size_t at = 0; read->qualities && at < read->length; at += QUALITY_CHUNK)
        if (!kernels->floor_qualities(read->qualities + at, SW_MIN(read->length - at, QUALITY_CHUNK), floors))
            return sw_fail_qualities(read->qualities, reason);
    return SWATHE_OK;
}

static swathe_status pack_block(const stream_state *s, sw_stream_block *block, swathe_error *err) {
    const sw_read_kernels *kernels = s->stream->kernels;
    swathe_status status = sw_input_list_reads(&s->input, &block->input, err);
    sw_arena_reset(&block->memory);
    block->reads = sw_arena_take(&block->memory, block->input.count * sizeof *block->reads);
    if (!block->reads) return sw_fail_memory(err);
    for (size_t i = 0; status == SWATHE_OK && i < block->input.count; i++) {
        const swathe_read *read = block->input.reads.at + i;
        swathe_error reason;
        status = check_qualities(kernels, read, &reason);
        if (status == SWATHE_OK)
            status = sw_dna_pack(kernels, &block->memory, read->letters, read->length, block->reads + i, &reason);
        if (status != SWATHE_OK) return sw_input_blame(&s->input, &block->input, i, status, reason.message, err);
        block->progress.items += read->length;
    }
    return status;
}

/* Tells the blocks that wait for their turn. */
static swathe_status announce(const sw_stream_block *block, bool written, swathe_status status) {
    stream_state *s = block->state;
    pthread_mutex_lock(&s->lock);
    if (status != SWATHE_OK) s->first_failed = SW_MIN(s->first_failed, block->number);
    s->blocks_written += written;
    pthread_cond_broadcast(&s->changed);
    pthread_mutex_unlock(&s->lock);
    return status;
}

static swathe_status work_on_block(void *context, void *item, int worker, swathe_error *err) {
    const stream_state *s = context;
    swathe_status status = pack_block(s, item, err);
    if (status == SWATHE_OK) status = s->stream->work(s->stream->context, item, worker, err);
    return announce(item, false, status);
}

swathe_status sw_stream_report(sw_stream_block *block, size_t read, uint32_t base, swathe_error *err) {
    uint64_t bases = base;
    for (size_t i = 0; i < read; i++) bases += block->reads[i].length;
    sw_block_reach(&block->progress, (double)bases / (double)SW_MAX(block->progress.items, 1));
    return sw_block_outcome(&block->progress, SWATHE_OK, err);
}

static swathe_status write_text(sw_stream_block *block, swathe_error *err) {
    const size_t size = block->text.count;
    block->text.count = 0;
    return size ? sw_output_write(block->state->stream->output, block->text.at, size, err) : SWATHE_OK;
}

static swathe_status write_block(void *context, void *item, swathe_error *err) {
    (void)context;
    sw_stream_block *block = item;
    const swathe_status status = sw_block_end(&block->progress, err);
    return announce(block, true, status == SWATHE_OK ? write_text(block, err) : status);
}

swathe_status sw_stream_drain(sw_stream_block *block, swathe_error *err) {
    stream_state *s = block->state;
    if (block->text.count < LARGE_TEXT) return SWATHE_OK;
    pthread_mutex_lock(&s->lock);
    while (s->blocks_written < block->number && s->first_failed > block->number)
        pthread_cond_wait(&s->changed, &s->lock);
    const bool in_vain = s->first_failed < block->number;
    pthread_mutex_unlock(&s->lock);
    if (in_vain) return sw_fail(err, SWATHE_ERR_CANCELLED, "an earlier block failed");
    const swathe_status status = sw_stream_report(block, 0, 0, err);
    return status == SWATHE_OK ? write_text(block, err) : status;
}

static void release_block(void *item) {
    sw_stream_block *block = item;
    sw_input_block_free(&block->input);
    sw_arena_free(&block->memory);
    free(block->text.at);
}

swathe_status sw_stream_run(const sw_stream *stream, swathe_error *err) {
    stream_state s = {stream, .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER,
                      .first_failed = UINT64_MAX, .progress = {stream->observer, stream->stage, .unit = "bases"}};
    const swathe_map_job job = {.lanes = &stream->lane, .lane_count = 1, .interleaved = stream->interleaved};
    const sw_pipeline pipeline = {&s,          stream->threads, sizeof(sw_stream_block), read_block, work_on_block,
                                  write_block, release_block};
    swathe_status status = sw_input_open(&s.input, &job, 0, (sw_input_plan){.longest = stream->longest}, err);
    if (status == SWATHE_OK) status = sw_pipeline_run(&pipeline, err);
    if (status == SWATHE_OK && !s.blocks_written)
        sw_notify(stream->observer, SWATHE_NOTICE_WARNING, "%s: there are no sequences",
                  sw_input_name(stream->lane.reads));
    sw_input_close(&s.input);
    return status;
}

swathe_status sw_stream_check(const char *input, const char *output, swathe_error *err) {
    const swathe_status status = input ? sw_check_readable(input, err) : SWATHE_OK;
    return status == SWATHE_OK ? sw_output_check_distinct(output, input, err) : status;
}
