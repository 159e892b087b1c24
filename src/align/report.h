/* Alignments as text: TSV, PAF, SAM, a view for reading, and a dot plot. The functions that return a bool append to
 * `out`, and return false when out of memory. */
#ifndef SW_ALIGN_REPORT_H
#define SW_ALIGN_REPORT_H

#include "align/aligner.h"

#include <htslib/kstring.h>
#include <swathe/align_files.h>

/* A record of a file. Nothing is NUL-terminated. */
typedef struct {
    const char *name, *letters, *qualities; /* `qualities` may be NULL */
    int name_length;
    sw_encoded encoded;
} sw_named;

typedef struct {
    const sw_named *query, *target;
    swathe_pairing alignment;
} sw_hit;

/* The columns of an alignment. An ambiguous base is identical to nothing. */
typedef struct {
    uint32_t columns, identical, positive, gaps;
} sw_column_counts;

sw_column_counts sw_count_columns(const swathe_matrix *matrix, const sw_hit *hit);

/* '|' for identical letters, '+' for others that score above 0, or a space. */
char sw_column_mark(const swathe_matrix *matrix, uint8_t query, uint8_t target);

const char *sw_tsv_header(swathe_detail detail);
bool sw_put_tsv(swathe_detail detail, const sw_hit *hit, kstring_t *out);
bool sw_put_paf(const swathe_matrix *matrix, const sw_hit *hit, kstring_t *out);

/* Why SAM cannot hold the record, or NULL. */
const char *sw_sam_query_fault(const sw_named *query);
const char *sw_sam_target_fault(const sw_named *target);

/* Targets that share a name must share their letters, and are listed once. `path` is their file, for messages. */
swathe_status sw_put_sam_header(const sw_named *targets, size_t count, const char *path, const char *command_line,
                                kstring_t *out, swathe_error *err);

/* All of one query's hits. The first with the best score is primary. */
bool sw_put_sam(const swathe_matrix *matrix, const sw_named *query, const sw_hit *hits, size_t count, kstring_t *out);

/* Where the letters of a strand or a translation lie in their record of `length`: the first starts at `origin`, from
 * 1, and each moves on by `step`, which is 1 or 3 of either sign. */
typedef struct {
    int32_t origin, step, length;
} sw_numbering;

/* The start of the letter that follows `count` others, and the end of the last of `count`. */
static inline int32_t sw_number_first(sw_numbering by, uint32_t count) { return by.origin + (int32_t)count * by.step; }
static inline int32_t sw_number_last(sw_numbering by, uint32_t count) {
    return sw_number_first(by, count) - (by.step > 0 ? 1 : -1);
}

/* `by` numbers the query. */
bool sw_put_numbered_view(const swathe_matrix *matrix, const sw_hit *hit, sw_numbering by, kstring_t *out);
bool sw_put_view(const swathe_matrix *matrix, const sw_hit *hit, kstring_t *out);
bool sw_put_table(const sw_hit *hit, const int32_t *cells, kstring_t *out);

/* Draws the words that two sequences share, under the paths of `hits`. A `word` of 0 chooses. */
swathe_status sw_draw_dot_plot(const swathe_matrix *matrix, const sw_named *query, const sw_named *target,
                               const sw_hit *hits, size_t count, int word, const char *path, swathe_error *err);

/* Walks an alignment's columns: for (sw_walk w = sw_walk_start(a); sw_walk_next(&w);). */
typedef struct {
    const uint32_t *next, *end;
    uint32_t left;
    bool in_query, in_target; /* whether the column has a letter of each, */
    uint32_t row, column;     /* and how many of their letters there are up to and with it */
} sw_walk;

static inline sw_walk sw_walk_start(const swathe_pairing *a) {
    const uint32_t *end = a->cigar ? a->cigar + a->cigar_length : NULL;
    return (sw_walk){a->cigar, end, .row = a->query_begin, .column = a->target_begin};
}

static inline bool sw_walk_next(sw_walk *w) {
    if (!w->left) {
        if (w->next == w->end) return false;
        w->in_query = swathe_cigar_kind_of(*w->next) != SWATHE_CIGAR_DELETION;
        w->in_target = swathe_cigar_kind_of(*w->next) != SWATHE_CIGAR_INSERTION;
        w->left = swathe_cigar_length(*w->next++);
    }
    w->left--, w->row += w->in_query, w->column += w->in_target;
    return true;
}

#endif
