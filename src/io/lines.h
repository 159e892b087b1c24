/* Text files: small ones read whole, and any line by line. */
#ifndef SW_IO_LINES_H
#define SW_IO_LINES_H

#include "base/array.h"
#include "io/source.h"

#include <swathe/core.h>

/* Starts zeroed but for `source`, which it borrows; release it with free(stream.buffer.at). */
typedef struct {
    sw_source *source;
    sw_text buffer;
    size_t last, next; /* where those lines start in the buffer */
    uint64_t number;   /* of the last line, from 1 */
    bool again;        /* set it to get the last line once more */
    bool ended, after_return;
} sw_line_stream;

/* Sets *line to the next line, without its end (LF, CRLF or CR) and trailing spaces, or to NULL after the last. It
 * lasts until the next call. Fails as sw_source_read does. */
swathe_status sw_next_line(sw_line_stream *stream, char **line, swathe_error *err);

/* The same, but passes over blank lines, and over the blanks that start a line. */
swathe_status sw_next_filled_line(sw_line_stream *stream, char **line, swathe_error *err);

/* Fills the empty `text` with all such lines of a file of up to 256 MB, each with an LF, and then a NUL. */
swathe_status sw_read_lines(const char *path, sw_text *text, swathe_error *err);

#endif
