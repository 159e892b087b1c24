/* Looks at the text anywhere in a plain or BGZF file. */
#ifndef SW_IO_WINDOW_H
#define SW_IO_WINDOW_H

#include "base/array.h"
#include "io/source.h"

/* Starts zeroed. */
typedef struct {
    sw_source *source;
    uint64_t size;
    bool is_bgzf;
    bool can_move;  /* false for gzip, and for BGZF without its end marker */
    uint64_t begin; /* the offset in the file at which the text starts */
    sw_text text;   /* NUL-terminated */
} sw_window;

/* `path` names a regular file, and must outlive the window. */
swathe_status sw_window_open(sw_window *window, const char *path, swathe_error *err);
void sw_window_close(sw_window *window);

/* Loads the text between two offsets in the file, and then `extra` bytes more if there are so many. In BGZF, each
 * offset is first moved on to the start of a block. */
swathe_status sw_window_move(sw_window *window, uint64_t begin, uint64_t end, size_t extra, swathe_error *err);

/* Where in the file a byte of the text is. */
swathe_status sw_window_place(const sw_window *window, const char *byte, sw_source_place *out, swathe_error *err);

#endif
