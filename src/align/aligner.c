/* The aligner's public face: options are checked, letters encoded and limits enforced here. */
#include "align/aligner.h"

#include "align/near.h"
#include "align/table.h"
#include "base/error.h"

#include <stdlib.h>

/* Enough pairs to group by size, and few enough that their codes stay in cache. */
enum { CHUNK_PAIRS = 4096, CHUNK_LETTERS = 1 << 22, ALL_ENDS = 15 };

swathe_align_options swathe_align_defaults(const swathe_matrix *matrix) {
    bool nucleotide = matrix && matrix->nucleotide;
    return (swathe_align_options){.matrix = matrix,
                                  .gaps = {.open = nucleotide ? 5 : 11, .extend = nucleotide ? 2 : 1},
                                  .band = SWATHE_UNLIMITED,
                                  .xdrop = SWATHE_UNLIMITED,
                                  .trace_memory = (size_t)48 << 20};
}

static swathe_status check_cost(const char *name, int cost, swathe_error *err) {
    if (cost < 0) return sw_fail(err, SWATHE_ERR_ARGUMENT, "%s %d: give penalties as positive numbers", name, cost);
    if (cost <= SWATHE_MOST_SCORE) return SWATHE_OK;
    return sw_fail(err, SWATHE_ERR_ARGUMENT, "%s %d could overflow: the limit is %d", name, cost, SWATHE_MOST_SCORE);
}

static swathe_status check_gaps(const swathe_gaps *gaps, swathe_error *err) {
    static const char *const names[] = {"gap open", "gap extend", "second gap open", "second gap extend"};
    const int costs[] = {gaps->open, gaps->extend, gaps->open2, gaps->extend2};
    if (gaps->table && !gaps->table_length) return sw_fail(err, SWATHE_ERR_ARGUMENT, "the table of gap costs is empty");
    swathe_status status = SWATHE_OK;
    for (size_t i = 0; status == SWATHE_OK && i < SW_COUNT_OF(costs); i++) status = check_cost(names[i], costs[i], err);
    for (size_t i = 0; status == SWATHE_OK && gaps->table && i < gaps->table_length; i++)
        status = check_cost("gap cost", gaps->table[i], err);
    return status;
}

static const char *fault_in(const swathe_align_options *o) {
    if (!o->matrix) return "the options have no matrix";
    if ((unsigned)o->mode > SWATHE_MODE_EXTEND || (unsigned)o->detail > SWATHE_DETAIL_SCORE ||
        (unsigned)o->shape > SWATHE_SHAPE_DIAGONAL || o->free_ends > ALL_ENDS)
        return "the mode, detail, shape or set of free ends is unknown";
    if (o->bits && o->bits != 8 && o->bits != 16 && o->bits != 32) return "cells have 8, 16 or 32 bits";
    if (o->band < SWATHE_UNLIMITED || o->xdrop < SWATHE_UNLIMITED) return "a band or X-drop cannot be negative";
    if (o->free_ends && o->mode != SWATHE_MODE_GLOBAL) return "free ends can be chosen only in global mode";
    if (o->xdrop != SWATHE_UNLIMITED && o->mode != SWATHE_MODE_EXTEND) return "X-drop applies only in extend mode";
    if (o->xdrop != SWATHE_UNLIMITED && o->gaps.table) return "X-drop cannot be used with a table of gap costs";
    return NULL;
}

static sw_rules rules_of(const swathe_align_options *o) {
    const swathe_matrix *matrix = o->matrix;
    const bool local = o->mode == SWATHE_MODE_LOCAL;
    unsigned free = o->mode == SWATHE_MODE_FIT                ? SWATHE_FREE_TARGET_START | SWATHE_FREE_TARGET_END
                    : o->mode == SWATHE_MODE_OVERLAP || local ? ALL_ENDS
                                                              : o->free_ends;
    sw_rules rules = {.letters = matrix->size,
                      .scores = matrix->scores,
                      .byte_scores = matrix->fits_bytes ? matrix->byte_scores : NULL,
                      .gain = matrix->gain,
                      .worst = matrix->worst,
                      .pieces = o->gaps.two_piece ? 2 : 1,
                      .open = {o->gaps.open, o->gaps.open2},
                      .extend = {o->gaps.extend, o->gaps.extend2},
                      .local = local,
                      .free_query_start = free & SWATHE_FREE_QUERY_START,
                      .free_target_start = free & SWATHE_FREE_TARGET_START,
                      .ends_anywhere = local || o->mode == SWATHE_MODE_EXTEND,
                      .free_query_end = free & SWATHE_FREE_QUERY_END,
                      .free_target_end = free & SWATHE_FREE_TARGET_END};
    memcpy(rules.by_xor, matrix->by_xor, sizeof rules.by_xor);
    return rules;
}

