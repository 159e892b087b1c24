/* Puts a level's valleys in order, by three means, each for the ties that the one before has left.
 *  1. Keys: a suffix's arithmetic code never contradicts its order, and fills its bits whatever the alphabet.
 *  2. Two valleys whose "stretches", the symbols up to the next valley, are the same, sort as those next valleys do.
 *     So one pass from the text's end settles a repeat of a few copies, however long.
 *  3. A text with a symbol for each valley that is still tied, which is less than half as long, is sorted in turn. */
#include "kmer/suffix/level.h"

#include "base/array.h"
#include "base/machine.h"
#include "base/random.h"
#include "index/sort.h"
#include "simd/packed.h"

enum { BUCKET_VALLEYS = 1 << 14, MOST_BUCKET_BITS = 16, FEW_COPIES = 64, AHEAD = 32 };

/* Valleys are numbered along the text, and there are under 2^30. */
static const uint32_t NUMBER = (1U << 30) - 1, TIED = 1U << 31, MARKED = 1U << 30;

typedef struct {
    sw_level level;
    uint32_t count;
    int32_t *places; /* of each valley in the text, and then of the last symbol */
    uint32_t *order; /* the first rows: a valley's number, and TIED if it ties with the one before */
    uint32_t *ranks; /* each valley's first row among its equals; TIED if it has any, and MARKED if worth a try */
    /* Until they are sorted by key, `ranks` holds what follows the bits that name the bucket. */
    uint16_t *buckets;
    unsigned bucket_bits;
    uint32_t *bucket_ends;
} valleys;

/* The arrays start out pointing at their ends. */
SPECIALISED bool list_valleys(valleys *v, int width, int32_t *tallies) {
    __extension__ typedef unsigned __int128 product;
    const sw_level l = sw_level_of_width(v->level, width);
    const uint64_t unit = UINT64_MAX / (uint64_t)l.length;
    const unsigned shift = 32 - v->bucket_bits;
    int32_t *places = v->places, own = sw_level_symbol(l, l.length - 1), rises = 0;
    uint32_t *ranks = v->ranks;
    uint16_t *buckets = v->buckets;
    uint64_t key = 0;
    ptrdiff_t next = -1;
    for (int32_t at = l.length - 1; at > 0;) {
        const int32_t steps = SW_MIN(at, SW_STEPS_PER_REPORT);
        for (const int32_t end = at - steps; at > end; at--) {
            if (l.width > 1 && at >= AHEAD) __builtin_prefetch(l.starts + sw_level_symbol(l, at - AHEAD));
            const uint64_t low = (uint64_t)l.starts[own] * unit, high = (uint64_t)l.starts[own + 1] * unit;
            key = low + (uint64_t)((product)key * (high - low) >> 64);
            places[next] = at, ranks[next] = (uint32_t)(key >> shift), buckets[next] = (uint16_t)(key >> shift >> 32);
            const int32_t before = sw_level_symbol(l, at - 1), rose = before < own + rises;
            next -= rises & !rose;
            own = before, rises = rose;
        }
        if (!sw_sort_goes_on(l.watch, steps)) return false;
    }
    v->count = (uint32_t)(-1 - next);
    v->places -= v->count, v->ranks -= v->count, v->buckets -= v->count;
    for (uint32_t i = 0; i < v->count; i++) tallies[sw_level_symbol(l, v->places[i])]++;
    return true;
}

static inline const void *stretch_of(const valleys *v, uint32_t i) { return sw_level_address(v->level, v->places[i]); }
static inline int32_t first_row(const valleys *v, uint32_t i) { return (int32_t)(v->ranks[i] & NUMBER); }

/* Where one stretch begins another, the longer goes on falling and is the lesser; but the last is less than any. */
static inline int compare_stretches(const valleys *v, uint32_t a, uint32_t b) {
    const sw_level l = v->level;
    int32_t own = v->places[a], other = v->places[b];
    const int32_t size = v->places[a + 1] - own, other_size = v->places[b + 1] - other;
    const size_t bytes = (size_t)(SW_MIN(size, other_size) + 1) * (size_t)l.width;
    if (memcmp(sw_level_address(l, own), sw_level_address(l, other), bytes) != 0) {
        while (sw_level_symbol(l, own) == sw_level_symbol(l, other)) own++, other++;
        return sw_level_symbol(l, own) - sw_level_symbol(l, other);
    }
    return a + 1 == v->count ? -1 : b + 1 == v->count ? 1 : other_size - size;
}

