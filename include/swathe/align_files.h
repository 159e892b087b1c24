/* Pairwise alignment from files to a file, on many threads, and dot plots. */
#ifndef SWATHE_ALIGN_FILES_H
#define SWATHE_ALIGN_FILES_H

#include <swathe/align.h>

typedef enum { SWATHE_FORMAT_TSV, SWATHE_FORMAT_TEXT, SWATHE_FORMAT_SAM, SWATHE_FORMAT_PAF } swathe_align_format;

/** But for `align`, all zero gives the defaults. Strings are only borrowed for the call. */
typedef struct {
    swathe_align_options align;
    swathe_align_format format; /**< All but TSV need SWATHE_DETAIL_CIGAR, and SAM needs nucleotides. */
    bool paired;                /**< Each query with the target of the same number, rather than with every target. */
    /** At most one of these three. */
    size_t best; /**< Up to this many alignments a pair, as from swathe_align_best_local(). */
    bool ties;   /**< Every optimal alignment, for pairs with up to 100,000. */
    bool table;  /**< In the text format: each pair's table and path, for lengths up to 500. */
    /** Where to draw a dot plot as SVG, or NULL. Each file must then hold one sequence. */
    const char *dot_plot;
    int word;                 /**< A dot is a shared word of this many letters. 0: by the lengths. */
    int threads;              /**< 0: as many as the process may use. */
    const char *output;       /**< NULL or "-" is standard output. A file appears whole or not at all. */
    const char *command_line; /**< For SAM's header, or NULL. */
    swathe_observer observer;
} swathe_align_files_options;

/** Aligns the sequences of two FASTA or FASTQ files, plain or gzipped ("-" is standard input). Rows come in the order
 *  of the queries and then of the targets, whatever the threads.
 *  @return SWATHE_OK, or SWATHE_ERR_ARGUMENT, _IO, _FORMAT, _LIMIT, _MEMORY or _CANCELLED. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_align_files(const char *queries, const char *targets,
                                                              const swathe_align_files_options *options,
                                                              swathe_error *err);

#endif
