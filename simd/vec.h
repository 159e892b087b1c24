/* The vector layer over SIMDe, for the tier being compiled. Kernels learn the width only from sizeof(vec). */
#ifndef SW_SIMD_VEC_H
#define SW_SIMD_VEC_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if SW_VEC_BITS == 512
#include <simde/x86/avx512.h>
typedef simde__m512i vec;
#define VEC_OP(op) simde_mm512_##op
#define VEC_WHOLE(op) simde_mm512_##op##_si512
#elif SW_VEC_BITS == 256
#include <simde/x86/avx2.h>
typedef simde__m256i vec;
#define VEC_OP(op) simde_mm256_##op
#define VEC_WHOLE(op) simde_mm256_##op##_si256
#else /* SSE4.1 and NEON */
#include <simde/x86/sse4.1.h>
typedef simde__m128i vec;
#define VEC_OP(op) simde_mm_##op
#define VEC_WHOLE(op) simde_mm_##op##_si128
#endif

/* A vector is made of 16-byte parts, which byte shuffles and unpacks do not cross. */
enum { VEC_BYTES = sizeof(vec), VEC_PARTS = VEC_BYTES / 16 };

static inline vec vec_load(const void *from) { return VEC_WHOLE(loadu)(from); }
static inline void vec_store(void *to, vec v) { VEC_WHOLE(storeu)(to, v); }
static inline vec vec_zero(void) { return VEC_WHOLE(setzero)(); }
static inline vec vec_and(vec a, vec b) { return VEC_WHOLE(and)(a, b); }
static inline vec vec_or(vec a, vec b) { return VEC_WHOLE(or)(a, b); }
static inline vec vec_xor(vec a, vec b) { return VEC_WHOLE(xor)(a, b); }

static inline vec vec_splat_u8(uint8_t x) { return VEC_OP(set1_epi8)((int8_t)x); }
static inline vec vec_add_u8(vec a, vec b) { return VEC_OP(add_epi8)(a, b); }
static inline vec vec_sub_u8(vec a, vec b) { return VEC_OP(sub_epi8)(a, b); }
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
