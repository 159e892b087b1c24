/* An alignment packed into bits, with a model: gives the distances from any row to others. */
#ifndef SW_PHYLO_PACKED_H
#define SW_PHYLO_PACKED_H

#include "base/array.h"
#include "base/random.h"
#include "phylo/model.h"

typedef struct {
    const swathe_alignment *alignment;
    const sw_site_kernels *kernels;
    sw_model model;
    SW_ARRAY(uint32_t) columns; /* those that count */
    size_t words, row_size;     /* per plane, and of all a row's planes */
    uint64_t *bits;
} sw_packed_alignment;

/* Release *out with sw_packed_free, also after a failure. The alignment must outlive it. */
swathe_status sw_packed_init(const swathe_alignment *alignment, const swathe_distance_options *options, bool variance,
                             sw_packed_alignment *out, swathe_error *err);

/* The same for a bootstrap replicate: columns drawn with replacement, and row i from the alignment's row order[i].
 * False when out of memory. */
bool sw_packed_resample(const sw_packed_alignment *whole, const uint32_t *order, sw_random *random,
                        sw_packed_alignment *out);

void sw_packed_free(sw_packed_alignment *packed);

enum { SW_COMPARED_AT_ONCE = 256 };

/* The distances, or their variances, from `row` to `count` rows from `first` on: at most SW_COMPARED_AT_ONCE. */
void sw_compare_rows(const sw_packed_alignment *packed, size_t row, size_t first, size_t count, bool variance,
                     double *out);

#endif
