/* Reads JASPAR's counts: a header, and a row for each base, with or without its letter and brackets. */
#include "base/error.h"
#include "motif/read.h"
#include "profile/background.h"
#include "score/alphabet.h"

#include <stdlib.h>

typedef struct {
    double counts[SW_BASES][SWATHE_WIDEST_MOTIF + 1];
    size_t width;
    unsigned seen; /* a bit for each base */
} table;

static swathe_status read_row(char *line, int row, table *t, swathe_error *err) {
    const int named = sw_standard_code(sw_alphabet_of(true), *line), base = named < 0 ? row : named;
    const char *closing = strchr(line, '[') ? "]" : "";
    line += named >= 0, line += strspn(line, " \t[|:");
    const size_t width = sw_read_weights(&line, t->counts[base], SWATHE_WIDEST_MOTIF + 1);
    if (width > SWATHE_WIDEST_MOTIF)
        return sw_fail(err, SWATHE_ERR_LIMIT, "a motif may have at most %d columns", SWATHE_WIDEST_MOTIF);
    if (!width || strcmp(line, closing) != 0)
        return sw_fail(err, SWATHE_ERR_FORMAT, "expected JASPAR's row of counts for %c", "ACGT"[base]);
    if (t->seen >> base & 1) return sw_fail(err, SWATHE_ERR_FORMAT, "there is a second row for %c", "ACGT"[base]);
    if (row && width != t->width)
        return sw_fail(err, SWATHE_ERR_FORMAT, "expected %zu counts, as above, but found %zu", t->width, width);
    t->width = width, t->seen |= 1U << base;
    return SWATHE_OK;
}

static swathe_status add_table(const table *t, swathe_motif *motif, swathe_error *err) {
    if (!motif) return sw_fail_memory(err);
    motif->profile.letters = sw_sorted_letters(true);
    for (size_t j = 0; j < t->width; j++) {
        double *frequencies = motif->profile.columns[j].frequencies;
        for (size_t a = 0; a < SW_BASES; a++) frequencies[a] = t->counts[a][j], motif->profile.background[a] = 0.25;
        const double total = sw_normalise(frequencies, SW_BASES);
        if (!total)
            return sw_fail(err, SWATHE_ERR_FORMAT, "column %zu of motif %.100s has no counts", j + 1, motif->name);
        motif->weight += total / (double)t->width;
    }
    if (motif->weight < 1.5) motif->weight = SW_USUAL_SITES; /* they are frequencies */
    return SWATHE_OK;
}

static swathe_status read_motif(sw_line_stream *lines, const char *title, bool titled, swathe_motifs *motifs,
                                swathe_error *err) {
    table t = {0};
    for (int row = 0; row < SW_BASES; row++) {
        char *line;
        swathe_status status = sw_next_filled_line(lines, &line, err);
        if (status == SWATHE_OK && (!line || *line == '>'))
            return sw_fail(err, SWATHE_ERR_FORMAT, "motif %.100s ends after %d of its 4 rows", title, row);
        if (status != SWATHE_OK || (status = read_row(line, row, &t, err)) != SWATHE_OK) return status;
    }
    return add_table(&t,
                     titled ? sw_add_named_motif(motifs, title, t.width)
                            : sw_motifs_add(motifs, title, strcspn(title, "\t\n"), t.width),
                     err);
}

swathe_status sw_read_jaspar(sw_line_stream *lines, const char *name, swathe_motifs *motifs, swathe_error *err) {
    char *line;
    swathe_status status;
    while ((status = sw_next_filled_line(lines, &line, err)) == SWATHE_OK && line) {
        if (*line == '#') continue;
        const bool titled = *line == '>';
        if (!titled && motifs->count) return sw_fail(err, SWATHE_ERR_FORMAT, "expected '>' after a motif's 4 rows");
        lines->again = !titled;
        char *title = strdup(titled ? line + 1 : name);
        status = title ? read_motif(lines, title, titled, motifs, err) : sw_fail_memory(err);
        free(title);
        if (status != SWATHE_OK) break;
    }
    return status;
}
