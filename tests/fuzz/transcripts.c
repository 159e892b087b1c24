/* A saved transcript index, or transcripts as FASTA. The checksum is put right, so that the checks behind it are
 * reached. */
#include "fuzz/target.h"

#include <swathe/quant.h>

#include <xxhash.h>

enum { HEADER_BYTES = 64, COUNTS_AT = 16, CHECKSUM_AT = 56 };

static void mend_checksum(uint8_t *bytes, size_t size) {
    static const size_t ITEM_BYTES[] = {1, 4, 1, 8, 20};
    uint64_t counts[5], checksum = XXH3_64bits(bytes, CHECKSUM_AT);
    memcpy(counts, bytes + COUNTS_AT, sizeof counts);
    for (size_t i = 0, at = HEADER_BYTES; i < 5 && counts[i] <= (size - at) / ITEM_BYTES[i]; i++) {
        checksum = XXH3_64bits_withSeed(bytes + at, counts[i] * ITEM_BYTES[i], checksum);
        at += counts[i] * ITEM_BYTES[i];
    }
    memcpy(bytes + CHECKSUM_AT, &checksum, sizeof checksum);
}

static bool check_numbers(void *transcripts, size_t fragment, const uint32_t *found, size_t count) {
    (void)fragment;
    for (size_t i = 0; i < count; i++)
        if (found[i] >= swathe_transcript_count(transcripts)) abort();
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    uint8_t *copy = malloc(size + 1);
    if (!copy) abort();
    memcpy(copy, bytes, size);
    if (size >= HEADER_BYTES && *bytes != '>') mend_checksum(copy, size);
    const swathe_sequence reads[] = {{"ACGTTGCAAGGCTTAACCGGATATCGCGTAGCTAGGATCC", 40}, {"TTTTTTTTTTNAAAAAAAAAA", 21}};
    const swathe_quant_options options = {.k = size && *bytes == '>' ? 5 : 0, .threads = 1};
    swathe_transcripts *t;
    swathe_error err = {""};
    if (succeeded(swathe_transcripts_open(as_file(copy, size), &options, &t, &err), &err) &&
        swathe_pseudoalign(t, reads, 2, size % 2, SWATHE_UNSTRANDED, check_numbers, t, &err) != SWATHE_OK)
        abort();
    swathe_transcripts_free(t);
    free(copy);
    return 0;
}
