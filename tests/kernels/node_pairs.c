/* Every tier compares two profile HMMs as the scalar one does, and far below a float's range. */
#include "simd/node_pairs.h"
#include "support/check.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_NODES = 70, LONG_MODEL = 500 };

static void draw_chances(sw_random *random, float *chances, size_t count) {
    float total = 0;
    for (size_t i = 0; i < count; i++)
        total += chances[i] = (float)(sw_random_below(random, 8) << (i ? 0 : 3)) + (float)!i;
    for (size_t i = 0; i < count; i++) chances[i] /= total;
}

static sw_node_pairs pairs_of(const sw_hmm_node *one, size_t length, const sw_hmm_node *other, size_t other_length,
                              size_t letters) {
    return (sw_node_pairs){
        {one, other}, {length, other_length}, letters, malloc(sw_node_pair_floats(other_length) * sizeof(float))};
}

static bool pairs_match_scalar(swathe_tier tier, sw_random *random) {
    sw_hmm_node nodes[2 * MOST_NODES] = {0};
    const size_t letters = sw_random_below(random, 2) ? SW_NODE_LETTERS : 4;
    double background[SW_NODE_LETTERS];
    for (size_t a = 0; a < letters; a++) background[a] = 1 / (double)letters;
    for (size_t k = 0; k < 2 * MOST_NODES; k++) {
        if (k % MOST_NODES) draw_chances(random, nodes[k].match, letters);
        draw_chances(random, nodes[k].insert, letters), draw_chances(random, nodes[k].to + SW_MM, 3);
        draw_chances(random, nodes[k].to + SW_IM, 2), draw_chances(random, nodes[k].to + SW_DM, 2);
    }
    const size_t length = 1 + sw_random_below(random, MOST_NODES - 1);
    const sw_node_pairs pairs =
        pairs_of(nodes, length, nodes + MOST_NODES, 1 + sw_random_below(random, MOST_NODES - 1), letters);
    const sw_node_pair_kernels *scalar = sw_node_pair_kernels_for(SWATHE_TIER_SCALAR),
                               *own = sw_node_pair_kernels_for(tier);
    const sw_node_alignment want = scalar->align(&pairs, background, 0.3F), got = own->align(&pairs, background, 0.3F);
    const sw_tiny_chance wanted = scalar->coemission(&pairs), chance = own->coemission(&pairs);
    free(pairs.memory);
    return want.bits == got.bits && memcmp(want.begin, got.begin, sizeof got.begin) == 0 &&
           memcmp(want.end, got.end, sizeof got.end) == 0 && wanted.fraction == chance.fraction &&
           wanted.exponent == chance.exponent;
}

/* The short model emits one letter. The long one matches it at any one node, and each of its moves has a chance of 1/2.
 */
static bool coemission_does_not_underflow(swathe_tier tier, sw_random *random) {
    static sw_hmm_node many[LONG_MODEL + 1];
    const sw_hmm_node one[] = {{.to = {1}}, {{1}, .to = {1}}};
    const size_t length = LONG_MODEL - sw_random_below(random, 40);
    for (size_t k = 0; k <= length; k++) many[k] = (sw_hmm_node){{k > 0}, .to = {0.5F, 0, 0.5F, 1, 0, 0.5F, 0.5F}};
    const sw_node_pairs pairs =
        sw_random_below(random, 2) ? pairs_of(one, 1, many, length, 4) : pairs_of(many, length, one, 1, 4);
    sw_tiny_chance chance = sw_node_pair_kernels_for(tier)->coemission(&pairs);
    free(pairs.memory);
    for (; chance.exponent > -(int32_t)length - 1; chance.exponent--) chance.fraction *= 2;
    return chance.exponent == -(int32_t)length - 1 && chance.fraction == (float)length;
}

int main(void) {
    static const property properties[] = {{"pairs_match_scalar", pairs_match_scalar, 60},
                                          {"coemission_does_not_underflow", coemission_does_not_underflow, 8}};
    return check_on_every_tier(properties, sizeof properties / sizeof *properties);
}
