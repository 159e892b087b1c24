/* The bytes of a file or pipe, inflated if they are gzip. A source seeks only if it is narrowed. */
#ifndef SW_IO_SOURCE_H
#define SW_IO_SOURCE_H

#include <swathe/core.h>

typedef struct sw_source sw_source;

/* "-" is standard input. `path` must outlive the source. Opening never waits for a pipe's writer. */
swathe_status sw_source_open(const char *path, sw_source **out, swathe_error *err);
void sw_source_close(sw_source *source);

/* From now on each takes in the other's bytes while it waits for its own, so that one program can feed both through
 * pipes. They must then be read by one thread at a time. Refuses two names for the same file. */
swathe_status sw_source_pair(sw_source *first, sw_source *second, swathe_error *err);

/* Reads up to `room` bytes; *got is 0 only at the end. After SWATHE_ERR_FORMAT, `err` holds just the reason, for the
 * caller to say where. */
swathe_status sw_source_read(sw_source *source, char *into, size_t room, size_t *got, swathe_error *err);

/* Shows the next bytes, followed by zeros if there are too few, and leaves them to be read. Fails as reading does. */
swathe_status sw_source_peek(sw_source *source, char *into, size_t room, swathe_error *err);

/* A place in a plain file, or `skip` bytes into the content of the BGZF block at `offset`. */
typedef struct {
    uint64_t offset;
    size_t skip;
} sw_source_place;

typedef struct {
    sw_source_place begin, end; /* an `end.offset` of UINT64_MAX is the file's end */
} sw_source_range;

/* From now on a plain or BGZF file seems to hold just this range. */
swathe_status sw_source_narrow(sw_source *source, sw_source_range range, swathe_error *err);

/* The descriptor, which the source owns, if it is a regular file; else -1. */
int sw_source_file(const sw_source *source);

/* Whether sw_source_pair has tied it to another. */
bool sw_source_has_partner(const sw_source *source);

/* The path, or "standard input". */
const char *sw_source_name(const sw_source *source);

/* The share of the file that has been read; negative for a pipe. */
double sw_source_fraction(const sw_source *source);

#endif
