/* Sixteen floats, in as many vectors as the tier needs. Sums of floats depend on their order, so a kernel that must
 * give the same result on every tier needs the same lanes on each. The scalar tier compiles this too. */
#ifndef SW_SIMD_SIXTEEN_H
#define SW_SIMD_SIXTEEN_H

#ifdef SW_VEC_BITS
#include "simd/vec.h"
typedef __typeof__(VEC_OP(setzero_ps)()) sixteen_part;
#define PART_OP(op) VEC_OP(op##_ps)
#else
#include "simd/inline.h"
#include <stdbool.h>
#include <string.h>
typedef float sixteen_part;
#define PART_OP(op) plain_##op
static inline float plain_loadu(const float *from) { return *from; }
static inline void plain_storeu(float *to, float x) { *to = x; }
static inline float plain_set1(float x) { return x; }
static inline float plain_add(float a, float b) { return a + b; }
static inline float plain_mul(float a, float b) { return a * b; }
#endif

/* Only some x86 CPUs are slow with denormal numbers. */
#if defined(__x86_64__)
#include <xmmintrin.h>
static inline unsigned flush_denormals(void) {
    const unsigned mode = _mm_getcsr();
    _mm_setcsr(mode | _MM_FLUSH_ZERO_ON);
    return mode;
}
static inline void restore_denormals(unsigned mode) { _mm_setcsr(mode); }
#else
static inline unsigned flush_denormals(void) { return 0; }
static inline void restore_denormals(unsigned mode) { (void)mode; }
#endif

enum { PART_LANES = sizeof(sixteen_part) / sizeof(float), SIXTEEN_PARTS = 16 / PART_LANES };

typedef struct {
    sixteen_part part[SIXTEEN_PARTS];
} sixteen;

/* Unrolling the scalar tier's sixteen parts would take minutes to compile under the sanitizers. */
#ifdef SW_VEC_BITS
#define EACH_PART _Pragma("GCC unroll 4") for (int p = 0; p < SIXTEEN_PARTS; p++)
#else
#define EACH_PART for (int p = 0; p < SIXTEEN_PARTS; p++)
#endif

SPECIALISED sixteen sixteen_load(const float *from) {
    sixteen v;
    EACH_PART v.part[p] = PART_OP(loadu)(from + p * PART_LANES);
    return v;
}

SPECIALISED void sixteen_store(float *to, sixteen v) { EACH_PART PART_OP(storeu)(to + p * PART_LANES, v.part[p]); }

SPECIALISED sixteen sixteen_splat(float x) {
    sixteen v;
    EACH_PART v.part[p] = PART_OP(set1)(x);
    return v;
}

SPECIALISED sixteen sixteen_add(sixteen a, sixteen b) {
    EACH_PART a.part[p] = PART_OP(add)(a.part[p], b.part[p]);
    return a;
}

SPECIALISED sixteen sixteen_mul(sixteen a, sixteen b) {
    EACH_PART a.part[p] = PART_OP(mul)(a.part[p], b.part[p]);
    return a;
}

/* sum + a * b, rounded twice. */
SPECIALISED sixteen sixteen_add_product(sixteen sum, sixteen a, sixteen b) {
    return sixteen_add(sum, sixteen_mul(a, b));
}

/* The lanes of `low` and then `high`, from lane `first` on. */
SPECIALISED sixteen_part part_across(int first, sixteen_part low, sixteen_part high) {
#ifdef SW_VEC_BITS
    /* Each case needs a literal. */
#if SW_VEC_BITS == 512
#define ACROSS(n)                                                                                                      \
    case n: return _mm512_castsi512_ps(_mm512_alignr_epi32((vec)high, (vec)low, n))
    switch (first) {
        ACROSS(1);
        ACROSS(2);
        ACROSS(4);
        ACROSS(8);
        ACROSS(12);
        ACROSS(14);
        ACROSS(15);
    }
#else
    vec below = (vec)low, above = (vec)high;
#if SW_VEC_BITS == 256
    const vec middle = simde_mm256_permute2x128_si256(below, above, 0x21);
    if (first < 4) above = middle;
    else below = middle;
#endif
#define ACROSS(n)                                                                                                      \
    case n:                                                                                                            \
        return (sixteen_part)VEC_OP(alignr_epi8)(above, below, 4 * (n))
    switch (first % 4) {
        ACROSS(0);
        ACROSS(1);
        ACROSS(2);
        ACROSS(3);
    }
#endif
#undef ACROSS
#endif
    return first ? high : low;
}

/* Moves the lanes by 1, 2, 4 or 8 places, up or down, and brings in zeros. */
SPECIALISED sixteen sixteen_shift(bool down, int places, sixteen v) {
    const sixteen_part zero = PART_OP(set1)(0);
    sixteen moved;
    EACH_PART {
        const int lane = 16 + p * PART_LANES + (down ? places : -places), low = lane / PART_LANES - SIXTEEN_PARTS;
        const sixteen_part from = low >= 0 && low < SIXTEEN_PARTS ? v.part[low] : zero;
        const sixteen_part next = low >= -1 && low + 1 < SIXTEEN_PARTS ? v.part[low + 1] : zero;
        moved.part[p] = lane % PART_LANES ? part_across(lane % PART_LANES, from, next) : from;
    }
    return moved;
}

SPECIALISED float sixteen_sum(sixteen v) {
    v = sixteen_add(v, sixteen_shift(true, 8, v));
    v = sixteen_add(v, sixteen_shift(true, 4, v));
    v = sixteen_add(v, sixteen_shift(true, 2, v));
    v = sixteen_add(v, sixteen_shift(true, 1, v));
    float lanes[16];
    sixteen_store(lanes, v);
    return lanes[0];
}

/* Bit l is set where a's lane l is the greater. */
SPECIALISED unsigned sixteen_greater(sixteen a, sixteen b) {
    unsigned bits = 0;
#if !defined(SW_VEC_BITS)
    EACH_PART bits |= (unsigned)(a.part[p] > b.part[p]) << p;
#elif SW_VEC_BITS == 512
    __mmask16 mask = _mm512_cmp_ps_mask(a.part[0], b.part[0], _CMP_GT_OQ);
    __asm__("" : "+k"(mask)); /* or GCC 12 may spill 16 bits and load 32 */
    bits = mask;
#else
    EACH_PART bits |= (unsigned)PART_OP(movemask)((sixteen_part)(a.part[p] > b.part[p])) << p * PART_LANES;
#endif
    return bits;
}

#endif
