#include "simd/sites.h"

#include <string.h>

static uint32_t ones(uint64_t word) { return (uint32_t)__builtin_popcountll(word); }

static void bases(const uint64_t *row, const uint64_t *rows, size_t count, size_t words, sw_site_counts *out) {
    for (size_t r = 0; r < count; r++) {
        sw_site_counts n = {0};
        for (const uint64_t *a = row; a < row + words * SW_BASE_PLANES; a += SW_BASE_PLANES, rows += SW_BASE_PLANES) {
            const uint64_t both = a[0] & rows[0], transversions = both & (a[1] ^ rows[1]);
            const uint64_t transitions = (both ^ transversions) & (a[2] ^ rows[2]);
            n.compared += ones(both), n.others += ones(transversions);
            n.purines += ones(transitions & ~a[1]), n.pyrimidines += ones(transitions & a[1]);
        }
        out[r] = n;
    }
}

static void residues(const uint64_t *row, const uint64_t *rows, size_t count, size_t words, sw_site_counts *out) {
    for (size_t r = 0; r < count; r++) {
        sw_site_counts n = {0};
        for (size_t w = 0; w < words; w++, rows += SW_RESIDUE_PLANES) {
            const uint64_t *a = row + w * SW_RESIDUE_PLANES, both = a[0] & rows[0];
            uint64_t changed = 0;
            for (int plane = 1; plane < SW_RESIDUE_PLANES; plane++) changed |= a[plane] ^ rows[plane];
            n.compared += ones(both), n.others += ones(both & changed);
        }
        out[r] = n;
    }
}

static uint64_t columns_with(const uint64_t *planes, int base) {
    return planes[0] & (base & 1 ? planes[1] : ~planes[1]) & (base & 2 ? planes[2] : ~planes[2]);
}

static void table(const uint64_t *row, const uint64_t *other, size_t words, uint32_t out[4][4]) {
    memset(out, 0, 4 * sizeof *out);
    for (size_t at = 0; at < words * SW_BASE_PLANES; at += SW_BASE_PLANES)
        for (int a = 0; a < 4; a++)
            for (int b = 0; b < 4; b++) out[a][b] += ones(columns_with(row + at, a) & columns_with(other + at, b));
}

const sw_site_kernels SW_TIER_TABLE(sw_sites) = {bases, residues, table};
