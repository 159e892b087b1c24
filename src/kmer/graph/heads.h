/* Finds strands by their first bases, and so the links between unitigs. */
#ifndef SW_KMER_GRAPH_HEADS_H
#define SW_KMER_GRAPH_HEADS_H

#include "kmer/graph/pieces.h"

typedef struct {
    sw_slots slots;
    unsigned length;
} sw_heads;

/* Of k bases, for the open strands; or of k - 1, for all. Release them even on failure. */
swathe_status sw_heads_make(sw_graph_setup *setup, const sw_pieces *pieces, unsigned length, sw_heads *out,
                            swathe_error *err);
void sw_heads_free(sw_heads *heads, sw_budget *budget);

/* The strands, not dropped, that start with the last k - 1 bases of this one, in order of their next base. */
int sw_strand_successors(const sw_pieces *pieces, const sw_heads *heads, uint32_t strand, uint32_t successors[4]);

/* Prefetches what that will need for up to SW_SLOTS_AT_A_TIME strands in a row. */
void sw_prefetch_successors(const sw_pieces *pieces, const sw_heads *heads, uint32_t first, uint32_t count);

#endif
