/* Putting an alignment together, and reading one from a source that is already open. */
#ifndef SW_PROFILE_ALIGNMENT_H
#define SW_PROFILE_ALIGNMENT_H

#include "base/array.h"
#include "io/source.h"

#include <swathe/alignment.h>

enum { SW_MOST_COLUMNS = 1 << 28, SW_PHYLIP_NAME = 10 /* characters, where the format is strict */ };

typedef struct {
    sw_text name, letters;
} sw_draft_row;

/* An alignment in the making. Starts zeroed; release it with sw_draft_free. */
typedef struct {
    SW_ARRAY(sw_draft_row) rows;
    sw_text name, accession, description, reference;
} sw_draft;

/* Adds a row without letters. NULL when out of memory. */
sw_draft_row *sw_draft_add(sw_draft *draft, const char *name, size_t length);
void sw_draft_free(sw_draft *draft);

/* Checks the draft and moves its texts to *out. `err` holds just the record and reason, for the caller to say where. */
swathe_status sw_draft_finish(sw_draft *draft, bool aligned, swathe_alignment **out, swathe_error *err);

/* The later of two rows whose names are equal up to the first of `stops`; 0 if none; SIZE_MAX when out of memory. */
size_t sw_repeated_name(const swathe_row *rows, size_t count, const char *stops);

/* The format that the source starts in, or SWATHE_ALIGNMENT_BY_NAME for none of them. Its bytes are left to be read. */
swathe_status sw_alignment_sniff(sw_source *source, swathe_alignment_format *format, swathe_error *err);

/* As swathe_alignment_read. Closes the source, even on failure. */
swathe_status sw_alignment_read_source(sw_source *source, swathe_alignment **out, swathe_error *err);

#endif
