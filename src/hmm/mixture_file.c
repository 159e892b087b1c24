/* The published mixtures, and Easel's file of one. Both list the letters in alphabetical order. */
#include "base/error.h"
#include "hmm/mixture.h"
#include "io/output.h"
#include "score/words.h"

#include <math.h>
#include <stdlib.h>

static const double LEAST_ALPHA = 1e-6;

/* Each row is a weight, and then alphas in alphabetical order. These are Blocks9 (Sjolander and others 1996). */
static const double BLOCKS9[][1 + SW_AMINO_ACIDS] = {
    {0.178091, 0.270671, 0.039848, 0.017576, 0.016415, 0.014268, 0.131916, 0.012391, 0.022599, 0.020358, 0.030727,
     0.015315, 0.048298, 0.053803, 0.020662, 0.023612, 0.216147, 0.147226, 0.065438, 0.003758, 0.009621},
    {0.056591, 0.021465, 0.010300, 0.011741, 0.010883, 0.385651, 0.016416, 0.076196, 0.035329, 0.013921, 0.093517,
     0.022034, 0.028593, 0.013086, 0.023011, 0.018866, 0.029156, 0.018153, 0.036100, 0.071770, 0.419641},
    {0.096019, 0.561459, 0.045448, 0.438366, 0.764167, 0.087364, 0.259114, 0.214940, 0.145928, 0.762204, 0.247320,
     0.118662, 0.441564, 0.174822, 0.530840, 0.465529, 0.583402, 0.445586, 0.227050, 0.029510, 0.121090},
    {0.078123, 0.070143, 0.011140, 0.019479, 0.094657, 0.013162, 0.048038, 0.077000, 0.032939, 0.576639, 0.072293,
     0.028240, 0.080372, 0.037661, 0.185037, 0.506783, 0.073732, 0.071587, 0.042532, 0.011254, 0.028723},
    {0.083498, 0.041103, 0.014794, 0.005610, 0.010216, 0.153602, 0.007797, 0.007175, 0.299635, 0.010849, 0.999446,
     0.210189, 0.006127, 0.013021, 0.019798, 0.014509, 0.012049, 0.035799, 0.180085, 0.012744, 0.026466},
    {0.090412, 0.115607, 0.037381, 0.012414, 0.018179, 0.051778, 0.017255, 0.004911, 0.796882, 0.017074, 0.285858,
     0.075811, 0.014548, 0.015092, 0.011382, 0.012696, 0.027535, 0.088333, 0.944340, 0.004373, 0.016741},
    {0.114468, 0.093461, 0.004737, 0.387252, 0.347841, 0.010822, 0.105877, 0.049776, 0.014963, 0.094276, 0.027761,
     0.010040, 0.187869, 0.050018, 0.110039, 0.038668, 0.119471, 0.065802, 0.025430, 0.003215, 0.018742},
    {0.068213, 0.452171, 0.114613, 0.062460, 0.115702, 0.284246, 0.140204, 0.100358, 0.550230, 0.143995, 0.700649,
     0.276580, 0.118569, 0.097470, 0.126673, 0.143634, 0.278983, 0.358482, 0.661750, 0.061533, 0.199373},
    {0.234585, 0.005193, 0.004039, 0.006722, 0.006121, 0.003468, 0.016931, 0.003647, 0.002184, 0.005019, 0.005990,
     0.001473, 0.004158, 0.009055, 0.003630, 0.006583, 0.003172, 0.003690, 0.002967, 0.002772, 0.002686}};

/* The mixture published with nhmmer, which was fitted to Rfam's alignments. */
static const double NUCLEIC[][1 + SW_BASES] = {{0.24, 0.16, 0.45, 0.12, 0.39},
                                               {0.26, 0.09, 0.03, 0.09, 0.04},
                                               {0.08, 1.29, 0.40, 6.58, 0.51},
                                               {0.42, 1.74, 1.49, 1.57, 1.95}};

