/* An output file that appears whole or not at all: it gets its name only once it is complete.
 * Standard output, pipes and devices are written directly. */
#ifndef SW_IO_OUTPUT_H
#define SW_IO_OUTPUT_H

#include "base/array.h"

#include <swathe/core.h>

/* Starts zeroed. */
typedef struct {
    const char *name; /* for messages; NULL unless open */
    int descriptor;
    char *final_path;   /* NULL when written directly */
    char *partial_path; /* NULL also while the file has no name */
    char alias[32];     /* a path to the open file, for libraries that want one */
} sw_output;

/* NULL or "-" is standard output. `path` must outlive the output. */
swathe_status sw_output_open(sw_output *output, const char *path, swathe_error *err);
swathe_status sw_output_write(sw_output *output, const void *bytes, size_t size, swathe_error *err);

/* Closes the output. If `status`, the outcome of the work so far, is SWATHE_OK, the file gets its name; otherwise it
 * is removed. Returns the outcome of the whole. Safe on an output that is not open. */
swathe_status sw_output_close(sw_output *output, swathe_status status, swathe_error *err);

/* Opens, writes and closes in one step. */
swathe_status sw_output_save(const char *path, const void *bytes, size_t size, swathe_error *err);

/* The same for a text, which it releases. Unless the text is `whole`, it fails as out of memory. */
swathe_status sw_output_save_text(const char *path, sw_text *text, bool whole, swathe_error *err);

/* Refuses an output path that is the same file as `input`. Either may be NULL. */
swathe_status sw_output_check_distinct(const char *path, const char *input, swathe_error *err);

/* Refuses outputs of which two are one file, or one is the input. Any may be NULL. */
swathe_status sw_outputs_check(const char *const *paths, size_t count, const char *input, swathe_error *err);

#endif
