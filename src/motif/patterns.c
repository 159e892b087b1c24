/* Patterns grow to the right, depth first, each with the list of its occurrences. A branch ends as soon as all of those
 * agree at a wildcard or just before the pattern, since nothing that grows from it can then be maximal. */
#include "motif/patterns.h"

#include "base/error.h"
#include "io/table.h"
#include "profile/background.h"
#include "score/matrix.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_LITERALS = 2000, MOST_TRIED = 20000000, CONTEXT_SAMPLE = 8, OCCURRENCES_PER_REPORT = 1 << 20 };

/* In a long tandem repeat each list is nearly as long as the one before, and the stack would outgrow any memory. */
enum { STACKED_PER_PLACE = 8, STACKED_ANYWAY = 1 << 23 };

/* `at` is a place in `letters`. Those of a sequence stand together in a list. */
typedef struct {
    uint32_t at, sequence;
} occurrence;

/* A part of the stack of lists. */
typedef struct {
    size_t first, count, support;
} list;

typedef struct {
    sw_motif_fitter *fitter;
    sw_pattern_rules rules;
    bool by_sequence; /* support counts sequences, and not occurrences */
    uint8_t *letters; /* the text and then its reverse complement, with an end on both sides */
    SW_ARRAY(occurrence) stack;
    uint32_t offsets[MOST_LITERALS]; /* of the pattern's letters */
    size_t tried, unreported;
    sw_text spelling, *table;
    sw_found_pattern *found;
    swathe_status status;
    bool too_repetitive;
} miner;

sw_pattern_rules sw_pattern_rules_of(const swathe_motif_options *options, const swathe_alignment *sequences) {
    const size_t literals = options->literals ? (size_t)options->literals : sequences->nucleotide ? 6 : 3;
    return (sw_pattern_rules){literals, options->window ? (size_t)options->window : literals + 2,
                              options->support ? (size_t)options->support : SW_MAX(2, (sequences->count + 2) / 3)};
}

double sw_chance_surprise(sw_pattern_rules rules, size_t letters) {
    double surprise = (double)rules.literals * log((double)letters);
    for (size_t k = 1; k < rules.literals; k++) surprise += log((double)(rules.window - k) / (double)k);
    return surprise;
}

static size_t sequences_in(const miner *m, list l) {
    const occurrence *o = m->stack.at + l.first;
    size_t count = 1;
    for (size_t i = 1; i < l.count; i++) count += o[i].sequence != o[i - 1].sequence;
    return count;
}

static bool all_agree(const miner *m, list l, ptrdiff_t offset) {
    const occurrence *o = m->stack.at + l.first;
    for (size_t i = 1; i < l.count; i++)
        if (m->letters[o[i].at + offset] != m->letters[o[0].at + offset]) return false;
    return true;
}

static bool any_ends(const miner *m, list l, ptrdiff_t offset) {
    for (const occurrence *o = m->stack.at + l.first; o < m->stack.at + l.first + l.count; o++)
        if (m->letters[o->at + offset] == m->fitter->text.letters) return true;
    return false;
}

static bool could_be_more_specific(const miner *m, list l, size_t literals) {
    for (size_t k = 1; k < literals; k++)
        for (size_t offset = m->offsets[k - 1] + 1; offset < m->offsets[k]; offset++)
            if (all_agree(m, l, (ptrdiff_t)offset)) return true;
    if (literals + 1 < m->rules.literals) return false; /* how far back a letter may stand is not yet known */
    const size_t reach = m->rules.window - 1 - m->offsets[m->rules.literals - 2];
    for (size_t back = 1; back <= reach; back++) {
        if (!all_agree(m, l, -(ptrdiff_t)back)) continue;
        size_t clear = 1;
        while (clear <= back && !any_ends(m, l, -(ptrdiff_t)clear)) clear++;
        return clear > back;
    }
    return false;
}

/* Where on the strand given a place in `letters` is. */
static size_t place_of(const miner *m, size_t at) {
    const size_t size = m->fitter->text.size;
    return at < size ? at : 2 * size - 2 - at;
}

