/* A PHYLIP file does not say whether it is interleaved, nor whether a name is a word or ten characters. So each
 * reading is tried, and the header's sizes tell which is right. */
#include "profile/formats.h"

#include "base/error.h"

#include <stdlib.h>

typedef struct {
    size_t rows, columns;
    sw_text text; /* the lines that are not blank, each ending in a NUL */
} body;

bool sw_phylip_header(const char *line, size_t *rows, size_t *columns) {
    size_t *sizes[] = {rows, columns};
    for (int i = 0; i < 2; i++) {
        line = sw_skip_spaces(line);
        const size_t digits = strspn(line, "0123456789");
        if (!digits || digits != sw_word_length(line)) return false;
        *sizes[i] = strtoull(line, NULL, 10);
        line += digits;
    }
    return !line[strspn(line, " \tISis")];
}

static swathe_status gather(sw_line_stream *lines, body *b, swathe_error *err) {
    bool begun = false;
    swathe_status status;
    for (char *line; (status = sw_next_line(lines, &line, err)) == SWATHE_OK && line;) {
        size_t rows, columns;
        if (!*line) continue;
        if (!sw_phylip_header(line, &rows, &columns)) {
            if (!sw_append(&b->text, line, strlen(line) + 1)) return sw_fail_memory(err);
        } else if (begun) {
            lines->again = true;
            break;
        } else b->rows = rows, b->columns = columns, begun = true;
    }
    if (status != SWATHE_OK || !begun || (b->rows && b->text.count)) return status;
    return sw_fail(err, SWATHE_ERR_FORMAT, "there are no sequences");
}

/* Returns the rest of the line, or NULL when out of memory. */
static const char *take_name(sw_draft *draft, const char *line, bool strict) {
    const char *name = sw_skip_spaces(line);
    const char *rest = strict ? line + strnlen(line, SW_PHYLIP_NAME) : name + sw_word_length(name), *end = rest;
    while (end > name && (end[-1] == ' ' || end[-1] == '\t')) end--;
    return sw_draft_add(draft, name, end > name ? (size_t)(end - name) : 0) ? rest : NULL;
}

/* *good is how many of the first rows have the right length. */
static swathe_status read_as(const body *b, bool strict, bool interleaved, sw_draft *draft, size_t *good,
                             swathe_error *err) {
    size_t number = 0, row = 0;
    for (const char *line = b->text.at; line < b->text.at + b->text.count; line += strlen(line) + 1, number++) {
        const bool named = interleaved ? number < b->rows : !number || draft->rows.at[row].letters.count >= b->columns;
        const char *letters = named ? take_name(draft, line, strict) : line;
        if (!letters) return sw_fail_memory(err);
        row = interleaved ? number % b->rows : draft->rows.count - 1;
        if (!sw_append_letters(&draft->rows.at[row].letters, letters)) return sw_fail_memory(err);
    }
    for (*good = 0; *good < draft->rows.count; ++*good) {
        const sw_draft_row *r = &draft->rows.at[*good];
        if (r->letters.count != b->columns)
            return sw_fail(err, SWATHE_ERR_FORMAT, "record %zu (%.80s): it has %zu columns, and the header says %zu",
                           *good + 1, r->name.at, r->letters.count, b->columns);
    }
    if (draft->rows.count == b->rows) return SWATHE_OK;
    return sw_fail(err, SWATHE_ERR_FORMAT, "there are %zu sequences, and the header says %zu", draft->rows.count,
                   b->rows);
}

/* PAML's files have a dot for "as in the first row". If that row has any, they can only be gaps. */
static void spell_out_dots(sw_draft *draft) {
    const sw_text *first = &draft->rows.at->letters;
    if (memchr(first->at, '.', first->count)) return;
    for (size_t r = 1; r < draft->rows.count; r++) {
        char *letters = draft->rows.at[r].letters.at;
        for (size_t k = 0; k < first->count; k++)
            if (letters[k] == '.') letters[k] = first->at[k];
    }
}

swathe_status sw_parse_phylip(sw_line_stream *lines, sw_draft *draft, swathe_error *err) {
    body b = {0};
    swathe_status status = gather(lines, &b, err);
    const bool has_rows = status == SWATHE_OK && b.rows;
    for (size_t reading = 0, most_good = 0; has_rows && reading < 4; reading++) {
        swathe_error reason;
        size_t good = 0;
        sw_draft_free(draft);
        status = read_as(&b, reading & 2, !(reading & 1), draft, &good, &reason);
        if (status == SWATHE_OK) break;
        /* The reading that came furthest is the one to complain of. */
        if (!reading || good > most_good || status == SWATHE_ERR_MEMORY) sw_describe(err, "%s", reason.message);
        if (status == SWATHE_ERR_MEMORY) break;
        most_good = SW_MAX(most_good, good);
    }
    if (has_rows && status == SWATHE_OK) spell_out_dots(draft);
    free(b.text.at);
    return status;
}
