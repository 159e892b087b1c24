#include "kmer/graph/pieces.h"

#include "base/pipeline.h"

#include <stdlib.h>

enum { PERCENT_FULL = 66, THREADED_STRANDS = 1 << 14 };

sw_piece *sw_pieces_begin(sw_pieces *p, uint64_t length) {
    const size_t offset = SW_MAX(p->bases.count, SW_DNA_MARGIN), end = offset + (length + 3) / 4;
    if (length > UINT32_MAX || !sw_reserve(&p->bases, end) || !sw_push(&p->list, (sw_piece){.offset = offset}))
        return NULL;
    p->bases.count = end;
    return p->list.at + p->list.count - 1;
}

void sw_pieces_free(sw_pieces *pieces, sw_budget *budget) {
    if (budget) sw_budget_refund(budget, sw_pieces_bytes(pieces));
    free(pieces->list.at);
    free(pieces->bases.at);
    *pieces = (sw_pieces){0};
}

static swathe_status append(sw_pieces *out, const sw_pieces *more, sw_budget *budget, swathe_error *err) {
    if (out->list.count + more->list.count > SW_MOST_PIECES)
        return sw_fail(err, SWATHE_ERR_LIMIT, "the graph has more than %d pieces: raise --min-count", SW_MOST_PIECES);
    if (!sw_reserve_more(&out->list, more->list.count) || !sw_reserve_more(&out->bases, more->bases.count) ||
        !sw_budget_charge(budget, sw_pieces_bytes(more)))
        return sw_fail_budget(budget, err);
    for (size_t i = 0; i < more->list.count; i++) {
        out->list.at[out->list.count] = more->list.at[i];
        out->list.at[out->list.count++].offset += out->bases.count;
    }
    if (more->bases.count) memcpy(out->bases.at + out->bases.count, more->bases.at, more->bases.count);
    out->bases.count += more->bases.count;
    return SWATHE_OK;
}

swathe_status sw_pieces_renew(sw_pieces *p, sw_pieces *more, sw_budget *budget, swathe_error *err) {
    const uint64_t before = sw_pieces_bytes(p);
    size_t kept = 0, end = SW_MIN(p->bases.count, SW_DNA_MARGIN);
    for (size_t i = 0; i < p->list.count; i++) {
        sw_piece piece = p->list.at[i];
        if (piece.dropped) continue;
        const size_t size = ((size_t)piece.length + 3) / 4;
        memmove(p->bases.at + end, p->bases.at + piece.offset, size);
        piece.offset = end, end += size;
        p->list.at[kept++] = piece;
    }
    p->list.count = kept, p->bases.count = end;
    p->list.capacity = p->bases.capacity = 0; /* so that the next reservation shrinks them */
    sw_budget_refund(budget, before - sw_pieces_bytes(p));
    const swathe_status status = append(p, more, budget, err);
    sw_pieces_free(more, budget);
    return status;
}

typedef struct {
    sw_graph_setup *setup;
    const sw_piece_maker *maker;
    sw_pieces *out;
    size_t next;
} making;

typedef struct {
    size_t begin, end;
    sw_pieces made;
} block;

static swathe_status next_range(void *context, void *item, bool *more, swathe_error *err) {
    (void)err;
    making *m = context;
    block *b = item;
    b->begin = m->next;
    b->end = m->next = SW_MIN(m->next + m->maker->step, m->maker->end);
    b->made.list.count = b->made.bases.count = 0;
    *more = b->begin < b->end;
    return SWATHE_OK;
}

static swathe_status make_range(void *context, void *item, int worker, swathe_error *err) {
    const sw_piece_maker *maker = ((making *)context)->maker;
    block *b = item;
    return maker->make(maker->context, b->begin, b->end, worker, &b->made, err);
}

static swathe_status append_range(void *context, void *item, swathe_error *err) {
    making *m = context;
    const block *b = item;
    const swathe_status status = append(m->out, &b->made, &m->setup->budget, err);
    const swathe_progress progress = {m->maker->stage, m->maker->unit, b->end,
                                      (double)b->end / (double)m->maker->count};
    return status == SWATHE_OK ? sw_report(&m->setup->observer, progress, err) : status;
}

