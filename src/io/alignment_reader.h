/* Reads the records of SAM, BAM or CRAM, in BAM's layout. */
#ifndef SW_IO_ALIGNMENT_READER_H
#define SW_IO_ALIGNMENT_READER_H

#include "io/bam.h"
#include "io/source.h"

typedef struct sw_alignment_reader sw_alignment_reader;

/* If the source holds SAM with a header, BAM or CRAM, reads that header and sets *out; the reader must be closed, even
 * on failure, before the source is. Otherwise *out is NULL and the source is as it was. `fasta` may be NULL; CRAM that
 * has contigs needs it. */
swathe_status sw_alignment_reader_try(sw_source *source, const char *fasta, sw_alignment_reader **out,
                                      swathe_error *err);
void sw_alignment_reader_close(sw_alignment_reader *reader);

/* Whole lines, NUL-terminated. */
const char *sw_alignment_reader_header(const sw_alignment_reader *reader);

/* Sets *record, which is sound and lasts until the next call, or is NULL at the end. The caller may change it. */
swathe_status sw_alignment_reader_next(sw_alignment_reader *reader, sw_bam **record, swathe_error *err);

/* How many records it has given. */
uint64_t sw_alignment_reader_count(const sw_alignment_reader *reader);

#endif
