/* Every tier's passes of a general HMM give the scalar one's bits. */
#include "simd/chain.h"
#include "support/check.h"

#include <string.h>

enum { WIDEST = 24, LETTERS = 2, LONGEST = 40, CELLS = LETTERS * WIDEST * WIDEST, ROWS = (LONGEST + 1) * WIDEST };

typedef struct {
    double weights[2][ROWS], scales[LONGEST], posteriors[ROWS], pairs[CELLS];
    int64_t bits[2];
    uint16_t slots[LONGEST + 1];
} results;

static bool run(swathe_tier tier, const sw_markov_chain *chain, const uint8_t *codes, size_t steps, results *r) {
    const sw_chain_kernels *kernels = sw_chain_kernels_for(tier);
    memset(r, 0, sizeof *r);
    r->posteriors[0] = 1;
    for (int sum = 0; sum < 2; sum++) {
        const sw_chain_stretch stretch = {codes, steps, r->weights[sum], r->scales};
        for (size_t slot = 0; slot < chain->width; slot++) stretch.weights[steps * chain->width + slot] = 1;
        if (!kernels->weigh_back(chain, &stretch, sum, &r->bits[sum])) return false;
        if (sum) kernels->spread(chain, &stretch, r->posteriors, r->pairs);
        else kernels->follow(chain, &stretch, r->slots);
    }
    double total = 0;
    for (size_t slot = 0; slot < chain->width; slot++) total += r->posteriors[steps * chain->width + slot];
    return total > 1 - 1e-9 && total < 1 + 1e-9;
}

static bool same_bits(const void *a, const void *b, size_t size) { return memcmp(a, b, size) == 0; }

static bool chain_matches_scalar(swathe_tier tier, sw_random *random) {
    static double onward[CELLS], backward[CELLS];
    static results want, got;
    const size_t width = sw_chain_width(1 + sw_random_below(random, WIDEST)), steps = sw_random_below(random, LONGEST);
    const sw_markov_chain chain = {width, (size_t)1 << sw_random_below(random, 5), (size_t[LETTERS]){0}, onward,
                                   backward};
    for (size_t table = 0; table < LETTERS * width * width; table += width * width)
        for (size_t from = 0; from < width; from++)
            for (size_t to = 0; to < width; to++)
                onward[table + from * width + to] = backward[table + to * width + from] =
                    (sw_random_below(random, 5) + !to) / 121.0;
    uint8_t codes[LONGEST];
    for (size_t i = 0; i < LONGEST; i++) codes[i] = (uint8_t)sw_random_below(random, LETTERS);
    return run(SWATHE_TIER_SCALAR, &chain, codes, steps, &want) && run(tier, &chain, codes, steps, &got) &&
           same_bits(&want, &got, sizeof want);
}

int main(void) {
    static const property properties[] = {{"chain_matches_scalar", chain_matches_scalar, 100}};
    return check_on_every_tier(properties, sizeof properties / sizeof *properties);
}
