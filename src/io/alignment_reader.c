#include "io/alignment_reader.h"

#include "base/error.h"
#include "io/cram.h"

#include <htslib/cram.h>
#include <htslib/kstring.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

enum { READ_CHUNK = 1 << 16, LONGEST_RECORD = 1 << 26, LONGEST_HEADER = 1 << 30, MAGIC_BYTES = 4 };

struct sw_alignment_reader {
    sw_source *source;
    swathe_status (*next)(sw_alignment_reader *reader, sw_bam **record, swathe_error *reason);
    uint64_t count;
    sw_text header;
    sw_text bytes; /* from the source; those from `used` on are still to be parsed */
    size_t used;
    htsFile *cram;
    /* What htslib parses SAM and CRAM with and into, and that record in our layout. */
    sam_hdr_t *parsed_header;
    bam1_t *parsed;
    sw_text converted;
};

static size_t at_hand(const sw_alignment_reader *reader) { return reader->bytes.count - reader->used; }

static swathe_status fail_damaged(swathe_error *reason, const char *how) {
    return sw_fail(reason, SWATHE_ERR_FORMAT, "the file is damaged: %s", how);
}

/* Reads until `wanted` bytes are at hand or the source ends. */
static swathe_status fill(sw_alignment_reader *reader, size_t wanted, swathe_error *reason) {
    sw_text *bytes = &reader->bytes;
    for (size_t got = 1; got && at_hand(reader) < wanted; bytes->count += got) {
        if (reader->used) memmove(bytes->at, bytes->at + reader->used, at_hand(reader));
        bytes->count -= reader->used;
        reader->used = 0;
        if (!sw_reserve_more(bytes, READ_CHUNK)) return sw_fail_memory(reason);
        swathe_status status = sw_source_read(reader->source, bytes->at + bytes->count, READ_CHUNK, &got, reason);
        if (status != SWATHE_OK) return status;
    }
    return SWATHE_OK;
}

static swathe_status take(sw_alignment_reader *reader, size_t size, char **taken, swathe_error *reason) {
    swathe_status status = fill(reader, size, reason);
    if (status != SWATHE_OK) return status;
    if (at_hand(reader) < size) return fail_damaged(reason, "it is cut off");
    *taken = reader->bytes.at + reader->used;
    reader->used += size;
    return SWATHE_OK;
}

/* Takes a 32-bit size and that many bytes, which *taken points to and the size precedes. */
static swathe_status take_sized(sw_alignment_reader *reader, size_t most, char **taken, size_t *size,
                                swathe_error *reason) {
    swathe_status status = take(reader, sizeof(uint32_t), taken, reason);
    if (status != SWATHE_OK) return status;
    *size = le_to_u32((uint8_t *)*taken);
    if (*size > most) return sw_fail(reason, SWATHE_ERR_LIMIT, "it claims more than the limit of %zu bytes", most);
    reader->used -= sizeof(uint32_t);
    status = take(reader, sizeof(uint32_t) + *size, taken, reason);
    *taken += sizeof(uint32_t);
    return status;
}

static swathe_status next_bam(sw_alignment_reader *reader, sw_bam **record, swathe_error *reason) {
    char *taken;
    size_t size;
    swathe_status status = fill(reader, 1, reason);
    if (status != SWATHE_OK || !at_hand(reader)) return status;
    status = take_sized(reader, LONGEST_RECORD, &taken, &size, reason);
    if (status == SWATHE_OK) *record = (sw_bam *)(taken - sizeof(uint32_t));
    return status;
}

static swathe_status start_bam(sw_alignment_reader *reader, swathe_error *reason) {
    char *taken;
    size_t size;
    reader->next = next_bam;
    swathe_status status = take(reader, MAGIC_BYTES, &taken, reason);
    if (status == SWATHE_OK) status = take_sized(reader, LONGEST_HEADER, &taken, &size, reason);
    if (status == SWATHE_OK && !sw_append(&reader->header, taken, strnlen(taken, size))) return sw_fail_memory(reason);
    if (status == SWATHE_OK) status = take(reader, sizeof(uint32_t), &taken, reason);
    for (uint32_t contigs = status == SWATHE_OK ? le_to_u32((uint8_t *)taken) : 0; contigs && status == SWATHE_OK;
         contigs--) {
        status = take_sized(reader, LONGEST_RECORD, &taken, &size, reason);
        if (status == SWATHE_OK) status = take(reader, sizeof(uint32_t), &taken, reason);
    }
    return status;
}

