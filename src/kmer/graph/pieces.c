#include "kmer/graph/pieces.h"

#include "base/pipeline.h"

#include <stdlib.h>

enum { STRANDS_PER_THREAD = 1 << 13, STRANDS_PER_REPORT = 1 << 16 /* for each thread */ };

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

swathe_status sw_for_strands(const sw_graph_setup *setup, const sw_pieces *pieces, const char *stage,
                             sw_strand_work *work, void *context, swathe_error *err) {
    const size_t strands = 2 * pieces->list.count;
    const int threads = sw_threads_for(setup->threads, strands / STRANDS_PER_THREAD);
    swathe_status status = SWATHE_OK;
    for (size_t begin = 0, end; begin < strands && status == SWATHE_OK; begin = end) {
        end = SW_MIN(begin + (size_t)threads * STRANDS_PER_REPORT, strands);
#pragma omp parallel for num_threads(threads) schedule(dynamic, 32)
        for (size_t first = begin; first < end; first += SW_SLOTS_AT_A_TIME)
            work(context, (uint32_t)first, (uint32_t)SW_MIN(end - first, SW_SLOTS_AT_A_TIME));
        status = sw_report(&setup->observer, (swathe_progress){stage, "ends", end, (double)end / (double)strands}, err);
    }
    return status;
}
