/* Every tier's profile HMM kernels give the scalar ones' results, bit for bit. */
#include "simd/filters.h"
#include "simd/forward.h"
#include "support/check.h"

#include <string.h>

enum { LONGEST = 70, SHELVES = 2, MOST_NODES = 150, MOST_DEPTH = 4 };

static size_t draw_codes(sw_random *random, uint8_t *codes) {
    const size_t length = sw_random_below(random, LONGEST + 1);
    for (size_t i = 0; i < length; i++) codes[i] = (uint8_t)sw_random_below(random, SW_FILTER_CODES);
    return length;
}

static int between(sw_random *random, int least, int most) {
    return least + (int)sw_random_below(random, (uint32_t)(most - least + 1));
}

static bool ungapped_matches_scalar(swathe_tier tier, sw_random *random) {
    static _Alignas(SW_WIDEST_VECTOR) sw_shelf shelves[SHELVES];
    uint8_t codes[LONGEST], best[2][SHELVES * SW_SHELF_LANES], memory[LONGEST * SW_SHELF_CARRY];
    const int spread = 2 << between(random, 0, 6), top = spread * between(random, 2, 7) / 8;
    for (size_t i = 0; i < SHELVES * sizeof shelves->scores; i++)
        ((int8_t *)shelves[i % SHELVES].scores)[i / SHELVES] = (int8_t)between(random, -spread, top);
    const size_t length = draw_codes(random, codes), lanes = (size_t)between(random, 1, SHELVES * SW_SHELF_LANES);
    for (size_t lane = 0; lane < sizeof *best; lane++)
        shelves[lane / SW_SHELF_LANES].ceiling[lane % SW_SHELF_LANES] =
            lane && between(random, 0, 3) ? INT8_MAX : INT8_MIN;
    for (int i = 0; i < 2; i++)
        sw_filter_kernels_for(i ? tier : SWATHE_TIER_SCALAR)
            ->ungapped(shelves, lanes, codes, length, best[i], memset(memory, 0x55, sizeof memory));
    return memcmp(best[0], best[1], lanes) == 0;
}

static bool alone_matches_scalar(swathe_tier tier, sw_random *random) {
    int8_t scores[MOST_NODES][SW_SCORE_ROW] = {{0}};
    uint8_t codes[3 * LONGEST + SW_WIDEST_VECTOR] = {0}, memory[3 * LONGEST + 2 * SW_DIAGONAL_BLOCK], best[2];
    const int spread = 2 << between(random, 0, 6);
    size_t length = 0;
    for (int i = 0; i < 3; i++) length += draw_codes(random, codes + length);
    const size_t nodes = (size_t)between(random, 1, MOST_NODES);
    for (size_t k = 0; k < nodes; k++)
        for (size_t code = 0; code < SW_FILTER_CODES; code++)
            scores[k][code] = (int8_t)between(random, -spread, spread / 2);
    for (int i = 0; i < 2; i++)
        best[i] = sw_filter_kernels_for(i ? tier : SWATHE_TIER_SCALAR)
                      ->ungapped_alone((const int8_t(*)[SW_SCORE_ROW])scores, nodes, codes, length, memory);
    return best[0] == best[1];
}

static bool diagonals_match_scalar(swathe_tier tier, sw_random *random) {
    enum { MOST = 3 * SW_DIAGONAL_BLOCK };
    int8_t scores[MOST][2][SW_BASE_CODES];
    uint8_t codes[MOST + 2 * SW_DIAGONAL_BLOCK], best[4][2 * MOST + SW_DIAGONAL_BLOCK];
    const sw_strands s = {(const int8_t(*)[2][SW_BASE_CODES])scores, (size_t)between(random, 1, MOST),
                          codes + SW_DIAGONAL_BLOCK, (size_t)between(random, 1, MOST)};
    const int spread = 2 << between(random, 0, 6), all = (int)(s.nodes + s.length - 1),
              first = between(random, 0, all - 1);
    for (size_t i = 0; i < sizeof scores; i++) ((int8_t *)scores)[i] = (int8_t)between(random, -spread, spread * 3 / 4);
    memset(codes, SW_NO_BASE, sizeof codes);
    for (size_t i = 0; i < s.length; i++)
        codes[SW_DIAGONAL_BLOCK + i] = (uint8_t)sw_random_below(random, SW_BASE_CODES);
    const size_t count = (size_t)(all - first);
    sw_filter_kernels_for(SWATHE_TIER_SCALAR)->diagonals(&s, (size_t)first, count, (uint8_t *[]){best[0], best[1]});
    sw_filter_kernels_for(tier)->diagonals(&s, (size_t)first, count, (uint8_t *[]){best[2], best[3]});
    return memcmp(best[0], best[2], count) == 0 && memcmp(best[1], best[3], count) == 0;
}

