#include "index/buckets.h"

#include "base/array.h"

#include <stdlib.h>

enum { MOST_SLICES = 128, CHUNK_WORDS = 256, FILTER_BASES = 4, ENTRIES_PER_LINE = 8 };

static size_t slice_count(const sw_suffixes *suffixes) { return (size_t)SW_MIN(suffixes->threads, MOST_SLICES); }

uint64_t sw_buckets_bytes(const sw_suffixes *suffixes) {
    return (slice_count(suffixes) + 1) * sw_bucket_count(suffixes) * sizeof(uint64_t);
}

static uint64_t slice_begin(const sw_buckets *buckets, const sw_suffixes *suffixes, size_t slice) {
    return (suffixes->text.length + SW_WORD_BASES - 1) / SW_WORD_BASES * slice / buckets->slices;
}

/* The top bit of each byte of x whose value is from `low` to `low + span`, for a span below 128. */
static inline uint64_t bytes_in_range(uint64_t x, uint64_t low, uint64_t span) {
    const uint64_t ones = 0x0101010101010101, tops = ones << 7;
    uint64_t above = ((x | tops) - (low * ones & ~tops)) ^ ((x ^ ~(low * ones)) & tops);
    return ((span * ones | tops) - (above & ~tops)) & ~above & tops;
}

/* Marks, for some words, the suffixes whose first four bases allow them to be in the buckets: 32 at a time, since
 * every pass looks at the whole text and wants little of it. A word's base i has bit 2i, since every x86 finds the
 * lowest bit quickly, but not the highest. */
static void filter(const sw_buckets *buckets, const sw_suffixes *suffixes, size_t first, size_t end, uint64_t word,
                   size_t count, uint64_t *restrict marks) {
    const uint64_t *restrict words = suffixes->text.words + word;
    unsigned finer = 2 * (SW_MAX(suffixes->bucket_bases, FILTER_BASES) - FILTER_BASES);
    uint64_t low = first >> finer, span = ((end - 1) >> finer) - low;
    if (buckets->sample_only) {
        uint64_t period_words = sw_cover_period(&suffixes->cover) / SW_WORD_BASES;
        for (size_t i = 0; i < count; i++) marks[i] = suffixes->cover.masks[(word + i) & (period_words - 1)];
    } else if (suffixes->bucket_bases < FILTER_BASES || span >= 128) {
        for (size_t i = 0; i < count; i++) marks[i] = SW_LOW_BIT_OF_EACH_BASE;
    } else {
        for (size_t i = 0; i < count; i++) {
            marks[i] = bytes_in_range(words[i], low, span) >> 7;
            for (int shift = 2; shift < 8; shift += 2)
                marks[i] |= bytes_in_range(words[i] << shift | words[i + 1] >> (64 - shift), low, span) >> (7 - shift);
        }
        for (size_t i = 0; i < count; i++) marks[i] = __builtin_bswap64(marks[i]); /* apart, so the above vectorises */
    }
}

/* Lists the marked suffixes as offsets from the first word. */
static size_t list_marked(const uint64_t *marks, size_t count, uint16_t *offsets) {
    size_t listed = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t left = marks[i];
        do { /* four at a time and without branches, since how many a word has cannot be predicted */
            for (int j = 0; j < 4; j++) {
                int zeros = __builtin_ctzll(left | (uint64_t)1 << 63);
                offsets[listed] = (uint16_t)(i * SW_WORD_BASES + (size_t)zeros / 2);
                listed += left != 0;
                left &= left - 1;
            }
        } while (left);
    }
    return listed;
}

