#include "profile/alignment.h"

#include "base/error.h"
#include "score/census.h"

#include <stdlib.h>

sw_draft_row *sw_draft_add(sw_draft *draft, const char *name, size_t length) {
    if (!sw_push(&draft->rows, (sw_draft_row){0})) return NULL;
    sw_draft_row *row = &draft->rows.at[draft->rows.count - 1];
    if (!sw_append(&row->name, name, length) || !sw_reserve(&row->letters, 0)) return NULL;
    row->name.at[length] = '\0';
    return row;
}

void sw_draft_free(sw_draft *draft) {
    for (size_t r = 0; r < draft->rows.count; r++) free(draft->rows.at[r].name.at), free(draft->rows.at[r].letters.at);
    free(draft->rows.at);
    free(draft->name.at), free(draft->accession.at), free(draft->description.at), free(draft->reference.at);
    *draft = (sw_draft){0};
}

void swathe_alignment_free(swathe_alignment *a) {
    if (!a) return;
    for (size_t r = 0; r < a->count; r++) free((char *)a->rows[r].name), free(a->rows[r].letters);
    free((char *)a->name), free((char *)a->accession), free((char *)a->description), free((char *)a->reference);
    free(a->rows);
    free(a);
}

typedef struct {
    const char *text;
    size_t length, row;
} key;

static int compare_keys(const void *left, const void *right) {
    const key *a = left, *b = right;
    if (a->length != b->length) return a->length < b->length ? -1 : 1;
    return memcmp(a->text, b->text, a->length);
}

size_t sw_repeated_name(const swathe_row *rows, size_t count, const char *stops) {
    key *keys = malloc((count + 1) * sizeof *keys);
    if (!keys) return SIZE_MAX;
    for (size_t r = 0; r < count; r++) keys[r] = (key){rows[r].name, strcspn(rows[r].name, stops), r};
    qsort(keys, count, sizeof *keys, compare_keys);
    size_t repeated = 0;
    for (size_t r = 1; r < count && !repeated; r++)
        if (compare_keys(keys + r - 1, keys + r) == 0) repeated = SW_MAX(keys[r - 1].row, keys[r].row);
    free(keys);
    return repeated;
}

/* The text is no longer the draft's. */
static char *take_string(sw_text *text) {
    char *string = text->at;
    if (string) string[text->count] = '\0';
    *text = (sw_text){0};
    return string;
}

static inline bool is_allowed(char c) {
    return ((uint8_t)((c | 0x20) - 'a') < 26) | (c == '-') | (c == '.') | (c == '~') | (c == '*') | (c == '?');
}

static swathe_status check_row(const sw_draft *draft, size_t r, bool aligned, swathe_error *err) {
    const sw_draft_row *row = &draft->rows.at[r];
    const char *letters = row->letters.at;
    const size_t length = row->letters.count, columns = draft->rows.at->letters.count;
    if (!row->name.count) return sw_fail(err, SWATHE_ERR_FORMAT, "record %zu has no name", r + 1);
    if (strlen(row->name.at) != row->name.count || strpbrk(row->name.at, "\r\n"))
        return sw_fail(err, SWATHE_ERR_FORMAT, "record %zu (%.80s): its name is not a line of text", r + 1,
                       row->name.at);
    uint8_t faults = 0;
    for (size_t i = 0; i < length; i++) faults |= !is_allowed(letters[i]);
    for (size_t i = 0; faults; i++)
        if (!is_allowed(letters[i]))
            return sw_fail(err, SWATHE_ERR_FORMAT,
                           letters[i] > ' ' && letters[i] < 0x7f
                               ? "record %zu (%.80s): '%c' at position %zu is neither a letter nor a gap"
                               : "record %zu (%.80s): byte 0x%02x at position %zu is neither a letter nor a gap",
                           r + 1, row->name.at, (uint8_t)letters[i], i + 1);
    if (length > SW_MOST_COLUMNS)
        return sw_fail(err, SWATHE_ERR_LIMIT, "record %zu (%.80s): it is past the limit of %d columns", r + 1,
                       row->name.at, SW_MOST_COLUMNS);
    if (aligned && length != columns)
        return sw_fail(err, SWATHE_ERR_FORMAT,
                       "record %zu (%.80s): it has %zu columns and the first (%.80s) has %zu; the rows must be aligned",
                       r + 1, row->name.at, length, draft->rows.at->name.at, columns);
    return SWATHE_OK;
}

