#include "simd/reads.h"

#include "simd/packed.h"

/* A letter's code plus 1, or 0. */
static const uint8_t CODES[256] = {['A'] = 1, ['C'] = 2, ['G'] = 3, ['T'] = 4};

static bool pack(const char *letters, size_t length, uint8_t *packed) {
    memset(packed, 0, (length + 3) / 4);
    for (size_t i = 0; i < length; i++) {
        unsigned code = CODES[(unsigned char)letters[i]];
        if (!code) return false;
        packed[i / 4] |= (uint8_t)((code - 1) << i % 4 * 2);
    }
    return true;
}

static bool floor_qualities(const char *qualities, size_t length, uint8_t *floors) {
    for (size_t i = 0; i < length; i++) {
        floors[i] = (uint8_t)qualities[i];
        if (floors[i] < SW_LOWEST_QUALITY || floors[i] > SW_HIGHEST_QUALITY) return false;
    }
    for (size_t span = 1; span < SW_FLOOR_SPAN; span *= 2)
        for (size_t i = 0; i + span < length; i++)
            floors[i] = floors[i + span] < floors[i] ? floors[i + span] : floors[i];
    return true;
}

static void reverse(const char *from, size_t length, char *to) {
    for (size_t i = 0; i < length; i++) to[i] = from[length - 1 - i];
}

static void reverse_complement(const char *from, size_t length, char *to) {
    for (size_t i = 0; i < length; i++) to[i] = "NTGCA"[CODES[(unsigned char)from[length - 1 - i]]];
}

static size_t vote(const sw_ballot *ballot, sw_tally *tallies) {
    size_t words = sw_full_vote(ballot->count), found = 0;
    for (size_t phase = 0; phase < 4; phase++) {
        uint8_t wanted[SW_VOTE_MOST_BASES / 4];
        for (size_t word = 0; word < words; word++)
            wanted[word] = (uint8_t)sw_bases_at(ballot->read, (int64_t)(ballot->first + phase + 4 * word));
        for (size_t column = 0; column < ballot->columns; column++) {
            int32_t votes = 0;
            for (size_t word = 0; word < words; word++) votes += ballot->reference[column + word] == wanted[word];
            if (votes >= ballot->least_votes) tallies[found++] = (sw_tally){(int32_t)(4 * column - phase), votes};
        }
    }
    return found;
}

const sw_read_kernels sw_reads_scalar = {pack, floor_qualities, reverse, reverse_complement, vote};