static inline void swap(uint32_t *a, uint32_t *b) {
    const uint32_t kept = *a;
    *a = *b, *b = kept;
}

/* A three-way quicksort of rows that are not TIED, which marks those that remain so. */
static void split(const valleys *v, uint32_t *rows, uint32_t count, bool by_next_too) {
    while (count > 1) {
        if (count > 2) swap(rows, rows + sw_random_below(&(sw_random){*rows}, count));
        const uint32_t pivot = *rows;
        uint32_t less = 0, more = 1;
        for (uint32_t i = 1; i < count; i++) {
            if (i + AHEAD < count) __builtin_prefetch(v->places + rows[i + AHEAD]);
            if (i + AHEAD / 2 < count) __builtin_prefetch(stretch_of(v, rows[i + AHEAD / 2]));
            int order = compare_stretches(v, rows[i], pivot);
            if (!order && by_next_too) order = first_row(v, rows[i] + 1) - first_row(v, pivot + 1);
            if (order <= 0) swap(rows + i, rows + more++);
            if (order < 0) swap(rows + more - 1, rows + less++);
        }
        for (uint32_t i = less + 1; i < more; i++) rows[i] |= TIED;
        const bool less_are_fewer = less < count - more;
        if (SW_MIN(less, count - more) > 1)
            split(v, less_are_fewer ? rows : rows + more, SW_MIN(less, count - more), by_next_too);
        rows += less_are_fewer ? more : 0, count = SW_MAX(less, count - more);
    }
}

static inline uint32_t end_of_equals(const valleys *v, uint32_t row, uint32_t end) {
    while (++row < end && v->order[row] & TIED) continue;
    return row;
}

/* Equals that are `tried` together already would gain nothing from another try. */
static inline void rank_rows(const valleys *v, uint32_t row, uint32_t end, uint32_t tried) {
    while (row < end) {
        const uint32_t next = end_of_equals(v, row, end), size = next - row;
        bool hopeful = size <= FEW_COPIES;
        for (uint32_t i = row; tried != NUMBER && i < next; i++) hopeful &= (v->order[i] & NUMBER) != tried;
        const uint32_t rank = row | (size == 1 ? 0 : hopeful ? TIED | MARKED : TIED);
        for (; row < next; row++) v->ranks[v->order[row] & NUMBER] = rank;
    }
}

static inline void split_rows(const valleys *v, uint32_t row, uint32_t end, bool by_next_too) {
    for (uint32_t i = row; i < end; i++) v->order[i] &= NUMBER;
    for (uint32_t i = row; i < SW_MIN(end, row + AHEAD); i++) __builtin_prefetch(stretch_of(v, v->order[i]));
    split(v, v->order + row, end - row, by_next_too);
}

/* The order grows over the entries, behind them. Many equals are left only with the same stretch. */
static void order_bucket(const valleys *v, const uint64_t *entries, uint32_t begin, uint32_t end) {
    uint64_t last_key = UINT64_MAX;
    for (uint32_t row = begin; row < end; row++) {
        const uint64_t entry = sw_load_word(entries + row);
        v->order[row] = (uint32_t)entry | (entry >> 32 == last_key ? TIED : 0);
        last_key = entry >> 32;
    }
    for (uint32_t row = begin, next; row < end; row = next)
        if ((next = end_of_equals(v, row, end)) - row > FEW_COPIES) split_rows(v, row, next, false);
    rank_rows(v, begin, end, NUMBER);
}

/* Sorting by keys and settling few copies each count for half a step a symbol. */
static bool goes_on(const valleys *v, uint32_t valleys_done) {
    return sw_sort_goes_on(v->level.watch, (int64_t)valleys_done * v->level.length / v->count / 2);
}

static bool sort_by_keys(const valleys *v) {
    uint64_t *entries = (uint64_t *)(v->order + (uintptr_t)v->order % sizeof *entries / sizeof *v->order);
    uint32_t *ends = v->bucket_ends, largest = 0;
    const size_t bucket_count = (size_t)1 << v->bucket_bits;
    for (uint32_t i = 0; i < v->count; i++) ends[v->buckets[i] + 1]++;
    for (size_t i = 0; i < bucket_count; i++) largest = SW_MAX(largest, ends[i + 1]), ends[i + 1] += ends[i];
    for (uint32_t i = 0; i < v->count; i++) entries[ends[v->buckets[i]]++] = (uint64_t)v->ranks[i] << 32 | i;
    uint64_t *scratch = sw_pages_take(largest * sizeof *scratch);
    bool going = scratch;
    for (uint32_t i = 0, begin = 0; going && i < bucket_count; begin = ends[i++]) {
        sw_sort_by_key(entries + begin, ends[i] - begin, 32, scratch);
        order_bucket(v, entries, begin, ends[i]);
        going = goes_on(v, ends[i] - begin);
    }
    sw_pages_free(scratch, largest * sizeof *scratch);
    return going;
}