/* Takes a line and ends it with a NUL. At the end of the source its text is NULL. */
static swathe_status take_line(sw_alignment_reader *reader, kstring_t *line, swathe_error *reason) {
    *line = (kstring_t)KS_INITIALIZE;
    for (size_t searched = 0; searched <= LONGEST_RECORD; searched = at_hand(reader)) {
        swathe_status status = fill(reader, searched + 1, reason);
        if (status != SWATHE_OK || !at_hand(reader)) return status;
        if (at_hand(reader) == searched) return fail_damaged(reason, "its last line is cut off");
        char *begin = reader->bytes.at + reader->used,
             *end = memchr(begin + searched, '\n', at_hand(reader) - searched);
        if (!end) continue;
        reader->used += (size_t)(end + 1 - begin);
        end -= end > begin && end[-1] == '\r';
        *end = '\0';
        *line = (kstring_t){(size_t)(end - begin), (size_t)(end + 1 - begin), begin};
        return SWATHE_OK;
    }
    return sw_fail(reason, SWATHE_ERR_LIMIT, "a line is longer than the limit of %d bytes", LONGEST_RECORD);
}

static swathe_status convert(sw_alignment_reader *reader, sw_bam **record, swathe_error *reason) {
    reader->converted.count = 0;
    if (!sw_bam_append(&reader->converted, reader->parsed))
        return sw_fail(reason, SWATHE_ERR_LIMIT, "the record is too large");
    *record = (sw_bam *)reader->converted.at;
    return SWATHE_OK;
}

static swathe_status next_sam(sw_alignment_reader *reader, sw_bam **record, swathe_error *reason) {
    kstring_t line;
    swathe_status status;
    do status = take_line(reader, &line, reason);
    while (line.s && !line.l);
    if (!line.s) return status;
    if (sam_parse1(&line, reader->parsed_header, reader->parsed) < 0) return fail_damaged(reason, "this is not SAM");
    return convert(reader, record, reason);
}

static swathe_status start_sam(sw_alignment_reader *reader, swathe_error *reason) {
    swathe_status status;
    reader->next = next_sam;
    while ((status = fill(reader, 1, reason)) == SWATHE_OK && at_hand(reader) &&
           reader->bytes.at[reader->used] == '@') {
        kstring_t line;
        if ((status = take_line(reader, &line, reason)) != SWATHE_OK) break;
        if (!sw_appendf(&reader->header, "%s\n", line.s)) return sw_fail_memory(reason);
        if (reader->header.count > LONGEST_HEADER)
            return sw_fail(reason, SWATHE_ERR_LIMIT, "it is longer than the limit of %d bytes", LONGEST_HEADER);
    }
    if (status != SWATHE_OK) return status;
    reader->parsed_header = sam_hdr_parse(reader->header.count, reader->header.at);
    return reader->parsed_header ? SWATHE_OK : fail_damaged(reason, "this is not SAM");
}

static swathe_status next_cram(sw_alignment_reader *reader, sw_bam **record, swathe_error *reason) {
    const int result = sam_read1(reader->cram, reader->parsed_header, reader->parsed);
    if (result >= 0) return convert(reader, record, reason);
    if (result == -1 && cram_eof(reader->cram->fp.cram) == 1) return SWATHE_OK;
    return fail_damaged(reason, "it is cut off or corrupt, or was made with another reference");
}

