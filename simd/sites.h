/* Counts how aligned rows differ, 64 columns at a time. For each 64 columns a row has a word that marks its standard
 * letters, then a word for each bit of their codes. Bases are A, C, G, T = 0 to 3: the low bit marks a pyrimidine. */
#ifndef SW_SIMD_SITES_H
#define SW_SIMD_SITES_H

#include "simd/tiers.h"

enum { SW_BASE_PLANES = 3, SW_RESIDUE_PLANES = 6 };

/* `compared` columns have a standard letter in both rows. Among amino acids every change is one of the `others`. */
typedef struct {
    uint32_t compared;
    uint32_t purines, pyrimidines, others; /* A with G, C with T, and transversions */
} sw_site_counts;

/* Compares `row` with each of `count` rows that lie end to end. */
typedef void sw_site_counter(const uint64_t *row, const uint64_t *rows, size_t count, size_t words,
                             sw_site_counts *out);

typedef struct {
    sw_site_counter *bases, *residues;
    /* How often each base of one row stands over each of the other. */
    void (*table)(const uint64_t *row, const uint64_t *other, size_t words, uint32_t out[4][4]);
} sw_site_kernels;

static inline const sw_site_kernels *sw_site_kernels_for(swathe_tier tier) {
    SW_RETURN_TIER_TABLE(sw_site_kernels, sw_sites, tier);
}

#endif
