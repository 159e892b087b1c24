#include "hmm/report.h"

#include <inttypes.h>
#include <math.h>

const char *sw_hmm_header(swathe_hmm_format format) {
    static const char *const headers[] = {
        "#model\ttarget\tevalue\tscore\tbias\tdomains\tbest_evalue\tbest_score\tfrom\tto\tstrand\tdescription\n",
        ("#model\ttarget\tevalue\tscore\tbias\tconditional_evalue\tdomain\tdomains\tmodel_from\tmodel_to\t"
         "model_length\tfrom\tto\tenvelope_from\tenvelope_to\ttarget_length\tstrand\taccuracy\tsequence_evalue\t"
         "sequence_score\n"),
        ""};
    return headers[format];
}

typedef struct {
    const sw_hmm_hit *hit;
    const swathe_hmm_search_options *options;
    double trials, conditional_trials;
    const char *name, *description;
    char strand;
    size_t reported; /* domains */
} entry;

static double pvalue_of(const entry *e, double bits) { return sw_forward_pvalue(e->hit->model, bits); }

static bool is_reported(const entry *e, const sw_domain *d) {
    const swathe_hmm *model = e->hit->model;
    if (model->nucleotide) return true;
    return e->options->cutoff ? d->bits >= model->cutoffs[e->options->cutoff].domain
                              : pvalue_of(e, d->bits) * e->conditional_trials <= e->options->domain_evalue;
}

static bool put_sequence(const entry *e, sw_text *text) {
    const sw_hmm_hit *hit = e->hit;
    const sw_domain *best = hit->domains;
    for (const sw_domain *d = best; d < hit->domains + hit->domain_count; d++) best = d->bits > best->bits ? d : best;
    return sw_appendf(text, "%s\t%s\t%.2g\t%.1f\t%.1f\t%zu\t%.2g\t%.1f\t%u\t%u\t%c\t%s\n", hit->model->name, e->name,
                      pvalue_of(e, hit->bits) * e->trials, hit->bits, hit->bias, e->reported,
                      pvalue_of(e, best->bits) * e->trials, best->bits, best->letters.begin + 1, best->letters.end,
                      e->strand, e->description);
}

static bool put_domain(const entry *e, const sw_domain *d, size_t number, sw_text *text) {
    const sw_hmm_hit *hit = e->hit;
    const double pvalue = pvalue_of(e, d->bits);
    return sw_appendf(
        text, "%s\t%s\t%.2g\t%.1f\t%.1f\t%.2g\t%zu\t%zu\t%u\t%u\t%zu\t%u\t%u\t%u\t%u\t%zu\t%c\t%.2f\t%.2g\t%.1f\n",
        hit->model->name, e->name, pvalue * e->trials, d->bits, d->bias, pvalue * e->conditional_trials, number,
        e->reported, d->nodes.begin + 1, d->nodes.end, hit->model->length, d->letters.begin + 1, d->letters.end,
        d->envelope.begin + 1, d->envelope.end, hit->target_length, e->strand, d->accuracy,
        pvalue_of(e, hit->bits) * e->trials, hit->bits);
}

static bool put_title(const entry *e, sw_text *text) {
    const sw_hmm_hit *hit = e->hit;
    const char *about = hit->model->description;
    return sw_appendf(text, "Model   %s, %zu nodes%s%s\nTarget  %s, %zu letters%s%s\nScore   %.1f bits, E = %.2g\n\n",
                      hit->model->name, hit->model->length, about ? ": " : "", about ? about : "", e->name,
                      hit->target_length, *e->description ? ": " : "", e->description, hit->bits,
                      pvalue_of(e, hit->bits) * e->trials);
}

