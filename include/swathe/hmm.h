/* Profile HMMs of protein and DNA families: building, HMMER 3's text format, searching, aligning and comparing.
 * Unless a function says otherwise it only borrows its arguments, may return SWATHE_ERR_MEMORY, and sets *out to NULL
 * on failure. A path of "-" is standard input or output, as is an output of NULL; a file appears whole or not at all.
 * A `threads` of 0 is all that the process may use, and results never depend on it. */
#ifndef SWATHE_HMM_H
#define SWATHE_HMM_H

#include <swathe/alignment.h>

enum {
    SWATHE_HMM_MOST_NODES = 100000,
    SWATHE_HMM_LONGEST_PROTEIN = 4000000,
    SWATHE_HMM_MOST_CELLS = 1 << 30,  /**< Nodes times letters, in one domain or one aligned sequence. */
    SWATHE_HMM_MOST_COMPARED = 10000, /**< Nodes in a model that is compared with another. */
    SWATHE_HMM_MOST_COMPONENTS = 64
};

/** Never changes once made, so any number of threads may use it. Release it with swathe_hmm_free(). */
typedef struct swathe_hmm swathe_hmm;

/** Accepts NULL. */
SWATHE_API void swathe_hmm_free(swathe_hmm *model);
/** Lasts as long as the model. */
SWATHE_API const char *swathe_hmm_name(const swathe_hmm *model);
/** Its match states. */
SWATHE_API size_t swathe_hmm_length(const swathe_hmm *model);

/** Reads the models of a file, plain or gzipped, in turn. */
typedef struct swathe_hmm_reader swathe_hmm_reader;

/** `path` must outlive *out, which the caller releases with swathe_hmm_close(). That accepts NULL. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_hmm_open(const char *path, swathe_hmm_reader **out,
                                                           swathe_error *err);
/** After the last model, returns SWATHE_OK and sets *out to NULL. A file without any is an error.
 *  @return SWATHE_OK, SWATHE_ERR_IO, SWATHE_ERR_LIMIT, or SWATHE_ERR_FORMAT with the line. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_hmm_next(swathe_hmm_reader *reader, swathe_hmm **out,
                                                           swathe_error *err);
SWATHE_API void swathe_hmm_close(swathe_hmm_reader *reader);

/** @return SWATHE_OK or SWATHE_ERR_IO. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_hmm_write(const swathe_hmm *model, const char *path,
                                                            swathe_error *err);

/* ---- Building ---- */

typedef enum { SWATHE_HMM_BY_LETTERS, SWATHE_HMM_PROTEIN, SWATHE_HMM_DNA } swathe_hmm_alphabet;

typedef struct {
    swathe_hmm_alphabet alphabet;
    const char *name; /**< If NULL: the alignment's, or else its file's. */
    /** "mixture" (also NULL), "laplace" (one more of everything), "blosum62" (pseudocounts of the letters that those
     *  seen change into; proteins only), "none", or the path of a Dirichlet mixture. */
    const char *prior;
    double occupancy;  /**< A column is a match state if this share of the weighted rows has a letter there. */
    bool by_reference; /**< Or else if the alignment's reference line marks it. */
    bool weigh_rows;   /**< Discount near-duplicates, by Henikoff's position-based weights. */
    /** The counts are scaled down until match states hold this many bits each. Negative for the alphabet's usual
     *  figure, which is raised for short models; 0 leaves the counts whole. */
    double bits;
    int threads;
    swathe_observer observer;
} swathe_hmm_build_options;

SWATHE_API swathe_hmm_build_options swathe_hmm_build_defaults(void);

/** A model with calibrated E-values. @return SWATHE_OK, SWATHE_ERR_ARGUMENT, SWATHE_ERR_IO (the prior),
 *  SWATHE_ERR_LIMIT, or SWATHE_ERR_FORMAT for the wrong alphabet or no match column. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_hmm_build(const swathe_alignment *alignment,
                                                            const swathe_hmm_build_options *options, swathe_hmm **out,
                                                            swathe_error *err);

/** Writes a model for each alignment in the files. @return SWATHE_OK or any error. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_hmm_build_files(const char *const *alignments, size_t count,
                                                                  const swathe_hmm_build_options *options,
                                                                  const char *output, swathe_error *err);

/** Writes the Dirichlet mixture that best explains the match columns of the files' alignments, for use as a `prior`.
 *  The options choose and weigh the columns. @return SWATHE_OK or any error. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_hmm_fit_prior(const char *const *alignments, size_t count,
                                                                int components, const swathe_hmm_build_options *options,
                                                                const char *output, swathe_error *err);

/* ---- Searching ---- */

typedef enum { SWATHE_HMM_SEQUENCES, SWATHE_HMM_DOMAINS, SWATHE_HMM_TEXT } swathe_hmm_format;

