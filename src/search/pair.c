#include "search/pair.h"

#include "base/error.h"
#include "search/composition.h"

#include <math.h>

enum {
    NEAR_DIAGONALS = 64,
    LONGEST_RETURN = 1024 /* how far past an alignment a seed may be, and its extension still come back to it */
};
static const double PATTERN_CONSTANT = 0.6; /* Zhang and others' C */

double sw_rate_of(const sw_pair_search *p, double score, int32_t target_length, double most) {
    const swathe_statistics *s = &p->gapped.scoring->gapped;
    const sw_frame *frame = p->gapped.frame;
    const double rows = (double)frame->scan.length,
                 share = (double)p->queries->queries.at[frame->query].frames / target_length;
    /* Most scores fail this bound, which is much quicker. */
    const double span = SW_MAX(1, s->length_slope * score + s->length_offset);
    if (score <= 0 ||
        share * s->k * SW_MAX(1, rows - span) * SW_MAX(1, target_length - span) * exp(-s->lambda * score) > most)
        return INFINITY;
    return share * swathe_pair_evalue(s, score, rows, target_length);
}

static double corrected(const sw_pair_search *p, const swathe_pairing *a) {
    const sw_scoring *s = p->gapped.scoring;
    return s->options->correct_composition ? sw_corrected_score(s, p->gapped.frame, p->target->encoded, a) : a->score;
}

static double rate_of_alignment(const sw_pair_search *p, const swathe_pairing *a) {
    return sw_rate_of(p, corrected(p, a), p->target->encoded.length, p->most_rate);
}

static swathe_status keep(sw_pair_search *p, const swathe_pairing *a, double rate, swathe_error *err) {
    const sw_found found = {p->gapped.frame, p->number, *a, .rate = rate, .gate_rate = p->gate_rate};
    return rate > p->most_rate || sw_found_add(p->found, p->gapped.scoring, p->target, found) ? SWATHE_OK
                                                                                              : sw_fail_memory(err);
}

static sw_box box_of(const swathe_pairing *a) {
    return (sw_box){{(int32_t)a->query_begin, (int32_t)a->query_end},
                    {(int32_t)a->target_begin, (int32_t)a->target_end}};
}

static bool holds(sw_box box, int32_t row, int32_t column) {
    return row >= box.rows.begin && row < box.rows.end && column >= box.columns.begin && column < box.columns.end;
}

static bool has_seed(sw_box box, const sw_search_seed *seeds, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (holds(box, seeds[i].row, seeds[i].column)) return true;
    return false;
}

swathe_status sw_pair_divide(sw_pair_search *p, sw_range columns, const sw_search_seed *seeds, size_t count,
                             swathe_error *err) {
    p->boxes.count = 0;
    if (!sw_push(&p->boxes, (sw_box){{0, p->gapped.frame->named.encoded.length}, columns})) return sw_fail_memory(err);
    swathe_status status = SWATHE_OK;
    while (status == SWATHE_OK && p->boxes.count) {
        const sw_box box = p->boxes.at[--p->boxes.count];
        swathe_pairing a;
        if ((seeds && !has_seed(box, seeds, count)) ||
            (status = sw_align_in_box(&p->gapped, p->target->encoded, box, &a, err)) != SWATHE_OK ||
            sw_rate_of(p, a.score, p->target->encoded.length, p->most_rate) > p->most_rate)
            continue;
        const sw_box used = box_of(&a), rest[] = {{box.rows, {box.columns.begin, used.columns.begin}},
                                                  {box.rows, {used.columns.end, box.columns.end}},
                                                  {{box.rows.begin, used.rows.begin}, used.columns},
                                                  {{used.rows.end, box.rows.end}, used.columns}};
        for (size_t i = 0; i < SW_COUNT_OF(rest); i++)
            if (!sw_push(&p->boxes, rest[i])) return sw_fail_memory(err);
        status = keep(p, &a, rate_of_alignment(p, &a), err);
    }
    return status;
}

