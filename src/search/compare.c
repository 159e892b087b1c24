#include "search/compare.h"

#include "base/error.h"
#include "search/screen.h"

#include <math.h>
#include <stdlib.h>

enum {
    GATE_REACH = 192, /* columns on each side of a seed */
    LONGEST_GATED = 1 << 13,
    LARGEST_DIVIDED = 1 << 24, /* cells; larger pairs are extended from their seeds */
    SHORTEST_PIECE = 1 << 12,
    LONGEST_UNWATCHED = 1 << 11
};

swathe_status sw_comparer_create(sw_comparer *c, const sw_scoring *scoring, const sw_queries *queries,
                                 swathe_error *err) {
    *c = (sw_comparer){.pair.queries = queries};
    return sw_gapped_create(&c->pair.gapped, scoring, err);
}

void sw_comparer_free(sw_comparer *c) {
    sw_gapped_free(&c->pair.gapped);
    void *arrays[] = {c->pair.boxes.at, c->pair.open.at, c->seeder.diagonals.at, c->seeder.seeds.at, c->windows.at,
                      c->lanes.at,      c->order.at,     c->anchors.at};
    for (size_t i = 0; i < SW_COUNT_OF(arrays); i++) free(arrays[i]);
}

static sw_pair_search *pair_with(sw_comparer *c, const sw_comparison *job, uint32_t target, double gate_rate) {
    sw_pair_search *p = &c->pair;
    p->target = &job->targets[target], p->number = job->first_number + target;
    p->most_rate = job->most_rate, p->gate_rate = gate_rate, p->found = job->found;
    return p;
}

static swathe_status report(const sw_comparison *job, double done, size_t of, swathe_status status) {
    return status != SWATHE_OK || sw_block_reach(job->progress, done / (double)of) ? status : SWATHE_ERR_CANCELLED;
}

static int32_t whole_steps(int64_t length) {
    return (int32_t)((length + SW_SCAN_STEP - 1) / SW_SCAN_STEP * SW_SCAN_STEP);
}

static int descending(const void *a, const void *b) { return sw_compare_words(b, a); }

/* Queues the windows for the scan, longest first. Each begins at a multiple of the step, and ends at one or with its
 * target. */
static bool queue_windows(sw_comparer *c, const sw_comparison *job) {
    const size_t count = c->lanes.count = c->windows.count;
    if (!sw_reserve(&c->order, count) || !sw_reserve(&c->lanes, count)) return false;
    for (size_t i = 0; i < count; i++)
        c->order.at[i] = (uint64_t)whole_steps(c->windows.at[i].columns.end - c->windows.at[i].columns.begin) << 32 | i;
    qsort(c->order.at, count, sizeof *c->order.at, descending);
    for (uint32_t lane = 0; lane < count; lane++) {
        sw_target_window *window = &c->windows.at[(uint32_t)c->order.at[lane]];
        window->lane = lane;
        c->lanes.at[lane] = (sw_scan_target){job->targets[window->target].encoded.codes + window->columns.begin,
                                             (uint32_t)(c->order.at[lane] >> 32), 0};
    }
    return true;
}

static bool scan_windows(sw_comparer *c) {
    sw_gapped *g = &c->pair.gapped;
    sw_scan_query query = g->frame->scan;
    if (query.length > LONGEST_UNWATCHED) query.watch = (sw_watch){sw_aligner_goes_on, g->local};
    void *memory = sw_kernel_memory(g->local, sw_scan_memory(&query));
    if (memory) sw_scan_kernels_for(g->scoring->tier)->scan(&query, c->lanes.at, c->lanes.count, memory);
    return memory && sw_watch_goes_on(query.watch, 0);
}

static double rate_of_window(const sw_comparer *c, const sw_comparison *job, const sw_target_window *window,
                             double most) {
    const uint32_t score = c->lanes.at[window->lane].score;
    return score == SW_SCAN_TOP ? 0 : sw_rate_of(&c->pair, score, job->targets[window->target].encoded.length, most);
}

/* Cuts long targets into pieces, so that they fill the lanes. These overlap by the most that an alignment can span. */
static bool cut_targets(sw_comparer *c, const sw_comparison *job, int32_t overlap) {
    const int64_t piece = SW_MAX(SHORTEST_PIECE, 4 * (int64_t)overlap);
    c->windows.count = 0;
    for (uint32_t t = 0; t < job->count; t++) {
        for (int64_t begin = 0, end = 0, length = job->targets[t].encoded.length; end < length; begin = end - overlap) {
            end = SW_MIN(length, begin + piece);
            if (!sw_push(&c->windows, (sw_target_window){t, {(int32_t)begin, (int32_t)end}, 0})) return false;
        }
    }
    return queue_windows(c, job);
}

/* A power of two, so that frames of like length can share their pieces. */
static int32_t overlap_for(const sw_gapped *g, int32_t longest_target) {
    const int64_t rows = (int64_t)g->frame->scan.length, span = rows + rows * g->frame->gain / g->scoring->gaps.extend;
    int32_t overlap = SHORTEST_PIECE / 4;
    while (overlap < span && 4 * (int64_t)overlap < longest_target) overlap *= 2;
    return overlap;
}

static swathe_status align_good_pieces(sw_comparer *c, const sw_comparison *job, swathe_error *err) {
    swathe_status status = SWATHE_OK;
    for (size_t i = 0, count = c->windows.count; status == SWATHE_OK && i < count;) {
        const sw_target_window *first = &c->windows.at[i];
        sw_range columns = {first->columns.begin, 0};
        for (; i < count && c->windows.at[i].target == first->target; i++) {
            if (rate_of_window(c, job, &c->windows.at[i], job->most_rate) > job->most_rate) break;
            columns.end = c->windows.at[i].columns.end;
        }
        if (columns.end) status = sw_pair_divide(pair_with(c, job, first->target, 0), columns, NULL, 0, err);
        else i++;
    }
    return status;
}

