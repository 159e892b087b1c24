#include "io/alignment_writer.h"

#include "base/error.h"
#include "io/bam.h"
#include "io/bgzf.h"
#include "io/cram.h"
#include "io/output.h"
#include "io/path.h"

#include <errno.h>
#include <fcntl.h>
#include <htslib/kstring.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { VIRTUAL_SHIFT = 16 };
static const char *const INDEX_ENDINGS[] = {[HTS_FMT_CSI] = "csi", [HTS_FMT_BAI] = "bai", [HTS_FMT_CRAI] = "crai"};

struct sw_alignment_writer {
    sw_alignment_file file;
    sw_output output, index_output;
    sam_hdr_t *header;
    uint64_t written;
    hts_idx_t *index; /* of BAM */
    htsFile *cram;
    int cram_descriptor;
    sw_text index_path;
};

swathe_output_format sw_format_of(const swathe_output *output) {
    static const char *const ENDINGS[] = {
        [SWATHE_OUTPUT_BAM] = ".bam", [SWATHE_OUTPUT_CRAM] = ".cram", [SWATHE_OUTPUT_PAF] = ".paf"};
    if (output->format != SWATHE_OUTPUT_BY_NAME) return output->format;
    for (swathe_output_format format = SWATHE_OUTPUT_BAM; format <= SWATHE_OUTPUT_PAF; format++)
        if (sw_has_ending(output->path, ENDINGS[format])) return format;
    return SWATHE_OUTPUT_SAM;
}

bool sw_alignments_have_file(const sw_alignment_writer *writer) { return writer->output.final_path; }

static bool is_indexed(const sw_alignment_writer *writer) {
    return writer->file.sorted && sw_alignments_have_file(writer);
}

static swathe_status open_index(sw_alignment_writer *writer, int kind, swathe_error *err) {
    if (!sw_appendf(&writer->index_path, "%s.%s", writer->file.path, INDEX_ENDINGS[kind])) return sw_fail_memory(err);
    return sw_output_open(&writer->index_output, writer->index_path.at, err);
}

/* Each line's end is held back if the last is to get a last word. */
static swathe_status write_bytes(sw_alignment_writer *writer, const char *bytes, size_t size, swathe_error *err) {
    const bool holding = size && writer->file.last_word;
    swathe_status status = holding && writer->written ? sw_output_write(&writer->output, "\n", 1, err) : SWATHE_OK;
    writer->written += size;
    return status == SWATHE_OK ? sw_output_write(&writer->output, bytes, size - holding, err) : status;
}

static bool append_number(sw_text *text, size_t number) { return sw_append(text, &(uint32_t){(uint32_t)number}, 4); }

static bool lay_out_header(const sw_alignment_writer *writer, sw_text *to) {
    const size_t size = strlen(writer->file.header);
    const int contigs = sam_hdr_nref(writer->header);
    bool fits = sw_append(to, "BAM\1", 4) && append_number(to, size) && sw_append(to, writer->file.header, size) &&
                append_number(to, (size_t)contigs);
    for (int i = 0; fits && i < contigs; i++) {
        const char *name = sam_hdr_tid2name(writer->header, i);
        fits = append_number(to, strlen(name) + 1) && sw_append(to, name, strlen(name) + 1) &&
               append_number(to, (size_t)sam_hdr_tid2len(writer->header, i));
    }
    return fits;
}

static bool pack(const sw_alignment_writer *writer, sw_alignment_block *block) {
    const sw_text *records = &block->records;
    bool fits = true;
    for (size_t at = 0; fits && at < records->count; at += SW_BGZF_FILL)
        fits = sw_bgzf_deflate(&block->encoded, records->at + at, SW_MIN(records->count - at, SW_BGZF_FILL),
                               writer->file.level, &block->scratch);
    return fits;
}

/* BAI, unless a contig is too long for it. */
static swathe_status start_index(sw_alignment_writer *writer, swathe_error *err) {
    int levels = SW_BAI_LEVELS;
    for (int i = 0; i < sam_hdr_nref(writer->header); i++)
        while (sam_hdr_tid2len(writer->header, i) > (hts_pos_t)1 << (SW_BAI_SHIFT + 3 * levels)) levels++;
    const int kind = levels == SW_BAI_LEVELS ? HTS_FMT_BAI : HTS_FMT_CSI;
    writer->index =
        hts_idx_init(sam_hdr_nref(writer->header), kind, writer->written << VIRTUAL_SHIFT, SW_BAI_SHIFT, levels);
    return writer->index ? open_index(writer, kind, err) : sw_fail_memory(err);
}

