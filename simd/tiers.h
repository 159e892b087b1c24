/* Run-time dispatch. Each family of kernels has a table of functions per tier; no vector type crosses a table. */
#ifndef SW_SIMD_TIERS_H
#define SW_SIMD_TIERS_H

#include <swathe/core.h>

/* The name of a family's table in the tier being compiled, such as sw_band_avx2. */
#define SW_TIER_TABLE(family) SW_JOIN_EXPANDED(family, SW_TIER_SUFFIX)
#define SW_JOIN_EXPANDED(a, b) SW_JOIN(a, b)
#define SW_JOIN(a, b) a##b

/* The body of a function that returns a family's table for an available `tier`. */
#if defined(__x86_64__)
#define SW_RETURN_TIER_TABLE(type, family, tier)                                                                       \
    extern const type family##_scalar, family##_sse41, family##_avx2, family##_avx512;                                 \
    return (tier) == SWATHE_TIER_AVX512  ? &family##_avx512                                                            \
           : (tier) == SWATHE_TIER_AVX2  ? &family##_avx2                                                              \
           : (tier) == SWATHE_TIER_SSE41 ? &family##_sse41                                                             \
                                         : &family##_scalar
#elif defined(__aarch64__)
#define SW_RETURN_TIER_TABLE(type, family, tier)                                                                       \
    extern const type family##_scalar, family##_neon;                                                                  \
    return (tier) == SWATHE_TIER_NEON ? &family##_neon : &family##_scalar
#else
#define SW_RETURN_TIER_TABLE(type, family, tier)                                                                       \
    extern const type family##_scalar;                                                                                 \
    return (void)(tier), &family##_scalar
#endif

/* The widest vector of any tier, in bytes: what buffers are padded and aligned to. */
enum { SW_WIDEST_VECTOR = 64 };

#endif
