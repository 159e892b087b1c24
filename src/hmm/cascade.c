#include "hmm/cascade.h"

#include "base/error.h"
#include "base/machine.h"

#include <inttypes.h>
#include <math.h>

/* The share of unrelated proteins, or of unrelated DNA as long as a hit, that each filter lets by. */
static const double PASSING[2][SW_SCORE_KINDS] = {{0.02, 1e-3, 1e-5}, {0.02, 3e-3, 3e-5}};

/* A hit's score may be a little above its target's Forward score, since domains are scored anew. */
static const double SLACK_BITS = 3;

enum { GROUP_LANES = 16 * SW_SHELF_LANES, LEAST_OVERLAP = 256, OVERLAPS_PER_STEP = 4 };

typedef struct sw_gate {
    size_t number, overlap; /* the model's place in its list; by how much its windows on DNA overlap */
    double least_bits[SW_SCORE_KINDS];
    double log_instance; /* of the length that those are for; infinite if they are for any */
} gate;

/* Models that see the same windows, and whose shelves stay in the cache together. */
typedef struct sw_group {
    size_t first, count;
    sw_bank bank;
} group;

static int by_overlap(const void *left, const void *right) {
    const gate *a = left, *b = right;
    return a->overlap != b->overlap ? (a->overlap > b->overlap) - (a->overlap < b->overlap)
                                    : (a->number > b->number) - (a->number < b->number);
}

static bool prepare(sw_cascade *c, size_t i, swathe_hmm *model, swathe_tier tier) {
    if (!model->calibrated && !sw_hmm_calibrate(model, tier)) return false;
    for (sw_score_kind kind = 0; kind < SW_SCORE_KINDS; kind++)
        c->gates[i].least_bits[kind] =
            sw_bits_at_pvalue(model, kind, c->options->exhaustive ? 1 : PASSING[model->nucleotide][kind]);
    c->gates[i].log_instance = model->nucleotide ? log((double)model->longest_instance) : INFINITY;
    return sw_hmm_scores_init(&c->scores[i], model, tier);
}

swathe_status sw_cascade_init(sw_cascade *c, const sw_hmm_list *models, const swathe_hmm_search_options *options,
                              swathe_tier tier, swathe_error *err) {
    *c = (sw_cascade){options, calloc(models->count, sizeof *c->scores), calloc(models->count, sizeof *c->gates),
                      .count = 0};
    if (!c->scores || !c->gates) return sw_fail_memory(err);
    c->count = models->count;
    for (size_t i = 0; i < c->count; i++) {
        c->gates[i] = (gate){i, .overlap = models->at[i]->nucleotide ? LEAST_OVERLAP : 0};
        while (c->gates[i].overlap && c->gates[i].overlap < models->at[i]->longest_instance) c->gates[i].overlap *= 2;
    }
    qsort(c->gates, c->count, sizeof *c->gates, by_overlap);
    bool ready = true;
#pragma omp parallel for schedule(dynamic) reduction(&& : ready) num_threads(sw_thread_count(options->threads)) if (c->count > 100)
    for (size_t i = 0; i < c->count; i++) ready = prepare(c, i, models->at[c->gates[i].number], tier) && ready;
    for (size_t first = 0, end = 0; ready && first < c->count; first = end) {
        size_t lanes = 0;
        while (end < c->count && lanes < GROUP_LANES && c->gates[end].overlap == c->gates[first].overlap)
            lanes += sw_bank_lanes(c->scores[end++].model);
        ready = sw_push(&c->groups, (group){first, .count = end - first}) &&
                sw_bank_fill(&c->groups.at[c->groups.count - 1].bank, c->scores + first, end - first);
    }
    return ready ? SWATHE_OK : sw_fail_memory(err);
}

void sw_cascade_free(sw_cascade *c) {
    for (size_t i = 0; i < c->count; i++) free(c->scores[i].memory);
    for (size_t i = 0; i < c->groups.count; i++) free(c->groups.at[i].bank.shelves);
    free(c->scores), free(c->gates), free(c->groups.at);
}

void sw_searcher_free(sw_searcher *s) { sw_hmm_work_free(&s->work), sw_parse_free(&s->parse), free(s->reverse.at); }

