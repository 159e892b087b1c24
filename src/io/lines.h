/* Small text files, read whole. */
#ifndef SW_IO_LINES_H
#define SW_IO_LINES_H

#include "base/array.h"

#include <swathe/core.h>

/* Fills the empty `text` from a file, plain or gzipped, of up to 256 MB. Each CR becomes an LF, a byte
 * order mark is dropped, and a NUL follows. */
swathe_status sw_read_lines(const char *path, sw_text *text, swathe_error *err);

#endif
