#include "kmer/graph/graph.h"

#include "base/pipeline.h"
#include "kmer/graph/compact.h"
#include "kmer/graph/join.h"
#include "kmer/stream.h"

#include <stdlib.h>

enum {
    LEAST_MEMORY_PER_THREAD = 32 << 20,
    /* What the budget does not see: the program, and the readers' usual blocks. */
    UNSEEN_MEMORY = 8 << 20,
    UNSEEN_PER_THREAD = 5 << 20,
    USUAL_BLOCK_BYTES = 2 << 20,
    BASES_AT_A_TIME = 1 << 18
};

swathe_status sw_check_k(int k, swathe_error *err) {
    if (k >= SWATHE_LEAST_K && k <= SWATHE_MOST_K && k % 2) return SWATHE_OK;
    return sw_fail(err, SWATHE_ERR_ARGUMENT, "k is %d, but must be odd and from %d to %d", k, SWATHE_LEAST_K,
                   SWATHE_MOST_K);
}

static swathe_status begin(const swathe_graph_options *options, swathe_graph **out, swathe_error *err) {
    swathe_graph *g = *out = calloc(1, sizeof *g);
    if (!g) return sw_fail_memory(err);
    swathe_graph_options *o = &g->options;
    if (options) *o = *options;
    if (!o->k) o->k = SWATHE_USUAL_K;
    swathe_tier tier;
    swathe_status status = sw_check_k(o->k, err);
    if (status == SWATHE_OK) status = swathe_tier_resolve(SWATHE_TIER_AUTO, &tier, err);
    if (status != SWATHE_OK) return status;
    if (o->min_count <= 0) o->min_count = 1;
    if (o->tip_length <= 0) o->tip_length = 2 * o->k;
    if (o->bubble_length <= 0) o->bubble_length = 3 * o->k;
    if (!o->memory) o->memory = sw_memory_allowed() / 4 * 3;
    if (o->memory < LEAST_MEMORY_PER_THREAD)
        return sw_fail(err, SWATHE_ERR_MEMORY, "a graph needs --memory of at least %dM", LEAST_MEMORY_PER_THREAD >> 20);
    o->threads = sw_threads_for(o->threads, o->memory / LEAST_MEMORY_PER_THREAD);
    g->kernels = sw_read_kernels_for(tier);
    g->setup = (sw_graph_setup){(unsigned)o->k,
                                o->threads,
                                {o->memory, UNSEEN_MEMORY + (uint64_t)o->threads * UNSEEN_PER_THREAD, false},
                                o->observer};
    return sw_bins_new(g->setup.k, o->threads, &g->setup.budget, o->scratch, &g->bins, err);
}

static bool find_heads(swathe_graph *g) {
    sw_heads_free(&g->heads, &g->setup.budget);
    return sw_heads_make(&g->setup, &g->unitigs, g->setup.k - 1, &g->heads);
}

static swathe_status clean(swathe_graph *g, swathe_error *err) {
    for (;;) {
        const size_t dropped = find_heads(g) ? sw_drop_errors(g) : SIZE_MAX;
        if (dropped == SIZE_MAX) return sw_fail_budget(&g->setup.budget, err);
        const swathe_status status = dropped ? sw_join_remaining(&g->setup, &g->unitigs, &g->heads, err) : SWATHE_OK;
        if (!dropped || status != SWATHE_OK) return status;
    }
}

static swathe_status compact(swathe_graph *g, swathe_error *err) {
    swathe_status status = sw_bins_seal(g->bins, err);
    if (status == SWATHE_OK)
        status = sw_compact_bins(&g->setup, g->bins, (uint32_t)g->options.min_count, &g->unitigs, g->spectrum, err);
    sw_bins_free(g->bins);
    g->bins = NULL;
    if (status == SWATHE_OK) status = sw_join_open_ends(&g->setup, &g->unitigs, true, err);
    if (status == SWATHE_OK && g->options.contigs) status = clean(g, err);
    if (status != SWATHE_OK || (sw_sort_pieces(&g->setup, &g->unitigs) && find_heads(g))) return status;
    return sw_fail_budget(&g->setup.budget, err);
}

