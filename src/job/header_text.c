#include "job/header_text.h"

#include <swathe/core.h>

#include <ctype.h>
#include <stdio.h>

enum { FIELD_HEAD = 4 }; /* a tab, the tag and a colon */

sw_span sw_header_line(const char *from, const char *start) {
    for (const char *end; from && *from; from = end + (*end == '\n')) {
        end = strchrnul(from, '\n');
        if (end > from && strncmp(from, start, strlen(start)) == 0) return (sw_span){from, (int)(end - from)};
    }
    return (sw_span){0};
}

sw_span sw_header_field(sw_span line, const char *tag) {
    const char head[FIELD_HEAD] = {'\t', tag[0], tag[1], ':'};
    const char *field = line.at ? memmem(line.at, (size_t)line.length, head, sizeof head) : NULL;
    return field ? (sw_span){field + FIELD_HEAD, (int)strcspn(field + FIELD_HEAD, "\t\n")} : (sw_span){0};
}

sw_span sw_header_find(const char *text, const char *start, sw_span id) {
    SW_FOR_EACH_LINE(line, text, start) {
        if (sw_spans_equal(sw_header_field(line, "ID"), id)) return line;
    }
    return (sw_span){0};
}

bool sw_header_add(sw_text *header, sw_span line) { return sw_appendf(header, "%.*s\n", line.length, line.at); }

static bool tells_order(const char *field) {
    return strncmp(field, "\tSO:", FIELD_HEAD) == 0 || strncmp(field, "\tGO:", FIELD_HEAD) == 0 ||
           strncmp(field, "\tSS:", FIELD_HEAD) == 0;
}

bool sw_header_add_order(sw_text *header, sw_span given, bool sorted) {
    const bool claims_sorted = sw_spans_equal(sw_header_field(given, "SO"), sw_span_of("coordinate"));
    if (given.at && claims_sorted == sorted) return sw_header_add(header, given);
    const char *field = given.at ? given.at : "@HD\tVN:1.6";
    bool fits = true;
    for (size_t length; fits && *field && *field != '\n'; field += length) {
        length = 1 + strcspn(field + 1, "\t\n");
        if (!tells_order(field)) fits = sw_append(header, field, length);
    }
    return fits && sw_appendf(header, "\t%s\n", sorted ? "SO:coordinate" : "GO:query");
}

/* Tabs and line ends would start another field or line. */
static bool append_escaped(sw_text *header, const char *text) {
    bool fits = true;
    for (; *text && fits; text++) {
        if (*text == '\t' || *text == '\n') fits = sw_append(header, *text == '\t' ? "\\t" : "\\n", 2);
        else fits = sw_push(header, iscntrl((unsigned char)*text) ? '?' : *text);
    }
    return fits;
}

bool sw_header_add_program(sw_text *header, const char *command_line) {
    char id[32] = "swathe";
    for (int i = 1; sw_header_find(header->at, "@PG", sw_span_of(id)).at; i++) snprintf(id, sizeof id, "swathe.%d", i);
    sw_span previous = {0};
    SW_FOR_EACH_LINE(line, header->at, "@PG") { previous = sw_header_field(line, "ID"); }
    bool fits = sw_appendf(header, "@PG\tID:%s\tPN:swathe%s%.*s\tVN:%s", id, previous.at ? "\tPP:" : "",
                           previous.length, previous.at ? previous.at : "", swathe_version());
    if (command_line) fits = fits && sw_appendf(header, "\tCL:") && append_escaped(header, command_line);
    return fits && sw_appendf(header, "\n");
}