static swathe_status start_bam(sw_alignment_writer *writer, swathe_error *err) {
    sw_alignment_block block = {0};
    swathe_status status = lay_out_header(writer, &block.records) && pack(writer, &block)
                               ? write_bytes(writer, block.encoded.at, block.encoded.count, err)
                               : sw_fail_memory(err);
    sw_alignment_block_free(&block);
    return status == SWATHE_OK && is_indexed(writer) ? start_index(writer, err) : status;
}

static swathe_status start_cram(sw_alignment_writer *writer, swathe_error *err) {
    const sw_alignment_file *file = &writer->file;
    const char mode[] = {'w', 'c', (char)('0' + file->level), '\0'};
    swathe_status status = is_indexed(writer) ? open_index(writer, HTS_FMT_CRAI, err) : SWATHE_OK;
    if (status != SWATHE_OK) return status;
    htsFile *out = writer->cram = sw_cram_open(writer->output.descriptor, mode, &writer->cram_descriptor);
    bool ready =
        out && (sw_cram_give_reference(out, writer->header, file->fasta) || hts_set_opt(out, CRAM_OPT_NO_REF, 1) == 0);
    errno = 0;
    ready = ready && (file->threads < 2 || hts_set_threads(out, file->threads) == 0) &&
            sam_hdr_write(out, writer->header) == 0 &&
            (!is_indexed(writer) || sam_idx_init(out, writer->header, 0, writer->index_output.alias) == 0);
    return ready ? SWATHE_OK : sw_fail_errno(err, writer->output.name);
}

swathe_status sw_alignments_open(const sw_alignment_file *file, sw_alignment_writer **out, swathe_error *err) {
    sw_alignment_writer *writer = *out = calloc(1, sizeof *writer);
    if (!writer) return sw_fail_memory(err);
    writer->file = *file;
    swathe_status status = sw_output_open(&writer->output, file->path, err);
    if (status != SWATHE_OK || file->format == SWATHE_OUTPUT_PAF) return status;
    writer->header = sam_hdr_parse(strlen(file->header), file->header);
    if (!writer->header) return sw_fail(err, SWATHE_ERR_FORMAT, "%s: htslib refuses the header", writer->output.name);
    if (file->format == SWATHE_OUTPUT_SAM) return write_bytes(writer, file->header, strlen(file->header), err);
    return file->format == SWATHE_OUTPUT_BAM ? start_bam(writer, err) : start_cram(writer, err);
}

static bool mark_records(sw_alignment_block *block) {
    size_t packed_at = 0, content_at = 0; /* of the BGZF block that the next record starts in */
    block->marks.count = 0;
    SW_FOR_EACH_BAM(record, block->records.at, block->records.count) {
        const size_t next = (size_t)((const char *)sw_bam_end(record) - block->records.at);
        while (content_at < next && (next - content_at >= SW_BGZF_FILL || next == block->records.count)) {
            packed_at += sw_bgzf_size((const uint8_t *)block->encoded.at + packed_at);
            content_at = SW_MIN(content_at + SW_BGZF_FILL, next);
        }
        const int64_t span = sw_bam_span(record);
        if (!sw_push(&block->marks,
                     (sw_index_mark){packed_at << VIRTUAL_SHIFT | (next - content_at), record->position,
                                     record->position + SW_MAX(span, 1), record->contig, !(record->flag & BAM_FUNMAP)}))
            return false;
    }
    return true;
}

static bool format_lines(const sw_alignment_writer *writer, sw_alignment_block *block) {
    bam1_t *unpacked = bam_init1();
    kstring_t line = KS_INITIALIZE;
    bool fits = unpacked;
    SW_FOR_EACH_BAM(record, block->records.at, block->records.count) {
        fits = fits && sw_bam_unpack(record, unpacked) && sam_format1(writer->header, unpacked, &line) >= 0 &&
               sw_append(&block->encoded, line.s, line.l) && sw_push(&block->encoded, '\n');
    }
    ks_free(&line);
    bam_destroy1(unpacked);
    return fits;
}

swathe_status sw_alignments_encode(const sw_alignment_writer *writer, sw_alignment_block *block, swathe_error *err) {
    block->encoded.count = 0;
    if (writer->cram) return SWATHE_OK;
    const bool fits = writer->file.format == SWATHE_OUTPUT_BAM
                          ? pack(writer, block) && (!writer->index || mark_records(block))
                          : format_lines(writer, block);
    return fits ? SWATHE_OK : sw_fail_memory(err);
}

