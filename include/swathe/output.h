/* Where alignments go, and what is done to them on the way: the same for mapping and for merging shards. */
#ifndef SWATHE_OUTPUT_H
#define SWATHE_OUTPUT_H

#include <swathe/core.h>

typedef enum {
    SWATHE_OUTPUT_BY_NAME = 0, /**< BAM, CRAM or PAF if the path ends so; else SAM. */
    SWATHE_OUTPUT_SAM,
    SWATHE_OUTPUT_BAM,
    SWATHE_OUTPUT_CRAM,
    SWATHE_OUTPUT_PAF
} swathe_output_format;

enum { SWATHE_UNCOMPRESSED = -1 };

/** All zero gives SAM on standard output. Every string is only borrowed.
 *  After a failure none of these files is left, unless it was there before, and a stream has no end marker. */
typedef struct {
    const char *path; /**< NULL or "-" is standard output. */
    swathe_output_format format;
    int level;            /**< Of compression: 1 to 9, SWATHE_UNCOMPRESSED, or 0 for 1 (none in a shard). */
    bool sort;            /**< By coordinate. A BAM or CRAM file gets its index beside it. */
    bool mark_duplicates; /**< Within each library, by the rules of `samtools markdup`. */
    uint64_t memory;      /**< The bytes that those two may use; 0 for the default. */
    const char *scratch;  /**< The folder for what does not fit; NULL for $TMPDIR, or else /tmp. */
    const char *metrics;  /**< The table of duplicates; NULL for `path`.duplicates.tsv, or none for a stream. */
    const char *report;   /**< A page if it ends in .html, JSON for MultiQC if in .json; or NULL. */
} swathe_output;

#endif
