/* Reads entries in the form of prosite.dat. */
#include "base/error.h"
#include "motif/read.h"

#include <stdlib.h>

static bool has_code(const char *line, const char *code) { return strncmp(line, code, 2) == 0 && line[2] == ' '; }

bool sw_starts_prosite(const char *line) { return has_code(line, "ID") || has_code(line, "CC"); }

static bool append_field(sw_text *text, const char *line) {
    line += 2 + strspn(line + 2, SW_BLANKS);
    return sw_appendf(text, "%.*s", (int)strcspn(line, ";"), line);
}

/* Entries without a pattern, which are profiles, are passed over. */
swathe_status sw_read_prosite(sw_line_stream *lines, swathe_motifs *motifs, swathe_error *err) {
    sw_text name = {0}, accession = {0}, pattern = {0};
    char *line;
    bool ok = true;
    swathe_status status;
    while (ok && (status = sw_next_filled_line(lines, &line, err)) == SWATHE_OK && line) {
        if (has_code(line, "ID")) ok = append_field(&name, line);
        else if (has_code(line, "AC")) ok = append_field(&accession, line);
        else if (has_code(line, "PA")) ok = append_field(&pattern, line);
        else if (strcmp(line, "//") == 0) {
            if (pattern.count) {
                const sw_text *first = accession.count ? &accession : name.count ? &name : &pattern;
                swathe_motif *motif = sw_motifs_add(motifs, first->at, strcspn(first->at, SW_BLANKS), 0);
                ok = motif && (motif->pattern = strdup(pattern.at)) &&
                     (!name.count || (motif->alias = strndup(name.at, strcspn(name.at, SW_BLANKS))));
            }
            name.count = accession.count = pattern.count = 0;
        }
    }
    free(name.at), free(accession.at), free(pattern.at);
    if (!ok) return sw_fail_memory(err);
    return status == SWATHE_OK && name.count + pattern.count
               ? sw_fail(err, SWATHE_ERR_FORMAT, "the last entry is cut short: it has no //")
               : status;
}