/* The same model for any number of lanes, as `random` is a copy. */
static int viterbi_score(swathe_tier tier, sw_random random) {
    enum { ROOM = MOST_NODES + SW_WIDEST_VECTOR };
    static _Alignas(SW_WIDEST_VECTOR) int16_t scores[SW_FILTER_CODES * ROOM], costs[SW_INNER_LINKS * ROOM],
        whole_lane[ROOM], memory[2 * ROOM];
    const sw_filter_kernels *kernels = sw_filter_kernels_for(tier);
    const size_t nodes = (size_t)between(&random, 1, MOST_NODES), lanes = kernels->viterbi_lanes,
                 depth = (nodes + lanes - 1) / lanes;
    const int spread = 16 << between(&random, 0, 9), dearest = 4 << between(&random, 0, 12);
    for (size_t k = 0; k < depth * lanes; k++) {
        const size_t step = k % depth, lane = k / depth;
        int16_t *cost = costs + step * SW_INNER_LINKS * lanes + lane;
        for (size_t code = 0; code < SW_FILTER_CODES; code++)
            scores[(code * depth + step) * lanes + lane] =
                (int16_t)(k < nodes ? between(&random, -spread, spread / 2) : INT16_MIN);
        for (size_t i = 0; i < SW_LINK_LANE_TO_HERE; i++)
            cost[i * lanes] = (int16_t)(k < nodes ? -between(&random, 0, dearest) : INT16_MIN);
        const int before = step ? whole_lane[lane] : 0, here = before + cost[SW_LINK_DELETE_END * lanes],
                  on = before + cost[SW_LINK_DELETE_MORE * lanes];
        cost[SW_LINK_LANE_TO_HERE * lanes] = (int16_t)(here < INT16_MIN ? INT16_MIN : here);
        whole_lane[lane] = (int16_t)(on < INT16_MIN ? INT16_MIN : on);
    }
    uint8_t codes[LONGEST];
    const size_t length = draw_codes(&random, codes);
    return kernels->viterbi(&(sw_viterbi_model){scores, costs, whole_lane, depth}, codes, length,
                            between(&random, 1, 3 * spread), memory);
}

static bool viterbi_matches_scalar(swathe_tier tier, sw_random *random) {
    return viterbi_score(tier, *random) == viterbi_score(SWATHE_TIER_SCALAR, *random);
}

static void draw_floats(sw_random *random, sw_lane_floats *vectors, size_t count, float most) {
    for (size_t i = 0; i < count; i++)
        for (int lane = 0; lane < SW_FORWARD_LANES; lane++)
            vectors[i][lane] = most * (float)between(random, 1, 1000) / 1000;
}

typedef struct {
    _Alignas(SW_WIDEST_VECTOR) sw_lane_floats memory[2 * MOST_DEPTH], cells[LONGEST * MOST_DEPTH], usage[MOST_DEPTH];
    sw_forward_row rows[4][LONGEST + 1];
    float matched[LONGEST];
    sw_likely_pair pairs[SW_PAIRS_PER_LETTER * LONGEST];
} results;

static bool same_bits(const void *a, const void *b, size_t size) { return memcmp(a, b, size) == 0; }

static bool forward_matches_scalar(swathe_tier tier, sw_random *random) {
    static _Alignas(SW_WIDEST_VECTOR) sw_lane_floats odds[SW_FILTER_CODES * MOST_DEPTH], chances[SW_LINKS * MOST_DEPTH],
        hops[SW_LANE_HOPS];
    static results r[2];
    draw_floats(random, odds, sizeof odds / sizeof *odds, (float)between(random, 1, 8));
    draw_floats(random, chances, sizeof chances / sizeof *chances, 0.5F);
    draw_floats(random, hops, SW_LANE_HOPS, 0.3F);
    const sw_lane_floats *both_ways = (const sw_lane_floats *)chances, *both_hops = (const sw_lane_floats *)hops;
    const sw_forward_model model = {(const sw_lane_floats *)odds,
                                    {both_ways, both_ways},
                                    {both_hops, both_hops},
                                    (size_t)between(random, 1, MOST_DEPTH)};
    uint8_t codes[LONGEST];
    const size_t length = draw_codes(random, codes);
    memset(r, 0, sizeof r);
    for (int i = 0; i < 2; i++) {
        const sw_forward_kernels *kernels = sw_forward_kernels_for(i ? tier : SWATHE_TIER_SCALAR);
        sw_forward_job job = {
            &model,      codes,      length,     0.97,         0.03,       0.5, {r[i].rows[0], r[i].rows[1]},
            r[i].memory, r[i].cells, r[i].usage, r[i].matched, r[i].pairs, 0};
        kernels->decode(&job);
        job.rows[0] = r[i].rows[2], job.rows[1] = r[i].rows[3];
        kernels->forward(&job), kernels->backward(&job);
    }
    for (size_t pass = 0; pass < 4; pass++)
        for (size_t i = 0; i <= length; i++)
            if (!same_bits(&r[0].rows[pass][i], &r[1].rows[pass][i], offsetof(sw_forward_row, exponent) + sizeof(int)))
                return false;
    return same_bits(r, r + 1, offsetof(results, rows)) && same_bits(r[0].matched, r[1].matched, sizeof r->matched) &&
           same_bits(r[0].pairs, r[1].pairs, sizeof r->pairs);
}

int main(void) {
    static const property properties[] = {{"ungapped_matches_scalar", ungapped_matches_scalar, 60},
                                          {"alone_matches_scalar", alone_matches_scalar, 100},
                                          {"diagonals_match_scalar", diagonals_match_scalar, 30},
                                          {"viterbi_matches_scalar", viterbi_matches_scalar, 300},
                                          {"forward_matches_scalar", forward_matches_scalar, 60}};
    return check_on_every_tier(properties, sizeof properties / sizeof *properties);
}
