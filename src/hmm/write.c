/* Writes HMMER 3's text format, version f. There is no date, so the same input gives the same file. */
#include "base/error.h"
#include "hmm/model.h"
#include "io/output.h"

#include <math.h>
#include <stdlib.h>

static bool put_chance(double chance, sw_text *text) {
    return chance > 0 ? sw_appendf(text, " %8.5f", chance < 1 ? -log(chance) : 0) : sw_appendf(text, " %8s", "*");
}

static bool put_emissions(const swathe_hmm *model, const float *emissions, sw_text *text) {
    bool put = true;
    for (int i = 0; i < sw_hmm_alphabet(model->nucleotide)->standard; i++)
        put &= put_chance(emissions[sw_hmm_code_at(model->nucleotide, i)], text);
    return put;
}

static bool put_header(const swathe_hmm *m, sw_text *text) {
    bool put = sw_appendf(text, "HMMER3/f [swathe %s]\nNAME  %s\n", swathe_version(), m->name);
    if (m->accession && *m->accession) put &= sw_appendf(text, "ACC   %s\n", m->accession);
    if (m->description && *m->description) put &= sw_appendf(text, "DESC  %s\n", m->description);
    put &= sw_appendf(text, "LENG  %zu\n", m->length);
    if (m->nucleotide) put &= sw_appendf(text, "MAXL  %zu\n", m->longest_instance);
    put &= sw_appendf(text, "ALPH  %s\nRF    no\nMM    no\nCONS  yes\nCS    no\nMAP   %s\n",
                      m->nucleotide ? "DNA" : "amino", m->nodes[1].column ? "yes" : "no");
    if (m->rows > 0) put &= sw_appendf(text, "NSEQ  %.0f\n", m->rows);
    if (m->effective_rows > 0) put &= sw_appendf(text, "EFFN  %f\n", m->effective_rows);
    for (int kind = SWATHE_HMM_GATHERING; kind < SW_CUTOFF_KINDS; kind++)
        if (m->cutoffs[kind].given)
            put &= sw_appendf(text, m->nucleotide ? "%s    %.2f\n" : "%s    %.2f %.2f\n", sw_cutoff_tags[kind],
                              m->cutoffs[kind].sequence, m->cutoffs[kind].domain);
    for (int kind = 0; m->calibrated && kind < SW_SCORE_KINDS; kind++)
        put &= sw_appendf(text, "STATS LOCAL %-8s %8.4f %8.5f\n", sw_score_tags[kind], m->chance[kind].location,
                          m->chance[kind].slope);
    const sw_alphabet *alphabet = sw_hmm_alphabet(m->nucleotide);
    put &= sw_appendf(text, "HMM  ");
    for (int i = 0; i < alphabet->standard; i++)
        put &= sw_appendf(text, "%9c", alphabet->letters[sw_hmm_code_at(m->nucleotide, i)]);
    return put && sw_appendf(text, "\n            m->m     m->i     m->d     i->m     i->i     d->m     d->d\n");
}

bool sw_hmm_put(const swathe_hmm *model, sw_text *text) {
    double frequencies[SW_AMINO_ACIDS];
    float composition[SW_AMINO_ACIDS];
    sw_hmm_composition(model, frequencies);
    for (int a = 0; a < SW_AMINO_ACIDS; a++) composition[a] = (float)frequencies[a];
    bool put = put_header(model, text) && sw_appendf(text, "  COMPO ") && put_emissions(model, composition, text);
    for (size_t k = 0; put && k <= model->length; k++) {
        const sw_hmm_node *node = &model->nodes[k];
        if (k)
            put = sw_appendf(text, "%7zu ", k) && put_emissions(model, node->match, text) &&
                  sw_appendf(text, model->nodes[1].column ? " %6u" : "      -", node->column) &&
                  sw_appendf(text, " %c - - -", sw_hmm_consensus(model, k));
        put = put && sw_appendf(text, "\n%8s", "") && put_emissions(model, node->insert, text) &&
              sw_appendf(text, "\n%8s", "");
        for (int t = 0; t < SW_TRANSITIONS; t++) put &= put_chance(node->to[t], text);
        put &= sw_appendf(text, "\n");
    }
    return put && sw_appendf(text, "//\n");
}

swathe_status swathe_hmm_write(const swathe_hmm *model, const char *path, swathe_error *err) {
    sw_text text = {0};
    return sw_output_save_text(path, &text, sw_hmm_put(model, &text), err);
}
