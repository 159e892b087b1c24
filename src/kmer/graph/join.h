/* Joins pieces into unitigs, in the one form and order that does not depend on how they were cut. */
#ifndef SW_KMER_GRAPH_JOIN_H
#define SW_KMER_GRAPH_JOIN_H

#include "kmer/graph/pieces.h"

/* Replaces the pieces, and may release `heads`. With heads of k bases, it joins the pieces that share a k-mer at open
 * ends. With k - 1, it joins unitigs at the junctions that no longer branch, now that some are dropped. */
swathe_status sw_join_pieces(sw_graph_setup *setup, sw_pieces *pieces, sw_heads *heads, swathe_error *err);

#endif
