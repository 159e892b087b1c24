/* A tier's table of pairwise kernels, and the encoding of letters. */
#include "simd/gotoh.h"

static uint8_t encode(const sw_codes *codes, const char *letters, size_t length, uint8_t *out) {
    if (length < VEC_BYTES) return sw_encode_bytewise(codes, letters, length, out);
    vec highest = vec_zero();
    for (size_t next = 0; next < length; next += VEC_BYTES) {
        size_t at = next + VEC_BYTES <= length ? next : length - VEC_BYTES; /* the caller's text has no padding */
        vec place = vec_sub_u8(vec_or(vec_load(letters + at), vec_splat_u8(0x20)), vec_splat_u8(0x60));
        vec encoded = vec_sub_u8(vec_lookup_long(codes->of_letter, 2, place), vec_splat_u8(1));
        vec_store(out + at, encoded);
        highest = vec_max_u8(highest, encoded);
    }
    /* The alphabet may have other symbols than A to Z. */
    if (vec_equal_bits(highest, vec_splat_u8(SW_NOT_A_LETTER))) return sw_encode_bytewise(codes, letters, length, out);
    return (uint8_t)cells_highest(1, highest);
}

#define KERNEL(bytes)                                                                                                  \
    {VEC_BYTES / (bytes), SHAPE_FUNCTION(in_lanes, bytes), SHAPE_FUNCTION(striped, bytes),                             \
     SHAPE_FUNCTION(diagonal, bytes), SHAPE_FUNCTION(find, bytes)},

const sw_pair_kernels SW_TIER_TABLE(sw_pairs) = {{FOR_EACH_CELL_WIDTH(KERNEL)}, encode};
