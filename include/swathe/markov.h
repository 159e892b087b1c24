/* General discrete hidden Markov models, kept as JSON: decoding and training. docs/markov.md has the format.
 * Functions only borrow their arguments, and may return SWATHE_ERR_MEMORY. A path of "-" is standard input or output,
 * as is an output of NULL; a file appears whole or not at all. Likelihoods are natural logarithms. */
#ifndef SWATHE_MARKOV_H
#define SWATHE_MARKOV_H

#include <swathe/core.h>

enum { SWATHE_MARKOV_MOST_STATES = 1024 };

/** Never changes once read, so any number of threads may use it. */
typedef struct swathe_markov swathe_markov;

/** On success the caller owns *out and releases it with swathe_markov_free(), which accepts NULL; else it is NULL.
 *  @return SWATHE_OK, SWATHE_ERR_IO, SWATHE_ERR_LIMIT, or SWATHE_ERR_FORMAT with the line or the state. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_markov_read(const char *path, swathe_markov **out, swathe_error *err);
SWATHE_API void swathe_markov_free(swathe_markov *model);
SWATHE_API size_t swathe_markov_states(const swathe_markov *model);

typedef enum {
    SWATHE_MARKOV_BEST_PATH, /**< Viterbi. */
    SWATHE_MARKOV_ALL_PATHS  /**< Forward and Backward; in training, Baum-Welch. */
} swathe_markov_method;

/** The likelihood of the letters by their best path or by all. Unless it is NULL, `posteriors` has a row of
 *  swathe_markov_states() for each letter, and gets each state's chance there: 1 or 0 for the best path, and 0
 *  throughout at a break.
 *  @return SWATHE_OK, or SWATHE_ERR_FORMAT for a letter outside the alphabet or for letters that it cannot emit. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_markov_decode(const swathe_markov *model, const char *letters,
                                                                size_t length, swathe_markov_method method,
                                                                double *likelihood, double *posteriors,
                                                                swathe_error *err);

typedef enum {
    SWATHE_MARKOV_BED,        /**< The runs of each label. */
    SWATHE_MARKOV_LIKELIHOOD, /**< A row for each sequence, by both methods. */
    SWATHE_MARKOV_POSTERIORS  /**< A row for each letter, with the chance of each label over all paths. */
} swathe_markov_format;

/** Zeroed options give the best path as BED. */
typedef struct {
    swathe_markov_method method; /**< For BED: the best path, or each letter's likeliest label. */
    swathe_markov_format format;
    const char *label; /**< If not NULL, only this one is written. */
    size_t shortest;   /**< Shorter runs are not written. */
    const char *output;
    swathe_observer observer;
} swathe_markov_decode_options;

/** Decodes each sequence of a FASTA or FASTQ file, holding one at a time. @return SWATHE_OK or any error. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_markov_decode_files(const char *model, const char *sequences,
                                                                      const swathe_markov_decode_options *options,
                                                                      swathe_error *err);

typedef struct {
    swathe_markov_method method;
    int states;          /**< Without a model to start from: how many to make. */
    int rounds;          /**< At most so many, */
    double tolerance;    /**< and none after one that gains no more than this. */
    int restarts;        /**< Further runs, from random probabilities. The likeliest result is kept. */
    double noise;        /**< How far probabilities are shaken at first, up to 1. It is 0 after half the rounds. */
    bool linear_cooling; /**< Or else the noise falls exponentially. */
    double pseudocount;  /**< Added to each count. */
    uint64_t seed;
    const char *output;
    const char *history; /**< If not NULL, a file for the likelihood at each round. */
    int threads;         /**< 0 for all that the process may use. Results never depend on it. */
    swathe_observer observer;
} swathe_markov_train_options;

/** Baum-Welch for up to 200 rounds, without noise or restarts. */
SWATHE_API swathe_markov_train_options swathe_markov_train_defaults(void);

/** Writes the trained model. Whatever is 0 in `model` stays 0. If `model` is NULL, it starts from random states over
 *  the sequences' letters. @return SWATHE_OK or any error. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_markov_train_files(const char *model, const char *sequences,
                                                                     const swathe_markov_train_options *options,
                                                                     swathe_error *err);

#endif
