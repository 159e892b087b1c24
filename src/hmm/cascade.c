#include "hmm/cascade.h"

#include "base/error.h"
#include "base/machine.h"
#include "hmm/report.h"

#include <inttypes.h>
#include <math.h>

/* The share of unrelated proteins, or of unrelated DNA as long as a hit, that each filter lets by. */
static const double PASSING[2][SW_SCORE_KINDS] = {{0.03, 1e-3, 1e-5}, {0.02, 3e-3, 3e-5}};

/* A hit's score may be a little above its target's Forward score, since domains are scored anew. */
static const double SLACK_BITS = 3;

enum { GROUP_LANES = 16 * SW_SHELF_LANES, DIAGONALS_AT_ONCE = 32 * SW_DIAGONAL_BLOCK, INSTANCES_PER_WINDOW = 8 };

/* Models whose shelves stay in the cache together. */
typedef struct sw_group {
    size_t first, count;
    sw_bank bank; /* empty if they are too few to fill its lanes */
} group;

static bool prepare(sw_cascade *c, size_t i, swathe_hmm *model, swathe_tier tier) {
    if (!model->calibrated && !sw_hmm_calibrate(model, tier)) return false;
    for (sw_score_kind kind = 0; kind < SW_SCORE_KINDS; kind++)
        c->least_bits[i][kind] =
            sw_bits_at_pvalue(model, kind, c->options->exhaustive ? 1 : PASSING[model->nucleotide][kind]);
    return sw_hmm_scores_init(&c->scores[i], model, tier);
}

swathe_status sw_cascade_init(sw_cascade *c, const sw_hmm_list *models, const swathe_hmm_search_options *options,
                              swathe_tier tier, swathe_error *err) {
    *c = (sw_cascade){options, calloc(models->count, sizeof *c->scores), calloc(models->count, sizeof *c->least_bits),
                      .count = 0};
    if (!c->scores || !c->least_bits) return sw_fail_memory(err);
    c->count = models->count;
    sw_hmm_complements(c->complements);
    bool ready = true;
#pragma omp parallel for schedule(dynamic) reduction(&& : ready) num_threads(sw_threads_for(options->threads, c->count / 50))
    for (size_t i = 0; i < c->count; i++) ready = prepare(c, i, models->at[i], tier) && ready;
    for (size_t first = 0, end = 0; ready && first < c->count && !models->at[0]->nucleotide; first = end) {
        size_t lanes = 0;
        while (end < c->count && lanes < GROUP_LANES) lanes += sw_bank_lanes(models->at[end++]);
        ready = sw_push(&c->groups, (group){first, .count = end - first});
        if (ready && lanes * SW_SHELF_DEPTH >= c->scores->filters->shelf_nodes)
            ready = sw_bank_fill(&c->groups.at[c->groups.count - 1].bank, c->scores + first, end - first);
    }
    return ready ? SWATHE_OK : sw_fail_memory(err);
}

void sw_cascade_free(sw_cascade *c) {
    for (size_t i = 0; i < c->count; i++) free(c->scores[i].memory);
    for (size_t i = 0; i < c->groups.count; i++) free(c->groups.at[i].bank.shelves);
    free(c->scores), free(c->least_bits), free(c->groups.at);
}

void sw_searcher_free(sw_searcher *s) { sw_hmm_work_free(&s->work), sw_parse_free(&s->parse), free(s->reverse.at); }

/* A protein, or a stretch of one strand of DNA. */
typedef struct {
    const sw_cascade *cascade;
    sw_searcher *searcher;
    sw_hmm_hits *hits;
    const sw_target_piece *piece;
    sw_hmm_target target;
    size_t offset; /* of its lowest letter in the sequence */
    bool reverse;
    sw_length_bits length;
    double allowance; /* DNA may be several hits long, and chance scores rise with their number */
} window;

static sw_hmm_range in_sequence(const window *w, sw_hmm_range span) {
    const uint32_t begin = (uint32_t)w->offset, end = begin + (uint32_t)w->target.length;
    return w->reverse ? (sw_hmm_range){end - span.end, end - span.begin}
                      : (sw_hmm_range){begin + span.begin, begin + span.end};
}

