#include "kmer/graph/graph.h"

#include "kmer/graph/compact.h"
#include "kmer/graph/join.h"

#include <stdlib.h>

enum {
    LEAST_MEMORY_PER_THREAD = 32 << 20,
    /* What the budget does not see: the program, and the readers' usual blocks. */
    UNSEEN_MEMORY = 8 << 20,
    UNSEEN_PER_THREAD = 5 << 20
};

swathe_status sw_check_k(int k, swathe_error *err) {
    if (k >= SWATHE_LEAST_K && k <= SWATHE_MOST_K && k % 2) return SWATHE_OK;
    return sw_fail(err, SWATHE_ERR_ARGUMENT, "k is %d, but must be odd and from %d to %d", k, SWATHE_LEAST_K,
                   SWATHE_MOST_K);
}

swathe_status sw_graph_begin(const swathe_graph_options *options, swathe_graph **out, swathe_error *err) {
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

static swathe_status compact(swathe_graph *g, swathe_error *err) {
    swathe_status status = sw_bins_seal(g->bins, err);
    if (status == SWATHE_OK)
        status = sw_compact_bins(&g->setup, g->bins, (uint32_t)g->options.min_count, &g->unitigs, g->spectrum, err);
    sw_bins_free(g->bins);
    g->bins = NULL;
    if (status == SWATHE_OK) status = sw_join_open_ends(&g->setup, &g->unitigs, true, err);
    if (status == SWATHE_OK && g->options.contigs) status = sw_graph_clean(g, err);
    if (status != SWATHE_OK) return status;
    if (!sw_sort_pieces(&g->setup, &g->unitigs)) return sw_fail_budget(&g->setup.budget, err);
    return sw_heads_make(&g->setup, &g->unitigs, g->setup.k - 1, &g->heads, err);
}

swathe_status sw_graph_finish(swathe_graph **graph, swathe_status status, swathe_error *err) {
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
