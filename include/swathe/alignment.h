/* Multiple alignments, and their files: aligned FASTA, Clustal, Stockholm and PHYLIP. */
#ifndef SWATHE_ALIGNMENT_H
#define SWATHE_ALIGNMENT_H

#include <swathe/core.h>

typedef struct {
    const char *name; /**< All of a FASTA header, spaces included; a Stockholm name with its DE line. */
    char *letters;    /**< As in the file, ending in a NUL: letters of either case, '*', '?', and gaps. */
} swathe_row;

/** Rows in the order of their file, each `columns` long, and no two of one name. There is at least one. Each function
 *  that makes an alignment sets *out, which owns its strings and is released with swathe_alignment_free(). On failure
 *  *out is NULL. All may return SWATHE_ERR_MEMORY, and borrow their arguments only for the call. */
typedef struct {
    swathe_row *rows;
    size_t count, columns;
    bool nucleotide; /**< Judged by the letters. */
    /** Stockholm's ID, AC and DE, and its RF line, which is `columns` long. Any may be NULL. */
    const char *name, *accession, *description, *reference;
} swathe_alignment;

typedef enum {
    SWATHE_ALIGNMENT_BY_NAME =
        0, /**< By the path's ending: .aln, .clw, .sto, .stk, .phy or a format's name; else FASTA. */
    SWATHE_ALIGNMENT_FASTA,
    SWATHE_ALIGNMENT_CLUSTAL,
    SWATHE_ALIGNMENT_STOCKHOLM,
    SWATHE_ALIGNMENT_PHYLIP
} swathe_alignment_format;

static inline bool swathe_is_gap(char letter) { return letter == '-' || letter == '.' || letter == '~'; }

/** Copies the rows. @return SWATHE_OK, or SWATHE_ERR_FORMAT for no rows, ragged rows, a repeated or empty name, or a
 *  character that is neither letter nor gap. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_alignment_create(const swathe_row *rows, size_t count,
                                                                   swathe_alignment **out, swathe_error *err);

/** Reads a file of one alignment, in any of the formats, plain or gzipped. "-" is standard input.
 *  @return SWATHE_OK, SWATHE_ERR_IO, SWATHE_ERR_LIMIT or SWATHE_ERR_FORMAT (also if a second alignment follows). */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_alignment_read(const char *path, swathe_alignment **out,
                                                                 swathe_error *err);

/** The same for sequences that need not be aligned. Their gaps are dropped, so rows differ in length, and `columns`
 *  is 0. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_sequences_read(const char *path, swathe_alignment **out,
                                                                 swathe_error *err);

/** Accepts NULL. */
SWATHE_API void swathe_alignment_free(swathe_alignment *alignment);

/** Reads the alignments of a Stockholm or PHYLIP file in turn, or the only one of another format. */
typedef struct swathe_alignment_reader swathe_alignment_reader;

/** `path` must outlive *out, which the caller releases with swathe_alignment_close(). That accepts NULL. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_alignment_open(const char *path, swathe_alignment_reader **out,
                                                                 swathe_error *err);
/** After the last alignment, returns SWATHE_OK and sets *out to NULL. A file without any is an error. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_alignment_next(swathe_alignment_reader *reader,
                                                                 swathe_alignment **out, swathe_error *err);
SWATHE_API void swathe_alignment_close(swathe_alignment_reader *reader);

/** NULL or "-" is standard output; a file appears whole or not at all. Only FASTA has room for spaces in a name. The
 *  others get each name's first word if those all differ (Stockholm keeps the rest as DE), and else '_' for a space.
 *  @return SWATHE_OK, SWATHE_ERR_IO, or SWATHE_ERR_FORMAT if the format cannot hold a name or keep two apart. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_alignment_write(const swathe_alignment *alignment, const char *path,
                                                                  swathe_alignment_format format, swathe_error *err);

#endif
