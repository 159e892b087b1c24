#include "job/input.h"

#include "base/error.h"

#include <inttypes.h>
#include <stdlib.h>

enum { LONGEST_NAME = 254, SHOWN_NAME = 80 };

static const char *file_name(const sw_input *input, int file) {
    return sw_source_name(sw_reader_source(input->readers[file]));
}

swathe_status sw_input_open(sw_input *input, const swathe_map_job *job, swathe_error *err) {
    const sw_reader_rules rules = {.longest = SWATHE_LONGEST_READ};
    input->interleaved = job->interleaved;
    swathe_status status = sw_reader_open(job->reads, rules, &input->readers[0], err);
    if (status != SWATHE_OK || job->interleaved || !job->mates) return status;
    status = sw_reader_open(job->mates, rules, &input->readers[1], err);
    if (status != SWATHE_OK) return status;
    return sw_source_pair(sw_reader_source(input->readers[0]), sw_reader_source(input->readers[1]), err);
}

void sw_input_close(sw_input *input) {
    sw_reader_close(input->readers[0]);
    sw_reader_close(input->readers[1]);
}

/* The record as a read, without a "/1" or "/2" on its name. */
static inline swathe_read read_of(const sw_batch *batch, size_t i) {
    const sw_record *record = batch->records.at + i;
    const char *text = batch->text.at, *end = text + record->name + record->name_length;
    const bool numbered = record->name_length > 2 && end[-2] == '/' && (end[-1] == '1' || end[-1] == '2');
    return (swathe_read){text + record->name,
                         text + record->letters,
                         record->qualities ? text + record->qualities : NULL,
                         (uint32_t)record->name_length - (numbered ? 2 : 0),
                         (uint32_t)record->length,
                         false};
}

static inline bool have_one_name(const swathe_read *a, const swathe_read *b) {
    return a->name_length == b->name_length && memcmp(a->name, b->name, a->name_length) == 0;
}

/* Whether the batch ends with a read whose mate could be the next one. */
static bool ends_unpaired(const sw_batch *batch) {
    const swathe_read last = read_of(batch, batch->records.count - 1);
    size_t alike = 1;
    for (; alike < batch->records.count; alike++) {
        const swathe_read earlier = read_of(batch, batch->records.count - 1 - alike);
        if (!have_one_name(&earlier, &last)) break;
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

static swathe_status fill_two(sw_input *input, sw_batch *batches, size_t most_reads, size_t most_bases,
                              swathe_error *err) {
    swathe_status status = sw_reader_fill(input->readers[0], batches, (most_reads + 1) / 2, (most_bases + 1) / 2, err);
    const size_t count = batches[0].records.count;
    if (status == SWATHE_OK) status = sw_reader_fill(input->readers[1], batches + 1, SW_MAX(count, 1), SIZE_MAX, err);
    if (status != SWATHE_OK || batches[1].records.count == count) return status;
    const int shorter = batches[1].records.count < count;
    return sw_fail(err, SWATHE_ERR_FORMAT, "%s: the file ends after record %" PRIu64 ", but its mate file %s goes on",
                   file_name(input, shorter), batches[shorter].first_number - 1 + batches[shorter].records.count,
                   file_name(input, !shorter));
}

swathe_status sw_input_fill(sw_input *input, sw_input_block *block, size_t most_reads, size_t most_bases,
                            swathe_error *err) {
    swathe_status status = input->interleaved ? fill_interleaved(input, block->batches, most_reads, most_bases, err)
                           : input->readers[1]
                               ? fill_two(input, block->batches, most_reads, most_bases, err)
                               : sw_reader_fill(input->readers[0], block->batches, most_reads, most_bases, err);
    block->fraction = sw_source_fraction(sw_reader_source(input->readers[0]));
    return status;
}

swathe_status sw_input_blame(const sw_input *input, const sw_input_block *block, size_t read, swathe_status status,
                             const char *reason, swathe_error *err) {
    if (status == SWATHE_ERR_MEMORY) return sw_fail_memory(err);
    const int file = input->readers[1] ? (int)(read % 2) : 0;
    const size_t index = input->readers[1] ? read / 2 : read;
    const sw_batch *batch = block->batches + file;
    const sw_record *record = batch->records.at + index;
    return sw_fail(err, status, "%s: record %" PRIu64 " (%.*s), line %" PRIu64 ": %s", file_name(input, file),
                   batch->first_number + index, (int)SW_MIN(record->name_length, SHOWN_NAME),
                   batch->text.at + record->name, record->line, reason);
}

/* The rule of SAM's that the name breaks, or NULL. */
static inline const char *fault_of_name(const swathe_read *read) {
    uint8_t unprintable = 0, at_sign = 0;
    for (size_t i = 0; i < read->name_length; i++) {
        unprintable |= (uint8_t)(read->name[i] - '!') > '~' - '!';
        at_sign |= read->name[i] == '@';
    }
    if (unprintable) return "a read's name must be printable ASCII";
    if (at_sign) return "a read's name must not contain '@'";
    if (read->name_length > LONGEST_NAME) return "a read's name must not be longer than 254 characters";
    return read->name_length ? NULL : "a read's name must not be empty";
}

/* The SRA's tools end the mates' names with ".1" and ".2". */
static bool strip_mate_numbers(swathe_read *first, swathe_read *second) {
    const uint32_t stem = first->name_length - 2;
    if (first->name_length <= 2 || first->name_length != second->name_length ||
        memcmp(first->name, second->name, stem) != 0 || memcmp(first->name + stem, ".1", 2) != 0 ||
        memcmp(second->name + stem, ".2", 2) != 0)
        return false;
    first->name_length = second->name_length = stem;
    return true;
}

swathe_status sw_input_list_reads(const sw_input *input, sw_input_block *block, swathe_error *err) {
    const size_t two = input->readers[1] != NULL, count = block->batches[0].records.count << two;
    if (!sw_reserve(&block->reads, count)) return sw_fail_memory(err);
    swathe_read *reads = block->reads.at;
    block->reads.count = count;
    for (size_t i = 0; i < count; i++) {
        reads[i] = read_of(block->batches + (i & two), i >> two);
        const bool awaited = two ? i % 2 : input->interleaved && i && (i < 2 || !reads[i - 2].pairs_with_next);
        if (awaited &&
            (have_one_name(reads + i - 1, reads + i) || (two && strip_mate_numbers(reads + i - 1, reads + i)))) {
            reads[i - 1].pairs_with_next = true;
            continue;
        }
        swathe_error reason;
        const char *fault = fault_of_name(reads + i);
        if (!fault && awaited && two) {
            sw_describe(&reason, "its mate in %s has another name, %.*s", file_name(input, 0),
                        (int)SW_MIN(reads[i - 1].name_length, SHOWN_NAME), reads[i - 1].name);
            fault = reason.message;
        }
        if (fault) return sw_input_blame(input, block, i, SWATHE_ERR_FORMAT, fault, err);
    }
    return SWATHE_OK;
}

void sw_input_block_free(sw_input_block *block) {
    sw_batch_free(&block->batches[0]);
    sw_batch_free(&block->batches[1]);
    free(block->reads.at);
}
