/* The integer filters of a search with profile HMMs: the best ungapped segment, and Viterbi. */
#ifndef SW_SIMD_FILTERS_H
#define SW_SIMD_FILTERS_H

#include "simd/nodes.h"
#include "simd/tiers.h"

enum {
    SW_FILTER_CODES = 24,
    SW_SCORE_ROW = 32,
    SW_SHELF_DEPTH = 12,
    SW_SHELF_LANES = SW_WIDEST_VECTOR,
    SW_SHELF_CARRY = 16
};

/* Models lie end to end along the lanes of shelves. A lane holds SW_SHELF_DEPTH consecutive nodes of one model, so
 * short models fill vectors together, and a lane's best score belongs to one model. */
typedef struct {
    int8_t scores[SW_FILTER_CODES][SW_SHELF_DEPTH][SW_SHELF_LANES]; /* INT8_MIN past a model's end */
    int8_t ceiling[SW_SHELF_LANES]; /* INT8_MIN where a model starts, and INT8_MAX where it goes on */
} sw_shelf;

/* DNA has few enough codes for a byte shuffle to score them, so its lanes are diagonals, and none is idle however short
 * the model. Diagonal d pairs node k with letter d + k + 1 - nodes, all from 0. */
enum { SW_BASE_CODES = 16, SW_DIAGONAL_BLOCK = 2 * SW_WIDEST_VECTOR, SW_NO_BASE = 0x80 };

typedef struct {
    const int8_t (*scores)[2][SW_BASE_CODES]; /* by node: the model's, and its reverse complement's */
    size_t nodes;
    const uint8_t *codes; /* with SW_DIAGONAL_BLOCK of SW_NO_BASE on either side */
    size_t length;
} sw_strands;

/* Striped: node k, from 0, is at step k % depth of lane k / depth. Nodes past the end are INT16_MIN throughout. */
typedef struct {
    const int16_t *scores;     /* [code][step][lane] */
    const int16_t *costs;      /* [step][inner link][lane], none above 0 */
    const int16_t *whole_lane; /* [lane]: the cost of deleting all of it */
    size_t depth;
} sw_viterbi_model;

typedef struct {
    /* The best score of a segment that ends in each lane, up to 255. `best` has room for whole shelves, and `memory`
     * has SW_SHELF_CARRY bytes a letter. */
    void (*ungapped)(const sw_shelf *shelves, size_t lanes, const uint8_t *codes, size_t length, uint8_t *best,
                     void *memory);
    /* The same for one model on its own, with diagonals as lanes. A cell costs more, but no lane is idle. Codes past
     * SW_FILTER_CODES score 0. `memory` has 2 * SW_DIAGONAL_BLOCK bytes more than the target, past whose end a vector
     * may be read. */
    uint8_t (*ungapped_alone)(const int8_t (*scores)[SW_SCORE_ROW], size_t nodes, const uint8_t *codes, size_t length,
                              void *memory);
    /* The same for each strand on `count` diagonals. `best` has room for whole blocks. */
    void (*diagonals)(const sw_strands *strands, size_t first, size_t count, uint8_t *const best[2]);
    /* The best sum of local alignments, each after the first at the cost of `again`, up to INT16_MAX. `memory` has
     * 4 * depth * viterbi_lanes bytes. */
    int (*viterbi)(const sw_viterbi_model *model, const uint8_t *codes, size_t length, int again, void *memory);
    size_t viterbi_lanes;
    size_t shelf_nodes; /* for fewer nodes in all, shelves are the slower way */
} sw_filter_kernels;

static inline const sw_filter_kernels *sw_filter_kernels_for(swathe_tier tier) {
    SW_RETURN_TIER_TABLE(sw_filter_kernels, sw_filters, tier);
}

#endif
