/* The compacted de Bruijn graph of genomes or reads, in which a k-mer and its reverse complement are one vertex. */
#ifndef SWATHE_GRAPH_H
#define SWATHE_GRAPH_H

#include <swathe/align.h>

enum { SWATHE_LEAST_K = 3, SWATHE_MOST_K = 63, SWATHE_USUAL_K = 31, SWATHE_SPECTRUM_TOP = 10000 };

/** Never changes once made, so any number of threads may use it at once. */
typedef struct swathe_graph swathe_graph;

/** All zero gives the defaults. The graph never depends on threads, memory, or the order and strand of the input. */
typedef struct {
    int k;               /**< Odd. 0: SWATHE_USUAL_K. */
    int min_count;       /**< Rarer k-mers are left out. 0: 1. */
    bool contigs;        /**< Remove tips and bubbles, and join what remains. */
    int tip_length;      /**< The most k-mers in a tip. 0: 2k. */
    int bubble_length;   /**< The most k-mers in the side of a bubble that is removed. 0: 3k. */
    int threads;         /**< 0: as many as the process may use. */
    uint64_t memory;     /**< The most bytes to use. 0: three quarters of what the machine allows. */
    const char *scratch; /**< The folder for input that does not fit in that. NULL: $TMPDIR, or /tmp. */
    swathe_observer observer;
} swathe_graph_options;

/** Builds the graph of sequences, in which an ambiguous letter breaks k-mers. `options` may be NULL. On success the
 *  caller owns *out and releases it with swathe_graph_free(); on failure *out is NULL.
 *  @return SWATHE_OK or any error; SWATHE_ERR_MEMORY if the graph itself does not fit in `memory`. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_graph_build(const swathe_sequence *sequences, size_t count,
                                                              const swathe_graph_options *options, swathe_graph **out,
                                                              swathe_error *err);

/** The same for files that the mapper could read, with sequences of any length; "-" is standard input. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_graph_read(const char *const *paths, size_t count,
                                                             const swathe_graph_options *options, swathe_graph **out,
                                                             swathe_error *err);

/** Accepts NULL. */
SWATHE_API void swathe_graph_free(swathe_graph *graph);

/** Unitigs are numbered from 0 in alphabetical order, each on its lesser strand. A cycle starts at its least k-mer. */
SWATHE_API uint32_t swathe_graph_size(const swathe_graph *graph);

typedef struct {
    uint32_t length;
    uint64_t total_count; /**< Of its k-mers, in the input. */
} swathe_unitig;

/** If `letters` is not NULL, writes the unitig's there, without a NUL. */
SWATHE_API swathe_unitig swathe_graph_unitig(const swathe_graph *graph, uint32_t number, char *letters);

/** Lists the strands whose first k - 1 bases are the last of `strand`, and returns how many. A strand is twice a
 *  unitig's number, plus 1 for its reverse complement. */
SWATHE_API int swathe_graph_successors(const swathe_graph *graph, uint32_t strand, uint32_t successors[4]);

/** For each count up to SWATHE_SPECTRUM_TOP, which takes the higher ones too, the number of distinct k-mers in the
 * input that have it, kept or not. The graph owns the array. */
SWATHE_API const uint64_t *swathe_graph_spectrum(const swathe_graph *graph);

/** "-" is standard output. Files appear whole or not at all. */
typedef struct {
    const char *unitigs;  /**< NULL is standard output too. */
    bool gfa;             /**< GFA 1.0 in place of FASTA. */
    const char *spectrum; /**< NULL for none. */
} swathe_graph_outputs;

/** All that `swathe graph` does with sequences. @return As swathe_graph_build(). */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_graph_files(const char *const *paths, size_t count,
                                                              const swathe_graph_options *options,
                                                              const swathe_graph_outputs *outputs, swathe_error *err);

/** Writes, as FASTA, the least cyclic sequence that holds each word of `order` letters once. The letters of `alphabet`
 *  (NULL: "ACGT") sort as they are given. `output` is as `unitigs` above; `observer` may be NULL.
 *  @return SWATHE_OK, SWATHE_ERR_ARGUMENT, _IO, _CANCELLED, or _LIMIT for more than 2^40 letters. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_de_bruijn_sequence(const char *alphabet, int order,
                                                                     const char *output,
                                                                     const swathe_observer *observer,
                                                                     swathe_error *err);

#endif
