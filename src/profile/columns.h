/* The chosen columns of an alignment as codes, with the weight of each row. */
#ifndef SW_PROFILE_COLUMNS_H
#define SW_PROFILE_COLUMNS_H

#include <swathe/columns.h>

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

swathe_status sw_write_covariation(const swathe_alignment *alignment, const swathe_columns_options *options,
                                   const char *path, swathe_error *err);

#endif
