/* Joins pieces into unitigs, in the one form and order that does not depend on how they were cut. */
#ifndef SW_KMER_GRAPH_JOIN_H
#define SW_KMER_GRAPH_JOIN_H

#include "kmer/graph/heads.h"

/* Joins the pieces that share a k-mer at open ends. They all have a match once the pieces are complete. */
swathe_status sw_join_open_ends(sw_graph_setup *setup, sw_pieces *pieces, bool is_complete, swathe_error *err);

/* Joins unitigs at the junctions that no longer branch, now that some are dropped. May release `heads`. */
swathe_status sw_join_remaining(sw_graph_setup *setup, sw_pieces *unitigs, sw_heads *heads, swathe_error *err);

/* Puts them in alphabetical order; they cannot be joined after that. False when out of memory. */
bool sw_sort_pieces(sw_graph_setup *setup, sw_pieces *pieces);

#endif
