/* What a read brings along for its records: the tags of a FASTQ comment, or of an unaligned BAM record. */
#ifndef SW_JOB_INPUT_EXTRAS_H
#define SW_JOB_INPUT_EXTRAS_H

#include "base/arena.h"
#include "io/bam.h"

#include <swathe/core.h>

typedef struct {
    const uint8_t *tags; /* in BAM's layout */
    uint32_t size;
    bool failed_checks; /* the flag 0x200 */
} sw_extras;

/* Starts zeroed but for `has_read_group`. Tags that swathe writes itself, and repeats of a tag, are left out. */
typedef struct {
    bool has_read_group; /* so RG is one of those */
    sw_arena memory;     /* of the tags */
    sw_text line, rest;
    sam_hdr_t *no_header;
    bam1_t *parsed;
} sw_extras_maker;

/* Well-formed tags stay tags, and any other text goes in CO. After SWATHE_ERR_FORMAT, `reason` says why. */
swathe_status sw_extras_of_comment(sw_extras_maker *maker, const char *comment, size_t length, sw_extras *out,
                                   swathe_error *reason);

/* Also leaves out the tags that describe an earlier alignment. */
swathe_status sw_extras_of_record(sw_extras_maker *maker, const sw_bam *record, sw_extras *out, swathe_error *reason);
void sw_extras_maker_free(sw_extras_maker *maker);

/* Appends each tag as SAM text, after a tab. False when out of memory. */
bool sw_extras_as_text(sw_text *out, sw_extras extras);

#endif
