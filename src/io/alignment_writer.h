/* Writes alignments as SAM, BAM, CRAM or PAF, and the index of a sorted file. They arrive in blocks, which many threads
 * encode at once and one at a time writes. */
#ifndef SW_IO_ALIGNMENT_WRITER_H
#define SW_IO_ALIGNMENT_WRITER_H

#include "base/array.h"

#include <swathe/output.h>

/* The format that was asked for, or else the one that the path's ending names, in either case; by default SAM. */
swathe_output_format sw_format_of(const swathe_output *output);

typedef struct {
    const char *path; /* as for sw_output_open */
    swathe_output_format format;
    int level;             /* from 0 to 9 */
    const char *header;    /* SAM text, NUL-terminated */
    const char *fasta;     /* the reference, or NULL: CRAM then stores every base */
    const char *last_word; /* added to the last line of SAM once that is known to be the last; or NULL */
    bool sorted;           /* BAM and CRAM files then get an index beside them */
    int threads;           /* for CRAM, which htslib encodes itself */
} sw_alignment_file;

/* A record, as the index of a BAM file sees it. */
typedef struct {
    uint64_t next_offset; /* BGZF's virtual one, from the start of the record's block of records */
    int64_t begin, end;
    int32_t contig;
    bool mapped;
} sw_index_mark;

/* Starts zeroed. */
typedef struct {
    sw_text records; /* in BAM's layout */
    sw_text encoded; /* lines of SAM or PAF that are put here need no encoding */
    SW_ARRAY(sw_index_mark) marks;
    sw_bytes scratch;
} sw_alignment_block;

typedef struct sw_alignment_writer sw_alignment_writer;

/* Writes the header. *out is set even on failure, and must be closed. */
swathe_status sw_alignments_open(const sw_alignment_file *file, sw_alignment_writer **out, swathe_error *err);
swathe_status sw_alignments_encode(const sw_alignment_writer *writer, sw_alignment_block *block, swathe_error *err);
swathe_status sw_alignments_write(sw_alignment_writer *writer, const sw_alignment_block *block, swathe_error *err);

/* Whether it is a file of its own, beside which others can go. */
bool sw_alignments_have_file(const sw_alignment_writer *writer);

/* As sw_output_close; the end marker is written only if `status` is SWATHE_OK. Accepts NULL. */
swathe_status sw_alignments_close(sw_alignment_writer *writer, swathe_status status, swathe_error *err);
void sw_alignment_block_free(sw_alignment_block *block);

#endif
