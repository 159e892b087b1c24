/* The index of a reference genome: building it, storing it and opening it. */
#ifndef SWATHE_INDEX_H
#define SWATHE_INDEX_H

#include <swathe/core.h>

/** Never changes once made, so any number of threads may use it at once. */
typedef struct swathe_index swathe_index;

/** All zero gives the defaults. None of these changes what is mapped where. */
typedef struct {
    int threads;     /**< 0: as many as the process may use. */
    uint64_t memory; /**< Building: the most bytes to use. 0: as the genome's size suggests and the machine allows. */
    int sample;      /**< Building: keep 1 in this many suffixes, a power of two up to 64. 0: by the genome's size. */
    bool mmap;       /**< Opening: share the file's pages with other processes, in place of a faster private copy. */
    swathe_observer observer;
} swathe_index_options;

/** Builds the index of a FASTA file, plain or gzipped ("-" is standard input). `options` may be NULL.
 *  On success the caller owns *out and releases it with swathe_index_close(); on failure *out is NULL.
 *  @return SWATHE_OK, or SWATHE_ERR_IO, _FORMAT, _LIMIT, _ARGUMENT, _CANCELLED or _MEMORY; for a budget that is too
 *  small, the message gives the least that would do. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_index_build(const char *fasta, const swathe_index_options *options,
                                                              swathe_index **out, swathe_error *err);

/** Builds the index of a FASTA file and stores it as `prefix`.swathe; a NULL `prefix` stands for `fasta`. The file
 *  appears whole or not at all. @return As swathe_index_build(). */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_index_create(const char *fasta, const char *prefix,
                                                               const swathe_index_options *options, swathe_error *err);

/** Opens `prefix`.swathe (the name with that ending will do too) and verifies every byte. If the FASTA file that it
 *  was built from is still there, it must be unchanged. Ownership is as for swathe_index_build().
 *  @return SWATHE_OK, SWATHE_ERR_IO, _MEMORY, _CANCELLED or _FORMAT: cut, damaged, stale or of a later version. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_index_open(const char *prefix, const swathe_index_options *options,
                                                             swathe_index **out, swathe_error *err);

/** As swathe_index_open(), but if there is no index and `prefix` is a file, as swathe_index_build(), with a notice. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_index_open_or_build(const char *prefix,
                                                                      const swathe_index_options *options,
                                                                      swathe_index **out, swathe_error *err);

/** Accepts NULL. */
SWATHE_API void swathe_index_close(swathe_index *index);

typedef struct {
    unsigned format_version;
    uint64_t contigs;
    uint64_t bases;         /**< In all contigs. */
    uint64_t indexed_bases; /**< Without the long runs of N. */
    uint64_t bytes;         /**< Of the file, and of memory when it is open. */
    unsigned sample;        /**< 1 in this many suffixes is kept. */
    unsigned k;             /**< The length of the k-mers whose rows are tabled. */
    const char *fasta; /**< The file that it was built from, if that is still there; else NULL. The index owns it. */
} swathe_index_info;

SWATHE_API swathe_index_info swathe_index_describe(const swathe_index *index);

/** The index owns what this points to. */
typedef struct {
    const char *name;
    const char *md5; /**< Of the upper-cased letters, as 32 hexadecimal digits: SAM's M5. */
    uint64_t length;
} swathe_contig;

/** Contigs are numbered from 0 in the FASTA file's order; `number` must be below their count. */
SWATHE_API swathe_contig swathe_index_contig(const swathe_index *index, uint64_t number);

#endif
