/* Sixteen floats on every tier, the scalar one too. Sums are then taken in one order, and round alike on all CPUs. */
#ifndef SW_SIMD_FLOATS_H
#define SW_SIMD_FLOATS_H

#include "simd/inline.h"

#ifdef SW_VEC_BITS
#include "simd/vec.h"
typedef float float_piece __attribute__((vector_size(VEC_BYTES), may_alias));
#else
typedef float float_piece;
#endif

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

enum { FLOAT_LANES = 16, PIECE_LANES = sizeof(float_piece) / sizeof(float), FLOAT_PIECES = FLOAT_LANES / PIECE_LANES };

typedef struct {
    float_piece piece[FLOAT_PIECES];
} floats;

#define FOR_EACH_PIECE(p) _Pragma("GCC unroll 16") for (int(p) = 0; (p) < FLOAT_PIECES; (p)++)

/* `from` and `to` are aligned to 64 bytes. */
SPECIALISED floats floats_load(const float *from) {
    floats v;
    FOR_EACH_PIECE(p) v.piece[p] = ((const float_piece *)from)[p];
    return v;
}

SPECIALISED void floats_store(float *to, floats v) { FOR_EACH_PIECE(p)((float_piece *)to)[p] = v.piece[p]; }

SPECIALISED floats floats_splat(float x) {
    floats v;
    FOR_EACH_PIECE(p) v.piece[p] = x - (float_piece){0};
    return v;
}

SPECIALISED floats floats_add(floats a, floats b) {
    FOR_EACH_PIECE(p) a.piece[p] += b.piece[p];
    return a;
}

SPECIALISED floats floats_multiply(floats a, floats b) {
    FOR_EACH_PIECE(p) a.piece[p] *= b.piece[p];
    return a;
}

/* Lane l becomes lane l + by, or 0 where there is none. `by` may be negative. */
SPECIALISED floats floats_shift(int by, floats v) {
    const int whole = (by + FLOAT_LANES) / PIECE_LANES - FLOAT_PIECES;
    floats shifted;
    FOR_EACH_PIECE(p) {
        const int at = p + whole;
        shifted.piece[p] = at >= 0 && at < FLOAT_PIECES ? v.piece[at] : (float_piece){0};
#ifdef SW_VEC_BITS
        const float_piece above = at + 1 >= 0 && at + 1 < FLOAT_PIECES ? v.piece[at + 1] : (float_piece){0};
        shifted.piece[p] = (float_piece)vec_window_u32(by - whole * PIECE_LANES, (vec)shifted.piece[p], (vec)above);
#endif
    }
    return shifted;
}

SPECIALISED float floats_sum(floats v) {
    v = floats_add(v, floats_shift(8, v));
    v = floats_add(v, floats_shift(4, v));
    v = floats_add(v, floats_shift(2, v));
    v = floats_add(v, floats_shift(1, v));
#ifdef SW_VEC_BITS
    return v.piece[0][0];
#else
    return v.piece[0];
#endif
}

/* Bit l is set where lane l of `a` is greater. Neither may be negative. */
SPECIALISED unsigned floats_above(floats a, floats b) {
    unsigned bits = 0;
#ifdef SW_VEC_BITS
    FOR_EACH_PIECE(p) bits |= vec_above_bits_i32((vec)a.piece[p], (vec)b.piece[p]) << p * PIECE_LANES;
#else
    FOR_EACH_PIECE(p) bits |= (unsigned)(a.piece[p] > b.piece[p]) << p;
#endif
    return bits;
}

/* Many x86 CPUs take a hundred cycles over a result that is too small to be normal. Returns what to restore. */
static inline unsigned flush_denormals(void) {
#ifdef __x86_64__
    const unsigned before = _mm_getcsr();
    _mm_setcsr(before | _MM_FLUSH_ZERO_ON);
    return before;
#else
    return 0;
#endif
}

static inline void restore_denormals(unsigned before) {
#ifdef __x86_64__
    _mm_setcsr(before);
#else
    (void)before;
#endif
}

#endif