/* A protein, or a stretch of one strand of DNA. */
typedef struct {
    const sw_cascade *cascade;
    sw_searcher *searcher;
    sw_hmm_hits *hits;
    const sw_piece *piece;
    sw_hmm_target target;
    size_t offset; /* of its lowest letter in the sequence */
    bool reverse;
    sw_length_bits length;
    double log_length;
} window;

static sw_span in_sequence(const window *w, sw_span span) {
    const uint32_t begin = (uint32_t)w->offset, end = begin + (uint32_t)w->target.length;
    return w->reverse ? (sw_span){end - span.end, end - span.begin} : (sw_span){begin + span.begin, begin + span.end};
}

/* The database is at least as large as what has been read, which depends on neither threads nor blocks. */
static bool may_be_reported(const window *w, const swathe_hmm *model, double bits) {
    const swathe_hmm_search_options *o = w->cascade->options;
    const sw_database_size so_far = {w->piece->before.records + 1, w->piece->before.letters + w->offset};
    return o->cutoff ? bits >= model->cutoffs[o->cutoff].sequence
                     : sw_forward_pvalue(model, bits) * sw_hmm_trials(model, so_far, o->database_size) <= o->evalue;
}

static bool add_hit(const window *w, size_t i, const sw_domain *domains, size_t count, double bits, double bias) {
    const sw_hmm_scores *scores = &w->cascade->scores[i];
    const swathe_hmm_search_options *o = w->cascade->options;
    if (!count || !may_be_reported(w, scores->model, bits)) return true;
    sw_hmm_hit *hit = malloc(sizeof *hit + count * sizeof *domains);
    if (!hit) return false;
    *hit = (sw_hmm_hit){
        scores->model, w->cascade->gates[i].number, w->piece->before.records, w->piece->whole_length, w->reverse, bits,
        bias,          .domain_count = count};
    bool put = sw_append(&hit->text, w->piece->name, strlen(w->piece->name) + 1) &&
               sw_append(&hit->text, w->piece->description, strlen(w->piece->description) + 1);
    for (size_t d = 0; put && d < count; d++) {
        hit->domains[d] = domains[d];
        hit->domains[d].letters = in_sequence(w, domains[d].letters);
        hit->domains[d].envelope = in_sequence(w, domains[d].envelope);
        if (o->alignments || o->format == SWATHE_HMM_TEXT)
            put = sw_hmm_put_alignment(scores, w->target, &w->searcher->parse, &domains[d],
                                       (int64_t)(w->offset + (w->reverse ? w->target.length : 1)), w->reverse ? -1 : 1,
                                       &hit->text);
    }
    if (put && sw_push(w->hits, hit)) return true;
    sw_hmm_hit_free(hit);
    return false;
}

static swathe_status add_hits(const window *w, size_t i, double bits, swathe_error *err) {
    const sw_hmm_scores *scores = &w->cascade->scores[i];
    const bool dna = scores->model->nucleotide;
    const sw_parse_rules rules = {w->cascade->options->correct_composition,
                                  dna ? scores->model->longest_instance : w->target.length};
    sw_parse *parse = &w->searcher->parse;
    swathe_error reason;
    const swathe_status status = sw_parse_domains(scores, w->target, bits, rules, &w->searcher->work, parse, &reason);
    if (status != SWATHE_OK)
        return sw_fail(err, status, "record %" PRIu64 " (%.80s): %s", w->piece->before.records + 1, w->piece->name,
                       reason.message);
    bool added = dna || add_hit(w, i, parse->domains.at, parse->domains.count, parse->bits, parse->bias);
    for (size_t d = 0; dna && added && d < parse->domains.count; d++)
        added = add_hit(w, i, &parse->domains.at[d], 1, parse->domains.at[d].bits, parse->domains.at[d].bias);
    return added ? SWATHE_OK : sw_fail_memory(err);
}

/* A window of DNA holds several stretches as long as a hit, and chance scores rise with their number. */
static double length_allowance(const window *w, const gate *g) {
    return SW_MAX(0, w->log_length - g->log_instance) * M_LOG2E;
}

