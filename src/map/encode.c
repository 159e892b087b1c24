#include "map/encode.h"

#include "base/error.h"
#include "io/letters.h"

#include <xxhash.h>

static size_t word_count(int32_t length) { return (size_t)length / SW_WORD_BASES + 1; }

/* Bits past the length are left undefined, in this and in every packed read. */
static void reverse_words(const uint64_t *from, int32_t length, uint64_t flip, uint64_t *to) {
    int32_t left = length;
    for (; left >= SW_WORD_BASES; left -= SW_WORD_BASES)
        *to++ = sw_reverse_bases(sw_bases_at((const uint8_t *)from, left - SW_WORD_BASES)) ^ flip;
    *to = sw_reverse_bases(from[0]) >> 1 >> (63 - 2 * left) ^ flip;
}

/* For a read with lower case or ambiguous letters. */
static swathe_status pack_slowly(swathe_mapper *mapper, sw_read *read, uint64_t *bases, uint8_t *floors,
                                 swathe_error *reason) {
    const size_t words = word_count(read->length), length = (size_t)read->length;
    char *letters = sw_arena_take(&mapper->result_memory, length),
         *plain = sw_arena_take(&mapper->block_memory, length);
    uint64_t *ambiguous = sw_arena_take(&mapper->block_memory, 2 * words * sizeof *ambiguous);
    if (!letters || !plain || !ambiguous) return sw_fail_memory(reason);
    memset(ambiguous, 0, words * sizeof *ambiguous);
    for (size_t i = 0; i < length; i++) {
        char letter = plain[i] = letters[i] = SW_READ_LETTERS[(uint8_t)read->letters[i]];
        if ((letter == 'A') | (letter == 'C') | (letter == 'G') | (letter == 'T')) continue;
        if (!letter) return sw_fail_byte(read->letters[i], "a nucleotide", reason);
        plain[i] = 'A';
        ambiguous[i / SW_WORD_BASES] |= (uint64_t)3 << i % SW_WORD_BASES * 2;
        size_t first = i < SW_FLOOR_SPAN ? 0 : i - SW_FLOOR_SPAN + 1;
        memset(floors + first, 0, i + 1 - first);
        read->ambiguous[0] = ambiguous;
        read->ambiguous[1] = ambiguous + words;
    }
    reverse_words(ambiguous, read->length, 0, ambiguous + words);
    mapper->setup.read_kernels->pack(plain, length, (uint8_t *)bases);
    read->letters = letters;
    return SWATHE_OK;
}

swathe_status sw_encode_read(swathe_mapper *mapper, const swathe_read *input, sw_read *read, swathe_error *reason) {
    const sw_setup *setup = &mapper->setup;
    const size_t length = input->length, words = word_count((int32_t)length);
    const char *qualities = input->qualities;
    if (!qualities) {
        char *assumed = sw_arena_take(&mapper->block_memory, length);
        if (!assumed) return sw_fail_memory(reason);
        qualities = memset(assumed, SW_FASTA_QUALITY, length);
    }
    /* The kernels write whole vectors, into what is filled after them or into the arena's unused rest. */
    uint8_t *floors = sw_arena_take(&mapper->block_memory, (length | 7) + 1 + 2 * words * sizeof(uint64_t));
    if (!floors || !sw_reserve(&mapper->differences, length)) return sw_fail_memory(reason);
    uint64_t *bases = (uint64_t *)(floors + (length | 7) + 1);
    *read = (sw_read){.input = input,
                      .letters = input->letters,
                      .qualities = (const uint8_t *)qualities,
                      .floors = floors,
                      .places = (sw_place *)bases, /* none yet, but even an empty range may not start at NULL */
                      .pieces = (sw_read_piece *)bases,
                      .bases = {bases, bases + words},
                      .length = (int32_t)length,
                      .best = -1,
                      .chosen = -1,
                      .other = -1,
                      .miss = 1,
                      .least_hope = SW_NO_COST,
                      .exhausted = (int32_t)length < setup->seed_length ||
                                   (int32_t)length * setup->options.match < setup->options.least_score};
    if (!setup->read_kernels->floor_qualities(qualities, length, floors)) return sw_fail_qualities(qualities, reason);
    if (!setup->read_kernels->pack(input->letters, length, (uint8_t *)bases)) {
        swathe_status status = pack_slowly(mapper, read, bases, floors, reason);
        if (status != SWATHE_OK) return status;
    }
    reverse_words(bases, read->length, UINT64_MAX, bases + words);
    return SWATHE_OK;
}

void sw_shorten_read(sw_read *read, int32_t length) {
    read->trimmed += read->length - length;
    read->length = length;
    reverse_words(read->bases[0], length, UINT64_MAX, read->bases[1]);
    if (read->ambiguous[0]) reverse_words(read->ambiguous[0], length, 0, read->ambiguous[1]);
}

uint64_t sw_template_hash(sw_template *t) {
    if (t->hash) return t->hash;
    uint64_t hash = XXH3_64bits(t->reads[0].input->name, t->reads[0].input->name_length);
    for (int mate = 0; mate < t->count; mate++)
        hash = XXH3_64bits_withSeed(t->reads[mate].letters, t->reads[mate].input->length, hash);
    return t->hash = hash | 1;
}
