#include "search/gapped.h"

#include "base/error.h"

#include <math.h>
#include <stdlib.h>

enum { PROTEIN_DROP_BITS = 25, DNA_DROP_BITS = 60, FIRST_REACH = 512 };

swathe_status sw_gapped_create(sw_gapped *g, const sw_scoring *s, swathe_error *err) {
    *g = (sw_gapped){.scoring = s};
    swathe_align_options options = swathe_align_defaults(s->matrix);
    options.gaps = s->gaps, options.tier = s->tier;
    swathe_status status = swathe_aligner_create(&options, &g->global, err);
    options.mode = SWATHE_MODE_LOCAL;
    if (status == SWATHE_OK) status = swathe_aligner_create(&options, &g->local, err);
    options.detail = SWATHE_DETAIL_SCORE;
    if (status == SWATHE_OK) status = swathe_aligner_create(&options, &g->scoring_only, err);
    options.mode = SWATHE_MODE_EXTEND, options.detail = SWATHE_DETAIL_CIGAR;
    options.xdrop = (int)((s->matrix->nucleotide ? DNA_DROP_BITS : PROTEIN_DROP_BITS) * M_LN2 / s->gapped.lambda);
    return status == SWATHE_OK ? swathe_aligner_create(&options, &g->extending, err) : status;
}

void sw_gapped_free(sw_gapped *g) {
    swathe_aligner_free(g->local), swathe_aligner_free(g->extending), swathe_aligner_free(g->global);
    swathe_aligner_free(g->scoring_only), free(g->reversed.at), free(g->cigar.at);
}

void sw_gapped_watch(sw_gapped *g, sw_block_progress *progress) {
    g->local->progress = g->extending->progress = g->global->progress = g->scoring_only->progress = progress;
}

/* Gives the aligner the scores of the frame's rows, from the box's first or, `backwards`, its last. */
static void set_scores(sw_rules *rules, const swathe_matrix *matrix, const sw_frame *frame, sw_range rows,
                       bool backwards) {
    rules->gain = frame->gain, rules->worst = frame->worst;
    rules->by_position = !frame->profile ? 0 : backwards ? -SW_PROTEIN_CODES : SW_PROTEIN_CODES;
    rules->scores =
        frame->profile ? frame->profile + (backwards ? rows.end - 1 : rows.begin) * SW_PROTEIN_CODES : matrix->scores;
    rules->byte_scores = !frame->profile ? matrix->byte_scores : backwards ? NULL : frame->byte_profile + rows.begin;
}

static int32_t size_of(sw_range range) { return range.end - range.begin; }

static sw_encoded part_of(sw_encoded whole, sw_range range, uint8_t *reversed) {
    for (int32_t i = 0; reversed && i < size_of(range); i++) reversed[i] = whole.codes[range.end - 1 - i];
    return (sw_encoded){reversed ? reversed : whole.codes + range.begin, size_of(range), whole.plain};
}

/* The result counts from the box's first corner or, `backwards`, from its last. */
static swathe_status align_box(sw_gapped *g, swathe_aligner *aligner, sw_encoded target, sw_box box, bool backwards,
                               swathe_pairing *out, swathe_error *err) {
    const sw_frame *frame = g->frame;
    *out = (swathe_pairing){0};
    if (!size_of(box.rows) || !size_of(box.columns)) return SWATHE_OK;
    sw_aligner_reset(aligner);
    if (!sw_reserve(&aligner->pairs, 1) ||
        (backwards && !sw_reserve(&g->reversed, size_of(box.rows) + size_of(box.columns))))
        return sw_fail_memory(err);
    set_scores(&aligner->rules, g->scoring->matrix, frame, box.rows, backwards);
    target.plain &= !frame->profile;
    aligner->pairs.count = 1;
    swathe_status status = sw_pair_make(
        aligner, part_of(frame->named.encoded, box.rows, backwards ? g->reversed.at : NULL),
        part_of(target, box.columns, backwards ? g->reversed.at + size_of(box.rows) : NULL), aligner->pairs.at, err);
    return status != SWATHE_OK || sw_align_pairs(aligner, out) ? status : sw_fail_memory(err);
}

