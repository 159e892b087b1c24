/* The input's k-mers, dealt into bins that can be counted and compacted one by one. A "junction" is a (k - 1)-mer, and
 * belongs to one bin; a k-mer goes to the bins of both of its own. What does not fit in memory goes to a file. */
#ifndef SW_KMER_GRAPH_BINS_H
#define SW_KMER_GRAPH_BINS_H

#include "kmer/dna.h"
#include "kmer/graph/budget.h"
#include "simd/minimizers.h"

/* A record is some overlapping k-mers, as packed bases. Its last byte has their number, and these for an end whose
 * junction belongs to another bin. */
enum { SW_FOREIGN_START = 1, SW_FOREIGN_END = 2, SW_RECORD_COUNT_SHIFT = 2 };

static inline size_t sw_record_bytes(unsigned k) { return k < SW_WORD_BASES ? 16 : 32; }

typedef struct sw_bins sw_bins;

swathe_status sw_bins_new(unsigned k, int workers, sw_budget *budget, const char *scratch, sw_bins **out,
                          swathe_error *err);
void sw_bins_free(sw_bins *bins);

swathe_status sw_bins_add(sw_bins *bins, int worker, const sw_dna *sequence, swathe_error *err);

/* Ends the input. */
swathe_status sw_bins_seal(sw_bins *bins, swathe_error *err);

/* Moves what is in memory to the file. */
swathe_status sw_bins_spill(sw_bins *bins, swathe_error *err);

uint64_t sw_bin_size(const sw_bins *bins, unsigned bin);

/* Hands a bin's records to `take`, some at a time, with SW_DNA_MARGIN bytes after them. That is false when out of
 * memory. */
swathe_status sw_bin_read(const sw_bins *bins, unsigned bin,
                          bool (*take)(void *context, const uint8_t *records, size_t count), void *context,
                          swathe_error *err);

#endif
