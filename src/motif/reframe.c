/* Neither EM nor Gibbs sampling can slide a motif sideways or change its width. This step does both. */
#include "motif/fit.h"

#include <math.h>

enum { FLANK = 4, MOST_COLUMNS = 3 * SWATHE_WIDEST_FOUND };

/* Too slight a site to move the frame. */
static const float SLIGHT = 0.01F;

/* Of the columns from `flank` before the sites on. */
typedef struct {
    size_t flank, count;
    sw_letter_weights counts[MOST_COLUMNS];
    double evidence[MOST_COLUMNS];
} surroundings;

/* The place of a site's column, which may lie outside it; -1 if that is outside its sequence. */
static ptrdiff_t place_of(const sw_motif_text *t, const sw_motif_site *site, size_t width, ptrdiff_t column) {
    const ptrdiff_t at = (ptrdiff_t)site->at + (site->reverse ? (ptrdiff_t)width - 1 - column : column);
    return at >= t->starts[site->sequence] && at < t->starts[site->sequence + 1] ? at : -1;
}

static void survey(const sw_motif_fitter *f, size_t width, surroundings *s) {
    const sw_motif_text *t = &f->text;
    for (const sw_motif_site *site = f->sites.at; site < f->sites.at + f->sites.count; site++) {
        for (size_t j = 0; site->weight >= SLIGHT && j < s->count; j++) {
            const ptrdiff_t at = place_of(t, site, width, (ptrdiff_t)j - (ptrdiff_t)s->flank);
            if (at < 0 || t->codes[at] == t->letters) {
                s->evidence[j] -= site->weight; /* this column would lose the site */
                continue;
            }
            s->counts[j][t->codes[at] ^ (site->reverse ? 3 : 0)] += site->weight;
            s->evidence[j] += site->weight * logf(t->excess[at]);
        }
    }
    for (size_t j = 0; j < s->count; j++) s->evidence[j] += sw_column_evidence(f, s->counts[j]);
}

bool sw_reframe(sw_motif_fitter *f, size_t width, sw_motif_model *model) {
    const size_t least = (size_t)f->options->least_width, most = (size_t)f->options->most_width;
    surroundings s = {.flank = FLANK + (width < least ? least - width : 0)};
    s.count = SW_MIN(width + 2 * s.flank, MOST_COLUMNS);
    survey(f, width, &s);
    size_t first = 0;
    double best = -INFINITY;
    for (size_t begin = 0; begin < s.count; begin++) {
        double sum = 0;
        for (size_t end = begin + 1; end <= SW_MIN(s.count, begin + most); end++)
            if ((sum += s.evidence[end - 1]) > best && end - begin >= least)
                best = sum, first = begin, model->width = end - begin;
    }
    sw_motif_fitter_set_width(f, model->width);
    size_t kept = 0;
    for (size_t i = 0; i < f->sites.count; i++) {
        sw_motif_site site = f->sites.at[i];
        const size_t leftmost = first + (site.reverse ? model->width - 1 : 0);
        const ptrdiff_t at = place_of(&f->text, &site, width, (ptrdiff_t)leftmost - (ptrdiff_t)s.flank);
        if (at >= 0 && f->factors[at] > 0) site.at = (uint32_t)at, f->sites.at[kept++] = site;
    }
    f->sites.count = kept;
    sw_letter_weights counts[SWATHE_WIDEST_FOUND] = {{0}};
    sw_model_from_counts(f, counts, sw_count_sites(&f->text, f->sites.at, kept, model->width, 1, counts), model);
    return first != s.flank || model->width != width;
}
