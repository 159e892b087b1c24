/* MEME's minimal text format, and the table of sites. */
#include "base/error.h"
#include "io/output.h"
#include "io/table.h"
#include "motif/motifs.h"

#include <math.h>

static bool put_frequency(sw_text *text, double value) {
    char cell[SW_CELL_ROOM] = " ";
    return sw_append(text, cell, (size_t)(sw_put_measure(cell + 1, value) - cell));
}

static bool put_header(sw_text *text, const swathe_motifs *motifs) {
    const swathe_column_profile *profile = &motifs->at[0].profile;
    bool ok = sw_appendf(text, "MEME version 4\n\nALPHABET= %s\n\n", profile->letters);
    if (strlen(profile->letters) == 4) ok = ok && sw_appendf(text, "strands: +%s\n\n", motifs->one_strand ? "" : " -");
    ok = ok && sw_appendf(text, "Background letter frequencies\n");
    for (size_t a = 0; ok && profile->letters[a]; a++)
        ok = sw_appendf(text, "%s%c", a ? " " : "", profile->letters[a]) && put_frequency(text, profile->background[a]);
    return ok && sw_push(text, '\n');
}

/* It can be far too small for a double. */
static bool put_evalue(sw_text *text, double log_evalue) {
    double exponent = floor(log_evalue);
    long tenths = lround(10 * pow(10, log_evalue - exponent));
    if (tenths == 100) tenths = 10, exponent++;
    return sw_appendf(text, " E= %ld.%lde%+04.0f", tenths / 10, tenths % 10, exponent);
}

static bool put_motif(sw_text *text, const swathe_motif *motif) {
    const swathe_column_profile *profile = &motif->profile;
    const size_t letters = strlen(profile->letters);
    bool ok = sw_appendf(text, "\nMOTIF %s%s%s\nletter-probability matrix: alength= %zu w= %zu nsites= %.0f",
                         motif->name, motif->alias ? " " : "", motif->alias ? motif->alias : "", letters,
                         profile->count, fmax(motif->weight, 1)) &&
              (!isfinite(motif->log_evalue) || put_evalue(text, motif->log_evalue)) && sw_push(text, '\n');
    for (size_t j = 0; ok && j < profile->count; j++) {
        for (size_t a = 0; ok && a < letters; a++) ok = put_frequency(text, profile->columns[j].frequencies[a]);
        ok = ok && sw_push(text, '\n');
    }
    return ok;
}

swathe_status swathe_motifs_write(const swathe_motifs *motifs, const char *path, swathe_error *err) {
    if (!motifs->count || motifs->at[0].pattern)
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "MEME's format holds only matrices");
    sw_text text = {0};
    bool ok = put_header(&text, motifs);
    for (size_t k = 0; ok && k < motifs->count; k++) ok = put_motif(&text, &motifs->at[k]);
    return sw_output_save_text(path, &text, ok, err);
}

swathe_status swathe_motifs_write_sites(const swathe_motifs *motifs, const swathe_alignment *sequences,
                                        const char *path, swathe_error *err) {
    sw_text text = {0};
    const sw_spelling spelling = sw_spelling_of_strands();
    bool ok = sw_appendf(&text, "#motif\tsequence\tstart\tend\tstrand\tletters\n");
    for (const swathe_motif *motif = motifs->at; ok && motif < motifs->at + motifs->count; motif++) {
        for (size_t i = 0, width = motif->profile.count; ok && i < motif->site_count; i++) {
            const swathe_site site = motif->sites[i];
            const swathe_row *row = &sequences->rows[site.sequence];
            char letters[SWATHE_WIDEST_MOTIF + 1];
            *sw_put_site(letters, &spelling, row->letters + site.begin, width, site.reverse) = '\0';
            ok = sw_appendf(&text, "%s\t%.*s\t%zu\t%zu\t%c\t%s\n", motif->name, (int)strcspn(row->name, " \t"),
                            row->name, site.begin + 1, site.begin + width, site.reverse ? '-' : '+', letters);
        }
    }
    return sw_output_save_text(path, &text, ok, err);
}
