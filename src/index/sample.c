#include "index/sample.h"

#include "base/error.h"
#include "base/machine.h"
#include "index/buckets.h"
#include "index/sort.h"
#include "index/ties.h"

enum { RANK_SHIFT = 32, LOOK_AHEAD = 16, BUCKETS_AT_A_TIME = 16 };

/* Once sorted by bases, an entry is its index in the sample, under the rank of the suffix some distance further on. */
typedef struct {
    const sw_suffixes *suffixes;
    sw_buckets buckets;
    uint64_t *entries;
    uint8_t *tied; /* with the entry before */
    uint32_t *ranks;
    uint64_t size, step; /* `step` is that distance, in samples */
} ranking;

static void sort_by_bases(const ranking *r, uint64_t begin, uint64_t end, uint64_t *scratch) {
    const sw_suffixes *suffixes = r->suffixes;
    sw_sort_by_key(r->entries + begin, end - begin, 2 * suffixes->key_bases, scratch);
    sw_sort_ties(suffixes, r->entries + begin, end - begin, scratch);
    for (uint64_t i = begin; i < end; i++) {
        r->tied[i] = r->entries[i] & SW_TIED;
        r->entries[i] = sw_cover_index(&suffixes->cover, sw_entry_position(r->entries[i], sw_key_mask(suffixes)));
    }
    for (uint64_t i = begin, first = begin; i < end; i++) {
        if (i + LOOK_AHEAD < end) __builtin_prefetch(&r->ranks[r->entries[i + LOOK_AHEAD]], 1);
        if (!r->tied[i]) first = i;
        r->ranks[r->entries[i]] = (uint32_t)(first + 1);
    }
}

/* Finds the next tie from *end on, below `limit`. */
static bool next_tie(const ranking *r, uint64_t *begin, uint64_t *end, uint64_t limit) {
    const uint8_t *second =
        *end + 1 < limit && r->tied[*end + 1] ? r->tied + *end + 1 : memchr(r->tied + *end, 1, limit - *end);
    if (!second) return false;
    *begin = (uint64_t)(second - r->tied) - 1;
    for (*end = *begin + 2; *end < limit && r->tied[*end];) ++*end;
    return true;
}

static void sort_by_later_rank(const ranking *r, uint64_t first, uint64_t limit, uint64_t *scratch) {
    for (uint64_t begin, end = first; next_tie(r, &begin, &end, limit);) {
        for (uint64_t i = begin; i < end; i++) {
            if (i + LOOK_AHEAD < limit) __builtin_prefetch(r->ranks + (uint32_t)r->entries[i + LOOK_AHEAD] + r->step);
            uint64_t index = (uint32_t)r->entries[i], later = index + r->step;
            r->entries[i] = (later < r->size ? (uint64_t)r->ranks[later] << RANK_SHIFT : 0) | index;
        }
        sw_sort_by_key(r->entries + begin, end - begin, 64 - RANK_SHIFT, scratch);
    }
}

/* Apart from the sorting, so that no thread reads a rank while another writes it. */
static void split_ties(const ranking *r, uint64_t first, uint64_t limit, uint64_t *scratch) {
    (void)scratch;
    for (uint64_t begin, end = first; next_tie(r, &begin, &end, limit);) {
        for (uint64_t i = begin + 1, leader = begin; i < end; i++) {
            r->tied[i] = r->entries[i] >> RANK_SHIFT == r->entries[i - 1] >> RANK_SHIFT;
            if (!r->tied[i]) leader = i;
            if (leader != begin) r->ranks[(uint32_t)r->entries[i]] = (uint32_t)(leader + 1);
        }
    }
}

static bool for_each_bucket(const ranking *r, void (*step)(const ranking *, uint64_t, uint64_t, uint64_t *)) {
    bool enough_memory = true;
#pragma omp parallel num_threads(r->suffixes->threads) reduction(&& : enough_memory)
    {
        sw_sort_scratch scratch = {0};
#pragma omp for schedule(dynamic, BUCKETS_AT_A_TIME)
        for (size_t bucket = 0; bucket < sw_bucket_count(r->suffixes); bucket++) {
            uint64_t begin = r->buckets.starts[bucket], end = r->buckets.starts[bucket + 1];
            if (sw_sort_scratch_fit(&scratch, end - begin)) step(r, begin, end, scratch.at);
            else enough_memory = false;
        }
        sw_sort_scratch_free(&scratch);
    }
    return enough_memory;
}

static swathe_status rank(ranking *r, const swathe_observer *observer, swathe_error *err) {
    if (!r->entries || !r->tied || !r->ranks || !sw_buckets_count(&r->buckets, r->suffixes, true))
        return sw_fail_memory(err);
    sw_buckets_gather(&r->buckets, r->suffixes, 0, sw_bucket_count(r->suffixes), r->entries);
    if (!for_each_bucket(r, sort_by_bases)) return sw_fail_memory(err);
    uint64_t depth = sw_cover_period(&r->suffixes->cover);
    for (r->step = r->suffixes->cover.size; memchr(r->tied, 1, r->size); r->step *= 2, depth *= 2) {
        swathe_status status = sw_report(observer, (swathe_progress){"ranking repeats", "bases deep", depth, -1}, err);
        if (status != SWATHE_OK) return status;
        if (!for_each_bucket(r, sort_by_later_rank) || !for_each_bucket(r, split_ties)) return sw_fail_memory(err);
    }
    return SWATHE_OK;
}

swathe_status sw_rank_sample(sw_suffixes *suffixes, const swathe_observer *observer, swathe_error *err) {
    uint64_t size = sw_sample_size(suffixes);
    ranking r = {.suffixes = suffixes,
                 .entries = sw_pages_take(size * sizeof *r.entries),
                 .tied = sw_pages_take(size),
                 .ranks = sw_pages_take(sw_rank_bytes(suffixes)),
                 .size = size};
    swathe_status status = rank(&r, observer, err);
    suffixes->ranks = r.ranks;
    sw_buckets_free(&r.buckets);
    sw_pages_free(r.entries, size * sizeof *r.entries);
    sw_pages_free(r.tied, size);
    return status;
}
