/* Motifs: finding them in sequences, their files, and scanning sequences for them. Any number of calls may run at once,
 * and all borrow their arguments only for the call. Each may return SWATHE_ERR_MEMORY. A path of "-" is standard input
 * or output, as is NULL for output, and a file appears whole or not at all. Results never depend on the threads. */
#ifndef SWATHE_MOTIF_H
#define SWATHE_MOTIF_H

#include <swathe/columns.h>

enum { SWATHE_WIDEST_FOUND = 64, SWATHE_WIDEST_MOTIF = 255, SWATHE_MOST_MOTIF_LETTERS = 1 << 28 };

typedef struct {
    size_t sequence, begin; /**< Both count from 0, on the strand given. */
    bool reverse;
} swathe_site;

typedef struct {
    char *name, *alias;            /**< The alias may be NULL. A motif that was found is named by its consensus. */
    swathe_column_profile profile; /**< It has no columns if the motif is a pattern, */
    char *pattern;                 /**< in PROSITE's syntax; otherwise this is NULL. */
    double weight;                 /**< The number of sites that the frequencies rest on. */
    double log_evalue;             /**< Base 10, of how many motifs as good shuffled input would give; else NAN. */
    swathe_site *sites;            /**< Where it was found. */
    size_t site_count;
} swathe_motif;

/** All are of one alphabet. Each function that makes them sets *out, which owns all that it points to and is released
 *  with swathe_motifs_free(). On failure *out is NULL. */
typedef struct {
    swathe_motif *at;
    size_t count;
    bool one_strand;
} swathe_motifs;

/** Accepts NULL. */
SWATHE_API void swathe_motifs_free(swathe_motifs *motifs);

typedef enum { SWATHE_MOTIF_EM = 0, SWATHE_MOTIF_GIBBS, SWATHE_MOTIF_PATTERNS } swathe_motif_method;
typedef enum { SWATHE_SITES_ZERO_OR_ONE = 0, SWATHE_SITES_ONE, SWATHE_SITES_ANY } swathe_site_model;

typedef struct {
    swathe_motif_method method;
    swathe_site_model sites; /**< In each sequence. */
    int least_width, most_width;
    int count;       /**< The most motifs to find. The sites of each are hidden from the next. */
    bool one_strand; /**< Of DNA. */
    int order;       /**< Of the background's Markov chain: up to 3, or 1 for proteins. -1 suits it to the input. */
    int shuffles;    /**< Searches of shuffled input, for the E-values: 0, or at least 3. */
    uint64_t seed;
    /** For patterns: any `literals` letters in a row span at most `window`, and it occurs in `support` sequences (or
     *  that often, with any number of sites). 0 is the usual: 6 in 8, or 3 in 5 for proteins, and a third. */
    int literals, window, support;
    const char *all_patterns; /**< If not NULL, a file for a table of every maximal pattern. */
    int threads;              /**< 0 for all that the process may use. */
    swathe_observer observer;
} swathe_motif_options;

/** One motif of 6 to 24 letters by EM, on both strands, with 10 shuffles. */
SWATHE_API swathe_motif_options swathe_motif_defaults(void);

/** `sequences` is as from swathe_sequences_read(). There are fewer motifs than asked for if no place is left for more.
 *  @return SWATHE_OK, SWATHE_ERR_ARGUMENT, SWATHE_ERR_LIMIT, SWATHE_ERR_IO, SWATHE_ERR_CANCELLED, or SWATHE_ERR_FORMAT
 *  if there is none at all. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_motifs_find(const swathe_alignment *sequences,
                                                              const swathe_motif_options *options, swathe_motifs **out,
                                                              swathe_error *err);

/** These write weight matrices in MEME's text format, and a table of the sites that they were found at.
 *  @return SWATHE_OK, SWATHE_ERR_IO, or SWATHE_ERR_ARGUMENT for patterns. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_motifs_write(const swathe_motifs *motifs, const char *path,
                                                               swathe_error *err);
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_motifs_write_sites(const swathe_motifs *motifs,
                                                                     const swathe_alignment *sequences,
                                                                     const char *path, swathe_error *err);

/** Reads MEME's text, JASPAR's counts or PROSITE's patterns, plain or gzipped.
 *  @return SWATHE_OK, SWATHE_ERR_IO, SWATHE_ERR_FORMAT or SWATHE_ERR_LIMIT. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_motifs_read(const char *path, swathe_motifs **out, swathe_error *err);

/** Patterns as motifs, each named by its text. They are checked once a scan knows their alphabet. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_motifs_of_patterns(const char *const *patterns, size_t count,
                                                                     swathe_motifs **out, swathe_error *err);

typedef enum { SWATHE_SCAN_AUTO = 0, SWATHE_SCAN_DNA, SWATHE_SCAN_PROTEIN } swathe_scan_alphabet;

typedef struct {
    double pvalue;                 /**< Report windows that a matrix scores with at most this p-value. */
    double pseudocounts;           /**< Sites' worth of the background to add to each column. */
    const char *background;        /**< "uniform", "natural" or a list, as for columns; NULL for the motifs' own. */
    swathe_scan_alphabet alphabet; /**< Of the sequences. By default it is judged by their letters. */
    bool one_strand;               /**< Also holds if the motifs say so. */
    const char *output;
    int threads; /**< 0 for all that the process may use. */
    swathe_observer observer;
} swathe_scan_options;

/** Up to p = 0.0001, with 0.1 pseudocounts. */
SWATHE_API swathe_scan_options swathe_scan_defaults(void);

/** Writes a table of every hit in a FASTA or FASTQ file, which may be gzipped and is streamed.
 *  @return SWATHE_OK or any error; SWATHE_ERR_FORMAT includes the wrong alphabet, and SWATHE_ERR_ARGUMENT a malformed
 *  pattern. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_motifs_scan(const swathe_motifs *motifs, const char *sequences,
                                                              const swathe_scan_options *options, swathe_error *err);

#endif
