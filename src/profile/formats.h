/* The parsers of the formats that are read line by line. Each fills an empty draft with the next alignment, and leaves
 * it empty at the end of the input. `err` holds just the reason, for the caller to say where. */
#ifndef SW_PROFILE_FORMATS_H
#define SW_PROFILE_FORMATS_H

#include "io/lines.h"
#include "profile/alignment.h"

swathe_status sw_parse_clustal(sw_line_stream *lines, sw_draft *draft, swathe_error *err);
swathe_status sw_parse_stockholm(sw_line_stream *lines, sw_draft *draft, swathe_error *err);
swathe_status sw_parse_phylip(sw_line_stream *lines, sw_draft *draft, swathe_error *err);

/* Whether the line is PHYLIP's first: two numbers, and perhaps option letters. */
bool sw_phylip_header(const char *line, size_t *rows, size_t *columns);

static inline const char *sw_skip_spaces(const char *text) { return text + strspn(text, " \t"); }
static inline size_t sw_word_length(const char *text) { return strcspn(text, " \t"); }

/* Appends all but the spaces. False when out of memory. */
static inline bool sw_append_letters(sw_text *letters, const char *text) {
    for (size_t length; *(text = sw_skip_spaces(text)); text += length)
        if (!sw_append(letters, text, length = sw_word_length(text))) return false;
    return true;
}

#endif
