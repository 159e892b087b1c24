#include "search/queries.h"

#include "base/error.h"
#include "search/mask.h"

#include <stdlib.h>

void sw_queries_reset(sw_queries *q) {
    q->queries.count = q->frames.count = q->anchors.count = 0;
    sw_arena_reset(&q->memory);
}

void sw_queries_free(sw_queries *q) {
    free(q->queries.at), free(q->frames.at), free(q->anchors.at);
    sw_arena_free(&q->memory);
}

bool sw_find_anchors(const sw_pattern *pattern, sw_encoded sequence, sw_ranges *anchors) {
    for (int32_t begin = 0; begin < sequence.length; begin++) {
        const int32_t length = sw_pattern_match(pattern, sequence.codes, sequence.length, begin);
        if (length && !sw_push(anchors, (sw_range){begin, begin + length})) return false;
    }
    return true;
}

static swathe_status add_frame(sw_queries *q, const sw_scoring *s, sw_frame frame, swathe_error *err) {
    const int32_t length = frame.named.encoded.length;
    uint8_t *codes = sw_arena_take(&q->memory, (size_t)length);
    uint32_t *row_at = sw_arena_take(&q->memory, (size_t)length * sizeof *row_at);
    frame.masked = sw_arena_take(&q->memory, (size_t)length);
    if (!codes || !row_at || !frame.masked) return sw_fail_memory(err);
    swathe_status status = sw_matrix_encode(s->matrix, sw_pair_kernels_for(s->tier), frame.named.letters,
                                            (size_t)length, codes, &frame.named.encoded.plain, err);
    if (status != SWATHE_OK) return status;
    frame.named.encoded.codes = codes;
    memset(frame.masked, false, (size_t)length);
    if (s->options->mask && !s->options->exhaustive)
        (s->matrix->nucleotide ? sw_mask_dna : sw_mask_protein)(codes, length, frame.masked);
    for (int32_t i = 0; i < length; i++) row_at[i] = frame.masked[i] ? SW_MASKED_ROW : codes[i];
    frame.scan =
        (sw_scan_query){s->rows, row_at, SW_COUNT_OF(s->rows), (size_t)length, s->gaps.open, .extend = s->gaps.extend};
    frame.gain = s->matrix->gain, frame.worst = s->matrix->worst;
    frame.first_anchor = q->anchors.count;
    if (s->options->pattern && !sw_find_anchors(&s->pattern, frame.named.encoded, &q->anchors))
        return sw_fail_memory(err);
    frame.anchor_count = q->anchors.count - frame.first_anchor;
    q->queries.at[frame.query].anchors += frame.anchor_count;
    q->queries.at[frame.query].frames++;
    return sw_push(&q->frames, frame) ? SWATHE_OK : sw_fail_memory(err);
}

static swathe_status add_strand(sw_queries *q, const sw_scoring *s, sw_frame strand, swathe_error *err) {
    if (s->kind != SWATHE_SEARCH_TRANSLATED) return add_frame(q, s, strand, err);
    swathe_status status = SWATHE_OK;
    for (int32_t shift = 0; status == SWATHE_OK && shift < 3; shift++) {
        const int32_t length = sw_most(0, strand.named.encoded.length - shift) / 3;
        char *acids = sw_arena_take(&q->memory, (size_t)length);
        if (!acids) return sw_fail_memory(err);
        for (int32_t i = 0; i < length; i++)
            acids[i] = sw_translate(s->genetic_code, strand.named.letters + shift + 3 * i);
        sw_frame frame = strand;
        frame.named.letters = acids, frame.named.encoded.length = length;
        frame.numbering.origin += shift * strand.numbering.step, frame.numbering.step *= 3;
        status = add_frame(q, s, frame, err);
    }
    return status;
}

