/* Writes alignment records as SAM, BAM or CRAM. They arrive as blocks of SAM text, which many threads encode at once
 * and one at a time writes. */
#ifndef SW_IO_ALIGNMENTS_H
#define SW_IO_ALIGNMENTS_H

#include "base/array.h"

#include <swathe/core.h>

typedef enum { SW_FORMAT_SAM, SW_FORMAT_BAM, SW_FORMAT_CRAM } sw_alignment_format;

/* By the name's ending, in either case; SAM for NULL. */
sw_alignment_format sw_alignment_format_of(const char *path);

typedef struct {
    const char *path; /* as for sw_output_open */
    sw_alignment_format format;
    const char *header; /* SAM text, NUL-terminated */
    const char *fasta;  /* the reference, or NULL: CRAM then stores every base */
    int threads;        /* for CRAM, which htslib encodes itself */
} sw_alignment_file;

/* Starts zeroed. */
typedef struct {
    sw_text sam;             /* whole lines; encoding spoils them */
    sw_text records, packed; /* BAM's, before and after compression */
} sw_alignment_block;

typedef struct sw_alignment_writer sw_alignment_writer;

/* Writes the header. *out is set even on failure, and must be closed. */
swathe_status sw_alignments_open(const sw_alignment_file *file, sw_alignment_writer **out, swathe_error *err);
swathe_status sw_alignments_encode(const sw_alignment_writer *writer, sw_alignment_block *block, swathe_error *err);
swathe_status sw_alignments_write(sw_alignment_writer *writer, sw_alignment_block *block, swathe_error *err);

/* As sw_output_close; the end marker is written only if `status` is SWATHE_OK. Accepts NULL. */
swathe_status sw_alignments_close(sw_alignment_writer *writer, swathe_status status, swathe_error *err);
void sw_alignment_block_free(sw_alignment_block *block);

#endif
