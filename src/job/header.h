/* The SAM header of a job: the index's contigs, and the lines of -R, -H and unaligned input. */
#ifndef SW_JOB_HEADER_H
#define SW_JOB_HEADER_H

#include "job/header_text.h"

#include <swathe/map_files.h>

/* Sets `line`, without an end, from what -R was given. */
swathe_status sw_read_group_parse(const char *text, sw_text *line, swathe_error *err);

/* Appends the lines of -H and -R. Files are read only if `with_files`, since a pipe can be read but once. */
swathe_status sw_gather_given_lines(const swathe_map_job *job, bool with_files, sw_text *given, swathe_error *err);

/* Appends the lines worth keeping from the header of a file of reads. */
swathe_status sw_gather_input_lines(const char *header, const char *file, bool with_read_groups, sw_text *given,
                                    swathe_error *err);

/* All but the @PG line of this run. `flags` may be NULL. */
swathe_status sw_compose_header(const swathe_index *index, const uint8_t *flags, const char *given, bool sorted,
                                sw_text *header, swathe_error *err);

#endif
