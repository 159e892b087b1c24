/* The SAM header of a job. */
#ifndef SW_JOB_HEADER_H
#define SW_JOB_HEADER_H

#include "base/array.h"

#include <swathe/map_files.h>

/* Starts zeroed; both are NUL-terminated, or empty if there is no read group. */
typedef struct {
    sw_text line; /* without its end */
    sw_text tag;  /* "\tRG:Z:id" */
} sw_read_group;

/* `text`, which may be NULL, is what -R was given. */
swathe_status sw_read_group_parse(sw_read_group *group, const char *text, swathe_error *err);
void sw_read_group_free(sw_read_group *group);

/* False when out of memory. */
bool sw_write_header(sw_text *header, const swathe_index *index, const swathe_map_job *job, const sw_read_group *group);

#endif
