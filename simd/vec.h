/* The vector layer over SIMDe, for the tier being compiled. Kernels learn the width only from sizeof(vec). */
#ifndef SW_SIMD_VEC_H
#define SW_SIMD_VEC_H

#include "simd/inline.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if SW_VEC_BITS == 512
#include <simde/x86/avx512.h>
typedef simde__m512i vec;
#define VEC_OP(op) simde_mm512_##op
#define VEC_WHOLE(op) simde_mm512_##op##_si512
#define VEC_RARE(op) _mm512_##op /* what SIMDe 0.7 lacks at this width */
#elif SW_VEC_BITS == 256
#include <simde/x86/avx2.h>
typedef simde__m256i vec;
#define VEC_OP(op) simde_mm256_##op
#define VEC_WHOLE(op) simde_mm256_##op##_si256
#define VEC_RARE(op) VEC_OP(op)
#else /* SSE4.1 and NEON */
#include <simde/x86/sse4.1.h>
typedef simde__m128i vec;
#define VEC_OP(op) simde_mm_##op
#define VEC_WHOLE(op) simde_mm_##op##_si128
#define VEC_RARE(op) VEC_OP(op)
#endif

/* A vector is made of 16-byte parts, which byte shuffles and unpacks do not cross. */
enum { VEC_BYTES = sizeof(vec), VEC_PARTS = VEC_BYTES / 16 };

static inline vec vec_load(const void *from) { return VEC_WHOLE(loadu)(from); }
static inline void vec_store(void *to, vec v) { VEC_WHOLE(storeu)(to, v); }
static inline vec vec_zero(void) { return VEC_WHOLE(setzero)(); }
static inline vec vec_and(vec a, vec b) { return VEC_WHOLE(and)(a, b); }
static inline vec vec_or(vec a, vec b) { return VEC_WHOLE(or)(a, b); }
static inline vec vec_xor(vec a, vec b) { return VEC_WHOLE(xor)(a, b); }

/* `chosen` where the mask's bits are set, and `other` elsewhere. */
static inline vec vec_select(vec mask, vec chosen, vec other) {
    return vec_or(vec_and(mask, chosen), VEC_WHOLE(andnot)(mask, other));
}

static inline vec vec_splat_u8(uint8_t x) { return VEC_OP(set1_epi8)((int8_t)x); }
static inline vec vec_add_u8(vec a, vec b) { return VEC_OP(add_epi8)(a, b); }
static inline vec vec_sub_u8(vec a, vec b) { return VEC_OP(sub_epi8)(a, b); }
static inline vec vec_add_sat_u8(vec a, vec b) { return VEC_OP(adds_epu8)(a, b); }
static inline vec vec_sub_sat_u8(vec a, vec b) { return VEC_OP(subs_epu8)(a, b); }
static inline vec vec_min_u8(vec a, vec b) { return VEC_OP(min_epu8)(a, b); }
static inline vec vec_max_u8(vec a, vec b) { return VEC_OP(max_epu8)(a, b); }

static inline vec vec_splat_u16(uint16_t x) { return VEC_OP(set1_epi16)((int16_t)x); }
static inline vec vec_sub_u16(vec a, vec b) { return VEC_OP(sub_epi16)(a, b); }
static inline vec vec_sub_sat_u16(vec a, vec b) { return VEC_OP(subs_epu16)(a, b); }
static inline vec vec_max_u16(vec a, vec b) { return VEC_OP(max_epu16)(a, b); }

/* Each byte of `index` picks a byte from its own part of `table`; one with the top bit set gives 0. */
static inline vec vec_lookup(vec table, vec index) { return VEC_OP(shuffle_epi8)(table, index); }

static inline simde__m128i vec_load_part(const void *from) { return simde_mm_loadu_si128(from); }

/* The same 16 bytes in every part. */
static inline vec vec_load_table(const void *table) {
#if SW_VEC_BITS == 512
    return simde_mm512_broadcast_i32x4(vec_load_part(table));
#elif SW_VEC_BITS == 256
    return simde_mm256_broadcastsi128_si256(vec_load_part(table));
#else
    return vec_load_part(table);
#endif
}

/* Part p from the 16 bytes at from[p * step] + offset. */
static inline vec vec_load_parts(const uint8_t *const *from, size_t step, size_t offset) {
#if SW_VEC_BITS == 512
    vec v = simde_mm512_castsi128_si512(vec_load_part(from[0] + offset));
    v = simde_mm512_inserti32x4(v, vec_load_part(from[step] + offset), 1);
    v = simde_mm512_inserti32x4(v, vec_load_part(from[2 * step] + offset), 2);
    return simde_mm512_inserti32x4(v, vec_load_part(from[3 * step] + offset), 3);
#elif SW_VEC_BITS == 256
    return simde_mm256_set_m128i(vec_load_part(from[step] + offset), vec_load_part(from[0] + offset));
#else
    (void)step;
    return vec_load_part(from[0] + offset);
#endif
}

/* VEC_BYTES / 2 bytes, each widened to 16 bits. */
static inline vec vec_load_widened(const void *from) {
#if SW_VEC_BITS == 512
    return _mm512_cvtepu8_epi16(simde_mm256_loadu_si256(from)); /* not in SIMDe 0.7 */
#elif SW_VEC_BITS == 256
    return simde_mm256_cvtepu8_epi16(vec_load_part(from));
#else
    return simde_mm_cvtepu8_epi16(simde_mm_loadl_epi64(from));
#endif
}

