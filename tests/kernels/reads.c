/* The read kernels agree with their scalar definitions. */
#include "simd/reads.h"
#include "simd/packed.h"
#include "support/check.h"

#include <stdlib.h>

enum { LONGEST = 300, ROOM = LONGEST + 2 * SW_WIDEST_VECTOR };

static const sw_read_kernels *scalar(void) { return sw_read_kernels_for(SWATHE_TIER_SCALAR); }

/* Letters from the alphabet, one time in four with any byte among them, and any bytes after them. */
static size_t draw_text(sw_random *random, const char *alphabet, bool spoil, char *text) {
    size_t length = sw_random_below(random, LONGEST);
    for (size_t i = 0; i < ROOM; i++)
        text[i] =
            i < length ? alphabet[sw_random_below(random, (uint32_t)strlen(alphabet))] : (char)sw_random_next(random);
    if (spoil && !sw_random_below(random, 4)) text[sw_random_below(random, LONGEST)] = (char)sw_random_next(random);
    return length;
}

static bool packs(swathe_tier tier, sw_random *random) {
    char letters[ROOM];
    uint8_t wanted[ROOM], got[ROOM];
    size_t length = draw_text(random, "ACGT", true, letters);
    bool plain = scalar()->pack(letters, length, wanted);
    if (plain != sw_read_kernels_for(tier)->pack(letters, length, got)) return false;
    for (size_t i = 0; plain && i < length; i++)
        if (sw_base_at(got, i) != sw_base_at(wanted, i) || "ACGT"[sw_base_at(got, i)] != letters[i]) return false;
    return true;
}

static bool floors(swathe_tier tier, sw_random *random) {
    char qualities[ROOM];
    uint8_t wanted[ROOM], got[ROOM];
    size_t length = draw_text(random, "!#+5:?ABCDEFGHIJK~", true, qualities);
    bool valid = scalar()->floor_qualities(qualities, length, wanted);
    if (valid != sw_read_kernels_for(tier)->floor_qualities(qualities, length, got)) return false;
    return !valid || length < SW_FLOOR_SPAN || memcmp(wanted, got, length - SW_FLOOR_SPAN + 1) == 0;
}

static bool reverses(swathe_tier tier, sw_random *random) {
    char letters[ROOM], wanted[2][ROOM] = {{0}}, got[2][ROOM] = {{0}};
    size_t length = draw_text(random, "ACGT", false, letters);
    scalar()->reverse(letters, length, wanted[0]);
    scalar()->reverse_complement(letters, length, wanted[1]);
    sw_read_kernels_for(tier)->reverse(letters, length, got[0]);
    sw_read_kernels_for(tier)->reverse_complement(letters, length, got[1]);
    return memcmp(wanted, got, sizeof got) == 0; /* the tails catch writes past the length */
}

static int by_offset(const void *a, const void *b) {
    return ((const sw_tally *)a)->offset - ((const sw_tally *)b)->offset;
}

static bool votes(swathe_tier tier, sw_random *random) {
    uint8_t read[ROOM], reference[2 * ROOM];
    uint8_t variety = sw_random_below(random, 2) ? 0x55 : 0xff; /* two letters give many votes */
    for (size_t i = 0; i < sizeof read; i++) read[i] = (uint8_t)sw_random_next(random) & variety;
    for (size_t i = 0; i < sizeof reference; i++) reference[i] = (uint8_t)sw_random_next(random) & variety;
    sw_ballot ballot = {read,
                        reference,
                        sw_random_below(random, 100),
                        7 + sw_random_below(random, SW_VOTE_MOST_BASES - 6),
                        1 + sw_random_below(random, LONGEST),
                        (uint8_t)(1 + sw_random_below(random, 4))};
    sw_tally wanted[4 * LONGEST], got[4 * LONGEST];
    size_t count = scalar()->vote(&ballot, wanted);
    if (count != sw_read_kernels_for(tier)->vote(&ballot, got)) return false;
    qsort(wanted, count, sizeof *wanted, by_offset);
    qsort(got, count, sizeof *got, by_offset);
    return memcmp(wanted, got, count * sizeof *got) == 0;
}

int main(void) {
    static const property properties[] = {
        {"pack", packs, 3000}, {"floor_qualities", floors, 3000}, {"reverse", reverses, 1000}, {"vote", votes, 500}};
    return check_on_every_tier(properties, sizeof properties / sizeof *properties);
}
