#include "index/transform.h"

#include "base/error.h"
#include "base/machine.h"
#include "index/sort.h"
#include "index/ties.h"

/* More at once would not be faster, and progress would be seen more rarely. */
enum { LEAST_PASSES = 8, SMALL_PASS = 1 << 22, BUCKETS_AT_A_TIME = 4 };

static uint64_t row_bytes(const sw_fm *fm, uint64_t rows) {
    return rows / SW_FM_LINE_ROWS * sizeof(sw_fm_line) + sw_packed_bytes(rows >> fm->sample_shift, fm->samples.bits);
}

static uint64_t table_bytes(const sw_fm *fm) { return sw_packed_bytes((uint64_t)1 << 2 * fm->k, fm->first_rows.bits); }

uint64_t sw_transform_bytes(const sw_fm *fm) { return row_bytes(fm, fm->rows) + table_bytes(fm); }

static size_t end_of_pass(const sw_fm *fm, const sw_suffixes *suffixes, const uint64_t *starts, size_t first,
                          uint64_t room, uint64_t most_entries) {
    size_t end = first + 1, count = sw_bucket_count(suffixes);
    for (; end < count; end++) {
        uint64_t entries = starts[end + 1] - starts[first];
        uint64_t written = row_bytes(fm, starts[end + 1]) + table_bytes(fm) / count * (end + 1);
        if (entries > most_entries || entries * sizeof(uint64_t) + written > room) break;
    }
    return end;
}

/* For a bucket whose first row is `row`. */
static void table_kmers(const sw_fm *fm, const sw_suffixes *suffixes, size_t bucket, const uint64_t *entries,
                        size_t count, uint64_t row, uint64_t *counts) {
    const unsigned bits = 2 * (fm->k - suffixes->bucket_bases);
    const size_t kmers = (size_t)1 << bits;
    memset(counts, 0, kmers * sizeof *counts);
    for (size_t i = 0; i < count; i++) counts[entries[i] >> (64 - bits)]++;
    sw_packed_writer table = sw_packed_write_from(fm->first_rows, bucket * kmers);
    for (size_t kmer = 0; kmer < kmers; row += counts[kmer++]) sw_packed_write(&table, row);
    sw_packed_finish(&table);
}

static bool sort_buckets(const sw_fm *fm, const sw_suffixes *suffixes, const uint64_t *starts, size_t first, size_t end,
                         uint64_t *entries) {
    bool enough_memory = true;
#pragma omp parallel num_threads(suffixes->threads) reduction(&& : enough_memory)
    {
        sw_sort_scratch scratch = {0};
#pragma omp for schedule(dynamic, BUCKETS_AT_A_TIME)
        for (size_t bucket = first; bucket < end; bucket++) {
            uint64_t *own = entries + (starts[bucket] - starts[first]), count = starts[bucket + 1] - starts[bucket];
            enough_memory = enough_memory && sw_sort_scratch_fit(&scratch, count);
            if (!enough_memory) continue;
            table_kmers(fm, suffixes, bucket, own, count, starts[bucket] + 1, scratch.at);
            sw_sort_by_key(own, count, 2 * suffixes->key_bases, scratch.at);
            sw_sort_ties(suffixes, own, count, scratch.at);
        }
        sw_sort_scratch_free(&scratch);
    }
    return enough_memory;
}

/* One of the spare bits of up to 64 entries, from the lowest bit up. `spares` has their low bytes, and then zeros. */
static inline uint64_t gather_bits(const uint8_t spares[64], unsigned bit) {
    uint64_t bits = 0;
    for (unsigned at = 0; at < 64; at += 8)
        bits |= (sw_load_word(spares + at) >> bit & 0x0101010101010101) * 0x0102040810204080 >> 56 << at;
    return bits;
}

