/* Smith-Waterman, one cell at a time: the definition of the scan. */
#include "simd/scan.h"

#include "simd/pairs.h"

static void scan(const sw_scan_query *query, sw_scan_target *targets, size_t count, void *memory) {
    int32_t *cells = memory, *across = cells + query->length;
    for (sw_scan_target *target = targets; target < targets + count; target++) {
        int32_t best = 0;
        for (size_t i = 0; i < query->length; i++) cells[i] = across[i] = 0;
        for (size_t column = 0; column < target->length && best < SW_SCAN_TOP; column++) {
            int32_t diagonal = 0, down = 0;
            for (size_t i = 0; i < query->length; i++) {
                const int32_t paired = diagonal + query->rows[query->row_at[i]][target->codes[column]];
                diagonal = cells[i];
                cells[i] = sw_most(sw_most(paired, 0), sw_most(across[i], down));
                across[i] = sw_most(across[i], cells[i] - query->open) - query->extend;
                down = sw_most(down, cells[i] - query->open) - query->extend;
                best = sw_most(best, cells[i]);
            }
        }
        target->score = (uint32_t)sw_least(best, SW_SCAN_TOP);
    }
}

const sw_scan_kernels sw_scan_scalar = {scan};
