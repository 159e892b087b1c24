/* Transcript abundances from RNA-seq reads, by pseudoalignment on the transcripts' de Bruijn graph. */
#ifndef SWATHE_QUANT_H
#define SWATHE_QUANT_H

#include <swathe/graph.h>
#include <swathe/map_files.h>

enum { SWATHE_MOST_TRANSCRIPTS = 16000000, SWATHE_LONGEST_FRAGMENT = 1000 };

/** Never changes once made, so any number of threads may use it at once. */
typedef struct swathe_transcripts swathe_transcripts;

typedef enum {
    SWATHE_UNSTRANDED,
    SWATHE_STRAND_FORWARD, /**< Read 1, or a single read, has the transcript's sense. */
    SWATHE_STRAND_REVERSE
} swathe_strandedness;

/** All zero gives the defaults. Everything that it points to is only borrowed for the call. */
typedef struct {
    int k; /**< Indexing: odd. 0: SWATHE_USUAL_K, or that of a saved index. */
    const swathe_lane *lanes;
    size_t lane_count;
    bool interleaved; /**< Adjacent reads of one name are a pair. */
    swathe_strandedness strand;
    /** Of the fragments' lengths. 0: learned from pairs; without pairs, 200; for the deviation, a tenth of the mean. */
    double fragment_mean, fragment_deviation;
    int threads; /**< 0: as many as the process may use. Results never depend on it. */
    swathe_observer observer;
} swathe_quant_options;

/** Indexes a FASTA file, or loads a saved index, either of which may be gzipped; "-" is standard input. `options` may
 *  be NULL. On success the caller owns *out and releases it with swathe_transcripts_free(); on failure *out is NULL.
 *  @return SWATHE_OK or any error; SWATHE_ERR_FORMAT includes a repeated name, and a damaged or later index. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_transcripts_open(const char *path,
                                                                   const swathe_quant_options *options,
                                                                   swathe_transcripts **out, swathe_error *err);

/** The file appears whole or not at all. @return SWATHE_OK, SWATHE_ERR_IO or SWATHE_ERR_ARGUMENT. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_transcripts_save(const swathe_transcripts *transcripts,
                                                                   const char *path, swathe_error *err);

/** Accepts NULL. */
SWATHE_API void swathe_transcripts_free(swathe_transcripts *transcripts);

/** Transcripts are numbered from 0 in the FASTA file's order. They own their names. */
SWATHE_API uint32_t swathe_transcript_count(const swathe_transcripts *transcripts);
SWATHE_API const char *swathe_transcript_name(const swathe_transcripts *transcripts, uint32_t number);
SWATHE_API uint32_t swathe_transcript_length(const swathe_transcripts *transcripts, uint32_t number);

/** Gets the transcripts of fragment number `fragment`, in ascending order; they last until it returns. Fragments come
 * in order, also those that have none. Return false to cancel. */
typedef bool swathe_pseudoaligned(void *user, size_t fragment, const uint32_t *transcripts, size_t count);

/** Finds, for each read or each two in turn, the transcripts that have all of its k-mers that any transcript has. It
 *  works on the calling thread; give it some thousands of reads at a time.
 *  @return SWATHE_OK, SWATHE_ERR_ARGUMENT, _FORMAT (a letter is no nucleotide), _LIMIT, _MEMORY or _CANCELLED. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_pseudoalign(const swathe_transcripts *transcripts,
                                                              const swathe_sequence *reads, size_t count, bool paired,
                                                              swathe_strandedness strand, swathe_pseudoaligned *found,
                                                              void *user, swathe_error *err);

/** A fragment is a pair or a single read. The arrays of doubles have an entry for each transcript. */
typedef struct {
    uint64_t fragments, assigned, unique;
    uint64_t fragment_lengths[SWATHE_LONGEST_FRAGMENT + 1]; /**< Pairs on whose length all their transcripts agree. */
    double fragment_mean;
    double *effective_lengths, *counts, *tpm;
    struct swathe_evidence *evidence; /**< Private. */
} swathe_abundances;

/** Pseudoaligns the lanes' reads and estimates the abundances. On success the caller owns *out, which does not need
 *  `transcripts` to last, and releases it with swathe_abundances_free(). @return SWATHE_OK or any error. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_quantify(const swathe_transcripts *transcripts,
                                                           const swathe_quant_options *options, swathe_abundances **out,
                                                           swathe_error *err);

/** Accepts NULL. */
SWATHE_API void swathe_abundances_free(swathe_abundances *abundances);

/** Fills the caller's `counts` from as many fragments, drawn with replacement. Any number of calls may run at once.
 *  @return SWATHE_OK or SWATHE_ERR_MEMORY. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_bootstrap(const swathe_abundances *abundances, uint64_t seed,
                                                            double *counts, swathe_error *err);

typedef struct {
    const char *folder; /**< Made if need be. NULL if there are no lanes. */
    const char *index;  /**< If not NULL, the index is saved here. */
    bool classes;       /**< Also write the equivalence classes. */
    int bootstraps, seed;
    const char *command_line; /**< For run_info.json, or NULL. */
} swathe_quant_outputs;

/** All that `swathe quant` does. abundance.tsv appears last, and only if all went well. @return As those above. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_quant_files(const char *transcripts,
                                                              const swathe_quant_options *options,
                                                              const swathe_quant_outputs *outputs, swathe_error *err);

#endif
