/* Pairwise alignment. Every result is optimal and the same on every CPU, whichever kernel finds it. */
#ifndef SWATHE_ALIGN_H
#define SWATHE_ALIGN_H

#include <swathe/cigar.h>
#include <swathe/score.h>

enum {
    SWATHE_ALIGN_LONGEST = (1 << 28) - 1, /**< The most letters in a sequence. */
    SWATHE_UNLIMITED = -1,                /**< For `band` and `xdrop`. */
    SWATHE_OUTSIDE_BAND = -(1 << 30)      /**< In swathe_align_table's cells. */
};

typedef enum {
    SWATHE_MODE_GLOBAL,  /**< All of both sequences (Needleman-Wunsch), but for any `free_ends`. */
    SWATHE_MODE_LOCAL,   /**< The best part of each (Smith-Waterman). */
    SWATHE_MODE_FIT,     /**< All of the query, within the target. */
    SWATHE_MODE_OVERLAP, /**< All four ends are free. */
    SWATHE_MODE_EXTEND   /**< From the start of both, to wherever the score is highest. */
} swathe_mode;

/** The ends at which letters may stay unaligned at no cost. At each end of an alignment only one sequence's do. */
enum {
    SWATHE_FREE_QUERY_START = 1,
    SWATHE_FREE_QUERY_END = 2,
    SWATHE_FREE_TARGET_START = 4,
    SWATHE_FREE_TARGET_END = 8
};

typedef enum {
    SWATHE_DETAIL_CIGAR, /**< Everything. */
    SWATHE_DETAIL_ENDS,  /**< The score, `query_end` and `target_end`. */
    SWATHE_DETAIL_SCORE
} swathe_detail;

typedef enum {
    SWATHE_SHAPE_AUTO,
    SWATHE_SHAPE_LANES,     /**< Many pairs at once. No X-drop. */
    SWATHE_SHAPE_STRIPED,   /**< One pair, by columns. No band or X-drop. */
    SWATHE_SHAPE_DIAGONAL,  /**< One pair, by anti-diagonals, in linear space. */
    SWATHE_SHAPE_TABLE,     /**< Only in results: a whole table, without vectors. */
    SWATHE_SHAPE_WAVEFRONT, /**< Only in results: a global pair of near-identical DNA, by its differences. */
    SWATHE_SHAPE_TILES      /**< Only in results: the edit distance of DNA, at a few bits a cell. */
} swathe_shape;

typedef struct {
    const swathe_matrix *matrix; /**< Borrowed, as is `gaps.table`: both must outlive the aligner. */
    swathe_gaps gaps;
    swathe_mode mode;
    unsigned free_ends; /**< SWATHE_FREE_ flags, for SWATHE_MODE_GLOBAL. */
    /** How far the path may stray from the diagonals between the table's two corners; when extending, from the main
     *  diagonal. */
    int band;
    /** When extending: cells at the ends of an anti-diagonal are dropped if more than this below the best score. */
    int xdrop;
    swathe_detail detail;
    /** The rest changes only time and memory. A job that the shape cannot do goes to SWATHE_SHAPE_DIAGONAL. */
    swathe_shape shape;
    int bits; /**< The narrowest cells to try: 8, 16 or 32; 0 chooses. */
    swathe_tier tier;
    size_t trace_memory; /**< About how many bytes traceback may keep, before it recomputes cells instead. */
} swathe_align_options;

/** Global, with a CIGAR, no band and no X-drop. Gaps cost 5 + 2l for nucleotides, and otherwise 11 + l. */
SWATHE_API swathe_align_options swathe_align_defaults(const swathe_matrix *matrix);

/** Letters as text, without need of a NUL. Sequences are only borrowed for the call, and may be empty. */
typedef struct {
    const char *letters;
    size_t length;
} swathe_sequence;

/** Of several optimal alignments, the one that ends first in the query and then in the target, with its gaps leftmost.
 *  What `detail` leaves out is 0. */
typedef struct {
    int32_t score;
    uint32_t query_begin, query_end, target_begin, target_end; /**< From 0; the ends are exclusive. */
    uint32_t cigar_length;
    const uint32_t *cigar; /**< M, I and D. The aligner owns it, until its next call. */
    swathe_shape shape;    /**< What found it, */
    int bits;              /**< and in cells of what width. */
} swathe_pairing;

/** Options and the memory that alignments reuse. One thread may use it at a time. */
typedef struct swathe_aligner swathe_aligner;

/** The caller releases *out with swathe_aligner_free(), which accepts NULL. On failure *out is NULL.
 *  @return SWATHE_OK, SWATHE_ERR_ARGUMENT or SWATHE_ERR_MEMORY. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_aligner_create(const swathe_align_options *options,
                                                                 swathe_aligner **out, swathe_error *err);
SWATHE_API void swathe_aligner_free(swathe_aligner *aligner);

/* The functions below return SWATHE_OK, SWATHE_ERR_FORMAT (a letter outside the alphabet), SWATHE_ERR_LIMIT (too long,
 * or a score could overflow) or SWATHE_ERR_MEMORY. After a failure no result is valid, but the aligner still is. */

SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_align(swathe_aligner *aligner, swathe_sequence query,
                                                        swathe_sequence target, swathe_pairing *result,
                                                        swathe_error *err);

/** Aligns queries[i] with targets[i], into results[i]. For short pairs this is several times as fast as a loop. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_align_batch(swathe_aligner *aligner, const swathe_sequence *queries,
                                                              const swathe_sequence *targets, size_t count,
                                                              swathe_pairing *results, swathe_error *err);

/** Aligns one query with targets[i], into results[i]. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_align_many(swathe_aligner *aligner, swathe_sequence query,
                                                             const swathe_sequence *targets, size_t count,
                                                             swathe_pairing *results, swathe_error *err);

/* These three fill a whole table, of at most 2^28 cells, and always give CIGARs. The aligner owns what they point to,
 * until its next call. With X-drop they return SWATHE_ERR_ARGUMENT. */

/** Up to `most` local alignments with positive scores, best first, no two of which align the same pair of letters
 *  (Waterman and Eggert). SWATHE_ERR_ARGUMENT unless the mode is local. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_align_best_local(swathe_aligner *aligner, swathe_sequence query,
                                                                   swathe_sequence target, size_t most,
                                                                   const swathe_pairing **results, size_t *count,
                                                                   swathe_error *err);

/** Every optimal alignment; SWATHE_ERR_LIMIT if there are more than `most`. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_align_ties(swathe_aligner *aligner, swathe_sequence query,
                                                             swathe_sequence target, size_t most,
                                                             const swathe_pairing **results, size_t *count,
                                                             swathe_error *err);

/** One optimal alignment, and the best score at every cell: query.length + 1 rows of target.length + 1. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_align_table(swathe_aligner *aligner, swathe_sequence query,
                                                              swathe_sequence target, swathe_pairing *result,
                                                              const int32_t **cells, swathe_error *err);

#endif
