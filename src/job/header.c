#include "job/header.h"

#include "base/error.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

static bool unescape_tabs(sw_text *line, const char *text) {
    for (; *text; text++) {
        const bool escaped = text[0] == '\\' && (text[1] == 't' || text[1] == '\\');
        text += escaped;
        if (!sw_push(line, escaped && *text == 't' ? '\t' : *text)) return false;
    }
    return sw_appendf(line, "%s", "");
}

/* What is wrong with an @RG line, or NULL. */
static const char *fault_of(const char *line) {
    if (strncmp(line, "@RG\t", 4) != 0) return "it must start with @RG and a tab (\\t)";
    for (const char *c = line; *c; c++) {
        if (*c != '\t' && iscntrl((unsigned char)*c)) return "it must be one line of text";
        if (*c == '\t' &&
            !(isalpha((unsigned char)c[1]) && isalnum((unsigned char)c[2]) && c[3] == ':' && c[4] && c[4] != '\t'))
            return "each field must be TAG:VALUE";
    }
    const char *id = strstr(line, "\tID:");
    return !id ? "it has no ID field" : strstr(id + 1, "\tID:") ? "it has two ID fields" : NULL;
}

swathe_status sw_read_group_parse(sw_read_group *group, const char *text, swathe_error *err) {
    if (!text) return SWATHE_OK;
    if (!unescape_tabs(&group->line, text)) return sw_fail_memory(err);
    const char *fault = fault_of(group->line.at);
    if (fault) return sw_fail(err, SWATHE_ERR_ARGUMENT, "-R %.200s: %s", text, fault);
    const char *id = strstr(group->line.at, "\tID:") + 4;
    return sw_appendf(&group->tag, "\tRG:Z:%.*s", (int)strcspn(id, "\t"), id) ? SWATHE_OK : sw_fail_memory(err);
}

void sw_read_group_free(sw_read_group *group) {
    free(group->line.at);
    free(group->tag.at);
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

bool sw_write_header(sw_text *header, const swathe_index *index, const swathe_map_job *job,
                     const sw_read_group *group) {
    bool fits = sw_appendf(header, "@HD\tVN:1.6\tGO:query\n");
    for (uint64_t i = 0, count = swathe_index_describe(index).contigs; i < count && fits; i++) {
        const swathe_contig contig = swathe_index_contig(index, i);
        fits = sw_appendf(header, "@SQ\tSN:%s\tLN:%" PRIu64 "\tM5:%s\n", contig.name, contig.length, contig.md5);
    }
    if (group->line.count) fits = fits && sw_appendf(header, "%s\n", group->line.at);
    fits = fits && sw_appendf(header, "@PG\tID:swathe\tPN:swathe\tVN:%s", swathe_version());
    if (job->command_line) fits = fits && sw_appendf(header, "\tCL:") && append_escaped(header, job->command_line);
    return fits && sw_appendf(header, "\n");
}
