/* A graph, and the steps of building one. */
#ifndef SW_KMER_GRAPH_GRAPH_H
#define SW_KMER_GRAPH_GRAPH_H

#include "kmer/graph/bins.h"
#include "kmer/graph/pieces.h"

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

/* As swathe_graph_build(), for sequences that are packed already. */
swathe_status sw_graph_of_dna(const sw_dna *sequences, size_t count, const swathe_graph_options *options,
                              swathe_graph **out, swathe_error *err);

/* Marks the tips and bubbles as dropped, and returns how many; SIZE_MAX when out of memory. */
size_t sw_drop_errors(swathe_graph *graph);

/* Writes `count` letters from packed bases. */
void sw_spell(const uint8_t *bases, size_t count, char *letters);

#endif