swathe_status swathe_aligner_create(const swathe_align_options *options, swathe_aligner **out, swathe_error *err) {
    *out = NULL;
    swathe_tier tier;
    const char *fault = fault_in(options);
    swathe_status status = fault ? sw_fail(err, SWATHE_ERR_ARGUMENT, "%s", fault) : check_gaps(&options->gaps, err);
    if (status == SWATHE_OK && options->xdrop > 0) status = check_cost("X-drop", options->xdrop, err);
    if (status == SWATHE_OK) status = swathe_tier_resolve(options->tier, &tier, err);
    if (status != SWATHE_OK) return status;
    swathe_aligner *aligner = *out = malloc(sizeof *aligner);
    if (!aligner) return sw_fail_memory(err);
    *aligner = (swathe_aligner){.options = *options, .rules = rules_of(options), .kernels = sw_pair_kernels_for(tier)};
    aligner->losses = sw_losses_of(aligner);
    for (size_t i = 0; options->gaps.table && i < options->gaps.table_length; i++)
        aligner->dearest_in_table = sw_most(aligner->dearest_in_table, options->gaps.table[i]);
    return SWATHE_OK;
}

void swathe_aligner_free(swathe_aligner *aligner) {
    if (!aligner) return;
    void *arrays[] = {aligner->pairs.at,         aligner->waiting.at, aligner->strayed.at, aligner->path.at,
                      aligner->kernel_memory.at, aligner->spans.at,   aligner->states.at,  aligner->segment.at,
                      aligner->table.at,         aligner->found.at};
    for (size_t i = 0; i < SW_COUNT_OF(arrays); i++) free(arrays[i]);
    sw_arena_free(&aligner->codes);
    sw_arena_free(&aligner->cigars);
    free(aligner);
}

void sw_aligner_reset(swathe_aligner *aligner) {
    sw_arena_reset(&aligner->codes);
    sw_arena_reset(&aligner->cigars);
    aligner->pairs.count = aligner->found.count = 0;
}

bool sw_aligner_goes_on(const void *aligner, double part) {
    const swathe_aligner *a = aligner;
    const bool counts = a->whole && a->pairs.count;
    return !a->progress ||
           sw_block_reach(a->progress, counts ? ((double)a->settled + part) / (double)a->pairs.count : 0);
}

int64_t sw_aligner_gap_cost(const swathe_aligner *aligner, int32_t length) {
    const int32_t *table = aligner->options.gaps.table;
    const size_t known = aligner->options.gaps.table_length;
    if (!length) return 0;
    if (!table) return sw_gap_cost(&aligner->rules, length);
    if ((size_t)length <= known) return table[length - 1];
    int64_t step = sw_most(0, table[known - 1] - (known > 1 ? table[known - 2] : 0));
    return table[known - 1] + step * (length - (int64_t)known);
}

swathe_status sw_aligner_encode(const swathe_aligner *aligner, swathe_sequence sequence, sw_arena *arena,
                                sw_encoded *out, swathe_error *err) {
    if (sequence.length > SWATHE_ALIGN_LONGEST)
        return sw_fail(err, SWATHE_ERR_LIMIT, "its length, %zu, is past the limit of %d", sequence.length,
                       SWATHE_ALIGN_LONGEST);
    uint8_t *codes = sw_arena_take(arena, sequence.length);
    if (!codes) return sw_fail_memory(err);
    out->codes = codes, out->length = (int32_t)sequence.length;
    return sw_matrix_encode(aligner->options.matrix, aligner->kernels, sequence.letters, sequence.length, codes,
                            &out->plain, err);
}

/* Every cell can be reached by a gap along a border and then a diagonal, and may be left by one more gap. */
static bool could_overflow(const swathe_aligner *aligner, const sw_pair *pair) {
    const sw_rules *rules = &aligner->rules;
    const int64_t shorter = sw_least(pair->rows, pair->columns);
    int32_t gap = sw_most(rules->free_query_start ? 1 : pair->rows, rules->free_target_start ? 1 : pair->columns);
    int64_t fall = rules->local ? 0 : rules->worst * shorter + sw_aligner_gap_cost(aligner, gap);
    return rules->gain * shorter >= SW_SCORE_LIMIT || fall + aligner->dearest_in_table >= SW_SCORE_LIMIT;
}

