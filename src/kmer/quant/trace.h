/* Finds the stretches of the graph that have any k-mer of each read. */
#ifndef SW_KMER_QUANT_TRACE_H
#define SW_KMER_QUANT_TRACE_H

#include "kmer/quant/transcripts.h"

enum { SW_TRACED_READS = 256 };

/* A stretch that a read passes through. */
typedef struct {
    uint32_t visits, visits_end;
    uint32_t next; /* the read's next step, or SW_NONE */
    bool reverse;
} sw_step;

typedef struct {
    uint32_t first, last;            /* steps; the first is SW_NONE if the graph has no k-mer of the read */
    uint32_t at;                     /* the read's first k-mer that it has, */
    uint32_t position;               /* and where */
    uint32_t narrowest, least_width; /* the step with the fewest visits */
} sw_read_trace;

/* Starts zeroed; release it with free(steps.at). */
typedef struct {
    sw_read_trace reads[SW_TRACED_READS];
    SW_ARRAY(sw_step) steps;
} sw_traces;

/* False when out of memory. */
bool sw_trace_reads(const swathe_transcripts *t, const sw_dna *reads, size_t count, sw_traces *out);

#endif
