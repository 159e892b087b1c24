/* The chosen columns of an alignment: as codes, with the weight of each row, and as frequencies. */
#ifndef SW_PROFILE_COLUMNS_H
#define SW_PROFILE_COLUMNS_H

#include <swathe/columns.h>

/* Checks the options' range, and sets how many columns it has. */
swathe_status sw_count_chosen(const swathe_alignment *alignment, const swathe_columns_options *options, size_t *count,
                              swathe_error *err);

/* Refuses more columns than a logo may have. */
swathe_status sw_check_logo(size_t columns, swathe_error *err);

typedef struct {
    size_t rows, count, first; /* `first` counts from 1 */
    int letters;               /* also the code of a gap or an ambiguous letter */
    uint8_t *codes;            /* row after row, in alphabetical order */
    double *weights;           /* they add up to `rows` */
} sw_coded_columns;

/* Release *out with sw_coded_columns_free, also after a failure. */
swathe_status sw_code_columns(const swathe_alignment *alignment, const swathe_columns_options *options,
                              sw_coded_columns *out, swathe_error *err);
void sw_coded_columns_free(sw_coded_columns *columns);

/* Gives the frequencies of a few columns at a time: those of all take 168 bytes a column. */
typedef struct {
    sw_coded_columns coded;
    swathe_column_profile whole; /* without its columns */
    double pseudocounts;
} sw_profiler;

/* Release it with sw_coded_columns_free(&out->coded), also after a failure. */
swathe_status sw_profiler_init(const swathe_alignment *alignment, const swathe_columns_options *options,
                               sw_profiler *out, swathe_error *err);

enum { SW_PART_COLUMNS = 128 };

static inline size_t sw_parts_of(const sw_profiler *p) { return (p->whole.count - 1) / SW_PART_COLUMNS + 1; }

/* The profile of one such part, whose columns are put in `room`. */
swathe_column_profile sw_profile_part(const sw_profiler *profiler, size_t part, swathe_column *room);

swathe_status sw_write_covariation(const swathe_alignment *alignment, const swathe_columns_options *options,
                                   const char *path, swathe_error *err);

#endif
