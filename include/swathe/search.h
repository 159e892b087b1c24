/* Database search: the local alignments of queries with a file of sequences that are too good to be chance. */
#ifndef SWATHE_SEARCH_H
#define SWATHE_SEARCH_H

#include <swathe/statistics.h>

enum {
    SWATHE_SEARCH_LONGEST_QUERY = 16000000,
    SWATHE_SEARCH_LONGEST_PROTEIN = 4000000,
    SWATHE_SEARCH_USUAL = -1 /**< For a score or cost: the usual one for the kind of search. */
};

typedef enum {
    SWATHE_SEARCH_AUTO, /**< By the letters at the head of the two files. */
    SWATHE_SEARCH_PROTEIN,
    SWATHE_SEARCH_DNA,       /**< Both strands. */
    SWATHE_SEARCH_TRANSLATED /**< The six frames of DNA queries, against proteins. */
} swathe_search_kind;

typedef enum {
    SWATHE_SEARCH_TSV, /**< BLAST's 12 columns. */
    SWATHE_SEARCH_TEXT
} swathe_search_format;

/** Everything that it points to is only borrowed for the call. */
typedef struct {
    swathe_search_kind kind;
    /** Of at most a byte per score. If NULL: BLOSUM62, or for DNA `match` and `mismatch` (usually 2 and 3). */
    const swathe_matrix *matrix;
    int match, mismatch;
    int gap_open, gap_extend;  /**< Usually 11 and 1, or for DNA 5 and 2. */
    double evalue;             /**< Every alignment found with at most this E-value is reported. */
    bool exhaustive;           /**< Smith-Waterman with every sequence, without seeds or masking. */
    bool mask;                 /**< Start no alignment in a query's low-complexity regions. */
    bool correct_composition;  /**< Raise the E-values of pairs that share a biased composition. */
    int word;                  /**< The bases of an exact DNA seed, from 6 to 12. */
    int genetic_code;          /**< NCBI's number. */
    const char *pattern;       /**< If not NULL, a PROSITE pattern that the first round's alignments must pair up. */
    int rounds;                /**< Later ones search with a profile of the hits so far. Proteins only. */
    double inclusion;          /**< The E-value up to which a hit goes into a profile. */
    const char *save_profile;  /**< If not NULL, a file for the profiles that the last round searched with. */
    bool queries_are_profiles; /**< The file of queries is such a file. */
    swathe_search_format format;
    bool raw_score;     /**< Add the score as a 13th column. */
    const char *output; /**< NULL or "-" is standard output. A file appears whole or not at all. */
    int threads;        /**< 0 for all that the process may use. Results never depend on it. */
    swathe_observer observer;
} swathe_search_options;

/** One seeded round up to E = 10, masked and corrected. */
SWATHE_API swathe_search_options swathe_search_defaults(void);

/** Searches a FASTA or FASTQ file, which may be gzipped and is never held in memory, with each query of another. One
 *  of them may be "-" or a pipe, but the database only for one round. Any number of calls may run at once.
 *  @return SWATHE_OK or any error; SWATHE_ERR_FORMAT includes DNA where proteins are needed, and the reverse. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_search_files(const char *queries, const char *database,
                                                               const swathe_search_options *options, swathe_error *err);

#endif
