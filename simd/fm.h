/* The FM-index as the kernels see it, and its batched searches. Many searches advance together, and the lines of all
 * are prefetched before any is read, so that they wait for memory at the same time. */
#ifndef SW_SIMD_FM_H
#define SW_SIMD_FM_H

#include "simd/packed.h"
#include "simd/tiers.h"

enum { SW_FM_LINE_ROWS = 192, SW_FM_SUPERBLOCK_SHIFT = 18 };

/* One cache line of the BWT. */
typedef struct {
    uint32_t before[4];       /* each base's count in the earlier lines of this superblock */
    uint64_t low[3], high[3]; /* the two bits of each row's base */
} sw_fm_line;

typedef struct {
    uint64_t rows;         /* the text's length + 1: row 0 is the empty suffix */
    uint64_t sentinel_row; /* that of the whole text; no base precedes it, and its line holds an A */
    sw_fm_line *lines;
    /* Per 2^SW_FM_SUPERBLOCK_SHIFT lines: each base's first row, plus its count in the earlier superblocks. */
    uint64_t (*superblocks)[4];
    /* The first row of each k-mer, then `rows`. A suffix shorter than k counts as padded with A. */
    sw_packed first_rows;
    unsigned k;
    sw_packed samples; /* the text position of one row in every 2^sample_shift */
    unsigned sample_shift;
} sw_fm;

/* The sampled row of each group is scrambled: a fixed one could be missed for ever inside a periodic text. */
static inline uint64_t sw_fm_sampled_row(uint64_t group, unsigned shift) {
    return group << shift | (group * 0x9e3779b97f4a7c15 >> 32 & sw_low_bits(shift));
}

/* A search walks forward along `bases`. Its rows are those of the reverse complement of what it has read, which occurs
 * just as often, since the text holds both strands. */
typedef struct {
    const uint8_t *bases; /* packed, with its spare bytes */
    uint64_t low, high;   /* the rows so far */
    uint32_t end;         /* the bases before this are matched */
    uint32_t enough;      /* it stops once it is this far and has at most `rare` rows, */
    uint32_t rare;
    uint32_t limit;  /* or here, */
    uint32_t family; /* set to its rows, or UINT32_MAX if more, when it gets to `enough` */
    bool absent;     /* or, setting this, when the next base would leave no rows */
} sw_fm_search;

static inline bool sw_fm_goes_on(const sw_fm_search *search) {
    return !search->absent & (search->end < search->limit) &
           ((search->end < search->enough) | (search->high - search->low > search->rare));
}

/* The searches return the number of lines and entries that they read. */
typedef struct {
    /* Reads the first k bases, from `end`, in one step. If they are absent, `end` is at the last and there are no rows.
     * The rows may include suffixes shorter than k. */
    uint64_t (*start)(const sw_fm *fm, sw_fm_search *searches, size_t count);
    /* Returns once no more than `stragglers` go on: a few long searches are better finished among new ones. */
    uint64_t (*extend)(const sw_fm *fm, sw_fm_search *searches, size_t count, size_t stragglers);
    /* Replaces each row with its text position. */
    uint64_t (*locate)(const sw_fm *fm, uint64_t *rows, size_t count);
    /* Sets the counts of the lines and superblocks from the lines' bases. */
    void (*count)(sw_fm *fm);
} sw_fm_kernels;

static inline const sw_fm_kernels *sw_fm_kernels_for(swathe_tier tier) {
    SW_RETURN_TIER_TABLE(sw_fm_kernels, sw_fm, tier);
}

#endif
