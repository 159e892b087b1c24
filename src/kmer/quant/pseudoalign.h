/* The transcripts that a fragment could have come from, and where its reads would lie in each. */
#ifndef SW_KMER_QUANT_PSEUDOALIGN_H
#define SW_KMER_QUANT_PSEUDOALIGN_H

#include "kmer/quant/transcripts.h"

typedef struct {
    uint32_t transcript;
    uint32_t edges[2]; /* for each read, the boundary in the transcript at which it starts; modulo 2^32 */
    bool reverse[2];
} sw_origin_guess;

/* Starts zeroed; release it with free(guesses.at). */
typedef struct {
    SW_ARRAY(sw_origin_guess) guesses;
    bool placed[2]; /* the read has a k-mer in the graph */
    bool doubtful;  /* the edges are not to be trusted: that k-mer is repeated in some transcript */
} sw_pseudoalignment;

/* Looks up the first k-mer of each read, all at once, so as not to wait for memory. */
enum { SW_FIRST_HITS = 64 };
void sw_find_first_hits(const swathe_transcripts *t, const sw_dna *reads, size_t count, sw_kmer_hit *hits);

/* Takes one read or two, and their first hits. False when out of memory. */
bool sw_pseudoalign(const swathe_transcripts *t, const sw_dna *reads, const sw_kmer_hit *first_hits, int count,
                    swathe_strandedness strand, sw_pseudoalignment *out);

#endif