/* -ln of about the chance of this much support. The background's chain is taken from a few of the occurrences. */
static double surprise_of(const miner *m, list l, size_t literals) {
    const sw_motif_text *t = &m->fitter->text;
    const occurrence *o = m->stack.at + l.first;
    const size_t sample = SW_MIN(l.count, CONTEXT_SAMPLE);
    double log_rate = log((double)(t->size * t->strands));
    for (size_t k = 0; k < literals; k++) {
        double excess = 0;
        for (size_t i = 0; i < sample; i++)
            excess += t->excess[place_of(m, o[i * l.count / sample].at + m->offsets[k])];
        log_rate += log(t->background[m->letters[o->at + m->offsets[k]]] * (double)sample / excess);
    }
    const double each = exp(log_rate) / (double)t->count, support = (double)l.support;
    if (m->by_sequence && each > 1e-9) log_rate += log(-expm1(-each) / each);
    return support > exp(log_rate) ? support * (log(support) - log_rate - 1) + exp(log_rate) : 0;
}

/* False for the later in the alphabet of a pattern and its reverse complement, or when out of memory. */
static bool spell(miner *m, size_t at, size_t literals) {
    const size_t width = m->offsets[literals - 1] + 1;
    if (!sw_reserve(&m->spelling, width + 1)) return m->status = SWATHE_ERR_MEMORY, false;
    char *text = memset(m->spelling.at, '.', width);
    for (size_t k = 0; k < literals; k++)
        text[m->offsets[k]] = sw_sorted_letters(m->fitter->text.letters == 4)[m->letters[at + m->offsets[k]]];
    text[m->spelling.count = width] = '\0';
    for (size_t j = 0; m->fitter->text.strands == 2 && j < width; j++)
        if (text[j] != sw_iupac_complement(text[width - 1 - j]))
            return text[j] < sw_iupac_complement(text[width - 1 - j]);
    return true;
}

static bool keep_as_best(miner *m, list l, double score) {
    sw_motif_fitter *f = m->fitter;
    const size_t width = m->spelling.count;
    m->found->score = score, m->found->best.count = f->sites.count = 0;
    for (const occurrence *o = m->stack.at + l.first; o < m->stack.at + l.first + l.count; o++) {
        const bool reverse = o->at >= f->text.size;
        if (m->by_sequence && f->sites.count && o->sequence == o[-1].sequence) continue;
        if (!sw_push(&f->sites, (sw_motif_site){(uint32_t)place_of(m, o->at + (reverse ? width - 1 : 0)), o->sequence,
                                                1, reverse}))
            return false;
    }
    return sw_append(&m->found->best, m->spelling.at, width + 1);
}

static void report(miner *m, list l, size_t literals) {
    if (!spell(m, m->stack.at[l.first].at, literals)) return;
    const double score = surprise_of(m, l, literals);
    const bool listed = !m->table || (sw_append(m->table, m->spelling.at, m->spelling.count) &&
                                      sw_append_counts(m->table, (uint64_t[]){sequences_in(m, l), l.count}, 2) &&
                                      sw_append_measures(m->table, &score, 1) && sw_push(m->table, '\n'));
    if (!listed || ((!m->found->best.count || score > m->found->score) && !keep_as_best(m, l, score)))
        m->status = SWATHE_ERR_MEMORY;
}

/* Puts on the stack, for each letter that has enough support at this offset, the list of the occurrences with it. Those
 * that end there leave `l`, unless this is its `last` offset. */
static bool split(miner *m, list *l, size_t offset, size_t last, list *parts) {
    const sw_motif_text *t = &m->fitter->text;
    const size_t letters = t->letters;
    if ((m->unreported += l->count) >= OCCURRENCES_PER_REPORT) {
        m->unreported = 0;
        if (!sw_motif_fitter_goes_on(m->fitter)) return m->status = SWATHE_ERR_CANCELLED, false;
    }
    if (m->stack.count > STACKED_ANYWAY + STACKED_PER_PLACE * t->size * t->strands)
        return m->too_repetitive = true, m->status = SWATHE_ERR_LIMIT, false;
    if (!sw_reserve_more(&m->stack, l->count)) return m->status = SWATHE_ERR_MEMORY, false;
    occurrence *stack = m->stack.at, *own = stack + l->first;
    const uint8_t *column = m->letters + offset;
    const size_t count = l->count;
    uint32_t next[SWATHE_MOST_LETTERS + 1] = {0};
    for (size_t i = 0; i < count; i++) next[column[own[i].at]]++;
    bool any = false;
    size_t height = m->stack.count;
    for (size_t a = 0; a <= letters; height += parts[a++].count) {
        parts[a] = (list){height, next[a], 0};
        any |= a < letters && next[a] >= m->rules.support, next[a] = (uint32_t)(height - m->stack.count);
    }
    occurrence *top = stack + m->stack.count;
    for (size_t i = 0; any && i < count; i++) top[next[column[own[i].at]]++] = own[i];
    for (size_t a = 0; a < letters; a++)
        if (parts[a].count >= m->rules.support)
            parts[a].support = m->by_sequence ? sequences_in(m, parts[a]) : parts[a].count;
    for (size_t i = 0, kept = 0; parts[letters].count && offset < last && i < count; i++)
        own[kept] = own[i], kept += column[own[i].at] != letters;
    m->stack.count = height;
    l->count -= parts[letters].count;
    return true;
}

