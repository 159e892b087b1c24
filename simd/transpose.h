/* Turns one sequence per lane into one vector per position, for the lanes kernels. */
#ifndef SW_SIMD_TRANSPOSE_H
#define SW_SIMD_TRANSPOSE_H

#include "simd/vec.h"

/* Byte l of out[i] becomes sequences[l][offset + i], for 16 values of i and VEC_BYTES sequences. */
static inline void transpose_16(const uint8_t *const *sequences, size_t offset, vec *out) {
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
    for (size_t i = 0; i < 16; i++) vec_store(out + i, rows[i]);
}

#endif
