/* Reads PHYLIP's matrices of distances. A row starts on a new line and may be wrapped. Its name may hold spaces and
 * numbers, so the name is what is left of the first line once the row has all the values that it needs. */
#include "base/error.h"
#include "io/lines.h"
#include "phylo/taxa.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

enum { PEEK = 4096, EXACT_DIGITS = 15 };
static const char BLANKS[] = " \t";

typedef enum { LOWER, LOWER_WITH_DIAGONAL, SQUARE } shape;

typedef struct {
    sw_line_stream lines;
    shape shape;
    sw_text name;            /* all that stands before the numbers that end a row's first line */
    SW_ARRAY(double) values; /* those numbers, and those of the next lines */
} parser;

swathe_status sw_is_matrix(sw_source *source, bool *is, swathe_error *err) {
    char head[PEEK + 1] = "";
    const swathe_status status = sw_source_peek(source, head, PEEK, err);
    const char *at = head + strspn(head, "\xef\xbb\xbf \t\r\n"), *end = at + strspn(at, "0123456789");
    *is = end > at && strchr("\r\n", end[strspn(end, BLANKS)]);
    return status;
}

static bool is_blank(char c) { return c == ' ' || c == '\t'; }

static char *skip_blanks(char *at) {
    while (is_blank(*at)) at++;
    return at;
}

static char *parse_rare_value(char *word, double *value) {
    char *end = word + strcspn(word, BLANKS), *parsed = end;
    if (end - word == 2 && strncasecmp(word, "NA", 2) == 0) *value = NAN;
    else if (end - word == 9 && strncasecmp(word, "saturated", 9) == 0) *value = INFINITY;
    else *value = strtod(word, &parsed);
    return parsed == end ? end : NULL;
}

