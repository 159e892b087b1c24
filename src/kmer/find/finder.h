/* One thread's means of searching, and what patterns and maximal matches share. */
#ifndef SW_KMER_FIND_FINDER_H
#define SW_KMER_FIND_FINDER_H

#include "kmer/find/probes.h"

#include <swathe/find.h>

/* Whom a search tells its results and its progress. Either function may return false to cancel. */
typedef struct {
    swathe_found *found;
    bool (*reached)(void *user, size_t query, uint32_t base);
    void *user;
} sw_find_listener;

/* Starts zeroed; release it with sw_finder_free. */
typedef struct {
    sw_prober prober;
    swathe_find_options options;
    const sw_read_kernels *read_kernels;
    const sw_dna *queries;
    sw_find_listener listener;
    bool cancelled;
    sw_probe current;        /* whose results are being gathered */
    uint64_t hit_count;      /* of the current pattern */
    SW_ARRAY(uint64_t) hits; /* from the top: position, strand, and in the lowest byte the mismatches */
    SW_ARRAY(swathe_occurrence) occurrences;
    uint64_t crowded; /* patterns that had more than max_hits */
} sw_finder;

/* Checks the options, which may be NULL. */
swathe_status sw_finder_prepare(sw_finder *finder, const swathe_index *index, const swathe_find_options *options,
                                swathe_error *err);
swathe_status sw_finder_run(sw_finder *finder, const sw_dna *queries, size_t count, sw_find_listener listener,
                            swathe_error *err);
void sw_finder_free(sw_finder *finder);

/* These are false when cancelled or out of memory. */
bool sw_seek_patterns(sw_finder *finder, size_t count);
bool sw_seek_mems(sw_finder *finder, size_t count);

static inline bool sw_finder_tell(sw_finder *f, const swathe_occurrence *occurrences, uint64_t count) {
    f->cancelled = !f->listener.found(f->listener.user, f->current.query, occurrences, count);
    return !f->cancelled;
}

static inline swathe_occurrence sw_occurrence_at(const sw_reference *reference, uint64_t position, uint64_t length,
                                                 bool reverse) {
    const sw_segment *segment = sw_segment_at(reference, position);
    const uint64_t begin = segment->offset + position - segment->begin;
    return (swathe_occurrence){segment->contig, begin, begin + length, .reverse = reverse};
}

#endif