static void set_component(sw_mixture *m, int c, const double *row) {
    m->components[c].weight = row[0];
    for (int i = 0; i < m->letters; i++)
        m->components[c].alphas[sw_hmm_code_at(m->letters == SW_BASES, i)] = row[1 + i];
}

void sw_mixture_published(bool nucleotide, sw_mixture *out) {
    out->letters = sw_hmm_alphabet(nucleotide)->standard;
    out->count = nucleotide ? SW_COUNT_OF(NUCLEIC) : SW_COUNT_OF(BLOCKS9);
    for (int c = 0; c < out->count; c++) set_component(out, c, nucleotide ? NUCLEIC[c] : BLOCKS9[c]);
    sw_mixture_settle(out);
}

static swathe_status next_number(sw_words *w, const char *what, double least, double most, double *out,
                                 swathe_error *err) {
    const char *word;
    while (!(word = sw_words_next(w)))
        if (!sw_words_line(w))
            return sw_fail(err, SWATHE_ERR_FORMAT, "%s: the file ends where %s is due", w->path, what);
    char *end;
    *out = strtod(word, &end);
    if (!*end && *out >= least && *out <= most) return SWATHE_OK;
    return sw_words_refuse(w, err, "expected %s from %g to %g, but found %.40s", what, least, most, word);
}

static swathe_status parse_mixture(sw_words *w, sw_mixture *m, swathe_error *err) {
    double letters = 0, count = 0, total = 0;
    swathe_status status = next_number(w, "the number of letters", SW_BASES, SW_AMINO_ACIDS, &letters, err);
    if (status == SWATHE_OK)
        status = next_number(w, "the number of components", 1, SWATHE_HMM_MOST_COMPONENTS, &count, err);
    if (status != SWATHE_OK) return status;
    if (letters != SW_BASES && letters != SW_AMINO_ACIDS)
        return sw_words_refuse(w, err, "expected 4 or 20 letters, not %g", letters);
    m->letters = (int)letters, m->count = (int)count;
    for (int c = 0; c < m->count; c++) {
        double row[1 + SW_AMINO_ACIDS] = {0};
        status = next_number(w, "a weight", 0, 1, row, err);
        for (int a = 1; status == SWATHE_OK && a <= m->letters; a++)
            status = next_number(w, "an alpha", LEAST_ALPHA, SW_MOST_ALPHA, row + a, err);
        if (status != SWATHE_OK) return status;
        set_component(m, c, row), total += row[0];
    }
    if (sw_words_next(w) || sw_words_line(w))
        return sw_words_refuse(w, err, "there is more after the %d components", m->count);
    if (fabs(total - 1) > 0.002)
        return sw_fail(err, SWATHE_ERR_FORMAT, "%s: the weights sum to %.4g, not 1", w->path, total);
    sw_mixture_settle(m);
    return SWATHE_OK;
}

swathe_status sw_mixture_read(const char *path, sw_mixture *out, swathe_error *err) {
    sw_words words = {.path = path};
    swathe_status status = sw_words_open(&words, err);
    if (status == SWATHE_OK && !sw_words_line(&words))
        status = sw_fail(err, SWATHE_ERR_FORMAT, "%s: there is no mixture in the file", path);
    if (status == SWATHE_OK) status = parse_mixture(&words, out, err);
    free(words.text.at);
    return status;
}

swathe_status sw_mixture_write(const sw_mixture *m, const char *path, swathe_error *err) {
    sw_text text = {0};
    bool put = sw_appendf(&text, "%d %d\n", m->letters, m->count);
    for (const sw_dirichlet *d = m->components; d < m->components + m->count; d++) {
        put &= sw_appendf(&text, "%.6f", d->weight);
        for (int i = 0; i < m->letters; i++)
            put &= sw_appendf(&text, " %.6f", d->alphas[sw_hmm_code_at(m->letters == SW_BASES, i)]);
        put &= sw_appendf(&text, "\n");
    }
    return sw_output_save_text(path, &text, put, err);
}
