#include "search/screen.h"

#include "search/composition.h"

#include <math.h>

enum { REACH = 64, BATCH = 512, LARGEST_AREA = 1 << 28 };
static const double PASSES_PER_PAIR = 0.15; /* by chance, for pairs up to the largest area */

static swathe_pairing box_around(const sw_search_seed *seed, sw_encoded target) {
    return (swathe_pairing){.query_begin = (uint32_t)sw_most(0, seed->row - REACH),
                            .query_end = (uint32_t)sw_least(seed->row + REACH, seed->frame->named.encoded.length),
                            .target_begin = (uint32_t)sw_most(0, seed->column - REACH),
                            .target_end = (uint32_t)sw_least(seed->column + REACH, target.length)};
}

/* Copies the letters with N for masked and ambiguous ones, so that the fastest kernel can take them. */
static bool add_box(swathe_aligner *aligner, const sw_search_seed *seed, sw_encoded target) {
    const swathe_pairing box = box_around(seed, target);
    const int32_t rows = (int32_t)(box.query_end - box.query_begin),
                  columns = (int32_t)(box.target_end - box.target_begin);
    const uint32_t *row_at = seed->frame->scan.row_at + box.query_begin;
    uint8_t *codes = sw_arena_take(&aligner->codes, (size_t)rows + (size_t)columns);
    if (!codes || !sw_reserve_more(&aligner->pairs, 1)) return false;
    for (int32_t i = 0; i < rows; i++) codes[i] = (uint8_t)SW_MIN(row_at[i], SW_QUERY_N);
    for (int32_t i = 0; i < columns; i++)
        codes[rows + i] = SW_MIN(target.codes[box.target_begin + (uint32_t)i], SW_QUERY_N);
    const bool plain = aligner->options.matrix->plain_letters == SW_PLAIN_LETTERS;
    return sw_pair_make(aligner, (sw_encoded){codes, rows, plain}, (sw_encoded){codes + rows, columns, plain},
                        &aligner->pairs.at[aligner->pairs.count++], NULL) == SWATHE_OK;
}

static bool passes(const sw_scoring *s, const sw_search_seed *seed, sw_encoded target, int32_t score) {
    const double area = fmin((double)seed->frame->scan.length * target.length, LARGEST_AREA);
    const double least = log(s->gapped.k * area / PASSES_PER_PAIR) / s->gapped.lambda;
    if (score < least || !s->options->correct_composition) return score >= least;
    const swathe_pairing box = box_around(seed, target);
    return score * sw_composition_scale(s, seed->frame, target, &box) >= least;
}

bool sw_screen_seeds(sw_gapped *g, const sw_named *targets, sw_search_seed *seeds, size_t *count) {
    swathe_pairing results[BATCH];
    size_t kept = 0;
    for (size_t first = 0; first < *count; first += BATCH) {
        const sw_search_seed *batch = seeds + first;
        const size_t size = SW_MIN(BATCH, *count - first);
        sw_aligner_reset(g->scoring_only);
        for (size_t i = 0; i < size; i++)
            if (!add_box(g->scoring_only, &batch[i], targets[batch[i].target].encoded)) return false;
        if (!sw_align_pairs(g->scoring_only, results)) return false;
        for (size_t i = 0; i < size; i++)
            if (passes(g->scoring, &batch[i], targets[batch[i].target].encoded, results[i].score))
                seeds[kept++] = batch[i];
    }
    *count = kept;
    return true;
}
