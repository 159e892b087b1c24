/* Every tier's measures of likeness are those of their textbook recurrences. */
#include "simd/likeness.h"
#include "support/check.h"

#include <string.h>

enum { WORDS = 3, LONGEST = WORDS * SW_SUBSEQUENCE_BITS, LETTERS = 4 };

static size_t draw(sw_random *random, uint8_t *codes) {
    const size_t length = sw_random_below(random, LONGEST + 1);
    for (size_t i = 0; i < length; i++) codes[i] = (uint8_t)sw_random_below(random, LETTERS);
    return length;
}

static uint32_t common_subsequence(const uint8_t *a, size_t m, const uint8_t *b, size_t n) {
    uint32_t row[LONGEST + 1] = {0};
    for (size_t i = 0; i < m; i++)
        for (uint32_t j = 0, diagonal = 0, above; j < n; j++, diagonal = above) {
            above = row[j + 1];
            row[j + 1] = a[i] == b[j] ? diagonal + 1 : above > row[j] ? above : row[j];
        }
    return row[n];
}

static bool finds_subsequences(swathe_tier tier, sw_random *random) {
    sw_lane_words masks[LETTERS * WORDS] = {0}, memory[WORDS];
    uint8_t text[LONGEST], pattern[LONGEST];
    uint32_t want[SW_SUBSEQUENCE_LANES], got[SW_SUBSEQUENCE_LANES];
    const size_t length = draw(random, text);
    for (int l = 0; l < SW_SUBSEQUENCE_LANES; l++) {
        const size_t size = draw(random, pattern);
        for (size_t i = 0; i < size; i++)
            masks[pattern[i] * WORDS + i / SW_SUBSEQUENCE_BITS].lane[l] |= (uint64_t)1 << i % SW_SUBSEQUENCE_BITS;
        want[l] = common_subsequence(text, length, pattern, size);
    }
    sw_likeness_kernels_for(tier)->common_subsequences(masks, WORDS, text, length, memory, got);
    return memcmp(want, got, sizeof want) == 0;
}

static bool finds_segments(swathe_tier tier, sw_random *random) {
    int8_t scores[LETTERS * LONGEST];
    uint8_t text[LONGEST];
    int16_t running[2 * LONGEST] = {0}, want[2 * LONGEST] = {0}, got[2 * LONGEST] = {0};
    const size_t length = draw(random, text), columns = sw_random_below(random, LONGEST);
    for (size_t k = 0; k < sizeof scores; k++) scores[k] = (int8_t)((int)sw_random_below(random, 20) - 11);
    for (size_t i = 0; i < length; i++)
        for (size_t j = 0; j < columns; j++)
            for (size_t k = 0, sum = 0; i + k < length && j + k < columns; k++) {
                sum += (size_t)scores[text[i + k] * columns + j + k];
                if ((int16_t)sum > want[length - 1 - i + j]) want[length - 1 - i + j] = (int16_t)sum;
            }
    sw_likeness_kernels_for(tier)->best_segments(scores, columns, text, length, running, got);
    return memcmp(want, got, sizeof want) == 0;
}

int main(void) {
    static const property properties[] = {{"finds_subsequences", finds_subsequences, 10},
                                          {"finds_segments", finds_segments, 10}};
    return check_on_every_tier(properties, sizeof properties / sizeof *properties);
}
