#include "simd/band.h"

#include "simd/transpose.h"

SPECIALISED vec splat(bool wide, uint32_t x) { return wide ? vec_splat_u16((uint16_t)x) : vec_splat_u8((uint8_t)x); }
SPECIALISED vec lose(bool wide, vec a, vec b) { return wide ? vec_sub_sat_u16(a, b) : vec_sub_sat_u8(a, b); }
SPECIALISED vec better(bool wide, vec a, vec b) { return wide ? vec_max_u16(a, b) : vec_max_u8(a, b); }

SPECIALISED void transpose(bool wide, const uint8_t *const *sequences, size_t length, vec *out) {
    for (size_t at = 0; at < length; at += 16) transpose_16(sequences, at, out + at);
    for (size_t i = 0; wide && i < length; i++) out[i] = vec_load_widened(out + i);
}

SPECIALISED vec pair_loss(bool wide, vec table, vec query, vec target, vec closed) {
    vec sum = vec_min_u8(vec_or(vec_add_u8(query, target), closed), vec_splat_u8(SW_BAND_OUTSIDE));
    if (!wide) return vec_lookup(table, sum);
    vec loss = vec_lookup(table, vec_or(sum, vec_splat_u16(0x8000)));
    vec outside = vec_sub_sat_u16(sum, vec_splat_u16(SW_BAND_OUTSIDE - 1)); /* 1 or 0 */
    return vec_or(loss, vec_sub_u16(vec_zero(), outside));
}

SPECIALISED vec load_start_clips(bool wide, const uint32_t *clips) {
    uint8_t narrow[VEC_BYTES];
    for (size_t lane = 0; lane < VEC_BYTES; lane++) narrow[lane] = (uint8_t)clips[lane];
    return wide ? vec_load_widened(narrow) : vec_load(narrow);
}

/* For each column, SW_BAND_OUTSIDE in the lanes whose band does not reach it. */
SPECIALISED void close_columns(bool wide, const sw_band_batch *batch, vec *closed) {
    for (size_t column = 0; column <= batch->width; column++) closed[column] = vec_zero();
    for (size_t lane = 0; lane < (size_t)VEC_BYTES >> wide; lane++)
        ((uint8_t *)(closed + batch->widths[lane]))[lane << wide] = SW_BAND_OUTSIDE;
    for (size_t column = 1; column < batch->width; column++)
        closed[column] = vec_or(closed[column], closed[column - 1]);
}

SPECIALISED void fill(bool wide, const sw_band_batch *batch) {
    const size_t rows = batch->rows, width = batch->width;
    const sw_band_losses *losses = &batch->losses;
    vec *restrict query = batch->scratch, *restrict target = query + rows + 16;
    vec *restrict best = target + rows + width + 16, *restrict closed = best + width,
                  *restrict inserting = closed + width + 1;
    close_columns(wide, batch, closed);
    transpose(wide, batch->queries, rows, query);
    transpose(wide, batch->targets, rows + width - 1, target);

    uint8_t by_sum[16];
    for (unsigned sum = 0; sum < 16; sum++) by_sum[sum] = (uint8_t)sw_band_pair_loss(losses, sum, UINT8_MAX);
    const vec table = vec_load_table(by_sum), full = splat(wide, UINT32_MAX);
    const vec deletion_first = splat(wide, losses->deletion_first), deletion_next = splat(wide, losses->deletion_next);
    const vec insertion_first = splat(wide, losses->insertion_first);
    const vec insertion_next = splat(wide, losses->insertion_next), unaligned = splat(wide, losses->unaligned_base);

    for (size_t column = 0; column < width; column++) best[column] = full;
    for (size_t column = 0; column <= width; column++) inserting[column] = vec_zero();
    vec start = lose(wide, full, load_start_clips(wide, batch->start_clips)), *restrict cells = batch->cells;
    for (size_t row = 0; row < rows; row++, cells += width + 1) {
        vec deleting = vec_zero(), row_best = vec_zero(), base = query[row];
        for (size_t column = 0; column < width; column++) {
            vec loss = pair_loss(wide, table, base, target[row + column], closed[column]);
            vec paired = lose(wide, better(wide, best[column], start), loss), inserted = inserting[column + 1];
            cells[column] = paired;
            row_best = better(wide, row_best, paired);
            best[column] = better(wide, better(wide, paired, inserted), deleting);
            inserting[column] = better(wide, lose(wide, inserted, insertion_next), lose(wide, paired, insertion_first));
            deleting = better(wide, lose(wide, deleting, deletion_next), lose(wide, paired, deletion_first));
        }
        cells[width] = row_best;
        start = lose(wide, start, unaligned);
    }
}

static void fill_8(const sw_band_batch *batch) { fill(false, batch); }
static void fill_16(const sw_band_batch *batch) { fill(true, batch); }

const sw_band_kernels SW_TIER_TABLE(sw_band) = {{{VEC_BYTES, 1, fill_8}, {VEC_BYTES / 2, 2, fill_16}}};