static void drop_gaps(sw_text *letters) {
    size_t kept = 0;
    for (size_t i = 0; i < letters->count; i++)
        if (!swathe_is_gap(letters->at[i])) letters->at[kept++] = letters->at[i];
    letters->count = kept;
}

static swathe_status move_rows(sw_draft *draft, bool aligned, swathe_alignment *a, swathe_error *err) {
    enum { ENOUGH_LETTERS = 1000000 };
    sw_census census = {0};
    if (!(a->rows = calloc(draft->rows.count, sizeof *a->rows))) return sw_fail_memory(err);
    for (size_t r = 0, count = draft->rows.count; r < count; r++) {
        sw_draft_row *row = draft->rows.at + r;
        if (!aligned) drop_gaps(&row->letters);
        if (census.letters < ENOUGH_LETTERS) sw_census_add(&census, row->letters.at, row->letters.count);
        a->rows[r] = (swathe_row){row->name.at, take_string(&row->letters)};
        a->count = r + 1;
        row->name = (sw_text){0};
    }
    a->nucleotide = sw_census_is_dna(census);
    const size_t repeated = sw_repeated_name(a->rows, a->count, "");
    if (!repeated) return SWATHE_OK;
    if (repeated >= a->count) return sw_fail_memory(err);
    return sw_fail(err, SWATHE_ERR_FORMAT, "record %zu (%.80s): the name is repeated", repeated + 1,
                   a->rows[repeated].name);
}

swathe_status sw_draft_finish(sw_draft *draft, bool aligned, swathe_alignment **out, swathe_error *err) {
    *out = NULL;
    if (!draft->rows.count) return sw_fail(err, SWATHE_ERR_FORMAT, "there are no sequences");
    for (size_t r = 0; r < draft->rows.count; r++) {
        const swathe_status status = check_row(draft, r, aligned, err);
        if (status != SWATHE_OK) return status;
    }
    const size_t columns = aligned ? draft->rows.at->letters.count : 0;
    if (aligned && draft->reference.at && draft->reference.count != columns)
        return sw_fail(err, SWATHE_ERR_FORMAT, "the RF line has %zu columns and the rows have %zu",
                       draft->reference.count, columns);
    swathe_alignment *a = malloc(sizeof *a);
    if (!a) return sw_fail_memory(err);
    *a = (swathe_alignment){.columns = columns,
                            .name = take_string(&draft->name),
                            .accession = take_string(&draft->accession),
                            .description = take_string(&draft->description),
                            .reference = aligned ? take_string(&draft->reference) : NULL};
    const swathe_status status = move_rows(draft, aligned, a, err);
    if (status == SWATHE_OK) *out = a;
    else swathe_alignment_free(a);
    return status;
}

swathe_status swathe_alignment_create(const swathe_row *rows, size_t count, swathe_alignment **out, swathe_error *err) {
    sw_draft draft = {0};
    bool copied = true;
    *out = NULL;
    for (size_t r = 0; copied && r < count; r++) {
        sw_draft_row *row = sw_draft_add(&draft, rows[r].name, strlen(rows[r].name));
        copied = row && sw_append(&row->letters, rows[r].letters, strlen(rows[r].letters));
    }
    const swathe_status status = copied ? sw_draft_finish(&draft, true, out, err) : sw_fail_memory(err);
    sw_draft_free(&draft);
    return status;
}