static swathe_status start_cram(sw_alignment_reader *reader, const char *fasta, swathe_error *reason) {
    int descriptor = sw_source_file(reader->source);
    reader->next = next_cram;
    if (descriptor < 0 || lseek(descriptor, 0, SEEK_SET) != 0)
        return sw_fail(reason, SWATHE_ERR_FORMAT, "CRAM is read only from a file; pipe it through samtools view -u");
    reader->cram = sw_cram_open(descriptor, "r", &descriptor);
    if (reader->cram && reader->cram->format.format == cram) reader->parsed_header = sam_hdr_read(reader->cram);
    if (!reader->parsed_header) return fail_damaged(reason, "it is cut off or corrupt");
    if (sam_hdr_nref(reader->parsed_header) && !sw_cram_give_reference(reader->cram, reader->parsed_header, fasta))
        return sw_fail(reason, SWATHE_ERR_FORMAT,
                       "this CRAM needs a reference that is not at hand; pipe it through samtools view -u -T ITS.fa");
    const char *text = sam_hdr_str(reader->parsed_header);
    return !text || sw_append(&reader->header, text, strlen(text)) ? SWATHE_OK : sw_fail_memory(reason);
}

static bool starts_sam(const char *magic) {
    static const char *const STARTS[] = {"@HD\t", "@SQ\t", "@RG\t", "@PG\t", "@CO\t"};
    for (size_t i = 0; i < SW_COUNT_OF(STARTS); i++)
        if (memcmp(magic, STARTS[i], MAGIC_BYTES) == 0) return true;
    return false;
}

/* A failure of the system's names the file already. */
static swathe_status place_failure(const sw_source *source, uint64_t record, swathe_status status,
                                   const swathe_error *reason, swathe_error *err) {
    if (status == SWATHE_ERR_IO || status == SWATHE_ERR_MEMORY) return sw_fail(err, status, "%s", reason->message);
    if (!record) return sw_fail(err, status, "%s: before record 1: %s", sw_source_name(source), reason->message);
    return sw_fail(err, status, "%s: record %" PRIu64 ": %s", sw_source_name(source), record, reason->message);
}

swathe_status sw_alignment_reader_try(sw_source *source, const char *fasta, sw_alignment_reader **out,
                                      swathe_error *err) {
    char magic[MAGIC_BYTES];
    swathe_error reason;
    *out = NULL;
    swathe_status status = sw_source_peek(source, magic, sizeof magic, &reason);
    if (status != SWATHE_OK) return place_failure(source, 0, status, &reason, err);
    const bool is_bam = memcmp(magic, "BAM\1", MAGIC_BYTES) == 0, is_cram = memcmp(magic, "CRAM", MAGIC_BYTES) == 0;
    if (!is_bam && !is_cram && !starts_sam(magic)) return SWATHE_OK;
    sw_alignment_reader *reader = *out = calloc(1, sizeof *reader);
    if (!reader || !(reader->parsed = bam_init1())) return sw_fail_memory(err);
    reader->source = source;
    status = is_bam    ? start_bam(reader, &reason)
             : is_cram ? start_cram(reader, fasta, &reason)
                       : start_sam(reader, &reason);
    if (status != SWATHE_OK) return place_failure(source, 0, status, &reason, err);
    const bool ends_line = !reader->header.count || reader->header.at[reader->header.count - 1] == '\n';
    return sw_appendf(&reader->header, "%s", ends_line ? "" : "\n") ? SWATHE_OK : sw_fail_memory(err);
}

void sw_alignment_reader_close(sw_alignment_reader *reader) {
    if (!reader) return;
    if (reader->cram) hts_close(reader->cram);
    sam_hdr_destroy(reader->parsed_header);
    bam_destroy1(reader->parsed);
    free(reader->header.at);
    free(reader->bytes.at);
    free(reader->converted.at);
    free(reader);
}

const char *sw_alignment_reader_header(const sw_alignment_reader *reader) { return reader->header.at; }

uint64_t sw_alignment_reader_count(const sw_alignment_reader *reader) { return reader->count; }

swathe_status sw_alignment_reader_next(sw_alignment_reader *reader, sw_bam **record, swathe_error *err) {
    swathe_error reason;
    *record = NULL;
    swathe_status status = reader->next(reader, record, &reason);
    if (*record && !sw_bam_is_sound(*record)) status = fail_damaged(&reason, "the record is malformed");
    if (status != SWATHE_OK) return place_failure(reader->source, reader->count + 1, status, &reason, err);
    reader->count += *record != NULL;
    return SWATHE_OK;
}
