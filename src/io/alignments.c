#include "io/alignments.h"

#include "base/error.h"
#include "io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <htslib/bgzf.h>
#include <htslib/faidx.h>
#include <htslib/hfile.h>
#include <htslib/sam.h>
#include <stdlib.h>
#include <unistd.h>

enum { BAM_LEVEL = 1, BAM_FIXED_BYTES = 32 };

struct sw_alignment_writer {
    sw_alignment_format format;
    sw_output output;
    int descriptor; /* htslib's own copy of the output's */
    htsFile *file;
    sam_hdr_t *header;
};

sw_alignment_format sw_alignment_format_of(const char *path) {
    const char *ending = path ? strrchr(path, '.') : NULL;
    if (ending && strcasecmp(ending, ".bam") == 0) return SW_FORMAT_BAM;
    return ending && strcasecmp(ending, ".cram") == 0 ? SW_FORMAT_CRAM : SW_FORMAT_SAM;
}

/* Without a reference of ours, htslib would seek one on the network. */
static bool give_reference(htsFile *file, const char *fasta) {
    char *path = fasta ? realpath(fasta, NULL) : NULL;
    faidx_t *readable = path ? fai_load(path) : NULL;
    bool given =
        readable ? hts_set_opt(file, CRAM_OPT_REFERENCE, path) == 0 : hts_set_opt(file, CRAM_OPT_NO_REF, 1) == 0;
    fai_destroy(readable);
    free(path);
    return given;
}

static swathe_status open_with_htslib(sw_alignment_writer *writer, const sw_alignment_file *file, swathe_error *err) {
    const char *name = writer->output.name;
    const bool cram = file->format == SW_FORMAT_CRAM;
    writer->header = sam_hdr_parse(strlen(file->header), file->header);
    if (!writer->header) return sw_fail(err, SWATHE_ERR_FORMAT, "%s: htslib refuses the header", name);
    errno = 0;
    writer->descriptor = dup(writer->output.descriptor);
    hFILE *stream = writer->descriptor < 0 ? NULL : hdopen(writer->descriptor, "w");
    writer->file = stream ? hts_hopen(stream, name, cram ? "wc" : "wb") : NULL;
    if (!writer->file && stream) hclose_abruptly(stream);
    bool ready = writer->file && (!cram || give_reference(writer->file, file->fasta)) &&
                 (!cram || file->threads < 2 || hts_set_threads(writer->file, file->threads) == 0) &&
                 sam_hdr_write(writer->file, writer->header) == 0 && (cram || bgzf_flush(writer->file->fp.bgzf) == 0);
    return ready ? SWATHE_OK : sw_fail_errno(err, name);
}

swathe_status sw_alignments_open(const sw_alignment_file *file, sw_alignment_writer **out, swathe_error *err) {
    sw_alignment_writer *writer = *out = calloc(1, sizeof *writer);
    if (!writer) return sw_fail_memory(err);
    writer->format = file->format;
    swathe_status status = sw_output_open(&writer->output, file->path, err);
    if (status != SWATHE_OK) return status;
    if (file->format != SW_FORMAT_SAM) return open_with_htslib(writer, file, err);
    return sw_output_write(&writer->output, file->header, strlen(file->header), err);
}

/* Parses each line of the block and hands it to `use`, which sets errno if it fails. */
static swathe_status for_each_record(const sw_alignment_writer *writer, sw_alignment_block *block,
                                     bool (*use)(const sw_alignment_writer *, sw_alignment_block *, const bam1_t *),
                                     swathe_error *err) {
    bam1_t *record = bam_init1();
    swathe_status status = record ? SWATHE_OK : sw_fail_memory(err);
    for (char *line = block->sam.at, *end = line + block->sam.count; line < end && status == SWATHE_OK;) {
        size_t length = (size_t)((char *)memchr(line, '\n', (size_t)(end - line)) - line);
        line[length] = '\0';
        errno = 0;
        if (sam_parse1(&(kstring_t){length, length + 1, line}, writer->header, record) < 0 ||
            record->core.n_cigar > UINT16_MAX)
            status = sw_fail(err, SWATHE_ERR_FORMAT, "%s: the record of %.*s cannot be encoded", writer->output.name,
                             (int)strcspn(line, "\t"), line);
        else if (!use(writer, block, record)) status = sw_fail_errno(err, writer->output.name);
        line += length + 1;
    }
    bam_destroy1(record);
    return status;
}

