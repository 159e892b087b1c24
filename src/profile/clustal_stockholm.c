/* Clustal and Stockholm: blocks of lines with a name and letters, the same names in each block. */
#include "profile/formats.h"

#include "base/error.h"

#include <search.h>
#include <stdlib.h>
#include <strings.h>

typedef struct {
    sw_draft *draft;
    size_t next_row;
    bool past_first_block, after_break;
} blocks;

static bool is_named(const sw_draft_row *row, const char *name, size_t length) {
    return row->name.count == length && memcmp(row->name.at, name, length) == 0;
}

static swathe_status take_row(blocks *b, const char *line, uint64_t number, swathe_error *err) {
    sw_draft *draft = b->draft;
    const size_t length = sw_word_length(line);
    if (b->after_break && b->next_row == draft->rows.count && b->next_row && is_named(draft->rows.at, line, length))
        b->past_first_block = true, b->next_row = 0;
    b->after_break = false;
    if (!b->past_first_block && !sw_draft_add(draft, line, length)) return sw_fail_memory(err);
    if (b->next_row == draft->rows.count || !is_named(&draft->rows.at[b->next_row], line, length))
        return sw_fail(err, SWATHE_ERR_FORMAT, "line %llu (%.*s): this block's names differ from the first block's",
                       (unsigned long long)number, (int)SW_MIN(length, 80), line);
    return sw_append_letters(&draft->rows.at[b->next_row++].letters, line + length) ? SWATHE_OK : sw_fail_memory(err);
}

/* ClustalW can end a line with the count of letters so far. */
static void drop_count(char *line) {
    char *end = line + strlen(line);
    while (end > line && end[-1] >= '0' && end[-1] <= '9') end--;
    if (end > line && (end[-1] == ' ' || end[-1] == '\t')) *end = '\0';
}

swathe_status sw_parse_clustal(sw_line_stream *lines, sw_draft *draft, swathe_error *err) {
    blocks b = {.draft = draft};
    bool past_header = false;
    swathe_status status;
    for (char *line; (status = sw_next_line(lines, &line, err)) == SWATHE_OK && line;) {
        if (!line[strspn(line, " \t*:.")]) b.after_break = true;
        else if (!past_header) past_header = true;
        else if (drop_count(line), (status = take_row(&b, sw_skip_spaces(line), lines->number, err)) != SWATHE_OK)
            break;
    }
    return status;
}

/* What follows `word` at the start of `text`, or NULL if it is not there. */
static const char *after_word(const char *text, const char *word) {
    const size_t length = text ? sw_word_length(text) : 0;
    return length == strlen(word) && strncasecmp(text, word, length) == 0 ? sw_skip_spaces(text + length) : NULL;
}

static bool add_words(sw_text *text, const char *words) {
    return !words || !*words || sw_appendf(text, text->count ? " %s" : "%s", words);
}

/* `described` gets a row for each DE line of a sequence, with the description as its letters. */
static bool take_markup(const char *line, sw_draft *draft, sw_draft *described) {
    const char *file = after_word(line, "#=GF"), *sequence = after_word(line, "#=GS");
    const char *reference = after_word(after_word(line, "#=GC"), "RF");
    const char *description = sequence ? after_word(sw_skip_spaces(sequence + sw_word_length(sequence)), "DE") : NULL;
    if (reference) return sw_append_letters(&draft->reference, reference);
    if (description) {
        sw_draft_row *row = sw_draft_add(described, sequence, sw_word_length(sequence));
        return row && add_words(&row->letters, description);
    }
    return add_words(&draft->name, after_word(file, "ID")) && add_words(&draft->accession, after_word(file, "AC")) &&
           add_words(&draft->description, after_word(file, "DE"));
}

static int compare_first_words(const void *left, const void *right) {
    const char *a = ((const sw_draft_row *)left)->name.at, *b = ((const sw_draft_row *)right)->name.at;
    const size_t a_length = sw_word_length(a), b_length = sw_word_length(b);
    return a_length != b_length ? (a_length < b_length ? -1 : 1) : memcmp(a, b, a_length);
}

static void keep_row(void *row) { (void)row; }

static bool describe_rows(sw_draft *draft, const sw_draft *described) {
    void *by_name = NULL;
    bool fits = true;
    for (size_t r = 0; fits && described->rows.count && r < draft->rows.count; r++)
        fits = tsearch(&draft->rows.at[r], &by_name, compare_first_words);
    for (size_t d = 0; fits && d < described->rows.count; d++) {
        const sw_draft_row *description = &described->rows.at[d];
        sw_draft_row **row = tfind(description, &by_name, compare_first_words);
        if (row && description->letters.count) fits = add_words(&(*row)->name, description->letters.at);
    }
    tdestroy(by_name, keep_row);
    return fits;
}

static swathe_status take_record(sw_line_stream *lines, sw_draft *draft, sw_draft *described, swathe_error *err) {
    blocks b = {.draft = draft};
    bool begun = false;
    swathe_status status;
    for (char *raw; (status = sw_next_line(lines, &raw, err)) == SWATHE_OK && raw;) {
        const char *line = sw_skip_spaces(raw);
        if (strcmp(line, "//") == 0)
            return draft->rows.count ? SWATHE_OK : sw_fail(err, SWATHE_ERR_FORMAT, "there are no sequences");
        begun |= *line != '\0';
        if (draft->rows.count && after_word(after_word(line, "#"), "STOCKHOLM")) break;
        if (!*line) b.after_break = true;
        else if (*line != '#') status = take_row(&b, line, lines->number, err);
        else if (!take_markup(line, draft, described)) status = sw_fail_memory(err);
        if (status != SWATHE_OK) break;
    }
    if (status != SWATHE_OK || !begun) return status;
    return sw_fail(err, SWATHE_ERR_FORMAT, "line %llu: the alignment is cut off: there is no '//' at its end",
                   (unsigned long long)lines->number);
}

swathe_status sw_parse_stockholm(sw_line_stream *lines, sw_draft *draft, swathe_error *err) {
    sw_draft described = {0};
    swathe_status status = take_record(lines, draft, &described, err);
    if (status == SWATHE_OK && !describe_rows(draft, &described)) status = sw_fail_memory(err);
    sw_draft_free(&described);
    return status;
}