static swathe_status finish(swathe_graph **graph, swathe_status status, swathe_error *err) {
    if (status == SWATHE_OK) status = compact(*graph, err);
    if (status == SWATHE_OK) return SWATHE_OK;
    swathe_graph_free(*graph);
    *graph = NULL;
    return status;
}

void swathe_graph_free(swathe_graph *g) {
    if (!g) return;
    sw_bins_free(g->bins);
    sw_heads_free(&g->heads, &g->setup.budget);
    sw_pieces_free(&g->unitigs, NULL);
    free(g);
}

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
    swathe_status status = begin(options, out, err);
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
    return finish(out, status, err);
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
} helping;

static swathe_status take_helping(void *context, void *item, bool *more, swathe_error *err) {
    (void)err;
    feeding *f = context;
    helping *h = item;
    h->begin = f->next;
    for (size_t bases = 0; f->next < f->count && bases < BASES_AT_A_TIME; f->next++)
        bases += f->packed ? f->packed[f->next].length : f->letters[f->next].length;
    h->end = f->next;
    *more = h->begin < h->end;
    return SWATHE_OK;
}

static swathe_status deal_helping(void *context, void *item, int worker, swathe_error *err) {
    const feeding *f = context;
    helping *h = item;
    swathe_status status = SWATHE_OK;
    for (size_t i = h->begin; i < h->end && status == SWATHE_OK; i++) {
        sw_dna dna;
        sw_arena_reset(&h->memory);
        if (f->packed) dna = f->packed[i];
        else status = sw_dna_pack_foreign(f->graph->kernels, &h->memory, f->letters, i, 1, &dna, err);
        if (status == SWATHE_OK) status = sw_bins_add(f->graph->bins, worker, &dna, err);
    }
    return status;
}

static swathe_status report_helping(void *context, void *item, swathe_error *err) {
    const feeding *f = context;
    const size_t done = ((helping *)item)->end;
    const swathe_progress progress = {"reading", "sequences", done, (double)done / (double)f->count};
    return sw_report(&f->graph->setup.observer, progress, err);
}

static void release_helping(void *item) { sw_arena_free(&((helping *)item)->memory); }

static swathe_status feed(feeding f, const swathe_graph_options *options, swathe_graph **out, swathe_error *err) {
    swathe_status status = begin(options, out, err);
    f.graph = *out;
    if (status == SWATHE_OK)
        status = sw_pipeline_run(&(sw_pipeline){&f, f.graph->setup.threads, sizeof(helping), take_helping, deal_helping,
                                                report_helping, release_helping},
                                 err);
    return finish(out, status, err);
}

swathe_status swathe_graph_build(const swathe_sequence *sequences, size_t count, const swathe_graph_options *options,
                                 swathe_graph **out, swathe_error *err) {
    return feed((feeding){.letters = sequences, .count = count}, options, out, err);
}

swathe_status sw_graph_of_dna(const sw_dna *sequences, size_t count, const swathe_graph_options *options,
                              swathe_graph **out, swathe_error *err) {
    return feed((feeding){.packed = sequences, .count = count}, options, out, err);
}

uint32_t swathe_graph_size(const swathe_graph *g) { return (uint32_t)g->unitigs.list.count; }
const uint64_t *swathe_graph_spectrum(const swathe_graph *g) { return g->spectrum; }

void sw_spell(const uint8_t *bases, size_t count, char *letters) {
    static const char PAIRS[] = "AACAGATAACCCGCTCAGCGGGTGATCTGTTT";
    for (size_t i = 0; i + 1 < count; i += 2) memcpy(letters + i, PAIRS + 2 * (bases[i / 4] >> i % 4 * 2 & 15), 2);
    if (count % 2) letters[count - 1] = "ACGT"[sw_base_at(bases, count - 1)];
}

swathe_unitig swathe_graph_unitig(const swathe_graph *g, uint32_t number, char *letters) {
    const sw_piece *piece = g->unitigs.list.at + number;
    if (letters) sw_spell(g->unitigs.bases.at + piece->offset, piece->length, letters);
    return (swathe_unitig){piece->length, piece->total_count};
}

int swathe_graph_successors(const swathe_graph *g, uint32_t strand, uint32_t successors[4]) {
    return sw_strand_successors(&g->unitigs, &g->heads, strand, successors);
}