swathe_status sw_compare_exhaustively(sw_comparer *c, const sw_comparison *job, swathe_error *err) {
    const sw_queries *queries = c->pair.queries;
    swathe_status status = SWATHE_OK;
    int32_t longest = 0, overlap = 0;
    for (size_t t = 0; t < job->count; t++) longest = sw_most(longest, job->targets[t].encoded.length);
    for (size_t f = 0; status == SWATHE_OK && f < queries->frames.count; f++) {
        if (queries->queries.at[queries->frames.at[f].query].finished) continue;
        c->pair.gapped.frame = &queries->frames.at[f];
        const int32_t needed = overlap_for(&c->pair.gapped, longest);
        if ((needed != overlap && !cut_targets(c, job, overlap = needed)) || !scan_windows(c))
            return sw_fail_memory(err);
        status = report(job, (double)f + 1, queries->frames.count, align_good_pieces(c, job, err));
    }
    return status;
}

/* Scores the frame, with gaps, against a window of the target around each seed. */
static bool run_gate(sw_comparer *c, const sw_comparison *job, const sw_search_seed *seeds, size_t count) {
    c->windows.count = 0;
    for (const sw_search_seed *seed = seeds, *served = NULL; seed < seeds + count; seed++) {
        if (served && served->target == seed->target && seed->column < served->column + GATE_REACH / 2) continue;
        const sw_range columns = {
            whole_steps(sw_most(0, seed->column - GATE_REACH)),
            sw_least(whole_steps(seed->column + GATE_REACH), job->targets[seed->target].encoded.length)};
        if (!sw_push(&c->windows, (sw_target_window){seed->target, columns, 0})) return false;
        served = seed;
    }
    return queue_windows(c, job) && scan_windows(c);
}

static swathe_status align_seeds_of_frame(sw_comparer *c, const sw_comparison *job, sw_search_seed *seeds, size_t count,
                                          swathe_error *err) {
    const size_t rows = seeds->frame->scan.length;
    const bool proteins = !c->pair.gapped.scoring->matrix->nucleotide, gated = proteins && rows <= LONGEST_GATED;
    c->pair.gapped.frame = seeds->frame;
    if (!proteins && !sw_screen_seeds(&c->pair.gapped, job->targets, seeds, &count)) return sw_fail_memory(err);
    if (gated && !run_gate(c, job, seeds, count)) return sw_fail_memory(err);
    swathe_status status = SWATHE_OK;
    for (size_t first = 0, end = 0, window = 0; status == SWATHE_OK && first < count; first = end) {
        const uint32_t target = seeds[first].target;
        const int32_t columns = job->targets[target].encoded.length;
        while (end < count && seeds[end].target == target) end++;
        double gate_rate = gated ? INFINITY : 0;
        for (; gated && window < c->windows.count && c->windows.at[window].target == target; window++)
            gate_rate = fmin(gate_rate, rate_of_window(c, job, &c->windows.at[window], job->most_gate_rate));
        if (gate_rate > job->most_gate_rate) continue;
        sw_pair_search *pair = pair_with(c, job, target, gate_rate);
        status = gated && rows * (size_t)columns <= LARGEST_DIVIDED
                     ? sw_pair_divide(pair, (sw_range){0, columns}, seeds + first, end - first, err)
                     : sw_pair_extend(pair, seeds + first, end - first, err);
    }
    return status;
}

swathe_status sw_compare_seeded(sw_comparer *c, const sw_comparison *job, const sw_word_tables *tables,
                                swathe_error *err) {
    swathe_status status = SWATHE_OK;
    for (size_t t = 0; status == SWATHE_OK && t < tables->count; t++) {
        if (!sw_find_seeds(&c->seeder, c->pair.gapped.scoring, tables->at + t, job->targets, job->count))
            return sw_fail_memory(err);
        sw_search_seed *seeds = c->seeder.seeds.at;
        status = report(job, (double)t, tables->count, status);
        for (size_t first = 0, end = 0, count = c->seeder.seeds.count; status == SWATHE_OK && first < count;
             first = end) {
            while (end < count && seeds[end].frame == seeds[first].frame) end++;
            status = align_seeds_of_frame(c, job, seeds + first, end - first, err);
            status = report(job, (double)t + (double)end / (double)count, tables->count, status);
        }
    }
    return status;
}

swathe_status sw_compare_anchored(sw_comparer *c, const sw_comparison *job, uint64_t *matches, swathe_error *err) {
    const sw_queries *queries = c->pair.queries;
    swathe_status status = SWATHE_OK;
    for (uint32_t t = 0; status == SWATHE_OK && t < job->count; t++) {
        c->anchors.count = 0;
        if (!sw_find_anchors(&c->pair.gapped.scoring->pattern, job->targets[t].encoded, &c->anchors))
            return sw_fail_memory(err);
        *matches += c->anchors.count;
        for (size_t f = 0; status == SWATHE_OK && c->anchors.count && f < queries->frames.count; f++) {
            if (!queries->frames.at[f].anchor_count) continue;
            c->pair.gapped.frame = &queries->frames.at[f];
            status = sw_pair_anchor(pair_with(c, job, t, 0), c->anchors.at, c->anchors.count, err);
        }
        status = report(job, t + 1, job->count, status);
    }
    return status;
}
