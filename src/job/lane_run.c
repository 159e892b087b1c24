#include "job/job.h"

#include "base/error.h"
#include "base/pipeline.h"
#include "io/file.h"
#include "job/finish/statistics.h"
#include "job/header.h"
#include "job/notices.h"
#include "job/shard/label.h"
#include "map/ladder.h"
#include "map/learn.h"

#include <inttypes.h>
#include <stdlib.h>

enum { USUAL_BATCH_BASES = 1 << 21, HEAD_BASES = 1 << 22 };

typedef struct {
    sw_input_block input;
    uint64_t first_read;
    sw_alignment_block output;
    swathe_map_summary counts;
} block;

static bool is_striped(const sw_job *j) { return j->job->shard_count && !j->ranges; }

static bool is_own(const sw_job *j, uint64_t read) {
    return !is_striped(j) || sw_stripe_owner(read, j->job->shard_count) == j->job->shard;
}

/* Blocks end near where stripes do, so that most are all this shard's or all others'. */
static swathe_status fill_block(sw_job *j, block *b, swathe_error *err) {
    swathe_status status = SWATHE_OK;
    if (j->head.count) {
        sw_input_block_free(&b->input);
        b->input = j->head;
        j->head = (sw_input_block){0};
    } else {
        const size_t wanted = j->job->batch_bases > 0 ? (size_t)j->job->batch_bases : USUAL_BATCH_BASES;
        const size_t reads = is_striped(j) ? SW_STRIPE_READS - j->next_read % SW_STRIPE_READS : SW_BLOCK_READS;
        status = sw_input_fill(&j->input, &b->input, reads, SW_MIN(wanted, USUAL_BATCH_BASES), err);
    }
    b->first_read = j->next_read;
    j->next_read += b->input.count;
    return status;
}

static bool has_own_reads(const sw_job *j, const block *b) {
    for (uint64_t read = b->first_read; read < j->next_read; read += SW_STRIPE_READS - read % SW_STRIPE_READS)
        if (is_own(j, read)) return true;
    return false;
}

static swathe_status read_block(void *context, void *item, bool *more, swathe_error *err) {
    sw_job *j = context;
    block *b = item;
    swathe_status status;
    sw_profile_resume(&j->reading);
    do status = fill_block(j, b, err);
    while (status == SWATHE_OK && b->input.count && !has_own_reads(j, b));
    *more = b->input.count;
    sw_profile_lap(&j->reading, SW_STAGE_READ);
    return status;
}

static void count_reads(swathe_map_summary *counts, const sw_mapped_reads *mapped) {
    counts->reads += mapped->count;
    for (size_t i = 0; i < mapped->count; i++) {
        const swathe_mapping *mapping = mapped->mappings + i;
        counts->mapped += mapping->piece_count > 0;
        counts->split += mapping->piece_count > 1;
        counts->paired += mapped->reads[i].pairs_with_next ? 2 : 0;
        counts->proper += mapping->proper;
        counts->empty += !mapped->reads[i].length;
        counts->confident += mapping->piece_count && mapping->pieces->mapq >= SW_CONFIDENT_MAPQ;
    }
}

static swathe_status format(const sw_job *j, block *b, int worker, const sw_mapped_reads *mapped, uint64_t first_read,
                            swathe_error *err) {
    sw_text *records = &b->output.records;
    const bool is_paf = sw_format_of(&j->job->output) == SWATHE_OUTPUT_PAF;
    if (sw_sink_accepts_text(j->sink) &&
        !(is_paf ? sw_format_paf : sw_format_sam)(&b->output.encoded, &j->style, mapped))
        return sw_fail_memory(err);
    if (!sw_sink_needs_records(j->sink)) return SWATHE_OK;
    const size_t before = records->count;
    if (!sw_format_bam(records, &j->style, mapped))
        return sw_fail(err, SWATHE_ERR_MEMORY, "out of memory, or a CIGAR has more operations than BAM holds");
    return sw_sink_take(j->sink, worker, records->at + before, records->count - before, first_read, err);
}

/* Maps the block's reads from `begin` up to `end`. */
static swathe_status map_part(const sw_job *j, block *b, int worker, size_t begin, size_t end, swathe_error *err) {
    swathe_mapper *mapper = j->mappers[worker];
    sw_arena_reset(&mapper->result_memory);
    swathe_mapping *mappings = sw_arena_take(&mapper->result_memory, (end - begin) * sizeof *mappings);
    if (!mappings) return sw_fail_memory(err);
    const sw_mapped_reads mapped = {b->input.reads.at + begin,
                                    b->input.extras.count ? b->input.extras.at + begin : NULL, mappings, end - begin};
    size_t bad = 0;
    swathe_error reason;
    swathe_status status = sw_map_reads(mapper, mapped.reads, mapped.count, mappings, &bad, &reason);
    if (status != SWATHE_OK) return sw_input_blame(&j->input, &b->input, begin + bad, status, reason.message, err);
    count_reads(&b->counts, &mapped);
    status = format(j, b, worker, &mapped, b->first_read + begin, err);
    sw_profile_lap(&mapper->profile, SW_STAGE_FORMAT);
    return status;
}