/* Moves the cursor of each suffix's bucket on, and writes the suffix there if `entries` is given. */
static void scan_slice(sw_buckets *buckets, const sw_suffixes *suffixes, size_t slice, size_t first, size_t end,
                       uint64_t *entries) {
    const sw_sort_text text = suffixes->text;
    const unsigned bucket_bits = 2 * suffixes->bucket_bases;
    const uint64_t key_mask = sw_key_mask(suffixes), skipped = buckets->starts[first];
    const uint64_t end_word = slice_begin(buckets, suffixes, slice + 1), spare_mask = buckets->sample_only ? 0 : 3;
    uint64_t *cursors = buckets->cursors + slice * sw_bucket_count(suffixes), marks[CHUNK_WORDS];
    uint16_t offsets[CHUNK_WORDS * SW_WORD_BASES + 4];
    for (uint64_t word = slice_begin(buckets, suffixes, slice); word < end_word; word += CHUNK_WORDS) {
        size_t words = SW_MIN(end_word - word, CHUNK_WORDS);
        filter(buckets, suffixes, first, end, word, words, marks);
        for (size_t i = 0, count = list_marked(marks, words, offsets); i < count; i++) {
            uint64_t position = word * SW_WORD_BASES + offsets[i];
            uint64_t with_before = position ? sw_text_word(&text, position - 1) : text.words[0] >> 2;
            uint64_t bucket = with_before << 2 >> (64 - bucket_bits);
            if (bucket - first >= end - first || position >= text.length) continue;
            uint64_t at = cursors[bucket]++ - skipped;
            if (!entries) continue;
            __builtin_prefetch(entries + at + ENTRIES_PER_LINE, 1);
            entries[at] = (with_before << (2 + bucket_bits) & key_mask) | position << SW_SPARE_BITS |
                          (with_before >> 62 & spare_mask);
        }
    }
}

/* Counting every suffix needs no filter. */
static void count_slice(sw_buckets *buckets, const sw_suffixes *suffixes, size_t slice) {
    const uint64_t *words = suffixes->text.words, length = suffixes->text.length;
    const uint64_t end_word = slice_begin(buckets, suffixes, slice + 1);
    const unsigned shift = 64 - 2 * suffixes->bucket_bases;
    uint64_t *counts = buckets->cursors + slice * sw_bucket_count(suffixes);
    for (uint64_t word = slice_begin(buckets, suffixes, slice); word < end_word; word++) {
        uint64_t bases = words[word], next = words[word + 1];
        for (uint64_t left = SW_MIN(length - word * SW_WORD_BASES, SW_WORD_BASES); left; left--) {
            counts[bases >> shift]++;
            bases = bases << 2 | next >> 62;
            next <<= 2;
        }
    }
}

bool sw_buckets_count(sw_buckets *buckets, const sw_suffixes *suffixes, bool sample_only) {
    size_t count = sw_bucket_count(suffixes), slices = slice_count(suffixes);
    *buckets = (sw_buckets){sample_only, slices, calloc(count + 1, sizeof(uint64_t)),
                            calloc(slices * count, sizeof(uint64_t))};
    if (!buckets->starts || !buckets->cursors) return false;
#pragma omp parallel for num_threads(suffixes->threads)
    for (size_t slice = 0; slice < slices; slice++) {
        if (sample_only) scan_slice(buckets, suffixes, slice, 0, count, NULL);
        else count_slice(buckets, suffixes, slice);
    }
    uint64_t total = 0;
    for (size_t bucket = 0; bucket < count; bucket++) {
        for (size_t slice = 0; slice < slices; slice++) {
            uint64_t *cursor = &buckets->cursors[slice * count + bucket], size = *cursor;
            *cursor = total;
            total += size;
        }
        buckets->starts[bucket + 1] = total;
    }
    return true;
}

void sw_buckets_gather(sw_buckets *buckets, const sw_suffixes *suffixes, size_t first, size_t end, uint64_t *entries) {
#pragma omp parallel for num_threads(suffixes->threads)
    for (size_t slice = 0; slice < buckets->slices; slice++) scan_slice(buckets, suffixes, slice, first, end, entries);
}

uint64_t sw_buckets_largest(const sw_buckets *buckets, const sw_suffixes *suffixes, int count) {
    uint64_t total = 0;
    for (uint64_t left = (uint64_t)count, ceiling = UINT64_MAX; left && ceiling;) {
        uint64_t largest = 0, equals = 0;
        for (size_t bucket = 0; bucket < sw_bucket_count(suffixes); bucket++) {
            uint64_t size = buckets->starts[bucket + 1] - buckets->starts[bucket];
            if (size < ceiling && size > largest) largest = size, equals = 0;
            equals += size == largest;
        }
        equals = SW_MIN(equals, left);
        total += equals * largest;
        left -= equals;
        ceiling = largest;
    }
    return total;
}

void sw_buckets_free(sw_buckets *buckets) {
    free(buckets->starts);
    free(buckets->cursors);
    *buckets = (sw_buckets){0};
}
