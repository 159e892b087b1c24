#include "simd/tiers.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

const char *swathe_tier_name(swathe_tier tier) {
    static const char *const names[SWATHE_TIER_COUNT] = {"auto", "scalar", "sse41", "avx2", "avx512", "neon"};
    return (unsigned)tier < SWATHE_TIER_COUNT ? names[tier] : "unknown";
}

/* Each case asks for every feature that simd/meson.build compiles the tier with. */
bool swathe_tier_available(swathe_tier tier) {
    switch (tier) {
    case SWATHE_TIER_AUTO:
    case SWATHE_TIER_SCALAR: return true;
#if defined(__x86_64__)
    case SWATHE_TIER_SSE41: return __builtin_cpu_supports("sse4.1") && __builtin_cpu_supports("popcnt");
    case SWATHE_TIER_AVX2:
        return swathe_tier_available(SWATHE_TIER_SSE41) && __builtin_cpu_supports("avx2") &&
               __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
    case SWATHE_TIER_AVX512:
        return swathe_tier_available(SWATHE_TIER_AVX2) && __builtin_cpu_supports("avx512f") &&
               __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
               __builtin_cpu_supports("avx512vl");
#elif defined(__aarch64__)
    case SWATHE_TIER_NEON: return true;
#endif
    default: return false;
    }
}

swathe_status swathe_tier_resolve(swathe_tier wanted, swathe_tier *out, swathe_error *err) {
    const char *named = wanted == SWATHE_TIER_AUTO ? getenv("SWATHE_SIMD") : swathe_tier_name(wanted);
    bool any = !named || !*named || strcasecmp(named, "auto") == 0;
    const char *reason = "expected scalar, sse41, avx2, avx512 or neon";
    for (*out = SWATHE_TIER_COUNT - 1; *out > SWATHE_TIER_AUTO; --*out) {
        if (!any && strcasecmp(named, swathe_tier_name(*out)) != 0) continue;
        if (swathe_tier_available(*out)) return SWATHE_OK;
        reason = "this CPU lacks that instruction set";
    }
    if (err)
        snprintf(err->message, sizeof err->message, "%s%.40s: %s",
                 wanted == SWATHE_TIER_AUTO ? "SWATHE_SIMD=" : "tier ", named, reason);
    return SWATHE_ERR_ARGUMENT;
}
