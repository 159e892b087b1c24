#include "job/input/lane.h"

#include "base/error.h"
#include "base/pipeline.h"
#include "job/input/names.h"
#include "job/input/unaligned.h"

#include <inttypes.h>
#include <stdlib.h>

static const char *file_name(const sw_input *input, int file) { return sw_source_name(input->sources[file]); }

static swathe_status open_sources(sw_input *input, const swathe_lane *lane, const sw_source_range *ranges,
                                  swathe_error *err) {
    const char *paths[] = {lane->reads, input->interleaved ? NULL : lane->mates};
    swathe_status status = SWATHE_OK;
    for (int i = 0; i < 2 && paths[i] && status == SWATHE_OK; i++) {
        status = sw_source_open(paths[i], input->sources + i, err);
        if (status == SWATHE_OK && ranges) status = sw_source_narrow(input->sources[i], ranges[i], err);
    }
    return status == SWATHE_OK && paths[1] ? sw_source_pair(input->sources[0], input->sources[1], err) : status;
}

swathe_status sw_input_open(sw_input *input, const swathe_map_job *job, size_t lane, sw_input_plan plan,
                            swathe_error *err) {
    *input = (sw_input){.interleaved = job->interleaved,
                        .copy_comments = job->copy_comments,
                        .has_read_group = job->lanes[lane].read_group};
    swathe_status status = open_sources(input, job->lanes + lane, plan.ranges, err);
    if (status == SWATHE_OK && !plan.text_only && !input->sources[1])
        status = sw_alignment_reader_try(input->sources[0], plan.fasta, &input->records, err);
    for (int i = 0; i < 2 && input->sources[i] && !input->records && status == SWATHE_OK; i++) {
        status = sw_reader_adopt(input->sources[i],
                                 (sw_reader_rules){.longest = plan.longest ? plan.longest : SWATHE_LONGEST_READ},
                                 input->readers + i, err);
        if (status != SWATHE_OK) input->sources[i] = NULL;
    }
    return status;
}

void sw_input_close(sw_input *input) {
    sw_alignment_reader_close(input->records);
    for (int i = 0; i < 2; i++) {
        if (input->readers[i]) sw_reader_close(input->readers[i]);
        else sw_source_close(input->sources[i]);
    }
    *input = (sw_input){0};
}

/* The record as a read, without a "/1" or "/2" on its name. */
static inline swathe_read read_of(const sw_batch *batch, size_t i) {
    const sw_record *record = batch->records.at + i;
    const char *text = batch->text.at;
    return (swathe_read){text + record->name,
                         text + record->letters,
                         record->qualities ? text + record->qualities : NULL,
                         sw_unnumbered_length(text + record->name, record->name_length),
                         (uint32_t)record->length,
                         false};
}

/* Whether the batch ends with a read whose mate could be the next one. */
static bool ends_unpaired(const sw_batch *batch) {
    const swathe_read last = read_of(batch, batch->records.count - 1);
    size_t alike = 1;
    for (; alike < batch->records.count; alike++) {
        const swathe_read earlier = read_of(batch, batch->records.count - 1 - alike);
        if (!sw_have_one_name(&earlier, &last)) break;
    }
    return alike % 2;
}

static swathe_status fill_interleaved(sw_input *input, sw_batch *batch, size_t most_reads, size_t most_bases,
                                      swathe_error *err) {
    /* Enough that a batch of one read means the end of the input. */
    swathe_status status = sw_reader_fill(input->readers[0], batch, SW_MAX(most_reads, 2),
                                          SW_MAX(most_bases, SWATHE_LONGEST_READ + 1), err);
    if (status != SWATHE_OK || batch->records.count < 2 || !ends_unpaired(batch)) return status;
    return sw_reader_put_back(input->readers[0], batch) ? SWATHE_OK : sw_fail_memory(err);
}

/* The same number of records from each mate file. */
typedef struct {
    sw_input *input;
    sw_batch *batches;
    size_t count;
    swathe_status statuses[2];
    swathe_error reasons[2];
} mate_filling;

static void fill_mate(void *context, size_t mate) {
    mate_filling *f = context;
    f->statuses[mate] =
        sw_reader_fill(f->input->readers[mate], f->batches + mate, f->count, SIZE_MAX, f->reasons + mate);
}