/* The end of the templates that start in the same stripe as the read at `begin`. */
static size_t end_of_part(const sw_job *j, const block *b, size_t begin) {
    const size_t end = begin + SW_STRIPE_READS - (b->first_read + begin) % SW_STRIPE_READS;
    if (!is_striped(j) || end >= b->input.count) return b->input.count;
    return end + b->input.reads.at[end - 1].pairs_with_next;
}

static swathe_status map_block(void *context, void *item, int worker, swathe_error *err) {
    const sw_job *j = context;
    block *b = item;
    sw_map_profile *profile = &j->mappers[worker]->profile;
    sw_profile_resume(profile);
    swathe_status status = sw_input_list_reads(&j->input, &b->input, err);
    sw_profile_lap(profile, SW_STAGE_READ);
    b->counts = (swathe_map_summary){0};
    b->output.records.count = b->output.encoded.count = 0;
    for (size_t begin = 0, end; begin < b->input.count && status == SWATHE_OK; begin = end) {
        end = end_of_part(j, b, begin);
        if (is_own(j, b->first_read + begin)) status = map_part(j, b, worker, begin, end, err);
    }
    if (status == SWATHE_OK && !sw_sink_accepts_text(j->sink)) status = sw_sink_encode(j->sink, &b->output, err);
    sw_profile_lap(profile, SW_STAGE_FORMAT);
    return status;
}

static swathe_status write_block(void *context, void *item, swathe_error *err) {
    sw_job *j = context;
    block *b = item;
    sw_profile_resume(&j->writing);
    swathe_status status = sw_sink_write(j->sink, &b->output, err);
    if (status != SWATHE_OK) return status;
    j->summary.reads += b->counts.reads;
    j->summary.mapped += b->counts.mapped;
    j->summary.split += b->counts.split;
    j->summary.paired += b->counts.paired;
    j->summary.proper += b->counts.proper;
    j->summary.empty += b->counts.empty;
    j->summary.confident += b->counts.confident;
    sw_profile_lap(&j->writing, SW_STAGE_WRITE);
    const double lanes = (double)j->job->lane_count, share = b->input.fraction;
    const double fraction = share < 0 ? share : ((double)j->lane + share) / lanes;
    return sw_report(&j->job->observer, (swathe_progress){"mapping", "reads", j->summary.reads, fraction}, err);
}

static void free_block(void *item) {
    block *b = item;
    sw_input_block_free(&b->input);
    sw_alignment_block_free(&b->output);
}

swathe_status sw_lane_open(sw_job *j, size_t lane, const char *fasta, swathe_error *err) {
    /* The header is written by now, so a later pipe cannot bring read groups. */
    const bool is_unseen = lane && !sw_is_regular_file(j->job->lanes[lane].reads, NULL);
    const sw_input_plan plan = {fasta, .text_only = is_unseen && !j->job->lanes[lane].read_group};
    j->lane = lane;
    sw_input_close(&j->input);
    swathe_status status = sw_input_open(&j->input, j->job, lane, plan, err);
    if (status == SWATHE_OK) status = sw_input_fill(&j->input, &j->head, SWATHE_READS_TO_LEARN_FROM, HEAD_BASES, err);
    return status == SWATHE_OK ? sw_input_list_reads(&j->input, &j->head, err) : status;
}

static swathe_status learn(sw_job *j, swathe_error *err) {
    size_t bad = 0;
    swathe_error reason;
    swathe_status status = sw_learn(j->mappers, j->threads, j->head.reads.at, j->head.count, &bad, &reason);
    if (status != SWATHE_OK) return sw_input_blame(&j->input, &j->head, bad, status, reason.message, err);
    sw_tell_of_lane(j);
    return SWATHE_OK;
}

static swathe_status run_range(sw_job *j, const sw_pipeline *pipeline, swathe_error *err) {
    const sw_source_range *ranges = j->ranges[j->lane].files;
    swathe_error reason;
    j->head.count = 0;
    sw_input_close(&j->input);
    swathe_status status =
        sw_input_open(&j->input, j->job, j->lane, (sw_input_plan){NULL, true, .ranges = ranges}, &reason);
    if (status == SWATHE_OK) status = sw_pipeline_run(pipeline, &reason);
    if (status != SWATHE_ERR_FORMAT) return status == SWATHE_OK ? status : sw_fail(err, status, "%s", reason.message);
    return sw_fail(err, status,
                   "%s (counting in this shard's part, from byte %" PRIu64
                   "; if the files are sound but names repeat, give them to every shard through pipes)",
                   reason.message, ranges->begin.offset);
}

swathe_status sw_lane_run(sw_job *j, swathe_error *err) {
    if (j->ranges && j->ranges[j->lane].is_empty) return SWATHE_OK;
    const sw_pipeline pipeline = {j, j->threads, sizeof(block), read_block, map_block, write_block, free_block};
    const char *read_group = j->job->lanes[j->lane].read_group;
    sw_text line = {0};
    swathe_status status = read_group ? sw_read_group_parse(read_group, &line, err) : SWATHE_OK;
    const sw_span id = sw_header_field((sw_span){line.at, (int)line.count}, "ID");
    j->style.read_group = id.at;
    j->style.read_group_length = (size_t)id.length;
    if (status == SWATHE_OK) status = learn(j, err);
    if (status == SWATHE_OK) status = j->ranges ? run_range(j, &pipeline, err) : sw_pipeline_run(&pipeline, err);
    free(line.at);
    return status;
}
