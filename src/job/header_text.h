/* The text of a SAM header: walking its lines and fields, and the changes that both mapping and merging make. */
#ifndef SW_JOB_HEADER_TEXT_H
#define SW_JOB_HEADER_TEXT_H

#include "base/array.h"

/* Part of a text. `at` is NULL if there is none. */
typedef struct {
    const char *at;
    int length;
} sw_span;

static inline bool sw_spans_equal(sw_span a, sw_span b) {
    return a.length == b.length && (!a.length || memcmp(a.at, b.at, (size_t)a.length) == 0);
}

static inline sw_span sw_span_of(const char *text) { return (sw_span){text, (int)strlen(text)}; }

/* The first line, from `from` on, that starts with `start`, such as "@RG"; without its end. `from` may be NULL. */
sw_span sw_header_line(const char *from, const char *start);

#define SW_FOR_EACH_LINE(line, text, start)                                                                            \
    for (sw_span line = sw_header_line(text, start); (line).at;                                                        \
         (line) = sw_header_line((line).at + (line).length, start))

/* The value of a line's field, such as "ID". */
sw_span sw_header_field(sw_span line, const char *tag);

/* The line of a kind that has this ID. */
sw_span sw_header_find(const char *text, const char *start, sw_span id);

/* These append lines, keep a NUL after them, and return false when out of memory. */
bool sw_header_add(sw_text *header, sw_span line);

/* The @HD line `given`, or ours if there is none, changed if need be to say what order the records have. */
bool sw_header_add_order(sw_text *header, sw_span given, bool sorted);

/* swathe's @PG line, with an ID of its own, after any others. `command_line` may be NULL. */
bool sw_header_add_program(sw_text *header, const char *command_line);

#endif