swathe_status sw_pair_make(const swathe_aligner *aligner, sw_encoded query, sw_encoded target, sw_pair *pair,
                           swathe_error *err) {
    *pair = (sw_pair){query.codes,
                      target.codes,
                      query.length,
                      target.length,
                      -query.length,
                      target.length,
                      query.plain && target.plain,
                      false,
                      {0}};
    if (aligner->options.band != SWATHE_UNLIMITED) {
        int32_t band = sw_least(aligner->options.band, SWATHE_ALIGN_LONGEST);
        int32_t corner = aligner->options.mode == SWATHE_MODE_EXTEND ? 0 : target.length - query.length;
        pair->lowest = sw_most(pair->lowest, sw_least(corner, 0) - band);
        pair->highest = sw_least(pair->highest, sw_most(corner, 0) + band);
    }
    if (could_overflow(aligner, pair))
        return sw_fail(
            err, SWATHE_ERR_LIMIT,
            "at lengths %d and %d, scores from -%d to %d and these gap costs could overflow (the limit is %d)",
            query.length, target.length, aligner->rules.worst, aligner->rules.gain, SW_SCORE_LIMIT);
    return aligner->options.gaps.table ? sw_table_check_size(aligner, pair, err) : SWATHE_OK;
}

/* `number` is 0 if the sequence is the only one. */
static swathe_status fail_at(swathe_status status, const char *role, size_t number, const swathe_error *reason,
                             swathe_error *err) {
    if (number) return sw_fail(err, status, "%s %zu: %s", role, number, reason->message);
    return sw_fail(err, status, "the %s: %s", role, reason->message);
}

static swathe_status encode(swathe_aligner *aligner, swathe_sequence sequence, const char *role, size_t number,
                            sw_encoded *out, swathe_error *err) {
    swathe_error reason;
    swathe_status status = sw_aligner_encode(aligner, sequence, &aligner->codes, out, &reason);
    return status == SWATHE_OK ? status : fail_at(status, role, number, &reason, err);
}

static swathe_status pair_with(swathe_aligner *aligner, sw_encoded query, swathe_sequence target, size_t number,
                               sw_pair *pair, swathe_error *err) {
    sw_encoded encoded;
    swathe_error reason;
    swathe_status status = encode(aligner, target, "target", number, &encoded, err);
    if (status != SWATHE_OK) return status;
    status = sw_pair_make(aligner, query, encoded, pair, &reason);
    return status == SWATHE_OK ? status : fail_at(status, "pair", number, &reason, err);
}

swathe_status sw_aligner_take_pair(swathe_aligner *aligner, swathe_sequence query, swathe_sequence target,
                                   sw_pair *pair, swathe_error *err) {
    sw_encoded encoded;
    sw_aligner_reset(aligner);
    swathe_status status = encode(aligner, query, "query", 0, &encoded, err);
    return status == SWATHE_OK ? pair_with(aligner, encoded, target, 0, pair, err) : status;
}

/* With `one_query`, queries[0] serves every target. */
static swathe_status align_all(swathe_aligner *aligner, const swathe_sequence *queries, bool one_query,
                               const swathe_sequence *targets, size_t count, swathe_pairing *results,
                               swathe_error *err) {
    sw_aligner_reset(aligner);
    if (!sw_reserve(&aligner->pairs, SW_MIN(count, CHUNK_PAIRS))) return sw_fail_memory(err);
    for (size_t first = 0, i = 0; first < count; first = i) {
        sw_encoded query;
        sw_arena_reset(&aligner->codes);
        for (size_t letters = 0; i < count && i - first < CHUNK_PAIRS && letters < CHUNK_LETTERS; i++) {
            swathe_status status = SWATHE_OK;
            if (!one_query) status = encode(aligner, queries[i], "query", i + 1, &query, err);
            else if (i == first) status = encode(aligner, queries[0], "query", 0, &query, err);
            if (status == SWATHE_OK)
                status =
                    pair_with(aligner, query, targets[i], count > 1 ? i + 1 : 0, &aligner->pairs.at[i - first], err);
            if (status != SWATHE_OK) return status;
            letters += (size_t)query.length + targets[i].length;
        }
        aligner->pairs.count = i - first;
        if (!sw_align_pairs(aligner, results + first)) return sw_fail_memory(err);
    }
    return SWATHE_OK;
}

swathe_status swathe_align(swathe_aligner *aligner, swathe_sequence query, swathe_sequence target,
                           swathe_pairing *result, swathe_error *err) {
    return align_all(aligner, &query, true, &target, 1, result, err);
}

swathe_status swathe_align_batch(swathe_aligner *aligner, const swathe_sequence *queries,
                                 const swathe_sequence *targets, size_t count, swathe_pairing *results,
                                 swathe_error *err) {
    return align_all(aligner, queries, false, targets, count, results, err);
}

swathe_status swathe_align_many(swathe_aligner *aligner, swathe_sequence query, const swathe_sequence *targets,
                                size_t count, swathe_pairing *results, swathe_error *err) {
    return align_all(aligner, &query, true, targets, count, results, err);
}