/* VEC_BYTES / `bytes` signed bytes, each widened to 1, 2 or 4 `bytes`. */
SPECIALISED vec vec_load_signed(int bytes, const void *from) {
    if (bytes == 1) return vec_load(from);
#if SW_VEC_BITS == 512
    return bytes == 2 ? _mm512_cvtepi8_epi16(simde_mm256_loadu_si256(from)) : _mm512_cvtepi8_epi32(vec_load_part(from));
#else
    return bytes == 2 ? VEC_OP(cvtepi8_epi16)(vec_load_part(from)) : VEC_OP(cvtepi8_epi32)(vec_load_part(from));
#endif
}

/* Moves every byte up by 1, 2 or 4 `bytes`, across parts. The lowest are the top of `fill`, whose parts must be
 * equal. */
SPECIALISED vec vec_shift_in(int bytes, vec v, vec fill) {
#if SW_VEC_BITS == 512
    vec below = _mm512_alignr_epi64(v, fill, 6);
#elif SW_VEC_BITS == 256
    vec below = simde_mm256_permute2x128_si256(v, fill, 0x02);
#else
    vec below = fill;
#endif
    if (bytes == 1) return VEC_RARE(alignr_epi8)(v, below, 15);
    if (bytes == 2) return VEC_RARE(alignr_epi8)(v, below, 14);
    return VEC_RARE(alignr_epi8)(v, below, 12);
}

/* The highest part. */
static inline void vec_store_top_part(void *to, vec v) {
#if SW_VEC_BITS == 512
    simde_mm_storeu_si128(to, _mm512_extracti32x4_epi32(v, 3));
#elif SW_VEC_BITS == 256
    simde_mm_storeu_si128(to, simde_mm256_extracti128_si256(v, 1));
#else
    vec_store(to, v);
#endif
}

static inline bool vec_any_above_i16(vec a, vec b) {
#if SW_VEC_BITS == 512
    return _mm512_cmpgt_epi16_mask(a, b); /* not in SIMDe 0.7 */
#elif defined(__aarch64__)
    return vmaxvq_u16(vcgtq_s16((int16x8_t)a, (int16x8_t)b));
#else
    return VEC_OP(movemask_epi8)(VEC_OP(cmpgt_epi16)(a, b));
#endif
}

/* Exchanges neighbouring runs of `bytes`, a power of two below VEC_BYTES. */
SPECIALISED vec vec_exchange(int bytes, vec v) {
#if SW_VEC_BITS == 512
    if (bytes == 32) return simde_mm512_shuffle_i64x2(v, v, 0x4e);
    if (bytes == 16) return simde_mm512_shuffle_i64x2(v, v, 0xb1);
#elif SW_VEC_BITS == 256
    if (bytes == 16) return simde_mm256_permute4x64_epi64(v, 0x4e);
#endif
    static const uint8_t in_order[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return vec_lookup(v, vec_xor(vec_load_table(in_order), vec_splat_u8((uint8_t)bytes)));
}

/* Each byte of `index` picks from a table of 16 * `sixteens` bytes; one past its end gives 0. */
static inline vec vec_lookup_long(const void *table, int sixteens, vec index) {
    vec found = vec_zero();
    for (int i = 0; i < sixteens; i++, index = vec_sub_u8(index, vec_splat_u8(16))) {
        vec within = vec_add_sat_u8(index, vec_splat_u8(0x70)); /* sets the top bit from 16 up */
        found = vec_or(found, vec_lookup(vec_load_table((const char *)table + 16 * i), within));
    }
    return found;
}

/* Bit i is set where byte i is equal in both. */
static inline uint64_t vec_equal_bits(vec a, vec b) {
#if SW_VEC_BITS == 512
    return simde_mm512_cmpeq_epi8_mask(a, b);
#else
    return (uint32_t)VEC_OP(movemask_epi8)(VEC_OP(cmpeq_epi8)(a, b));
#endif
}

/* Adds 1 to each byte of `counts` where a and b are equal. */
static inline vec vec_count_equal_u8(vec counts, vec a, vec b) {
#if SW_VEC_BITS == 512
    return simde_mm512_mask_add_epi8(counts, simde_mm512_cmpeq_epi8_mask(a, b), counts, vec_splat_u8(1));
#else
    return vec_sub_u8(counts, VEC_OP(cmpeq_epi8)(a, b));
#endif
}

/* The bytes in the opposite order. */
static inline vec vec_reverse(vec v) {
    static const uint8_t backwards[16] = {15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0};
    v = vec_lookup(v, vec_load_table(backwards));
#if SW_VEC_BITS == 512
    return simde_mm512_shuffle_i64x2(v, v, 0x1b);
#elif SW_VEC_BITS == 256
    return simde_mm256_permute4x64_epi64(v, 0x4e);
#else
    return v;
#endif
}

/* Stores bytes of value 0 to 3 as VEC_BYTES / 4 bytes of four each, the first in the lowest bits. */
static inline void vec_store_packed(void *to, vec codes) {
    vec pairs = vec_or(codes, VEC_OP(srli_epi16)(codes, 6));
    vec fours = vec_or(vec_and(pairs, VEC_OP(set1_epi32)(0xf)),
                       vec_and(VEC_OP(srli_epi32)(pairs, 12), VEC_OP(set1_epi32)(0xf0)));
#if SW_VEC_BITS == 512
    simde_mm_storeu_si128(to, _mm512_cvtepi32_epi8(fours)); /* not in SIMDe 0.7 */
#else
    static const uint8_t low_bytes[16] = {0, 4, 8, 12};
    uint32_t words[VEC_BYTES / 4];
    vec_store(words, vec_lookup(fours, vec_load_table(low_bytes)));
    for (size_t part = 0; part < VEC_PARTS; part++) memcpy((char *)to + 4 * part, &words[4 * part], 4);
#endif
}

#endif
