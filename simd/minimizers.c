/* Plain loops of a fixed stride, which the compiler turns into each tier's vectors. */
#include "simd/minimizers.h"

#include "simd/packed.h"

enum { STRIDE = 16, ROOM = SW_MOST_DEALT + 2 * SW_LONGEST_DEALT_WORD + 2 * STRIDE };

/* Longer ones spread a biased genome more evenly over the bins, and shorter ones change less often. */
static unsigned minimizer_length(unsigned word) { return word < 11 ? word : word < 24 ? 11 : word < 36 ? 13 : 15; }

static void hash_minimizers(const uint8_t *bases, int64_t first, size_t count, unsigned length, uint32_t *hashes) {
    const uint32_t mask = (uint32_t)sw_low_bits(2 * length);
    for (size_t at = 0; at < count; at += STRIDE) {
        const uint64_t word = sw_bases_at(bases, first + (int64_t)at);
        const uint64_t opposite = ~sw_reverse_bases(word) >> 2 * (SW_WORD_BASES - STRIDE + 1 - length);
#pragma GCC unroll 1
        for (uint64_t i = 0; i < STRIDE; i++) {
            const uint32_t own = (uint32_t)(word >> 2 * i) & mask;
            const uint32_t other = (uint32_t)(opposite >> 2 * (STRIDE - 1 - i)) & mask;
            hashes[at + i] = ((own < other ? own : other) ^ 0x2c9277b5) * 0x9e3779b1;
        }
    }
}

static void take_lesser(const uint32_t *restrict from, size_t count, size_t apart, uint32_t *restrict to) {
    for (size_t at = 0; at < count; at += STRIDE)
#pragma GCC unroll 1
        for (size_t i = at; i < at + STRIDE; i++) // NOLINTNEXTLINE(clang-analyzer-core.*): past `count`, so never used
            to[i] = from[i] < from[i + apart] ? from[i] : from[i + apart];
}

static size_t deal(const uint8_t *bases, int64_t first, size_t count, unsigned length, sw_dealing *out) {
    const unsigned minimizer = minimizer_length(length), window = length - minimizer + 1;
    _Alignas(SW_WIDEST_VECTOR) uint32_t least[2][ROOM];
    unsigned now = 0;
    hash_minimizers(bases, first, count + window - 1, minimizer, least[0]);
    for (unsigned covered = 1, step; covered < window; covered += step, now ^= 1) {
        step = covered < window - covered ? covered : window - covered;
        take_lesser(least[now], count + window - covered - step, step, least[now ^ 1]);
    }
    for (size_t at = 0; at < count; at += STRIDE)
#pragma GCC unroll 1
        for (size_t i = at; i < at + STRIDE; i++) out->bins[i] = least[now][i] * 0x85ebca6b >> (32 - SW_BIN_BITS);
    size_t groups = 1;
    out->starts[0] = 0;
    for (size_t i = 1; i < count; i++) {
        out->starts[groups] = (uint16_t)i;
        groups += out->bins[i] != out->bins[i - 1];
    }
    out->starts[groups] = (uint16_t)count;
    return groups;
}

const sw_minimizer_kernels SW_TIER_TABLE(sw_minimizers) = {deal};
