/* Fits reads into bands of the reference, many at a time: the best gapped alignment of each, clipped where that loses
 * less. Among equals it takes the one with its gaps leftmost, and it clips rather than open a gap that gains nothing.
 */
#ifndef SW_ALIGN_READ_FIT_H
#define SW_ALIGN_READ_FIT_H

#include "base/array.h"
#include "simd/band.h"

typedef struct {
    /* In the codes of simd/band.h: `length` of the query, `length + width - 1` of the target. Past each there must be
     * readable bytes: `width`, and as many more as sw_fit_overread says. */
    const uint8_t *query, *target;
    uint32_t length, width;
    uint32_t start_clip, end_clip; /* what clipping either end loses, besides its bases */
    uint32_t loss_to_beat;

    bool settled; /* for the fitter's own use */
    bool found;   /* the rest is set only if there is an alignment that loses less than `loss_to_beat` */
    uint32_t loss, query_begin, query_end, target_begin;
    size_t cigar, cigar_length; /* in the fitter's `cigars`; without the clips */
} sw_fit;

/* Jobs share a batch only with those up to this much larger. */
static inline size_t sw_fit_overread(size_t length) { return length + 160; }

/* Starts zeroed but for `tier` and `losses`; release it with sw_fitter_free. */
typedef struct {
    swathe_tier tier;
    sw_band_losses losses;
    SW_ARRAY(uint32_t) cigars;
    uint64_t cells_filled;
    SW_ARRAY(sw_fit *) waiting;
    sw_bytes memory;
} sw_fitter;

/* Sets each job's results, replacing the fitter's CIGARs. False when out of memory. */
bool sw_fit_all(sw_fitter *fitter, sw_fit *jobs, size_t count);
void sw_fitter_free(sw_fitter *fitter);

#endif