/** The scores that Pfam and Dfam keep in a model, as GA, TC and NC. */
typedef enum { SWATHE_HMM_BY_EVALUE, SWATHE_HMM_GATHERING, SWATHE_HMM_TRUSTED, SWATHE_HMM_NOISE } swathe_hmm_cutoff;

typedef struct {
    double evalue;            /**< Hits up to this are reported, */
    double domain_evalue;     /**< and their domains up to this conditional E-value, */
    swathe_hmm_cutoff cutoff; /**< unless the models' own scores decide. */
    double database_size;     /**< For E-values: proteins, or millions of bases. 0 for the true size. */
    bool exhaustive;          /**< No filters. */
    bool correct_composition;
    swathe_hmm_format format; /**< Of `output`. */
    const char *output;
    const char *domains, *alignments; /**< If not NULL, further files for those two formats. */
    int threads;
    swathe_observer observer;
} swathe_hmm_search_options;

SWATHE_API swathe_hmm_search_options swathe_hmm_search_defaults(void);

/** Searches a FASTA or FASTQ file, which may be gzipped or a pipe and is never held in memory, with each model.
 *  @return SWATHE_OK or any error; SWATHE_ERR_FORMAT includes sequences of the wrong alphabet. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_hmm_search_files(const char *models, const char *database,
                                                                   const swathe_hmm_search_options *options,
                                                                   swathe_error *err);

/* ---- Aligning ---- */

typedef struct {
    /** The likeliest path of the whole sequence through the whole model. Otherwise either may stick out, and the path
     *  is the one with the most letters expected to be right. */
    bool global;
    bool trim;         /**< Leave out the letters before the first match state and after the last. */
    bool matches_only; /**< Leave out all inserted letters. */
    int threads;
    swathe_observer observer;
} swathe_hmm_align_options;

/** Aligns rows from swathe_sequences_read(); any gaps in them are ignored. Letters in match states are upper case,
 *  and the others lower case with '.' as their gap. The caller releases *out with swathe_alignment_free().
 *  @return SWATHE_OK, SWATHE_ERR_ARGUMENT, SWATHE_ERR_LIMIT, SWATHE_ERR_CANCELLED, or SWATHE_ERR_FORMAT with the
 *  record. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_hmm_align(const swathe_hmm *model, const swathe_alignment *sequences,
                                                            const swathe_hmm_align_options *options,
                                                            swathe_alignment **out, swathe_error *err);

/** The same with a file that holds one model. @return SWATHE_OK or any error. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_hmm_align_files(const char *model, const char *sequences,
                                                                  const swathe_hmm_align_options *options,
                                                                  const char *output, swathe_alignment_format format,
                                                                  swathe_error *err);

/** Natural logarithms of the chance that the whole model emits just these letters; -INFINITY if it cannot. */
typedef struct {
    double viterbi;    /**< By its likeliest path. */
    double forward;    /**< By any. */
    double background; /**< The chance of the letters in unrelated sequence, for log odds. */
} swathe_hmm_likelihood;

/** @return SWATHE_OK, SWATHE_ERR_LIMIT, or SWATHE_ERR_FORMAT for a letter outside the alphabet. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_hmm_score(const swathe_hmm *model, const char *letters, size_t length,
                                                            swathe_hmm_likelihood *out, swathe_error *err);

/** A table of those, for a file that holds one model. @return SWATHE_OK or any error. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_hmm_score_files(const char *model, const char *sequences,
                                                                  const swathe_hmm_align_options *options,
                                                                  const char *output, swathe_error *err);

/* ---- Comparing ---- */

typedef struct {
    double score;            /**< In bits, of the best local alignment of their nodes. */
    size_t begin[2], end[2]; /**< Its nodes in each, from 0; the end is excluded. */
    double coemission;       /**< log2 of the chance that both emit the same sequence. */
    double distance;         /**< -log2 of the cosine between their distributions of sequences: 0 if they are equal. */
} swathe_hmm_comparison;

/** @return SWATHE_OK, SWATHE_ERR_LIMIT, or SWATHE_ERR_FORMAT if their alphabets differ. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_hmm_compare(const swathe_hmm *one, const swathe_hmm *other,
                                                              swathe_hmm_comparison *out, swathe_error *err);

/** May be zeroed. */
typedef struct {
    bool only_aligning; /**< Leave out the coemission and the distance, which take most of the time. */
    const char *output;
    int threads;
    swathe_observer observer;
} swathe_hmm_compare_options;

/** A table of each model against each of `targets`, or if that is NULL against each later one of its own file.
 *  @return SWATHE_OK or any error. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_hmm_compare_files(const char *models, const char *targets,
                                                                    const swathe_hmm_compare_options *options,
                                                                    swathe_error *err);

#endif