/* `bits` is the ungapped score, which has passed. */
static swathe_status follow_up(const window *w, size_t i, double bits, swathe_error *err) {
    const sw_hmm_scores *scores = &w->cascade->scores[i];
    const swathe_hmm_search_options *o = w->cascade->options;
    const gate *g = &w->cascade->gates[i];
    sw_hmm_work *work = &w->searcher->work;
    const double allowance = length_allowance(w, g), least = g->least_bits[SW_VITERBI] - allowance;
    const bool needs_gaps = bits < least;
    if (needs_gaps && !sw_viterbi_bits(scores, w->target, w->length, work, &bits)) return sw_fail_memory(err);
    if (bits < least) return SWATHE_OK;
    const double bias = o->correct_composition && !o->exhaustive ? sw_composition_bits(scores, w->target) : 0;
    if (bits - bias < least && !needs_gaps && !sw_viterbi_bits(scores, w->target, w->length, work, &bits))
        return sw_fail_memory(err);
    if (bits - bias < least) return SWATHE_OK;
    if (!sw_forward_bits(scores, w->target, work, &bits)) return sw_fail_memory(err);
    if (bits == -INFINITY || bits + allowance - bias < g->least_bits[SW_FORWARD] ||
        !may_be_reported(w, scores->model, bits + allowance + SLACK_BITS))
        return SWATHE_OK;
    return add_hits(w, i, bits, err);
}

static swathe_status search_window(window *w, const group *models, swathe_error *err) {
    const sw_hmm_scores *scores = w->cascade->scores;
    w->length = sw_length_bits_of(w->target.length), w->log_length = log((double)w->target.length);
    if (!sw_run_ungapped(&models->bank, scores->filters, w->target, &w->searcher->work)) return sw_fail_memory(err);
    const uint8_t *lane_best = w->searcher->work.lane_best.at;
    swathe_status status = SWATHE_OK;
    for (size_t i = models->first; status == SWATHE_OK && i < models->first + models->count; i++) {
        const gate *g = &w->cascade->gates[i];
        const double bits = sw_ungapped_bits(&scores[i], lane_best, w->length);
        if (bits + length_allowance(w, g) >= g->least_bits[SW_UNGAPPED]) status = follow_up(w, i, bits, err);
        lane_best += sw_bank_lanes(scores[i].model);
    }
    return status;
}

static swathe_status search_strands(window *w, const group *models, size_t overlap, swathe_error *err) {
    const char *letters = sw_hmm_alphabet(true)->letters;
    uint8_t complement[SW_FILTER_CODES];
    memset(complement, SW_BASES, sizeof complement);
    for (size_t code = 0; letters[code]; code++)
        complement[code] = (uint8_t)(strchr(letters, sw_iupac_complement(letters[code])) - letters);
    const sw_hmm_target whole = w->piece->target;
    const size_t step = OVERLAPS_PER_STEP * overlap;
    swathe_status status = SWATHE_OK;
    for (size_t at = 0; status == SWATHE_OK && at < SW_MIN(whole.length, SW_PIECE_LETTERS); at += step) {
        const size_t length = SW_MIN(step + overlap, whole.length - at);
        w->offset = w->piece->offset + at;
        if (w->offset && length <= overlap) break; /* the window before has all of it */
        if (!sw_reserve(&w->searcher->reverse, length)) return sw_fail_memory(err);
        uint8_t *restrict reverse = w->searcher->reverse.at;
        for (size_t i = 0; i < length; i++) reverse[i] = complement[whole.codes[at + length - 1 - i]];
        for (int strand = 0; status == SWATHE_OK && strand < 2; strand++) {
            w->target = (sw_hmm_target){strand ? reverse : whole.codes + at, length}, w->reverse = strand;
            status = search_window(w, models, err);
        }
    }
    return status;
}

swathe_status sw_cascade_search(const sw_cascade *c, const sw_piece *pieces, size_t count, sw_searcher *searcher,
                                sw_hmm_hits *hits, swathe_error *err) {
    swathe_status status = SWATHE_OK;
    for (const group *models = c->groups.at; models < c->groups.at + c->groups.count; models++) {
        const size_t overlap = c->gates[models->first].overlap;
        for (const sw_piece *piece = pieces; status == SWATHE_OK && piece < pieces + count; piece++) {
            window w = {c, searcher, hits, piece, .target = piece->target};
            if (piece->target.length)
                status = overlap ? search_strands(&w, models, overlap, err) : search_window(&w, models, err);
        }
    }
    return status;
}
