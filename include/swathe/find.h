/* Exact search in the mapper's index: every occurrence of patterns, and the maximal exact matches of queries. */
#ifndef SWATHE_FIND_H
#define SWATHE_FIND_H

#include <swathe/align.h>
#include <swathe/index.h>

enum { SWATHE_FIND_MOST_MISMATCHES = 15 };

typedef enum {
    SWATHE_FIND_LOCATE,
    SWATHE_FIND_COUNT,
    SWATHE_FIND_MEMS /**< Matches with any part of a query, which can be extended on neither side. */
} swathe_find_mode;

/** All zero locates exact occurrences. Both strands are searched. An ambiguous letter in a pattern is a mismatch, and
 *  nothing is found across one in the reference. */
typedef struct {
    swathe_find_mode mode;
    int mismatches; /**< Not for SWATHE_FIND_MEMS. */
    int max_hits;   /**< SWATHE_FIND_LOCATE: a pattern with more occurrences is left out. 0: no limit. */
    int min_length; /**< SWATHE_FIND_MEMS. 0: 20. */
    int threads;    /**< swathe_find_files(). 0: as many as the process may use. Results never depend on it. */
    swathe_observer observer;
} swathe_find_options;

typedef struct {
    uint64_t contig;
    uint64_t begin, end;  /**< On the contig's forward strand, from 0, without `end` itself. */
    uint32_t query_begin; /**< Along the query as it was given; 0 but for SWATHE_FIND_MEMS. */
    uint8_t mismatches;
    bool reverse;
} swathe_occurrence;

/** Gets some occurrences of query number `query`, which last until it returns. Queries come in order; their occurrences
 *  by `query_begin`, then by place. For SWATHE_FIND_COUNT it is called once for each query, with NULL and the count.
 *  Return false to cancel. */
typedef bool swathe_found(void *user, size_t query, const swathe_occurrence *occurrences, uint64_t count);

/** Searches on the calling thread; give it some hundreds of queries at a time, to hide the memory's latency. Any number
 *  of calls may share an index. `options` may be NULL.
 *  @return SWATHE_OK, SWATHE_ERR_ARGUMENT, _FORMAT (a letter is no nucleotide), _LIMIT, _MEMORY or _CANCELLED. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_find(const swathe_index *index, const swathe_sequence *queries,
                                                       size_t count, const swathe_find_options *options,
                                                       swathe_found *found, void *user, swathe_error *err);

/** Searches with each record of a file that the mapper could read, and writes BED, or a table of counts. "-" is
 *  standard input; an `output` of NULL or "-" is standard output, and a file appears whole or not at all.
 *  @return As swathe_find(), or SWATHE_ERR_IO. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_find_files(const swathe_index *index, const char *queries,
                                                             const char *output, const swathe_find_options *options,
                                                             swathe_error *err);

#endif