/* htslib lays a record out only for its own stream, which one thread at a time may use. */
static bool append_bam(const sw_alignment_writer *writer, sw_alignment_block *block, const bam1_t *record) {
    (void)writer;
    const bam1_core_t *core = &record->core;
    const uint32_t name_bytes = core->l_qname - core->l_extranul, rest = (uint32_t)record->l_data - core->l_qname;
    const uint32_t fixed[] = {BAM_FIXED_BYTES + name_bytes + rest,
                              (uint32_t)core->tid,
                              (uint32_t)core->pos,
                              (uint32_t)core->bin << 16 | (uint32_t)core->qual << 8 | name_bytes,
                              (uint32_t)core->flag << 16 | core->n_cigar,
                              (uint32_t)core->l_qseq,
                              (uint32_t)core->mtid,
                              (uint32_t)core->mpos,
                              (uint32_t)core->isize};
    return sw_append(&block->records, fixed, sizeof fixed) && sw_append(&block->records, record->data, name_bytes) &&
           sw_append(&block->records, record->data + core->l_qname, rest);
}

swathe_status sw_alignments_encode(const sw_alignment_writer *writer, sw_alignment_block *block, swathe_error *err) {
    if (writer->format != SW_FORMAT_BAM) return SWATHE_OK;
    block->records.count = block->packed.count = 0;
    swathe_status status = for_each_record(writer, block, append_bam, err);
    for (size_t at = 0; at < block->records.count && status == SWATHE_OK; at += BGZF_BLOCK_SIZE) {
        size_t size = BGZF_MAX_BLOCK_SIZE;
        if (!sw_reserve_more(&block->packed, size) ||
            bgzf_compress(block->packed.at + block->packed.count, &size, block->records.at + at,
                          SW_MIN(block->records.count - at, BGZF_BLOCK_SIZE), BAM_LEVEL) != 0)
            return sw_fail_memory(err);
        block->packed.count += size;
    }
    return status;
}

static bool write_cram(const sw_alignment_writer *writer, sw_alignment_block *block, const bam1_t *record) {
    (void)block;
    return sam_write1(writer->file, writer->header, record) >= 0;
}

swathe_status sw_alignments_write(sw_alignment_writer *writer, sw_alignment_block *block, swathe_error *err) {
    if (writer->format == SW_FORMAT_SAM) return sw_output_write(&writer->output, block->sam.at, block->sam.count, err);
    if (writer->format == SW_FORMAT_CRAM) return for_each_record(writer, block, write_cram, err);
    if (bgzf_raw_write(writer->file->fp.bgzf, block->packed.at, block->packed.count) >= 0) return SWATHE_OK;
    return sw_fail_errno(err, writer->output.name);
}

/* Closing always writes the end marker, so after a failure that goes nowhere. */
static void silence(int descriptor) {
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (nowhere < 0) return;
    dup2(nowhere, descriptor);
    close(nowhere);
}

swathe_status sw_alignments_close(sw_alignment_writer *writer, swathe_status status, swathe_error *err) {
    if (!writer) return status;
    if (writer->file && status != SWATHE_OK) silence(writer->descriptor);
    errno = 0;
    if (writer->file && hts_close(writer->file) != 0 && status == SWATHE_OK)
        status = sw_fail_errno(err, writer->output.name);
    status = sw_output_close(&writer->output, status, err);
    sam_hdr_destroy(writer->header);
    free(writer);
    return status;
}

void sw_alignment_block_free(sw_alignment_block *block) {
    free(block->sam.at);
    free(block->records.at);
    free(block->packed.at);
}
