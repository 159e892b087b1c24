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

static int32_t mismatches(const uint8_t *query, const uint8_t *target, size_t length) {
    size_t equal = 0, at = 0;
    vec all = vec_zero();
    for (size_t next = 0; length >= VEC_BYTES && next < length; at = next += VEC_BYTES) {
        const size_t from = next + VEC_BYTES <= length ? next : length - VEC_BYTES;
        const vec a = vec_load(query + from), b = vec_load(target + from);
        equal += (size_t)__builtin_popcountll(vec_equal_bits(a, b) >> (next - from));
        all = vec_max_u8(all, vec_max_u8(a, b));
    }
    bool has_n = vec_equal_bits(all, vec_splat_u8(SW_QUERY_N));
    for (; at < length; at++) equal += query[at] == target[at], has_n |= (query[at] | target[at]) >= SW_QUERY_N;
    return has_n ? -1 : (int32_t)(length - equal);
}

#define KERNEL(bytes)                                                                                                  \
    {VEC_BYTES / (bytes), SHAPE_FUNCTION(in_lanes, bytes), SHAPE_FUNCTION(striped, bytes),                             \
     SHAPE_FUNCTION(diagonal, bytes), SHAPE_FUNCTION(find, bytes)},

const sw_pair_kernels SW_TIER_TABLE(sw_pairs) = {
    {FOR_EACH_CELL_WIDTH(KERNEL)}, encode, mismatches, SW_TIER_TABLE(sw_wavefront), SW_TIER_TABLE(sw_fill_tiles)};