/* The farthest offset that the next letter may have. */
static size_t farthest(const miner *m, size_t literals) {
    const sw_pattern_rules r = m->rules;
    return literals + 1 >= r.literals ? m->offsets[literals + 1 - r.literals] + r.window - 1
                                      : r.window - r.literals + literals;
}

static void grow(miner *m, list l, size_t literals) {
    if (literals && could_be_more_specific(m, l, literals)) return;
    if (literals == MOST_LITERALS || ++m->tried > MOST_TRIED) m->status = SWATHE_ERR_LIMIT;
    const size_t first = literals ? m->offsets[literals - 1] + 1 : 0, last = literals ? farthest(m, literals) : 0;
    bool maximal = literals >= m->rules.literals;
    for (size_t offset = first; maximal && offset <= last && !any_ends(m, l, (ptrdiff_t)offset); offset++)
        maximal = !all_agree(m, l, (ptrdiff_t)offset);
    if (maximal) report(m, l, literals);
    const size_t height = m->stack.count;
    for (size_t offset = first; offset <= last && l.count >= m->rules.support && m->status == SWATHE_OK; offset++) {
        list parts[SWATHE_MOST_LETTERS + 1];
        if (!split(m, &l, offset, last, parts)) return;
        for (size_t a = 0; a < m->fitter->text.letters && m->status == SWATHE_OK; a++) {
            m->offsets[literals] = (uint32_t)offset;
            if (parts[a].support >= m->rules.support) grow(m, parts[a], literals + 1);
        }
        m->stack.count = height;
    }
}

static bool list_every_place(miner *m, uint8_t *memory) {
    const sw_motif_text *t = &m->fitter->text;
    if (!memory || !sw_reserve(&m->stack, t->size * t->strands)) return false;
    m->letters = (uint8_t *)memset(memory, (int)t->letters, 2 * (t->size + SW_WIDEST_WINDOW)) + SW_WIDEST_WINDOW;
    memcpy(m->letters, t->codes, t->size);
    for (uint32_t s = 0; s < t->count; s++) {
        for (uint32_t at = t->starts[s]; at < t->starts[s + 1]; at++) {
            if (t->codes[at] == t->letters) continue;
            m->stack.at[m->stack.count++] = (occurrence){at, s};
            if (t->strands == 1) continue;
            const uint32_t opposite = (uint32_t)(2 * t->size - 2 - at);
            m->letters[opposite] = 3 - t->codes[at];
            m->stack.at[m->stack.count++] = (occurrence){opposite, s};
        }
    }
    return true;
}

swathe_status sw_find_patterns(sw_motif_fitter *f, sw_pattern_rules rules, sw_text *table, sw_found_pattern *found,
                               swathe_error *err) {
    miner m = {
        .fitter = f, .rules = rules, .by_sequence = f->site_model != SWATHE_SITES_ANY, .table = table, .found = found};
    uint8_t *memory = malloc(2 * (f->text.size + SW_WIDEST_WINDOW));
    *found = (sw_found_pattern){0};
    f->sites.count = 0;
    if (list_every_place(&m, memory)) grow(&m, (list){0, m.stack.count, 0}, 0);
    else m.status = SWATHE_ERR_MEMORY;
    free(memory), free(m.stack.at), free(m.spelling.at);
    if (m.status != SWATHE_ERR_LIMIT) return m.status == SWATHE_ERR_MEMORY ? sw_fail_memory(err) : m.status;
    if (m.too_repetitive)
        return sw_fail(err, m.status, "the sequences are too repetitive for patterns; mask their tandem repeats");
    return sw_fail(err, m.status, "there are over %d %s; ask for more support or denser patterns",
                   m.tried > MOST_TRIED ? MOST_TRIED : MOST_LITERALS,
                   m.tried > MOST_TRIED ? "patterns to try" : "letters in a pattern");
}
