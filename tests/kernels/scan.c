/* Every tier's scan gives the scalar one's scores. */
#include "simd/scan.h"
#include "support/check.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_QUERY = 90, MOST_ROWS = 30, MOST_TARGETS = 150, LONGEST_TARGET = 6 * SW_SCAN_STEP };

static bool scan_matches_scalar(swathe_tier tier, sw_random *random) {
    int8_t rows[MOST_ROWS][SW_SCAN_CODES];
    uint32_t row_at[LONGEST_QUERY];
    static uint8_t codes[MOST_TARGETS][LONGEST_TARGET];
    sw_scan_target want[MOST_TARGETS], got[MOST_TARGETS];
    const uint32_t row_count = 1 + sw_random_below(random, MOST_ROWS), spread = 2 << sw_random_below(random, 6);
    const sw_scan_query query = {(const int8_t(*)[SW_SCAN_CODES])rows,
                                 row_at,
                                 row_count,
                                 sw_random_below(random, LONGEST_QUERY),
                                 (int)sw_random_below(random, spread),
                                 .extend = 1 + (int)sw_random_below(random, spread / 2)};
    for (size_t row = 0; row < row_count; row++)
        for (size_t code = 0; code < SW_SCAN_CODES; code++)
            rows[row][code] =
                (int8_t)((int)sw_random_below(random, code == SW_SCAN_PADDING ? spread : spread * 3 / 2 + 1) -
                         (int)spread);
    for (size_t i = 0; i < query.length; i++) row_at[i] = sw_random_below(random, row_count);
    const size_t count = sw_random_below(random, MOST_TARGETS);
    for (size_t t = 0; t < count; t++) {
        for (size_t i = 0; i < LONGEST_TARGET; i++) codes[t][i] = (uint8_t)sw_random_below(random, SW_SCAN_CODES);
        want[t] = got[t] = (sw_scan_target){
            codes[t], SW_SCAN_STEP * (1 + sw_random_below(random, LONGEST_TARGET / SW_SCAN_STEP)), UINT32_MAX};
    }
    void *memory = aligned_alloc(SW_WIDEST_VECTOR, sw_scan_memory(&query));
    if (!memory) return false;
    sw_scan_kernels_for(SWATHE_TIER_SCALAR)->scan(&query, want, count, memory);
    sw_scan_kernels_for(tier)->scan(&query, got, count, memset(memory, 0x55, sw_scan_memory(&query)));
    free(memory);
    for (size_t t = 0; t < count; t++)
        if (got[t].score != want[t].score) return false;
    return true;
}

int main(void) {
    static const property properties[] = {{"scan_matches_scalar", scan_matches_scalar, 60}};
    return check_on_every_tier(properties, sizeof properties / sizeof *properties);
}