static swathe_status write_cram(sw_alignment_writer *writer, const sw_alignment_block *block, swathe_error *err) {
    bam1_t *unpacked = bam_init1();
    bool written = unpacked;
    errno = 0;
    SW_FOR_EACH_BAM(record, block->records.at, block->records.count) {
        written = written && sw_bam_unpack(record, unpacked) && sam_write1(writer->cram, writer->header, unpacked) >= 0;
    }
    swathe_status status = written ? SWATHE_OK : sw_fail_errno(err, writer->output.name);
    bam_destroy1(unpacked);
    return status;
}

swathe_status sw_alignments_write(sw_alignment_writer *writer, const sw_alignment_block *block, swathe_error *err) {
    if (writer->cram) return write_cram(writer, block, err);
    for (size_t i = 0; writer->index && i < block->marks.count; i++) {
        const sw_index_mark *mark = block->marks.at + i;
        if (hts_idx_push(writer->index, mark->contig, mark->begin, mark->end,
                         (writer->written << VIRTUAL_SHIFT) + mark->next_offset, mark->mapped) < 0)
            return sw_fail_errno(err, writer->index_output.name);
    }
    return write_bytes(writer, block->encoded.at, block->encoded.count, err);
}

/* Closing CRAM always writes the end marker, so after a failure that goes nowhere. */
static swathe_status end_cram(sw_alignment_writer *writer, swathe_status status, swathe_error *err) {
    errno = 0;
    if (status == SWATHE_OK && is_indexed(writer) && sam_idx_save(writer->cram) != 0)
        status = sw_fail_errno(err, writer->index_output.name);
    const int nowhere = status == SWATHE_OK ? -1 : open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (nowhere >= 0) {
        dup2(nowhere, writer->cram_descriptor);
        close(nowhere);
    }
    return hts_close(writer->cram) != 0 && status == SWATHE_OK ? sw_fail_errno(err, writer->output.name) : status;
}

static swathe_status end_bam(sw_alignment_writer *writer, swathe_error *err) {
    swathe_status status = sw_output_write(&writer->output, SW_BGZF_END, sizeof SW_BGZF_END, err);
    if (status != SWATHE_OK || !writer->index) return status;
    errno = 0;
    if (hts_idx_finish(writer->index, writer->written << VIRTUAL_SHIFT) == 0 &&
        hts_idx_save_as(writer->index, "", writer->index_output.alias, hts_idx_fmt(writer->index)) == 0)
        return SWATHE_OK;
    return sw_fail_errno(err, writer->index_output.name);
}

static swathe_status end_text(sw_alignment_writer *writer, swathe_error *err) {
    const char *word = writer->file.last_word;
    swathe_status status = word ? sw_output_write(&writer->output, word, strlen(word), err) : SWATHE_OK;
    return word && status == SWATHE_OK ? sw_output_write(&writer->output, "\n", 1, err) : status;
}

/* The index of a file that has been replaced would give wrong answers. */
static void remove_stale_indexes(const char *path) {
    for (size_t i = 0; i < SW_COUNT_OF(INDEX_ENDINGS); i++) {
        sw_text stale = {0};
        if (INDEX_ENDINGS[i] && sw_appendf(&stale, "%s.%s", path, INDEX_ENDINGS[i])) unlink(stale.at);
        free(stale.at);
    }
}

swathe_status sw_alignments_close(sw_alignment_writer *writer, swathe_status status, swathe_error *err) {
    if (!writer) return status;
    const bool is_bam = writer->file.format == SWATHE_OUTPUT_BAM;
    const bool may_have_index = sw_alignments_have_file(writer) && (is_bam || writer->cram);
    if (writer->cram) status = end_cram(writer, status, err);
    else if (status == SWATHE_OK) status = is_bam ? end_bam(writer, err) : end_text(writer, err);
    /* Readers warn of an index that is older than its file. */
    if (writer->index_output.name) futimens(writer->index_output.descriptor, NULL);
    status = sw_output_close(&writer->output, status, err);
    if (status == SWATHE_OK && may_have_index) remove_stale_indexes(writer->file.path);
    status = sw_output_close(&writer->index_output, status, err);
    hts_idx_destroy(writer->index);
    sam_hdr_destroy(writer->header);
    free(writer->index_path.at);
    free(writer);
    return status;
}

void sw_alignment_block_free(sw_alignment_block *block) {
    free(block->records.at);
    free(block->encoded.at);
    free(block->marks.at);
    free(block->scratch.at);
}