static swathe_status add_reverse(sw_queries *q, const sw_scoring *s, sw_frame frame, swathe_error *err) {
    const int32_t length = frame.named.encoded.length;
    char *reversed = sw_arena_take(&q->memory, (size_t)length);
    if (!reversed) return sw_fail_memory(err);
    for (int32_t i = 0; i < length; i++) {
        if (!sw_iupac_bases(frame.named.letters[i]))
            return sw_fail(err, SWATHE_ERR_FORMAT, "'%c' at position %d is not a nucleotide", frame.named.letters[i],
                           i + 1);
        reversed[length - 1 - i] = sw_iupac_complement(frame.named.letters[i]);
    }
    frame.named.letters = reversed, frame.numbering = (sw_numbering){length, -1, length};
    return add_strand(q, s, frame, err);
}

static void warn_if_hopeless(const sw_queries *q, const sw_scoring *s) {
    const sw_query *query = &q->queries.at[q->queries.count - 1];
    const sw_frame *frame = &q->frames.at[q->frames.count - (size_t)query->frames];
    const char *reason = !frame->numbering.length ? "is empty"
                         : s->options->pattern    ? (query->anchors ? NULL : "does not match the pattern")
                         : frame->scan.length && !memchr(frame->masked, false, frame->scan.length)
                             ? "has low complexity throughout, and is masked"
                             : NULL;
    if (reason)
        sw_notify(&s->options->observer, SWATHE_NOTICE_WARNING, "the query %.*s %s",
                  sw_least(frame->named.name_length, SW_SHOWN_NAME), frame->named.name, reason);
}

swathe_status sw_queries_add(sw_queries *q, const sw_scoring *s, const char *name, int name_length,
                             swathe_sequence letters, swathe_error *err) {
    const int32_t length = (int32_t)letters.length;
    const sw_frame frame = {.query = (uint32_t)q->queries.count,
                            .named = {name, letters.letters, NULL, name_length, {.length = length}},
                            .numbering = {1, 1, length}};
    sw_census census = {0};
    sw_census_add(&census, letters.letters, letters.length);
    swathe_status status = sw_census_check(census, s->kind != SWATHE_SEARCH_PROTEIN, err);
    if (status == SWATHE_OK && !sw_push(&q->queries, (sw_query){0})) status = sw_fail_memory(err);
    if (status == SWATHE_OK) status = add_strand(q, s, frame, err);
    if (status == SWATHE_OK && s->kind != SWATHE_SEARCH_PROTEIN) status = add_reverse(q, s, frame, err);
    if (status == SWATHE_OK) warn_if_hopeless(q, s);
    return status;
}

bool sw_frame_set_profile(sw_queries *q, sw_frame *frame, const int32_t *scores) {
    const size_t length = frame->scan.length, size = length * SW_PROTEIN_CODES * sizeof *scores;
    if (!frame->profile) {
        uint32_t *row_at = sw_arena_take(&q->memory, length * sizeof *row_at);
        frame->scan.rows = sw_arena_take(&q->memory, length * sizeof *frame->scan.rows);
        frame->byte_profile = sw_arena_take(&q->memory, length * sizeof *frame->byte_profile);
        frame->profile = sw_arena_take(&q->memory, size);
        if (!row_at || !frame->scan.rows || !frame->byte_profile || !frame->profile) return false;
        for (uint32_t i = 0; i < length; i++) row_at[i] = i;
        frame->scan.row_at = row_at, frame->scan.row_count = length;
    }
    memcpy(frame->profile, scores, size);
    int8_t(*masked)[SW_SCAN_CODES] = memset((void *)frame->scan.rows, -1, length * sizeof *masked);
    int8_t(*bytes)[SW_MOST_LETTERS] = memset((void *)frame->byte_profile, 0, length * sizeof *bytes);
    for (size_t i = 0; i < length; i++) {
        for (size_t code = 0; code < SW_PROTEIN_CODES; code++, scores++) {
            frame->gain = sw_most(frame->gain, *scores), frame->worst = sw_most(frame->worst, -*scores);
            bytes[i][code] = (int8_t)*scores;
        }
        if (!frame->masked[i]) memcpy(masked[i], bytes[i], SW_PROTEIN_CODES);
    }
    return true;
}
