/* A graph, and the steps of building one. */
#ifndef SW_KMER_GRAPH_GRAPH_H
#define SW_KMER_GRAPH_GRAPH_H

#include "kmer/graph/bins.h"
#include "kmer/graph/heads.h"

#include <swathe/graph.h>

struct swathe_graph {
    sw_graph_setup setup;
    swathe_graph_options options; /* with the defaults filled in */
    const sw_read_kernels *kernels;
    sw_bins *bins; /* while it is being built */
    sw_pieces unitigs;
    sw_heads heads;
    uint64_t spectrum[SWATHE_SPECTRUM_TOP + 1];
};

swathe_status sw_check_k(int k, swathe_error *err);

/* A graph is begun, its bins are filled, and it is finished with the outcome of all that, even if that is a failure. */
swathe_status sw_graph_begin(const swathe_graph_options *options, swathe_graph **out, swathe_error *err);
swathe_status sw_graph_finish(swathe_graph **graph, swathe_status status, swathe_error *err);

/* As swathe_graph_build(), for sequences that are packed already. */
swathe_status sw_graph_of_dna(const sw_dna *sequences, size_t count, const swathe_graph_options *options,
                              swathe_graph **out, swathe_error *err);

/* Removes tips and bubbles, and joins what remains, until nothing changes. */
swathe_status sw_graph_clean(swathe_graph *graph, swathe_error *err);

/* Writes `count` letters from packed bases. */
void sw_spell(const uint8_t *bases, size_t count, char *letters);

#endif
