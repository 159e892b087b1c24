#include "simd/reads.h"

#include "simd/packed.h"
#include "simd/vec.h"

/* Looked up by a letter's low four bits, which tell A, C, G and T apart. */
static const uint8_t CODES[16] = {[1] = 0, [3] = 1, [7] = 2, [4] = 3};
static const uint8_t LETTERS[16] = {[0] = 0xff, [1] = 'A', [3] = 'C', [7] = 'G', [4] = 'T'};
static const uint8_t COMPLEMENTS[16] = {[1] = 'T', [3] = 'G', [7] = 'C', [4] = 'A'};

/* A bit for each of the vector's bytes that is among the `left` that remain. */
static inline uint64_t live_bytes(size_t left) {
    return left >= VEC_BYTES ? UINT64_MAX >> (64 - VEC_BYTES) : sw_low_bits((unsigned)left);
}

static bool pack(const char *letters, size_t length, uint8_t *packed) {
    uint64_t others = 0;
    for (size_t at = 0; at < length; at += VEC_BYTES) {
        vec text = vec_load(letters + at);
        others |= ~vec_equal_bits(text, vec_lookup(vec_load_table(LETTERS), text)) & live_bytes(length - at);
        vec_store_packed(packed + at / 4, vec_lookup(vec_load_table(CODES), text));
    }
    return !others;
}

static bool floor_qualities(const char *qualities, size_t length, uint8_t *floors) {
    uint64_t out_of_range = 0;
    for (size_t at = 0; at < length; at += VEC_BYTES) {
        vec least = vec_load(qualities + at);
        vec clamped = vec_min_u8(vec_max_u8(least, vec_splat_u8(SW_LOWEST_QUALITY)), vec_splat_u8(SW_HIGHEST_QUALITY));
        out_of_range |= ~vec_equal_bits(least, clamped) & live_bytes(length - at);
        for (size_t i = 1; i < SW_FLOOR_SPAN; i++) least = vec_min_u8(least, vec_load(qualities + at + i));
        vec_store(floors + at, least);
    }
    return !out_of_range;
}

static inline vec load_reversed(const char *from, bool complement) {
    vec reversed = vec_reverse(vec_load(from));
    return complement ? vec_lookup(vec_load_table(COMPLEMENTS), reversed) : reversed;
}

static inline void copy_reversed(const char *from, size_t length, char *to, bool complement) {
    if (length < VEC_BYTES) {
        char whole[VEC_BYTES];
        vec_store(whole, load_reversed(from, complement));
        memcpy(to, whole + VEC_BYTES - length, length);
        return;
    }
    for (size_t at = 0; at + VEC_BYTES < length; at += VEC_BYTES)
        vec_store(to + at, load_reversed(from + length - at - VEC_BYTES, complement));
    vec_store(to + length - VEC_BYTES, load_reversed(from, complement));
}

static void reverse(const char *from, size_t length, char *to) { copy_reversed(from, length, to, false); }
static void reverse_complement(const char *from, size_t length, char *to) { copy_reversed(from, length, to, true); }

static inline size_t list_winners(vec votes, const sw_ballot *ballot, size_t column, int phase, sw_tally *tallies) {
    uint64_t winners = vec_equal_bits(votes, vec_max_u8(votes, vec_splat_u8(ballot->least_votes)));
    winners &= live_bytes(ballot->columns - column);
    if (!winners) return 0;
    uint8_t counts[VEC_BYTES];
    vec_store(counts, votes);
    size_t found = 0;
    for (; winners; winners &= winners - 1) {
        int lane = __builtin_ctzll(winners);
        tallies[found++] = (sw_tally){4 * ((int32_t)column + lane) - phase, counts[lane]};
    }
    return found;
}

static size_t vote(const sw_ballot *ballot, sw_tally *tallies) {
    size_t words = sw_full_vote(ballot->count), found = 0;
    vec wanted[SW_VOTE_MOST_BASES / 4][4];
    for (size_t word = 0; word < words; word++) {
        uint64_t bases = sw_load_word(ballot->read + ballot->first / 4 + word) >> ballot->first % 4 * 2;
        for (int phase = 0; phase < 4; phase++) wanted[word][phase] = vec_splat_u8((uint8_t)(bases >> 2 * phase));
    }
    for (size_t column = 0; column < ballot->columns; column += VEC_BYTES) {
        vec votes[4] = {vec_zero(), vec_zero(), vec_zero(), vec_zero()};
        for (size_t word = 0; word < words; word++) {
            vec present = vec_load(ballot->reference + column + word);
            for (int phase = 0; phase < 4; phase++)
                votes[phase] = vec_count_equal_u8(votes[phase], present, wanted[word][phase]);
        }
        for (int phase = 0; phase < 4; phase++)
            found += list_winners(votes[phase], ballot, column, phase, tallies + found);
    }
    return found;
}

const sw_read_kernels SW_TIER_TABLE(sw_reads) = {pack, floor_qualities, reverse, reverse_complement, vote};
