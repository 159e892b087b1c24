#include "motif/motifs.h"

#include "base/error.h"
#include "score/matrix.h"

#include <math.h>
#include <stdlib.h>

swathe_motif *sw_motifs_add(swathe_motifs *motifs, const char *name, size_t length, size_t width) {
    if ((motifs->count & (motifs->count - 1)) == 0) {
        swathe_motif *grown = reallocarray(motifs->at, 2 * motifs->count + 1, sizeof *grown);
        if (!grown) return NULL;
        motifs->at = grown;
    }
    swathe_motif *motif = &motifs->at[motifs->count++];
    *motif =
        (swathe_motif){.name = strndup(name, length),
                       .profile = {.columns = calloc(width + 1, sizeof(swathe_column)), .count = width, .first = 1},
                       .log_evalue = NAN};
    for (size_t j = 0; motif->profile.columns && j < width; j++) motif->profile.columns[j].occupancy = 1;
    return motif->name && motif->profile.columns ? motif : NULL;
}

void swathe_motifs_free(swathe_motifs *motifs) {
    if (!motifs) return;
    for (size_t k = 0; k < motifs->count; k++) {
        swathe_motif *m = &motifs->at[k];
        free(m->name), free(m->alias), free(m->profile.columns), free(m->pattern), free(m->sites);
    }
    free(motifs->at), free(motifs);
}

swathe_status sw_motifs_finish(swathe_motifs *motifs, swathe_status status, swathe_motifs **out) {
    *out = status == SWATHE_OK ? motifs : NULL;
    if (status != SWATHE_OK) swathe_motifs_free(motifs);
    return status;
}

swathe_status swathe_motifs_of_patterns(const char *const *patterns, size_t count, swathe_motifs **out,
                                        swathe_error *err) {
    swathe_motifs *motifs = calloc(1, sizeof *motifs);
    bool ok = motifs;
    for (size_t k = 0; ok && k < count; k++) {
        swathe_motif *motif = sw_motifs_add(motifs, patterns[k], strlen(patterns[k]), 0);
        ok = motif && (motif->pattern = strdup(patterns[k]));
    }
    return sw_motifs_finish(motifs, ok ? SWATHE_OK : sw_fail_memory(err), out);
}

sw_spelling sw_spelling_of_strands(void) {
    sw_spelling spelling;
    for (int byte = 0; byte < 256; byte++) {
        spelling.of[0][byte] = (char)(byte >= 'a' && byte <= 'z' ? byte - 'a' + 'A' : byte);
        spelling.of[1][byte] = sw_iupac_complement(spelling.of[0][byte]);
    }
    return spelling;
}
