#include "simd/wavefront.h"

#include "simd/gotoh.h"
#include "simd/packed.h"

enum { CELLS = VEC_BYTES / sizeof(int32_t), FRONTS_PER_FORECAST = 16 };

static void clear(int32_t *cells, size_t count) {
    for (size_t i = 0; i < count; i += CELLS) vec_store(cells + i, cells_bottom(4));
}

static void copy_padded(uint8_t *to, const uint8_t *codes, int32_t length, size_t padding, uint8_t stranger) {
    memcpy(to, codes, (size_t)length);
    for (size_t i = 0; i + VEC_BYTES <= padding; i += VEC_BYTES) vec_store(to + length + i, vec_splat_u8(stranger));
}

/* Off the best path, nearly every run ends within a word. */
static inline int32_t equal_letters(const uint8_t *query, const uint8_t *target) {
    const uint64_t differing = sw_load_word(query) ^ sw_load_word(target);
    if (__builtin_expect(differing != 0, 1)) return __builtin_ctzll(differing) / 8;
    for (int32_t run = 8;; run += VEC_BYTES) {
        const uint64_t others = ~vec_equal_bits(vec_load(query + run), vec_load(target + run)) << (64 - VEC_BYTES);
        if (others) return run + __builtin_ctzll(others) - (64 - VEC_BYTES);
    }
}

/* Each of these starts at the front's lowest diagonal. */
typedef struct {
    const int32_t *last, *before_mismatch, *before_gap;
    int32_t *across, *down; /* the ends of open gaps, from one extension ago; updated in place */
} sources;

static void step(sources from, int32_t *front, size_t count) {
    const vec one = cells_splat(4, 1);
    for (size_t i = 0; i < count; i += CELLS) {
        const vec across =
            cells_add(4, cells_max(4, vec_load(from.before_gap + i - 1), vec_load(from.across + i)), one);
        const vec down = cells_max(4, vec_load(from.before_gap + i + 1), vec_load(from.down + i));
        const vec paired = cells_max(4, vec_load(from.last + i), cells_add(4, vec_load(from.before_mismatch + i), one));
        vec_store(from.across + i, across);
        vec_store(from.down + i, down);
        vec_store(front + i, cells_max(4, paired, cells_max(4, across, down)));
    }
}

/* Whether the loss so far, carried on to the end, is well past the limit. */
static bool is_hopeless(const sw_wavefront *wave, const int32_t *front, int32_t reach) {
    int32_t furthest = 0;
    for (int32_t diagonal = -reach; diagonal <= reach; diagonal++)
        furthest = sw_most(furthest, 2 * front[diagonal] - diagonal);
    return 3 * (int64_t)wave->loss * (wave->pair->rows + wave->pair->columns) > 4 * (int64_t)wave->most_loss * furthest;
}

bool SW_TIER_TABLE(sw_wavefront)(sw_wavefront *wave) {
    if (!wave->memory) return false;
    const sw_pair *pair = wave->pair;
    const sw_losses losses = wave->losses;
    const sw_wavefront_layout layout = sw_wavefront_lay_out(wave);
    const size_t margin = sw_wavefront_margin(losses);
    const int32_t corner = pair->columns - pair->rows, first_gap = losses.open + losses.extend;
    copy_padded(layout.query, pair->query, pair->rows, layout.padding, SW_QUERY_PADDING);
    copy_padded(layout.target, pair->target, pair->columns, layout.padding, SW_TARGET_PADDING);
    clear(layout.gaps, 2 * (size_t)losses.extend * layout.gap_row);
    clear(layout.cells, 2 * margin);
    const int32_t *empty = layout.cells + margin;
    int32_t **fronts = layout.fronts, *unused = layout.cells + 2 * margin;
    wave->fronts = fronts;

    /* A gap's end moves one diagonal per extension, so `turns` keeps it in the same cell of its row. */
    for (int32_t loss = 0, reach = 0, next_gap = first_gap, phase = 0, turns = 0; loss <= wave->most_loss; loss++) {
        if (loss == next_gap) reach++, next_gap += losses.extend;
        const size_t count = 2 * (size_t)reach + 1;
        int32_t *front = fronts[loss] = unused + reach, *gaps = layout.gaps + 2 * (size_t)phase * layout.gap_row;
        if (!loss) front[0] = 0;
        else
            step((sources){fronts[loss - 1] - reach,
                           (loss < losses.mismatch ? empty : fronts[loss - losses.mismatch]) - reach,
                           (loss < first_gap ? empty : fronts[loss - first_gap]) - reach,
                           gaps + layout.gap_row - SW_WIDEST_VECTOR / sizeof *gaps - 1 - turns - reach,
                           gaps + layout.gap_row + turns - reach},
                 unused, count);
        clear(unused + count, margin);
        unused += count + margin;
        for (ptrdiff_t diagonal = -reach; diagonal <= reach; diagonal++)
            front[diagonal] +=
                equal_letters(layout.query + front[diagonal] - diagonal, layout.target + front[diagonal]);
        wave->loss = loss;
        if (sw_most(corner, -corner) <= reach && front[corner] >= pair->columns) return true;
        if (loss % FRONTS_PER_FORECAST == 0 && loss > wave->most_loss / 6 && is_hopeless(wave, front, reach)) break;
        if (++phase == losses.extend) phase = 0, turns++;
    }
    return false;
}