swathe_status sw_align_in_box(sw_gapped *g, sw_encoded target, sw_box box, swathe_pairing *out, swathe_error *err) {
    swathe_status status = align_box(g, g->local, target, box, false, out, err);
    out->query_begin += (uint32_t)box.rows.begin, out->query_end += (uint32_t)box.rows.begin;
    out->target_begin += (uint32_t)box.columns.begin, out->target_end += (uint32_t)box.columns.begin;
    return status;
}

static bool append_cigar(sw_gapped *g, const swathe_pairing *part, bool backwards) {
    if (!sw_reserve_more(&g->cigar, part->cigar_length)) return false;
    for (uint32_t i = 0; i < part->cigar_length; i++) {
        const uint32_t operation = part->cigar[backwards ? part->cigar_length - 1 - i : i];
        uint32_t *end = g->cigar.at + g->cigar.count;
        if (g->cigar.count && swathe_cigar_kind_of(end[-1]) == swathe_cigar_kind_of(operation))
            end[-1] += swathe_cigar_make(0, swathe_cigar_length(operation));
        else g->cigar.at[g->cigar.count++] = operation;
    }
    return true;
}

static sw_range beside(sw_range anchor, int32_t length, int32_t reach, bool backwards) {
    return backwards ? (sw_range){sw_most(0, anchor.begin - reach), anchor.begin}
                     : (sw_range){anchor.end, anchor.end + sw_least(length - anchor.end, reach)};
}

/* Starting a sweep costs time for every letter within reach, so the reach grows only while the alignment nears it. */
static swathe_status extend(sw_gapped *g, sw_encoded target, sw_box anchor, bool backwards, swathe_pairing *out,
                            swathe_error *err) {
    for (int32_t reach = FIRST_REACH;; reach *= 4) {
        const sw_box box = {beside(anchor.rows, g->frame->named.encoded.length, reach, backwards),
                            beside(anchor.columns, target.length, reach, backwards)};
        swathe_status status = align_box(g, g->extending, target, box, backwards, out, err);
        if (status != SWATHE_OK) return status;
        const uint32_t near = (uint32_t)(reach - FIRST_REACH / 2);
        if ((size_of(box.rows) < reach || out->query_end < near) &&
            (size_of(box.columns) < reach || out->target_end < near))
            return append_cigar(g, out, backwards) ? SWATHE_OK : sw_fail_memory(err);
    }
}

static swathe_status align_anchor(sw_gapped *g, sw_encoded target, sw_box anchor, swathe_pairing *out,
                                  swathe_error *err) {
    const uint32_t paired = swathe_cigar_make(SWATHE_CIGAR_MATCH, (uint32_t)size_of(anchor.rows));
    swathe_pairing result = {.cigar = &paired, .cigar_length = 1};
    swathe_status status = SWATHE_OK;
    if (size_of(anchor.rows) != size_of(anchor.columns))
        status = align_box(g, g->global, target, anchor, false, &result, err);
    else
        for (int32_t i = 0; i < size_of(anchor.rows); i++)
            result.score +=
                sw_frame_scores(g->scoring, g->frame, anchor.rows.begin + i)[target.codes[anchor.columns.begin + i]];
    out->score = result.score;
    return status != SWATHE_OK || append_cigar(g, &result, false) ? status : sw_fail_memory(err);
}

swathe_status sw_align_around(sw_gapped *g, sw_encoded target, sw_box anchor, swathe_pairing *out, int32_t *flanks,
                              swathe_error *err) {
    swathe_pairing left = {0}, middle = {0}, right = {0};
    g->cigar.count = 0;
    swathe_status status = extend(g, target, anchor, true, &left, err);
    if (status == SWATHE_OK) status = align_anchor(g, target, anchor, &middle, err);
    if (status == SWATHE_OK) status = extend(g, target, anchor, false, &right, err);
    *flanks = left.score + right.score;
    *out = (swathe_pairing){.score = *flanks + middle.score,
                            .query_begin = (uint32_t)anchor.rows.begin - left.query_end,
                            .query_end = (uint32_t)anchor.rows.end + right.query_end,
                            .target_begin = (uint32_t)anchor.columns.begin - left.target_end,
                            .target_end = (uint32_t)anchor.columns.end + right.target_end,
                            .cigar_length = (uint32_t)g->cigar.count,
                            .cigar = g->cigar.at};
    return status;
}
