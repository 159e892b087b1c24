#include "kmer/dna.h"

#include "io/letters.h"

enum { CHUNK = 1024 };

/* For letters in lower case, or ambiguous. */
static swathe_status pack_slowly(const sw_read_kernels *kernels, const char *letters, size_t length, uint8_t *bases,
                                 uint8_t *unknown, swathe_error *reason) {
    char plain[CHUNK + SW_PADDING] = {0};
    for (size_t begin = 0; begin < length; begin += CHUNK) {
        const size_t count = SW_MIN(length - begin, CHUNK);
        for (size_t i = 0; i < count; i++) plain[i] = SW_READ_LETTERS[(uint8_t)letters[begin + i]];
        if (kernels->pack(plain, count, bases + begin / 4)) continue;
        for (size_t i = 0, at = begin; i < count; i++, at++) {
            if ((plain[i] == 'A') | (plain[i] == 'C') | (plain[i] == 'G') | (plain[i] == 'T')) continue;
            if (!plain[i]) return sw_fail_byte(letters[at], "a nucleotide", reason);
            plain[i] = 'A';
            unknown[at / 4] |= 1 << at % 4 * 2;
        }
        kernels->pack(plain, count, bases + begin / 4);
    }
    return SWATHE_OK;
}

swathe_status sw_dna_pack(const sw_read_kernels *kernels, sw_arena *memory, const char *letters, size_t length,
                          sw_dna *out, swathe_error *reason) {
    const size_t size = length / 4 + 1 + SW_DNA_MARGIN;
    uint8_t *bases = sw_arena_take(memory, SW_DNA_MARGIN + size);
    if (!bases) return sw_fail_memory(reason);
    bases += SW_DNA_MARGIN;
    *out = (sw_dna){bases, NULL, (uint32_t)length};
    if (kernels->pack(letters, length, bases)) return SWATHE_OK;
    uint8_t *unknown = sw_arena_take(memory, size);
    if (!unknown) return sw_fail_memory(reason);
    out->unknown = memset(unknown, 0, size);
    return pack_slowly(kernels, letters, length, bases, unknown, reason);
}

swathe_status sw_dna_pack_foreign(const sw_read_kernels *kernels, sw_arena *memory, const swathe_sequence *sequences,
                                  size_t first, size_t count, sw_dna *out, swathe_error *err) {
    for (size_t i = first; i < first + count; i++) {
        const size_t length = sequences[i].length;
        if (length > SW_LONGEST_DNA)
            return sw_fail(err, SWATHE_ERR_LIMIT, "sequence %zu is longer than the limit of %d letters", i + 1,
                           SW_LONGEST_DNA);
        const char *copy = sw_arena_move(memory, sequences[i].letters, length, length + SW_PADDING);
        if (!copy) return sw_fail_memory(err);
        swathe_error reason;
        const swathe_status status = sw_dna_pack(kernels, memory, copy, length, out++, &reason);
        if (status != SWATHE_OK) return sw_fail(err, status, "sequence %zu: %s", i + 1, reason.message);
    }
    return SWATHE_OK;
}