static bool settle_few_copies(const valleys *v) {
    for (uint32_t i = v->count; i--;) {
        if (i % BUCKET_VALLEYS == 0 && !goes_on(v, SW_MIN(v->count - i, BUCKET_VALLEYS))) return false;
        if (i >= AHEAD && v->ranks[i - AHEAD] & MARKED) __builtin_prefetch(v->order + first_row(v, i - AHEAD));
        if (!(v->ranks[i] & MARKED)) continue;
        const uint32_t row = v->ranks[i] & NUMBER, end = end_of_equals(v, row, v->count);
        split_rows(v, row, end, true);
        rank_rows(v, row, end, i);
    }
    return true;
}

/* The shorter text has the tied valleys, and one after each run of them, which ends any comparison. Turns the other
 * rows into places, and leaves these negative. The text takes the room of the ranks, and `places` follows it. */
static sw_level shorten(const valleys *v) {
    sw_level shorter = {v->ranks, sizeof *v->ranks, .rows = v->level.rows + v->count, .watch = v->level.watch};
    for (uint32_t i = 1; i < v->count; i++)
        if (v->ranks[i - 1] & ~v->ranks[i] & TIED) v->order[v->ranks[i]] |= MARKED;
    for (uint32_t row = 0; row < v->count; row++) {
        const uint32_t own = v->order[row], next = row + 1 < v->count ? v->order[row + 1] : 0;
        if (row + AHEAD < v->count) __builtin_prefetch(v->places + (v->order[row + AHEAD] & NUMBER));
        if (own & (TIED | MARKED) || next & TIED) {
            shorter.symbols += !(own & TIED);
            v->ranks[own & NUMBER] = (uint32_t)(shorter.symbols - 1) | MARKED;
            v->level.rows[row] = -1;
        } else v->level.rows[row] = v->places[own];
    }
    for (uint32_t i = 0; shorter.symbols && i < v->count; i++) {
        const uint32_t name = v->ranks[i];
        v->ranks[shorter.length] = name & NUMBER, v->places[shorter.length] = v->places[i];
        shorter.length += (name & MARKED) != 0;
    }
    return shorter;
}

static bool settle_the_rest(const valleys *v) {
    const sw_level shorter = shorten(v);
    if (shorter.length && !sw_sort_level(shorter)) return false;
    int32_t *row = v->level.rows;
    for (int32_t i = 0; i < shorter.length; i++) {
        if (i + AHEAD < shorter.length) __builtin_prefetch(v->places + shorter.rows[i + AHEAD]);
        while (*row >= 0) row++;
        *row = v->places[shorter.rows[i]];
    }
    return true;
}

bool sw_sort_valleys(sw_level l, int32_t *tallies, int32_t *count) {
    valleys v = {l, .order = (uint32_t *)l.rows};
    const size_t most = (size_t)l.length / 2 + 1;
    while (v.bucket_bits < MOST_BUCKET_BITS && most >> v.bucket_bits > BUCKET_VALLEYS) v.bucket_bits++;
    const size_t words = 2 * most + ((size_t)1 << v.bucket_bits) + 2;
    const size_t bytes = words * sizeof(uint32_t) + most * sizeof *v.buckets;
    uint32_t *memory = sw_pages_take(bytes);
    if (!memory) return false;
    v.ranks = memory + most, v.places = (int32_t *)v.ranks + most, v.bucket_ends = (uint32_t *)v.places + 1;
    v.buckets = (uint16_t *)(memory + words) + most;
    *v.places = l.length - 1;
    bool sorted = l.width == 1 ? list_valleys(&v, 1, tallies) : list_valleys(&v, sizeof(int32_t), tallies);
    sorted = sorted && (!v.count || sort_by_keys(&v));
    sw_pages_trim(memory, bytes, words * sizeof(uint32_t));
    sorted = sorted && settle_few_copies(&v) && settle_the_rest(&v);
    sw_pages_free(memory, bytes);
    *count = (int32_t)v.count;
    return sorted;
}
