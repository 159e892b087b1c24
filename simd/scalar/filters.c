/* One cell at a time: the definition of the filters. */
#include "simd/filters.h"

#include "simd/pairs.h"

#include <string.h>

static void ungapped(const sw_shelf *shelves, size_t lanes, const uint8_t *codes, size_t length, uint8_t *best,
                     void *memory) {
    uint8_t *restrict before = memory, *restrict cells = before + 2 * length; /* cell i is for i letters */
    for (size_t lane = 0; lane < lanes; lane++) {
        const sw_shelf *shelf = shelves + lane / SW_SHELF_LANES;
        int highest = 0;
        if (length && shelf->ceiling[lane % SW_SHELF_LANES] == INT8_MIN) memset(before, 0, length);
        for (int step = 0; step < SW_SHELF_DEPTH && length; step++) {
            for (size_t i = 0; i < length; i++) {
                const int score = before[i] + shelf->scores[codes[i]][step][lane % SW_SHELF_LANES];
                cells[i] = (uint8_t)sw_least(sw_most(score, 0), UINT8_MAX);
                highest = sw_most(highest, cells[i]);
            }
            memcpy(before + 1, cells, length);
        }
        best[lane] = (uint8_t)highest;
    }
}

static uint8_t ungapped_alone(const int8_t (*scores)[SW_SCORE_ROW], size_t nodes, const uint8_t *codes, size_t length,
                              void *memory) {
    int highest = 0;
    (void)memory;
    for (size_t d = 0; d + 1 < length + nodes; d++) {
        int cell = 0;
        for (size_t k = d + 1 < nodes ? nodes - d - 1 : 0; k < nodes && d + k + 1 - nodes < length; k++) {
            cell = sw_most(cell + scores[k][codes[d + k + 1 - nodes]], 0);
            highest = sw_most(highest, cell);
        }
    }
    return (uint8_t)sw_least(highest, UINT8_MAX);
}

static void diagonals(const sw_strands *s, size_t first, size_t count, uint8_t *const best[2]) {
    for (size_t d = first; d < first + count; d++) {
        for (int strand = 0; strand < 2; strand++) {
            int cell = 0, highest = 0;
            for (size_t k = d + 1 < s->nodes ? s->nodes - d - 1 : 0; k < s->nodes && d + k + 1 - s->nodes < s->length;
                 k++) {
                cell = sw_most(cell + s->scores[k][strand][s->codes[d + k + 1 - s->nodes]], 0);
                highest = sw_most(highest, cell);
            }
            best[strand][d - first] = (uint8_t)sw_least(highest, UINT8_MAX);
        }
    }
}

static int16_t add(int a, int b) { return (int16_t)sw_least(sw_most(a + b, INT16_MIN), INT16_MAX); }

static int viterbi(const sw_viterbi_model *model, const uint8_t *codes, size_t length, int again, void *memory) {
    int16_t *onward = memory, *inserted = onward + model->depth;
    int best = 0;
    for (size_t k = 0; k < model->depth; k++) onward[k] = inserted[k] = INT16_MIN;
    for (size_t i = 0; i < length; i++) {
        const int start = sw_most(0, best - again);
        int diagonal = INT16_MIN, deleted = INT16_MIN;
        for (size_t k = 0; k < model->depth; k++) {
            const int16_t *cost = model->costs + k * SW_INNER_LINKS;
            const int match = add(sw_most(diagonal, start), model->scores[codes[i] * model->depth + k]);
            best = sw_most(best, match);
            diagonal = onward[k];
            onward[k] = (int16_t)sw_most(sw_most(add(match, cost[SW_LINK_MATCH]), inserted[k]),
                                         add(deleted, cost[SW_LINK_DELETE_END]));
            inserted[k] =
                (int16_t)sw_most(add(match, cost[SW_LINK_INSERT]), add(inserted[k], cost[SW_LINK_INSERT_MORE]));
            deleted = sw_most(add(match, cost[SW_LINK_DELETE]), add(deleted, cost[SW_LINK_DELETE_MORE]));
        }
    }
    return best;
}

const sw_filter_kernels sw_filters_scalar = {ungapped, ungapped_alone, diagonals, viterbi, 1, 64};