static void release_block(void *item) { sw_pieces_free(&((block *)item)->made, NULL); }

swathe_status sw_pieces_make(sw_graph_setup *setup, const sw_piece_maker *maker, sw_pieces *out, swathe_error *err) {
    making m = {setup, maker, out, maker->begin};
    const int threads = maker->end - maker->begin > maker->step ? setup->threads : 1;
    return sw_pipeline_run(
        &(sw_pipeline){&m, threads, sizeof(block), next_range, make_range, append_range, release_block}, err);
}

bool sw_heads_make(sw_graph_setup *setup, const sw_pieces *pieces, unsigned length, sw_heads *out) {
    const size_t strands = 2 * pieces->list.count;
    const bool all = length < setup->k;
    *out = (sw_heads){sw_slots_plan(strands, (uint32_t)strands, PERCENT_FULL), length};
    if (!(out->slots.at = sw_budget_take(&setup->budget, sw_slots_bytes(&out->slots)))) return false;
#pragma omp parallel for num_threads(setup->threads) schedule(dynamic, 64) if (strands > THREADED_STRANDS)
    for (size_t first = 0; first < strands; first += SW_SLOTS_AT_A_TIME) {
        sw_slot_search searches[SW_SLOTS_AT_A_TIME];
        const uint32_t count = (uint32_t)SW_MIN(strands - first, SW_SLOTS_AT_A_TIME);
        for (uint32_t i = 0; i < count; i++) __builtin_prefetch(sw_strand_address(pieces, (uint32_t)first + i));
        for (uint32_t i = 0; i < count; i++)
            searches[i] = sw_slots_aim(&out->slots, sw_strand_head(pieces, (uint32_t)first + i, length));
        for (uint32_t i = 0; i < count; i++)
            if (all || pieces->list.at[(first + i) / 2].open[i % 2])
                sw_slots_add(&out->slots, searches[i], (uint32_t)first + i);
    }
    return true;
}

void sw_heads_free(sw_heads *heads, sw_budget *budget) {
    sw_budget_give(budget, heads->slots.at, sw_slots_bytes(&heads->slots));
    *heads = (sw_heads){0};
}

int sw_strand_successors(const sw_pieces *pieces, const sw_heads *heads, uint32_t strand, uint32_t successors[4]) {
    const sw_kmer tail = sw_strand_tail(pieces, strand, heads->length);
    uint32_t by_base[4] = {SW_NONE, SW_NONE, SW_NONE, SW_NONE};
    sw_slot_search search = sw_slots_aim(&heads->slots, tail);
    for (uint32_t other; (other = sw_slots_next(&heads->slots, &search)) != SW_NONE;) {
        const sw_kmer head = sw_strand_head(pieces, other, heads->length + 1);
        if ((head & sw_kmer_mask(heads->length)) == tail && !pieces->list.at[other / 2].dropped)
            by_base[head >> 2 * heads->length] = other;
    }
    int count = 0;
    for (int base = 0; base < 4; base++)
        if (by_base[base] != SW_NONE) successors[count++] = by_base[base];
    return count;
}

void sw_prefetch_successors(const sw_pieces *pieces, const sw_heads *heads, uint32_t first, uint32_t count) {
    sw_slot_search searches[SW_SLOTS_AT_A_TIME];
    uint32_t likely[4 * SW_SLOTS_AT_A_TIME], found = 0;
    for (uint32_t i = 0; i < count; i++) __builtin_prefetch(sw_strand_address(pieces, (first + i) ^ 1));
    for (uint32_t i = 0; i < count; i++)
        searches[i] = sw_slots_aim(&heads->slots, sw_strand_tail(pieces, first + i, heads->length));
    for (uint32_t i = 0; i < count; i++)
        while (found < SW_COUNT_OF(likely) && (likely[found] = sw_slots_next(&heads->slots, searches + i)) != SW_NONE)
            found++;
    for (uint32_t i = 0; i < found; i++) __builtin_prefetch(pieces->list.at + likely[i] / 2);
    for (uint32_t i = 0; i < found; i++) __builtin_prefetch(sw_strand_address(pieces, likely[i]));
}