/* The database is at least as large as what has been read, which depends on neither threads nor blocks. */
static bool may_be_reported(const window *w, const swathe_hmm *model, double bits) {
    const sw_database_size so_far = {w->piece->before.records + 1, w->piece->before.letters + w->offset};
    return sw_hmm_is_wanted(model, bits, so_far, w->cascade->options);
}

static bool add_hit(const window *w, size_t i, const sw_domain *domains, size_t count, double bits, double bias) {
    const sw_hmm_scores *scores = &w->cascade->scores[i];
    const swathe_hmm_search_options *o = w->cascade->options;
    if (!count || !may_be_reported(w, scores->model, bits)) return true;
    sw_hmm_hit *hit = malloc(sizeof *hit + count * sizeof *domains);
    if (!hit) return false;
    *hit = (sw_hmm_hit){scores->model, i,    w->piece->before.records, w->piece->whole_length, w->reverse,
                        bits,          bias, .domain_count = count};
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

/* `bits` is the ungapped score, which has passed. */
static swathe_status follow_up(const window *w, size_t i, double bits, swathe_error *err) {
    const sw_hmm_scores *scores = &w->cascade->scores[i];
    const swathe_hmm_search_options *o = w->cascade->options;
    const double *least_bits = w->cascade->least_bits[i];
    sw_hmm_work *work = &w->searcher->work;
    const double least = least_bits[SW_VITERBI] - w->allowance;
    const bool needs_gaps = bits < least;
    if (needs_gaps && !sw_viterbi_bits(scores, w->target, w->length, work, &bits)) return sw_fail_memory(err);
    if (bits < least) return SWATHE_OK;
    const double bias = o->correct_composition && !o->exhaustive ? sw_composition_bits(scores, w->target) : 0;
    if (bits - bias < least && !needs_gaps && !sw_viterbi_bits(scores, w->target, w->length, work, &bits))
        return sw_fail_memory(err);
    if (bits - bias < least) return SWATHE_OK;
    if (!sw_forward_bits(scores, w->target, work, &bits)) return sw_fail_memory(err);
    if (bits == -INFINITY || bits + w->allowance - bias < least_bits[SW_FORWARD] ||
        !may_be_reported(w, scores->model, bits + w->allowance + SLACK_BITS))
        return SWATHE_OK;
    return add_hits(w, i, bits, err);
}

static swathe_status search_protein(window *w, const group *models, swathe_error *err) {
    const sw_hmm_scores *scores = w->cascade->scores;
    w->target = w->piece->target, w->length = sw_length_bits_of(w->target.length);
    sw_hmm_work *work = &w->searcher->work;
    if (models->bank.lanes && !sw_run_ungapped(&models->bank, scores->filters, w->target, work))
        return sw_fail_memory(err);
    swathe_status status = SWATHE_OK;
    for (size_t i = models->first, lane = 0; status == SWATHE_OK && i < models->first + models->count;
         lane += sw_bank_lanes(scores[i++].model)) {
        uint8_t best;
        if (models->bank.lanes) best = sw_best_of_lanes(scores[i].model, work->lane_best.at + lane);
        else if (!sw_run_ungapped_alone(&scores[i], w->target, work, &best)) return sw_fail_memory(err);
        const double bits = sw_ungapped_bits(&scores[i], best, w->length);
        if (bits >= w->cascade->least_bits[i][SW_UNGAPPED]) status = follow_up(w, i, bits, err);
    }
    return status;
}

/* The letters of a piece that lie around some good diagonals of one strand. */
typedef struct {
    size_t begin, end;
    uint8_t best;
} stretch;

static swathe_status search_stretch(window *w, size_t i, bool reverse, stretch s, swathe_error *err) {
    const sw_hmm_scores *scores = &w->cascade->scores[i];
    const size_t length = s.end - s.begin;
    const uint8_t *codes = w->piece->target.codes + s.begin;
    sw_bytes *other_strand = &w->searcher->reverse;
    if (!length) return SWATHE_OK;
    if (!sw_reserve(other_strand, length)) return sw_fail_memory(err);
    for (size_t at = 0; reverse && at < length; at++)
        other_strand->at[at] = w->cascade->complements[codes[length - 1 - at]];
    w->target = (sw_hmm_target){reverse ? other_strand->at : codes, length};
    w->offset = w->piece->offset + s.begin, w->reverse = reverse, w->length = sw_length_bits_of(length);
    w->allowance = fmax(0, log2((double)length / (double)scores->model->longest_instance));
    return follow_up(w, i, sw_ungapped_bits(scores, s.best, w->length), err);
}

/* Adds the letters of a diagonal to `growing`, with room for insertions on either side. */
static swathe_status add_diagonal(window *w, size_t i, bool reverse, size_t diagonal, uint8_t best, stretch *growing,
                                  swathe_error *err) {
    const swathe_hmm *model = w->cascade->scores[i].model;
    const size_t room = (model->longest_instance - model->length) / 2 + 1, back = model->length + room;
    const stretch next = {diagonal - SW_MIN(diagonal, back), SW_MIN(diagonal + room, w->piece->target.length), best};
    const stretch done = *growing;
    const bool joins = next.begin < done.end && next.end - done.begin <= INSTANCES_PER_WINDOW * model->longest_instance;
    *growing = joins ? (stretch){done.begin, next.end, SW_MAX(done.best, best)} : next;
    return joins ? SWATHE_OK : search_stretch(w, i, reverse, done, err);
}

static bool any_reaches(const uint8_t *best, uint8_t least) {
    uint8_t highest = 0;
    for (size_t d = 0; d < SW_DIAGONAL_BLOCK; d++) highest = SW_MAX(highest, best[d]);
    return highest >= least;
}

static swathe_status search_dna(window *w, size_t i, swathe_error *err) {
    const sw_hmm_scores *scores = &w->cascade->scores[i];
    const size_t nodes = scores->model->length, instance = scores->model->longest_instance;
    const sw_strands strands = {(const int8_t(*)[2][SW_BASE_CODES])scores->strands, nodes, w->piece->target.codes,
                                w->piece->target.length};
    const size_t diagonals = SW_MIN(strands.length, SW_PIECE_LETTERS + instance) + nodes - 1;
    const double wanted =
        w->cascade->least_bits[i][SW_UNGAPPED] - sw_ungapped_bits(scores, 0, sw_length_bits_of(instance));
    const uint8_t least = (uint8_t)fmin(fmax(ceil(wanted * SW_UNGAPPED_BIT), 0), UINT8_MAX);
    uint8_t best[2][DIAGONALS_AT_ONCE] = {{0}};
    stretch growing[2] = {{0}};
    swathe_status status = SWATHE_OK;
    for (size_t first = 0; status == SWATHE_OK && first < diagonals; first += DIAGONALS_AT_ONCE) {
        const size_t count = SW_MIN(diagonals - first, DIAGONALS_AT_ONCE);
        scores->filters->diagonals(&strands, first, count, (uint8_t *[]){best[0], best[1]});
        for (int strand = 0; strand < 2; strand++) {
            for (size_t d = 0; status == SWATHE_OK && d < count; d++) {
                if (d % SW_DIAGONAL_BLOCK == 0 && !any_reaches(best[strand] + d, least)) d += SW_DIAGONAL_BLOCK - 1;
                else if (best[strand][d] >= least)
                    status = add_diagonal(w, i, strand, first + d, best[strand][d], &growing[strand], err);
            }
        }
    }
    for (int strand = 0; status == SWATHE_OK && strand < 2; strand++)
        status = search_stretch(w, i, strand, growing[strand], err);
    return status;
}

swathe_status sw_cascade_search(const sw_cascade *c, const sw_target_piece *pieces, size_t count, sw_searcher *searcher,
                                sw_hmm_hits *hits, swathe_error *err) {
    const bool dna = c->scores->model->nucleotide;
    swathe_status status = SWATHE_OK;
    for (size_t i = 0; i < (dna ? c->count : c->groups.count); i++) {
        for (const sw_target_piece *piece = pieces; status == SWATHE_OK && piece < pieces + count; piece++) {
            window w = {c, searcher, hits, .piece = piece};
            if (piece->target.length) status = dna ? search_dna(&w, i, err) : search_protein(&w, &c->groups.at[i], err);
        }
    }
    return status;
}