bool sw_hmm_put_hit(const sw_hmm_hit *hit, size_t model_hits, sw_database_size size, const swathe_hmm_search_options *o,
                    swathe_hmm_format format, sw_text *text) {
    const bool dna = hit->model->nucleotide;
    entry e = {hit,
               o,
               sw_hmm_trials(hit->model, size, o->database_size),
               .name = hit->text.at,
               .description = strchr(hit->text.at, '\0') + 1,
               .strand = ".+-"[dna + hit->reverse]};
    e.conditional_trials = dna ? e.trials : (double)model_hits;
    for (size_t i = 0; i < hit->domain_count; i++) e.reported += is_reported(&e, &hit->domains[i]);
    if (format == SWATHE_HMM_SEQUENCES) return put_sequence(&e, text);
    bool put = format == SWATHE_HMM_DOMAINS || put_title(&e, text);
    const char *alignment = e.description;
    size_t number = 0;
    for (const sw_domain *d = hit->domains; put && d < hit->domains + hit->domain_count; d++) {
        if (format == SWATHE_HMM_TEXT) alignment += strlen(alignment) + 1;
        if (!is_reported(&e, d)) continue;
        put = format == SWATHE_HMM_DOMAINS
                  ? put_domain(&e, d, ++number, text)
                  : sw_appendf(text, "Domain %zu of %zu: %.1f bits, E = %.2g\n%s", ++number, e.reported, d->bits,
                               pvalue_of(&e, d->bits) * e.trials, alignment);
    }
    return put;
}

enum { LINE_COLUMNS = 80 };
typedef enum { MODEL_LINE, MARK_LINE, TARGET_LINE, POSTERIOR_LINE, LINES } line_kind;

static char posterior_mark(float chance) { return "0123456789*"[(int)(fminf(chance, 1) * 10 + 0.5F)]; }

/* The column after `node` and before letter i, and moves past it. */
static void take_column(const sw_hmm_scores *s, sw_hmm_target target, const sw_parse *parse, size_t *node, size_t *i,
                        char marks[LINES]) {
    const uint8_t code = target.codes[*i];
    const char *letters = sw_hmm_alphabet(s->model->nucleotide)->letters;
    const char letter = letters[code] ? letters[code] : 'N';
    const uint32_t wanted = parse->path.at[*i];
    const bool inserted = !wanted, deleted = wanted > *node + 1;
    marks[MODEL_LINE] = inserted ? '.' : sw_hmm_consensus(s->model, ++*node);
    marks[TARGET_LINE] = deleted ? '-' : inserted ? (char)(letter | 0x20) : letter;
    marks[POSTERIOR_LINE] = deleted ? '.' : posterior_mark(parse->posteriors.at[(*i)++]);
    marks[MARK_LINE] = inserted || deleted                     ? ' '
                       : (marks[MODEL_LINE] & ~0x20) == letter ? marks[MODEL_LINE]
                       : s->ungapped[*node - 1][code] > 0      ? '+'
                                                               : ' ';
}

bool sw_hmm_put_alignment(const sw_hmm_scores *s, sw_hmm_target target, const sw_parse *parse, const sw_domain *d,
                          int64_t first, int step, sw_text *text) {
    bool put = true;
    for (size_t node = d->nodes.begin, i = d->letters.begin; put && i < d->letters.end;) {
        char lines[LINES][LINE_COLUMNS + 1] = {""}, marks[LINES];
        const size_t first_node = node, first_letter = i;
        for (int column = 0; column < LINE_COLUMNS && i < d->letters.end; column++) {
            take_column(s, target, parse, &node, &i, marks);
            for (int line = 0; line < LINES; line++) lines[line][column] = marks[line];
        }
        put = sw_appendf(text, "model  %9zu %s %zu\n%17s%s\ntarget %9" PRId64 " %s %" PRId64 "\n%17s%s\n\n",
                         SW_MIN(first_node + 1, node), lines[MODEL_LINE], node, "", lines[MARK_LINE],
                         first + step * (int64_t)SW_MIN(first_letter, i - 1), lines[TARGET_LINE],
                         first + step * (int64_t)(i - 1), "", lines[POSTERIOR_LINE]);
    }
    return put && sw_append(text, "", 1);
}