static void close_before(sw_pair_search *p, int32_t column) {
    size_t kept = 0;
    for (size_t i = 0; i < p->open.count; i++)
        if (p->open.at[i].box.columns.end + LONGEST_RETURN > column) p->open.at[kept++] = p->open.at[i];
    p->open.count = kept;
}

static bool is_explained(const sw_pair_search *p, const sw_search_seed *seed) {
    const int32_t diagonal = seed->column - seed->row;
    for (size_t i = 0; i < p->open.count; i++) {
        const sw_open_alignment *open = &p->open.at[i];
        if (holds(open->box, seed->row, seed->column) && diagonal >= open->lowest - NEAR_DIAGONALS &&
            diagonal <= open->highest + NEAR_DIAGONALS)
            return true;
    }
    return false;
}

/* Of alignments that start or end at the same pair, only the best is kept. */
static swathe_status offer(sw_pair_search *p, const swathe_pairing *a, double rate, swathe_error *err) {
    sw_open_alignment new = {box_of(a), INT32_MAX, INT32_MIN, a->score,
                             rate > p->most_rate ? SIZE_MAX : p->found->count};
    for (size_t i = 0; i < p->open.count; i++) {
        const sw_open_alignment *old = &p->open.at[i];
        if ((old->box.rows.begin != new.box.rows.begin || old->box.columns.begin != new.box.columns.begin) &&
            (old->box.rows.end != new.box.rows.end || old->box.columns.end != new.box.columns.end))
            continue;
        if (old->score >= new.score) return SWATHE_OK;
        if (old->found != SIZE_MAX) p->found->at[old->found].rate = INFINITY;
    }
    for (sw_walk w = sw_walk_start(a); sw_walk_next(&w);) {
        const int32_t diagonal = (int32_t)w.column - (int32_t)w.row;
        new.lowest = sw_least(new.lowest, diagonal), new.highest = sw_most(new.highest, diagonal);
    }
    return sw_push(&p->open, new) ? keep(p, a, rate, err) : sw_fail_memory(err);
}

swathe_status sw_pair_extend(sw_pair_search *p, const sw_search_seed *seeds, size_t count, swathe_error *err) {
    swathe_status status = SWATHE_OK;
    p->open.count = 0;
    for (const sw_search_seed *seed = seeds; status == SWATHE_OK && seed < seeds + count; seed++) {
        close_before(p, seed->column);
        if (is_explained(p, seed)) continue;
        const sw_box anchor = {{seed->row, seed->row + 1}, {seed->column, seed->column + 1}};
        swathe_pairing a;
        int32_t flanks;
        status = sw_align_around(&p->gapped, p->target->encoded, anchor, &a, &flanks, err);
        if (status == SWATHE_OK) status = offer(p, &a, rate_of_alignment(p, &a), err);
    }
    return status;
}

swathe_status sw_pair_anchor(sw_pair_search *p, const sw_range *anchors, size_t count, swathe_error *err) {
    const sw_frame *frame = p->gapped.frame;
    const double trials = (double)p->queries->queries.at[frame->query].anchors;
    swathe_status status = SWATHE_OK;
    p->open.count = 0;
    for (size_t i = 0; status == SWATHE_OK && i < count * frame->anchor_count; i++) {
        const sw_box anchor = {p->queries->anchors.at[frame->first_anchor + i % frame->anchor_count],
                               anchors[i / frame->anchor_count]};
        close_before(p, anchor.columns.begin);
        swathe_pairing a;
        int32_t flanks;
        status = sw_align_around(&p->gapped, p->target->encoded, anchor, &a, &flanks, err);
        if (status != SWATHE_OK) break;
        /* The pattern was demanded, so only the flanks are evidence. */
        const double nats = p->gapped.scoring->gapped.lambda * flanks * (a.score > 0 ? corrected(p, &a) / a.score : 1);
        status = offer(p, &a, trials * PATTERN_CONSTANT * (1 + nats) * exp(-nats), err);
    }
    return status;
}
