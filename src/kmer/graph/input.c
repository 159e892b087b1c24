/* Fills a graph's bins, from files or from memory. */
#include "base/pipeline.h"
#include "kmer/graph/graph.h"
#include "kmer/stream.h"

enum { USUAL_BLOCK_BYTES = 2 << 20, BASES_AT_A_TIME = 1 << 18 };

typedef struct {
    swathe_graph *graph;
    _Atomic uint64_t charged; /* for blocks that hold long sequences */
} reading;

static swathe_status deal_block(void *context, sw_stream_block *block, int worker, swathe_error *err) {
    reading *r = context;
    const size_t size = block->input.batches->text.count * 3 / 2, paid = SW_MAX(block->noted, USUAL_BLOCK_BYTES);
    if (size > paid) {
        if (!sw_budget_charge(&r->graph->setup.budget, size - paid))
            return sw_fail_budget(&r->graph->setup.budget, err);
        r->charged += size - paid;
        block->noted = size;
    }
    swathe_status status = SWATHE_OK;
    for (size_t i = 0; i < block->input.count && status == SWATHE_OK; i++)
        status = sw_bins_add(r->graph->bins, worker, block->reads + i, err);
    return status;
}

swathe_status swathe_graph_read(const char *const *paths, size_t count, const swathe_graph_options *options,
                                swathe_graph **out, swathe_error *err) {
    swathe_status status = sw_graph_begin(options, out, err);
    swathe_graph *g = *out;
    for (size_t i = 0; i < count && status == SWATHE_OK; i++) {
        reading r = {g, 0};
        const sw_stream stream = {.lane.reads = paths[i],
                                  .longest = SW_LONGEST_DNA,
                                  .threads = g->setup.threads,
                                  .kernels = g->kernels,
                                  .observer = &g->setup.observer,
                                  .stage = "reading",
                                  .context = &r,
                                  .work = deal_block};
        status = sw_stream_run(&stream, err);
        sw_budget_refund(&g->setup.budget, r.charged);
    }
    return sw_graph_finish(out, status, err);
}

/* Sequences in memory: either packed or not. */
typedef struct {
    swathe_graph *graph;
    const sw_dna *packed;
    const swathe_sequence *letters;
    size_t count, next;
} feeding;

typedef struct {
    size_t begin, end;
    sw_arena memory;
} batch;

static swathe_status take_batch(void *context, void *item, bool *more, swathe_error *err) {
    (void)err;
    feeding *f = context;
    batch *b = item;
    b->begin = f->next;
    for (size_t bases = 0; f->next < f->count && bases < BASES_AT_A_TIME; f->next++)
        bases += f->packed ? f->packed[f->next].length : f->letters[f->next].length;
    b->end = f->next;
    *more = b->begin < b->end;
    return SWATHE_OK;
}

static swathe_status deal_batch(void *context, void *item, int worker, swathe_error *err) {
    const feeding *f = context;
    batch *b = item;
    swathe_status status = SWATHE_OK;
    for (size_t i = b->begin; i < b->end && status == SWATHE_OK; i++) {
        sw_dna dna;
        sw_arena_reset(&b->memory);
        if (f->packed) dna = f->packed[i];
        else status = sw_dna_pack_foreign(f->graph->kernels, &b->memory, f->letters, i, 1, &dna, err);
        if (status == SWATHE_OK) status = sw_bins_add(f->graph->bins, worker, &dna, err);
    }
    return status;
}

static swathe_status report_batch(void *context, void *item, swathe_error *err) {
    const feeding *f = context;
    const size_t done = ((batch *)item)->end;
    const swathe_progress progress = {"reading", "sequences", done, (double)done / (double)f->count};
    return sw_report(&f->graph->setup.observer, progress, err);
}

static void release_batch(void *item) { sw_arena_free(&((batch *)item)->memory); }

static swathe_status feed(feeding f, const swathe_graph_options *options, swathe_graph **out, swathe_error *err) {
    swathe_status status = sw_graph_begin(options, out, err);
    f.graph = *out;
    if (status == SWATHE_OK)
        status = sw_pipeline_run(&(sw_pipeline){&f, f.graph->setup.threads, sizeof(batch), take_batch, deal_batch,
                                                report_batch, release_batch},
                                 err);
    return sw_graph_finish(out, status, err);
}

swathe_status swathe_graph_build(const swathe_sequence *sequences, size_t count, const swathe_graph_options *options,
                                 swathe_graph **out, swathe_error *err) {
    return feed((feeding){.letters = sequences, .count = count}, options, out, err);
}

swathe_status sw_graph_of_dna(const sw_dna *sequences, size_t count, const swathe_graph_options *options,
                              swathe_graph **out, swathe_error *err) {
    return feed((feeding){.packed = sequences, .count = count}, options, out, err);
}
