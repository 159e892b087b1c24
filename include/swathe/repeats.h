/* The suffix tree of a set of sequences, held as suffix and LCP arrays, and the repeats and matches that it shows. */
#ifndef SWATHE_REPEATS_H
#define SWATHE_REPEATS_H

#include <swathe/align.h>
#include <swathe/bwt.h>

/** Never changes once made, so any number of threads may use it at once. */
typedef struct swathe_suffix_tree swathe_suffix_tree;

/** All zero takes the bytes as they are. */
typedef struct {
    bool dna;          /**< Case is ignored, U is T, and an ambiguous letter ends a suffix as a sequence's end does. */
    bool both_strands; /**< DNA only: add the reverse complement of each sequence after the reference. */
    size_t reference_count; /**< So many sequences, at the start, are a reference that the others are compared with. */
    int threads;            /**< 0: as many as the process may use. */
    swathe_observer observer;
} swathe_suffix_tree_options;

/** Builds the tree from a copy of the sequences. Each ends with a terminator of its own, which sorts
 *  first. `options` may be NULL. On success the caller owns *out and releases it with swathe_suffix_tree_free().
 *  @return SWATHE_OK, SWATHE_ERR_ARGUMENT, _FORMAT (a NUL, or no nucleotide), _LIMIT (SWATHE_LONGEST_TEXT in all),
 *  _MEMORY or _CANCELLED. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_suffix_tree_new(const swathe_sequence *sequences, size_t count,
                                                                  const swathe_suffix_tree_options *options,
                                                                  swathe_suffix_tree **out, swathe_error *err);

/** Accepts NULL. */
SWATHE_API void swathe_suffix_tree_free(swathe_suffix_tree *tree);

/** The tree owns what this points to. */
typedef struct {
    const char *text;        /**< The sequences, then any reverse complements, with a NUL for each terminator. */
    const int32_t *suffixes; /**< For each row, an offset into the text. */
    const int32_t *lcp;      /**< For each row, the letters that it shares with the row before; 0 for the first. */
    int32_t rows;
} swathe_suffix_arrays;

SWATHE_API swathe_suffix_arrays swathe_suffix_tree_arrays(const swathe_suffix_tree *tree);

/** A node stands for the rows below it. Its path from the root spells `depth` letters from text + suffixes[begin]; a
 *  leaf has one row, and its path goes on with the terminator. */
typedef struct {
    int32_t begin, end, depth;
    int32_t split; /**< The row at which its second child begins. */
} swathe_suffix_node;

SWATHE_API swathe_suffix_node swathe_suffix_tree_root(const swathe_suffix_tree *tree);

/** Moves *child on to the next of the parent's children, in sorted order; from a zeroed node, to the first. False after
 *  the last, and for a leaf. */
SWATHE_API bool swathe_suffix_tree_next_child(const swathe_suffix_tree *tree, swathe_suffix_node parent,
                                              swathe_suffix_node *child);

typedef struct {
    size_t sequence;
    int32_t begin; /**< On the sequence as it was given, from 0. */
    bool reverse;
} swathe_suffix_place;

/** Where the first `length` letters of a row's suffix lie. */
SWATHE_API swathe_suffix_place swathe_suffix_tree_place(const swathe_suffix_tree *tree, int32_t row, int32_t length);

/** The calls below set *out to an array of *count items, which the caller releases with free(); NULL on failure.
 *  They return SWATHE_OK, SWATHE_ERR_ARGUMENT or SWATHE_ERR_MEMORY. With both strands and no reference, a string's
 *  reverse complement is listed too. */

/** The strings of at least `min_length` letters that occur twice or more, and would occur less often with any letter
 *  added on either side. Longest first. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_maximal_repeats(const swathe_suffix_tree *tree, int min_length,
                                                                  swathe_suffix_node **out, size_t *count,
                                                                  swathe_error *err);

/** The longest strings that occur both in the reference and outside it or, without a reference, in every sequence. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_longest_common(const swathe_suffix_tree *tree,
                                                                 swathe_suffix_node **out, size_t *count,
                                                                 swathe_error *err);

typedef struct {
    swathe_suffix_place reference, query;
    int32_t length;
} swathe_unique_match;

/** The matches of at least `min_length` letters that cannot be extended, and occur once in the whole reference and once
 *  in their strand of another sequence. In order of that sequence, the strand, and the place in the reference. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_unique_matches(const swathe_suffix_tree *tree, int min_length,
                                                                 swathe_unique_match **out, size_t *count,
                                                                 swathe_error *err);

typedef enum {
    SWATHE_REPEATS_MAXIMAL,
    SWATHE_REPEATS_COMMON,
    SWATHE_REPEATS_UNIQUE,
    SWATHE_REPEATS_DOT
} swathe_repeats_task;

typedef enum { SWATHE_REPEATS_AUTO, SWATHE_REPEATS_DNA, SWATHE_REPEATS_TEXT } swathe_repeats_kind;

enum { SWATHE_MOST_DRAWN_LETTERS = 1000 };

/** All zero gives the defaults. */
typedef struct {
    swathe_repeats_task task;
    swathe_repeats_kind kind; /**< Case is ignored in text too. */
    int min_length;           /**< 0: 20. */
    bool both_strands;
    const char *output; /**< NULL or "-" is standard output. A file appears whole or not at all. */
    int threads;
    swathe_observer observer;
} swathe_repeats_options;

/** All that `swathe repeats` does, for one FASTA or FASTQ file, or two, of which the first is the reference; `second`
 *  may be NULL. @return As swathe_suffix_tree_new(), or SWATHE_ERR_IO or _CANCELLED. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_repeats_files(const char *first, const char *second,
                                                                const swathe_repeats_options *options,
                                                                swathe_error *err);

#endif
