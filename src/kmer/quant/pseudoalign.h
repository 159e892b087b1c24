/* The transcripts that a fragment could have come from, and where its reads would lie in each. */
#ifndef SW_KMER_QUANT_PSEUDOALIGN_H
#define SW_KMER_QUANT_PSEUDOALIGN_H

#include "kmer/quant/trace.h"

typedef struct {
    uint32_t transcript;
    uint32_t edges[2]; /* for each read, the boundary in the transcript at which it starts; modulo 2^32 */
    uint32_t reverse[2];
} sw_origin_guess;

/* One thread's. Starts zeroed; release it with sw_pseudoaligner_free. */
typedef struct {
    sw_traces traces;
    uint64_t *marks, mark; /* a transcript's mark keeps up with `mark` while it has every step of the fragment */
    /* Of the last fragment. */
    SW_ARRAY(sw_origin_guess) guesses;
    uint32_t least_width; /* the transcripts of its narrowest step */
    bool placed[2];       /* the read has a k-mer in the graph */
    bool doubtful;        /* the edges are not to be trusted: that k-mer is repeated in some transcript */
} sw_pseudoaligner;

/* Takes one or two of the reads that were traced last. False when out of memory. */
bool sw_pseudoalign(const swathe_transcripts *t, sw_pseudoaligner *p, size_t first, int count,
                    swathe_strandedness strand);
void sw_pseudoaligner_free(sw_pseudoaligner *p);

#endif