static swathe_status fill_two(sw_input *input, sw_batch *batches, size_t most_reads, size_t most_bases,
                              swathe_error *err) {
    mate_filling f = {input, batches, .count = (most_reads + 1) / 2};
    if (input->usual_length && !sw_source_has_partner(input->sources[0])) {
        /* To read both at once, the number of records must be settled beforehand. */
        f.count = SW_MIN(f.count, most_bases / 2 / input->usual_length + 1);
        sw_pipeline_share(2, fill_mate, &f);
    } else {
        f.statuses[0] = sw_reader_fill(input->readers[0], batches, f.count, (most_bases + 1) / 2, f.reasons);
        f.count = SW_MAX(batches[0].records.count, 1);
        if (f.statuses[0] == SWATHE_OK) fill_mate(&f, 1);
    }
    for (int mate = 0; mate < 2; mate++)
        if (f.statuses[mate] != SWATHE_OK) return sw_fail(err, f.statuses[mate], "%s", f.reasons[mate].message);
    const size_t count = batches[0].records.count;
    size_t bases = 0;
    for (size_t i = 0; i < count; i++) bases += batches[0].records.at[i].length;
    if (count) input->usual_length = bases / count + 1;
    if (batches[1].records.count == count) return SWATHE_OK;
    const int shorter = batches[1].records.count < count;
    return sw_fail(err, SWATHE_ERR_FORMAT, "%s: the file ends after record %" PRIu64 ", but its mate file %s goes on",
                   file_name(input, shorter), batches[shorter].first_number - 1 + batches[shorter].records.count,
                   file_name(input, !shorter));
}

swathe_status sw_input_fill(sw_input *input, sw_input_block *block, size_t most_reads, size_t most_bases,
                            swathe_error *err) {
    swathe_status status;
    if (input->records) status = sw_unaligned_fill(input, block, most_reads, most_bases, err);
    else if (input->interleaved) status = fill_interleaved(input, block->batches, most_reads, most_bases, err);
    else if (input->readers[1]) status = fill_two(input, block->batches, most_reads, most_bases, err);
    else status = sw_reader_fill(input->readers[0], block->batches, most_reads, most_bases, err);
    block->count =
        input->records ? block->record_numbers.count : block->batches[0].records.count << !!input->readers[1];
    block->fraction = sw_source_fraction(input->sources[0]);
    block->reads.count = 0;
    return status;
}

swathe_status sw_input_blame(const sw_input *input, const sw_input_block *block, size_t read, swathe_status status,
                             const char *reason, swathe_error *err) {
    if (status == SWATHE_ERR_MEMORY) return sw_fail_memory(err);
    if (input->records)
        return sw_unaligned_blame(input, block->record_numbers.at[read], block->reads.at[read].name, status, reason,
                                  err);
    const int file = input->readers[1] ? (int)(read % 2) : 0;
    const size_t index = input->readers[1] ? read / 2 : read;
    return sw_blame_record(file_name(input, file), block->batches + file, index, status, reason, err);
}

static swathe_status list_text_reads(const sw_input *input, sw_input_block *block, swathe_error *err) {
    const size_t two = input->readers[1] != NULL;
    swathe_read *reads = block->reads.at;
    for (size_t i = 0; i < block->count; i++) {
        reads[i] = read_of(block->batches + (i & two), i >> two);
        const bool awaited = two ? i % 2 : input->interleaved && i && (i < 2 || !reads[i - 2].pairs_with_next);
        if (awaited && (two ? sw_join_mates(reads + i - 1, reads + i) : sw_have_one_name(reads + i - 1, reads + i))) {
            reads[i - 1].pairs_with_next = true;
            continue;
        }
        swathe_error reason;
        const char *fault = sw_sam_fault_of_read_name(reads[i].name, reads[i].name_length);
        if (!fault && awaited && two) {
            sw_describe(&reason, "its mate in %s has another name, %.*s", file_name(input, 0),
                        (int)SW_MIN(reads[i - 1].name_length, SW_SHOWN_NAME), reads[i - 1].name);
            fault = reason.message;
        }
        if (fault) return sw_input_blame(input, block, i, SWATHE_ERR_FORMAT, fault, err);
    }
    for (size_t i = 0; i < block->extras.count; i++) {
        const sw_batch *batch = block->batches + (i & two);
        const sw_record *record = batch->records.at + (i >> two);
        swathe_error reason;
        const swathe_status status = sw_extras_of_comment(&block->maker, batch->text.at + record->comment,
                                                          record->comment_length, block->extras.at + i, &reason);
        if (status != SWATHE_OK) return sw_input_blame(input, block, i, status, reason.message, err);
    }
    return SWATHE_OK;
}

swathe_status sw_input_list_reads(const sw_input *input, sw_input_block *block, swathe_error *err) {
    if (block->reads.count) return SWATHE_OK;
    block->extras.count = input->records || input->copy_comments ? block->count : 0;
    if (!sw_reserve(&block->reads, block->count) || !sw_reserve(&block->extras, block->extras.count))
        return sw_fail_memory(err);
    block->reads.count = block->count;
    block->maker.has_read_group = input->has_read_group;
    sw_arena_reset(&block->maker.memory);
    return input->records ? sw_unaligned_list_reads(input, block, err) : list_text_reads(input, block, err);
}

void sw_input_block_free(sw_input_block *block) {
    sw_batch_free(&block->batches[0]);
    sw_batch_free(&block->batches[1]);
    free(block->records.at);
    free(block->record_numbers.at);
    free(block->reads.at);
    free(block->extras.at);
    sw_extras_maker_free(&block->maker);
    *block = (sw_input_block){0};
}
