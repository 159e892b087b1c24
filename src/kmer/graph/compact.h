/* Counts each bin's k-mers, and strings them together at the bin's own junctions. */
#ifndef SW_KMER_GRAPH_COMPACT_H
#define SW_KMER_GRAPH_COMPACT_H

#include "kmer/graph/bins.h"
#include "kmer/graph/pieces.h"

/* Appends the pieces, and adds to the spectrum. If memory gets short, it joins those that it has so far. */
swathe_status sw_compact_bins(sw_graph_setup *setup, sw_bins *bins, uint32_t min_count, sw_pieces *out,
                              uint64_t *spectrum, swathe_error *err);

#endif
