/* The bytes of a file or pipe, inflated if they are gzip. A source is read once and never seeks. */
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

/* The path, or "standard input". */
const char *sw_source_name(const sw_source *source);

/* The share of the file that has been read; negative for a pipe. */
double sw_source_fraction(const sw_source *source);

#endif