/* In these two, entries[0] is that of row `begin`. */
static void write_bases(sw_fm *fm, const uint64_t *entries, uint64_t key_mask, uint64_t begin, uint64_t end) {
    for (uint64_t row = begin, count; row < end; row += count, entries += count) {
        uint8_t spares[64] = {0};
        uint64_t has_start = 0; /* in its top bit */
        count = SW_MIN((row | 63) + 1, end) - row;
        for (size_t i = 0; i < count; i++) {
            spares[i] = (uint8_t)entries[i];
            has_start |= (entries[i] & ~key_mask) - 1;
        }
        for (size_t i = 0; has_start >> 63 && i < count; i++)
            if (!(entries[i] & ~key_mask) && row + i) fm->sentinel_row = row + i;
        sw_fm_line *line = fm->lines + row / SW_FM_LINE_ROWS;
        line->low[row % SW_FM_LINE_ROWS / 64] |= gather_bits(spares, 0) << row % 64;
        line->high[row % SW_FM_LINE_ROWS / 64] |= gather_bits(spares, 1) << row % 64;
    }
}

static void write_rows(sw_fm *fm, const uint64_t *entries, uint64_t key_mask, uint64_t begin, uint64_t end) {
    write_bases(fm, entries, key_mask, begin, end);
    const unsigned shift = fm->sample_shift;
    const uint64_t first = (begin >> shift) + (sw_fm_sampled_row(begin >> shift, shift) < begin);
    const uint64_t last = (end >> shift) + (sw_fm_sampled_row(end >> shift, shift) < end);
    sw_packed_writer samples = sw_packed_write_from(fm->samples, first);
    for (uint64_t group = first; group < last; group++)
        sw_packed_write(&samples, sw_entry_position(entries[sw_fm_sampled_row(group, shift) - begin], key_mask));
    sw_packed_finish(&samples);
}

static void write_pass(sw_fm *fm, const sw_suffixes *suffixes, const uint64_t *entries, uint64_t begin, uint64_t end) {
    const uint64_t chunk = (uint64_t)SW_FM_LINE_ROWS * 64 << fm->sample_shift; /* so threads share no word */
#pragma omp parallel for num_threads(suffixes->threads)
    for (uint64_t start = begin / chunk * chunk; start < end; start += chunk) {
        uint64_t from = SW_MAX(start, begin);
        write_rows(fm, entries + (from - begin), sw_key_mask(suffixes), from, SW_MIN(start + chunk, end));
    }
}

swathe_status sw_transform(sw_fm *fm, const sw_suffixes *suffixes, sw_buckets *buckets, uint64_t room,
                           const swathe_observer *observer, swathe_error *err) {
    const uint64_t *starts = buckets->starts, length = suffixes->text.length;
    const uint64_t most_entries = SW_MIN(SW_MAX(length / LEAST_PASSES, SMALL_PASS), room / sizeof(uint64_t));
    const size_t bytes = SW_MAX(most_entries, sw_buckets_largest(buckets, suffixes, 1)) * sizeof(uint64_t);
    uint64_t *entries = sw_pages_take(bytes);
    if (!entries) return sw_fail_memory(err);
    const uint64_t empty_suffix =
        length << SW_SPARE_BITS | (length ? sw_text_word(&suffixes->text, length - 1) >> 62 : 0);
    write_rows(fm, &empty_suffix, sw_key_mask(suffixes), 0, 1);
    sw_packed_writer table_end = sw_packed_write_from(fm->first_rows, (uint64_t)1 << 2 * fm->k);
    sw_packed_write(&table_end, fm->rows);
    sw_packed_finish(&table_end);
    swathe_status status = SWATHE_OK;
    for (size_t first = 0, end; first < sw_bucket_count(suffixes) && status == SWATHE_OK; first = end) {
        double fraction = (double)starts[first] / (double)fm->rows;
        status = sw_report(observer, (swathe_progress){"sorting", "suffixes", starts[first], fraction}, err);
        if (status != SWATHE_OK) break;
        end = end_of_pass(fm, suffixes, starts, first, room, most_entries);
        sw_pages_trim(entries, bytes, (starts[end] - starts[first]) * sizeof *entries);
        sw_buckets_gather(buckets, suffixes, first, end, entries);
        if (!sort_buckets(fm, suffixes, starts, first, end, entries)) status = sw_fail_memory(err);
        else write_pass(fm, suffixes, entries, starts[first] + 1, starts[end] + 1);
    }
    sw_pages_free(entries, bytes);
    return status;
}
