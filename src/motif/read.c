/* Tells the formats of motifs apart, and reads PROSITE's. */
#include "motif/read.h"

#include "base/error.h"
#include "io/path.h"

#include <inttypes.h>
#include <stdlib.h>

static const char BLANKS[] = " \t";

size_t sw_read_weights(char **at, double *weights, size_t most) {
    size_t count = 0;
    for (char *end; count < most; count++, *at = end + strspn(end, BLANKS)) {
        const double weight = strtod(*at, &end);
        if (end == *at || !strchr(" \t]", *end) || !(weight >= 0 && weight < 1e15)) break;
        weights[count] = weight;
    }
    return count;
}

swathe_motif *sw_add_named_motif(swathe_motifs *motifs, const char *words, size_t width) {
    const char *name = words + strspn(words, BLANKS), *end = name + strcspn(name, BLANKS);
    const char *alias = end + strspn(end, BLANKS);
    swathe_motif *motif = sw_motifs_add(motifs, name, (size_t)(end - name), width);
    return motif && (!*alias || (motif->alias = strndup(alias, strcspn(alias, BLANKS)))) ? motif : NULL;
}

static bool has_code(const char *line, const char *code) { return strncmp(line, code, 2) == 0 && line[2] == ' '; }

static bool append_field(sw_text *text, const char *line) {
    line += 2 + strspn(line + 2, BLANKS);
    return sw_appendf(text, "%.*s", (int)strcspn(line, ";"), line);
}

/* Entries without a pattern, which are profiles, are passed over. */
static swathe_status read_prosite(sw_line_stream *lines, swathe_motifs *motifs, swathe_error *err) {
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
                swathe_motif *motif = sw_motifs_add(motifs, first->at, strcspn(first->at, BLANKS), 0);
                ok = motif && (motif->pattern = strdup(pattern.at)) &&
                     (!name.count || (motif->alias = strndup(name.at, strcspn(name.at, BLANKS))));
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

static swathe_status read_any(sw_line_stream *lines, const char *path, swathe_motifs *motifs, swathe_error *err) {
    char *line;
    swathe_status status;
    do status = sw_next_filled_line(lines, &line, err);
    while (status == SWATHE_OK && line && strchr("#*", *line));
    if (status != SWATHE_OK || !line) return status;
    lines->again = true;
    if (has_code(line, "ID") || has_code(line, "CC")) return read_prosite(lines, motifs, err);
    if (strchr(">0123456789", *line) || (strchr("ACGTacgt", *line) && strchr(" \t[|:", line[1])))
        return sw_read_jaspar(lines, sw_file_name(path), motifs, err);
    return sw_read_meme(lines, motifs, err);
}

swathe_status swathe_motifs_read(const char *path, swathe_motifs **out, swathe_error *err) {
    sw_line_stream lines = {0};
    swathe_error reason;
    *out = NULL;
    swathe_status status = sw_source_open(path, &lines.source, err);
    if (status != SWATHE_OK) return status;
    swathe_motifs *motifs = calloc(1, sizeof *motifs);
    status = motifs ? read_any(&lines, path, motifs, &reason) : sw_fail_memory(&reason);
    const char *name = sw_source_name(lines.source);
    if (status == SWATHE_ERR_FORMAT || status == SWATHE_ERR_LIMIT)
        sw_describe(err, "%s: line %" PRIu64 ": %s", name, SW_MAX(lines.number, 1), reason.message);
    else if (status != SWATHE_OK) sw_describe(err, "%s", reason.message);
    else if (!motifs->count)
        status =
            sw_fail(err, SWATHE_ERR_FORMAT, "%s: there are no motifs in the format of MEME, JASPAR or PROSITE", name);
    sw_source_close(lines.source), free(lines.buffer.at);
    return sw_motifs_finish(motifs, status, out);
}
