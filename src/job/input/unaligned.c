#include "job/input/unaligned.h"

#include "base/error.h"
#include "job/input/names.h"

#include <inttypes.h>

enum { PHRED_OFFSET = 33, MATE_BITS = BAM_FREAD1 | BAM_FREAD2 };

swathe_status sw_unaligned_blame(const sw_input *input, uint64_t record, const char *name, swathe_status status,
                                 const char *reason, swathe_error *err) {
    return sw_fail(err, status, "%s: record %" PRIu64 " (%.*s): %s", sw_source_name(input->sources[0]), record,
                   SW_SHOWN_NAME, name, reason);
}

/* Appends the next primary record to the block. *record is NULL at the end. */
static swathe_status take_primary(sw_input *input, sw_input_block *block, sw_bam **record, swathe_error *err) {
    swathe_status status;
    do status = sw_alignment_reader_next(input->records, record, err);
    while (status == SWATHE_OK && *record && !sw_bam_is_primary(*record));
    if (status != SWATHE_OK || !*record) return status;
    const uint64_t number = sw_alignment_reader_count(input->records);
    if ((*record)->length > SWATHE_LONGEST_READ)
        return sw_unaligned_blame(input, number, (*record)->name, SWATHE_ERR_LIMIT,
                                  "the sequence is longer than the limit of 100000 letters", err);
    return sw_append(&block->records, *record, sw_bam_bytes(*record)) && sw_push(&block->record_numbers, number)
               ? SWATHE_OK
               : sw_fail_memory(err);
}

static bool are_mates(const sw_bam *a, const sw_bam *b) {
    return b->flag & BAM_FPAIRED && ((a->flag ^ b->flag) & MATE_BITS) == MATE_BITS && strcmp(a->name, b->name) == 0;
}

swathe_status sw_unaligned_fill(sw_input *input, sw_input_block *block, size_t most_reads, size_t most_bases,
                                swathe_error *err) {
    block->records.count = block->record_numbers.count = 0;
    for (size_t bases = 0; block->record_numbers.count < most_reads && bases < most_bases;) {
        const size_t first_at = block->records.count;
        sw_bam *record;
        swathe_status status = take_primary(input, block, &record, err);
        if (status != SWATHE_OK || !record) return status;
        bases += record->length;
        if (!(record->flag & BAM_FPAIRED)) continue;
        const uint64_t number = sw_alignment_reader_count(input->records);
        if ((status = take_primary(input, block, &record, err)) != SWATHE_OK) return status;
        const sw_bam *first = (const sw_bam *)(block->records.at + first_at);
        if (!record || !are_mates(first, record))
            return sw_unaligned_blame(input, number, first->name, SWATHE_ERR_FORMAT,
                                      "its mate does not follow it; run samtools collate first", err);
        bases += record->length;
    }
    return SWATHE_OK;
}

static void reverse(char *text, size_t length) {
    for (size_t i = 0; i < length / 2; i++) {
        const char moved = text[i];
        text[i] = text[length - 1 - i];
        text[length - 1 - i] = moved;
    }
}

/* Sets the read as it was sequenced. `text` has room for twice its length and one more. */
static void decode(const sw_bam *record, char *restrict text, swathe_read *read) {
    const size_t length = record->length;
    const char *alphabet = record->flag & BAM_FREVERSE ? "=TGKCYSBAWRDMHVN" : seq_nt16_str;
    const uint8_t *bases = sw_bam_bases(record), *scores = sw_bam_qualities(record);
    char *qualities = length && scores[0] != SW_NO_QUALITY ? text + length : NULL;
    for (size_t i = 0; 2 * i < length; i++) {
        text[2 * i] = alphabet[bases[i] >> 4];
        text[2 * i + 1] = alphabet[bases[i] & 15];
    }
    for (size_t i = 0; qualities && i < length; i++) qualities[i] = (char)(scores[i] + PHRED_OFFSET);
    if (record->flag & BAM_FREVERSE) {
        reverse(text, length);
        if (qualities) reverse(qualities, length);
    }
    *read = (swathe_read){record->name, text, qualities, record->name_size - 1U, record->length, false};
}

swathe_status sw_unaligned_list_reads(const sw_input *input, sw_input_block *block, swathe_error *err) {
    size_t listed = 0;
    bool awaited = false;
    SW_FOR_EACH_BAM(record, block->records.at, block->records.count) {
        /* Read 1 goes first, whichever came first. */
        const bool paired = record->flag & BAM_FPAIRED, first = paired && record->flag & BAM_FREAD1;
        const size_t at = listed - awaited + (paired && !first);
        char *text = sw_arena_take(&block->maker.memory, 2 * (size_t)record->length + 1);
        if (!text) return sw_fail_memory(err);
        decode(record, text, block->reads.at + at);
        block->reads.at[at].pairs_with_next = first;
        swathe_error reason;
        const char *fault = sw_sam_fault_of_read_name(block->reads.at[at].name, block->reads.at[at].name_length);
        const swathe_status status = fault ? sw_fail(&reason, SWATHE_ERR_FORMAT, "%s", fault)
                                           : sw_extras_of_record(&block->maker, record, block->extras.at + at, &reason);
        uint64_t *numbers = block->record_numbers.at;
        const uint64_t number = numbers[listed];
        if (status != SWATHE_OK) return sw_unaligned_blame(input, number, record->name, status, reason.message, err);
        if (awaited && first) numbers[listed] = numbers[at], numbers[at] = number;
        awaited = paired && !awaited;
        listed++;
    }
    return SWATHE_OK;
}
