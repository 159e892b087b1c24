/* Turns one sequence per lane into one vector per position, for the lanes kernels. */
#ifndef SW_SIMD_TRANSPOSE_H
#define SW_SIMD_TRANSPOSE_H

#include "simd/vec.h"

/* Byte l of out[i * stride] becomes sequences[l][offset + i], for 16 values of i and VEC_BYTES sequences. */
static inline void transpose_16_strided(const uint8_t *const *sequences, size_t offset, vec *out, size_t stride) {
    vec rows[16], mixed[16];
    for (size_t i = 0; i < 16; i++) rows[i] = vec_load_parts(sequences + i, 16, offset);
#pragma GCC unroll 4
    for (int round = 0; round < 4; round++) { /* each round moves one bit of the row number into the column's */
        for (size_t i = 0; i < 8; i++) {
            mixed[2 * i] = VEC_OP(unpacklo_epi8)(rows[i], rows[i + 8]);
            mixed[2 * i + 1] = VEC_OP(unpackhi_epi8)(rows[i], rows[i + 8]);
        }
        for (size_t i = 0; i < 16; i++) rows[i] = mixed[i];
    }
    for (size_t i = 0; i < 16; i++) vec_store(out + i * stride, rows[i]);
}

static inline void transpose_16(const uint8_t *const *sequences, size_t offset, vec *out) {
    transpose_16_strided(sequences, offset, out, 1);
}

/* The same for `vectors` * VEC_BYTES sequences: each of the 16 positions becomes that many vectors in a row. */
static inline void transpose_16_many(const uint8_t *const *sequences, size_t vectors, size_t offset, vec *out) {
    for (size_t v = 0; v < vectors; v++) transpose_16_strided(sequences + v * VEC_BYTES, offset, out + v, vectors);
}

#endif
