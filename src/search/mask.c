#include "search/mask.h"

#include "score/alphabet.h"

#include <math.h>

enum { SEG_WINDOW = 12, DUST_WINDOW = 62, DUST_PAIRS_PER_TRIPLET = 2, DUST_REPEATS = 5, NO_TRIPLET = 64 };
static const double SEG_BITS = 2.0;

void sw_mask_protein(const uint8_t *codes, int32_t length, bool *masked) {
    double bits[SEG_WINDOW + 1] = {0};
    for (int count = 1; count <= SEG_WINDOW; count++)
        bits[count] = count * log2((double)SEG_WINDOW / count) / SEG_WINDOW;
    int counts[SW_PROTEIN_CODES] = {0};
    for (int32_t i = 0; i < length; i++) {
        counts[codes[i]]++;
        if (i >= SEG_WINDOW) counts[codes[i - SEG_WINDOW]]--;
        if (i + 1 < SEG_WINDOW) continue;
        double entropy = counts[SW_PROTEIN_X] * bits[1]; /* unknown letters count as all different */
        for (int code = 0; code < SW_PROTEIN_CODES; code++) entropy += code == SW_PROTEIN_X ? 0 : bits[counts[code]];
        if (entropy <= SEG_BITS) memset(masked + i + 1 - SEG_WINDOW, true, SEG_WINDOW);
    }
}

static int triplet_at(const uint8_t *codes) {
    return (codes[0] | codes[1] | codes[2]) < SW_BASES ? codes[0] << 4 | codes[1] << 2 | codes[2] : NO_TRIPLET;
}

void sw_mask_dna(const uint8_t *codes, int32_t length, bool *masked) {
    int counts[NO_TRIPLET + 1] = {0}, pairs = 0; /* of equal triplets in the window */
    for (int32_t i = 0; i + 3 <= length; i++) {
        const int entering = triplet_at(codes + i),
                  leaving = i < DUST_WINDOW ? NO_TRIPLET : triplet_at(codes + i - DUST_WINDOW);
        if (leaving != NO_TRIPLET) pairs -= --counts[leaving];
        if (entering != NO_TRIPLET) pairs += counts[entering]++;
        const int32_t first = SW_MAX(0, i + 1 - DUST_WINDOW);
        if (pairs <= DUST_PAIRS_PER_TRIPLET * (i - first)) continue;
        for (int32_t at = first; at <= i; at++)
            if (counts[triplet_at(codes + at)] >= DUST_REPEATS) memset(masked + at, true, 3);
    }
}
