/* Tells the formats of motifs apart, and holds what their readers share. */
#include "motif/read.h"

#include "base/error.h"
#include "io/path.h"

#include <inttypes.h>
#include <stdlib.h>

size_t sw_read_weights(char **at, double *weights, size_t most) {
    size_t count = 0;
    for (char *end; count < most; count++, *at = end + strspn(end, SW_BLANKS)) {
        const double weight = strtod(*at, &end);
        if (end == *at || !strchr(" \t]", *end) || !(weight >= 0 && weight < 1e15)) break;
        weights[count] = weight;
    }
    return count;
}

swathe_motif *sw_add_named_motif(swathe_motifs *motifs, const char *words, size_t width) {
    const char *name = words + strspn(words, SW_BLANKS), *end = name + strcspn(name, SW_BLANKS);
    const char *alias = end + strspn(end, SW_BLANKS);
    swathe_motif *motif = sw_motifs_add(motifs, name, (size_t)(end - name), width);
    return motif && (!*alias || (motif->alias = strndup(alias, strcspn(alias, SW_BLANKS)))) ? motif : NULL;
}

static swathe_status read_any(sw_line_stream *lines, const char *path, swathe_motifs *motifs, swathe_error *err) {
    char *line;
    swathe_status status;
    do status = sw_next_filled_line(lines, &line, err);
    while (status == SWATHE_OK && line && strchr("#*", *line));
    if (status != SWATHE_OK || !line) return status;
    lines->again = true;
    if (sw_starts_prosite(line)) return sw_read_prosite(lines, motifs, err);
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