/* Returns the end of the word if it is a number, and else NULL. strtod would take longer than the whole tree. */
static char *parse_value(char *word, double *value) {
    static const double units[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    uint64_t digits = 0;
    char *at = word;
    for (; (unsigned)(*at - '0') < 10; at++) digits = 10 * digits + (unsigned)(*at - '0');
    const ptrdiff_t whole = at - word;
    const char *fraction = at += *at == '.';
    for (; (unsigned)(*at - '0') < 10; at++) digits = 10 * digits + (unsigned)(*at - '0');
    if (!whole || whole + (at - fraction) > EXACT_DIGITS || (*at && !is_blank(*at)))
        return parse_rare_value(word, value);
    *value = (double)(int64_t)digits / units[at - fraction];
    return at;
}

/* Adds the numbers from *at on, and leaves it at the end or at a word that is none. False when out of memory. */
static bool take_values(parser *p, char **at) {
    double value;
    for (char *end; *(*at = skip_blanks(*at)) && (end = parse_value(*at, &value)); *at = end)
        if (!sw_push(&p->values, value)) return false;
    return true;
}

/* A first row is square if something follows its zero. */
static shape shape_of(const parser *p, size_t count) {
    for (size_t i = 0; i < p->values.count; i++)
        if (p->values.at[i] == 0) return i + 1 < p->values.count ? SQUARE : LOWER_WITH_DIAGONAL;
    return p->values.count >= count ? SQUARE : LOWER;
}

/* A word that is no number hides the first row's shape, but the second has its zero where a square's would be. */
static bool looks_square(const parser *p, size_t count) {
    return count > 2 && p->values.count >= count - 1 && p->values.at[p->values.count - (count - 1)] == 0;
}

/* Keeps in p->name the line up to its closing numbers, and as many of those as a name can be thought to have. */
static bool take_first_line(parser *p, char *line, size_t *name_length) {
    enum { NUMBERS_IN_NAME = 256 }; /* bytes */
    char *at = line;
    do {
        at += strcspn(at, BLANKS);
        *name_length = (size_t)(at - line), p->values.count = 0;
        if (!take_values(p, &at)) return false;
    } while (*at);
    p->name.count = 0;
    return sw_append(&p->name, line, SW_MIN((size_t)(at - line), *name_length + NUMBERS_IN_NAME)) &&
           sw_push(&p->name, '\0');
}

static swathe_status fail_row(const parser *p, size_t row, size_t needed, swathe_error *err) {
    const char *name = p->name.at;
    return sw_fail(err, SWATHE_ERR_FORMAT, "row %zu (%.*s): expected %zu distances%s, but found %zu%s", row + 1,
                   (int)SW_MIN(strcspn(name, BLANKS), 200), name, needed,
                   p->shape == SQUARE ? "" : " as in a lower triangle", p->values.count,
                   strpbrk(name, ",;") ? "; they need spaces between them, and decimal points" : "");
}

static swathe_status read_row(parser *p, sw_taxa *taxa, size_t row, swathe_error *err) {
    const size_t count = taxa->distances.count;
    char *line;
    size_t length;
    swathe_status status = sw_next_filled_line(&p->lines, &line, err);
    if (status != SWATHE_OK) return status;
    if (!line) return sw_fail(err, SWATHE_ERR_FORMAT, "the matrix ends after %zu of its %zu rows", row, count);
    if (!take_first_line(p, line, &length)) return sw_fail_memory(err);
    if (row == 0) p->shape = shape_of(p, count);
    const size_t needed = p->shape == SQUARE ? count : row + (p->shape == LOWER_WITH_DIAGONAL);
    while (p->values.count < needed) {
        if ((status = sw_next_filled_line(&p->lines, &line, err)) != SWATHE_OK) return status;
        if (line && !take_values(p, &line)) return sw_fail_memory(err);
        if (!line || *line) return fail_row(p, row, needed, err);
    }
    const size_t surplus = p->values.count - needed;
    if (row == 1 && p->shape == LOWER && looks_square(p, count))
        return sw_fail(err, SWATHE_ERR_FORMAT, "row 1 (%.80s): expected %zu distances, such as 3, 0.25 or NA",
                       taxa->rows[0].name, count);
    for (size_t k = 0; k < surplus; k++) {
        const char *word = skip_blanks(p->name.at + length), *end = word + strcspn(word, BLANKS);
        /* A triangle has no symmetry to show up a distance too many, so its names may end only in whole numbers. */
        if (word == end || (p->shape != SQUARE && memchr(word, '.', (size_t)(end - word))))
            return fail_row(p, row, needed, err);
        length = (size_t)(end - p->name.at);
    }
    status = sw_taxa_name(taxa, row, p->name.at, length, err);
    return status == SWATHE_OK ? sw_taxa_set_row(taxa, row, p->values.at + surplus, needed, p->shape == SQUARE, err)
                               : status;
}

swathe_status sw_taxa_read(sw_source *source, const swathe_observer *observer, sw_taxa *taxa, swathe_error *err) {
    parser p = {.lines.source = source};
    char *line = NULL;
    swathe_status status = sw_reserve(&p.values, 1) ? sw_next_filled_line(&p.lines, &line, err) : sw_fail_memory(err);
    if (status == SWATHE_OK) status = sw_taxa_init(taxa, line ? strtoull(line, NULL, 10) : 0, err);
    for (size_t row = 0; status == SWATHE_OK && row < taxa->distances.count; row++) {
        status = sw_report(observer, (swathe_progress){"reading", "rows", row, sw_source_fraction(source)}, err);
        if (status == SWATHE_OK) status = read_row(&p, taxa, row, err);
    }
    if (status == SWATHE_OK) status = sw_next_filled_line(&p.lines, &line, err);
    if (status == SWATHE_OK && line)
        status = sw_fail(err, SWATHE_ERR_FORMAT, "line %llu: there is more after the matrix's %zu rows",
                         (unsigned long long)p.lines.number, taxa->distances.count);
    free(p.lines.buffer.at), free(p.name.at), free(p.values.at);
    return status;
}
