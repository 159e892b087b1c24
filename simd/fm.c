#include "simd/fm.h"

#include "simd/burst.h"

enum { IN_FLIGHT = 256 };

/* For each offset in a line, the bits of its three words that lie before it. */
#define BITS_BELOW(n) ((n) <= 0 ? 0 : (n) >= 64 ? UINT64_MAX : (UINT64_C(1) << ((n)&63)) - 1)
#define BEFORE_1(i)                                                                                                    \
    { BITS_BELOW(i), BITS_BELOW((i)-64), BITS_BELOW((i)-128) }
#define BEFORE_4(i) BEFORE_1(i), BEFORE_1((i) + 1), BEFORE_1((i) + 2), BEFORE_1((i) + 3)
#define BEFORE_16(i) BEFORE_4(i), BEFORE_4((i) + 4), BEFORE_4((i) + 8), BEFORE_4((i) + 12)
#define BEFORE_64(i) BEFORE_16(i), BEFORE_16((i) + 16), BEFORE_16((i) + 32), BEFORE_16((i) + 48)
static const uint64_t BEFORE[SW_FM_LINE_ROWS + 1][3] = {BEFORE_64(0), BEFORE_64(64), BEFORE_64(128), BEFORE_1(192)};

static inline uint64_t count_in_line(const sw_fm_line *line, unsigned base, uint64_t offset) {
    uint64_t flip_low = (uint64_t)(base & 1) - 1, flip_high = (uint64_t)(base >> 1) - 1, count = 0;
    for (int word = 0; word < 3; word++)
        count += (uint64_t)__builtin_popcountll((line->low[word] ^ flip_low) & (line->high[word] ^ flip_high) &
                                                BEFORE[offset][word]);
    return count;
}

/* The first row whose suffix is `base` followed by the suffix of `row` or a later one. */
static inline uint64_t step_back(const sw_fm *fm, uint64_t row, unsigned base) {
    uint64_t number = row / SW_FM_LINE_ROWS;
    const sw_fm_line *line = fm->lines + number;
    return fm->superblocks[number >> SW_FM_SUPERBLOCK_SHIFT][base] + line->before[base] +
           count_in_line(line, base, row - number * SW_FM_LINE_ROWS) - ((base == 0) & (row > fm->sentinel_row));
}

static inline unsigned base_before(const sw_fm *fm, uint64_t row) {
    const sw_fm_line *line = fm->lines + row / SW_FM_LINE_ROWS;
    uint64_t word = row % SW_FM_LINE_ROWS / 64;
    return (unsigned)(line->low[word] >> row % 64 & 1) | (unsigned)(line->high[word] >> row % 64 & 1) << 1;
}

static inline const sw_fm_line *line_of(const sw_fm *fm, uint64_t row) { return fm->lines + row / SW_FM_LINE_ROWS; }

/* Complementing a packed k-mer gives the rank of its reverse complement. */
static inline uint64_t first_kmer(const sw_fm *fm, const sw_fm_search *search) {
    return ~sw_bases_at(search->bases, search->end) & sw_low_bits(2 * fm->k);
}

static uint64_t start(const sw_fm *shared, sw_fm_search *searches, size_t count) {
    const sw_fm local = *shared, *fm = &local; /* a copy cannot alias the searches, so it stays in registers */
    for (size_t i = 0; i < count; i++) searches[i].low = first_kmer(fm, &searches[i]);
    for (size_t i = 0; i < count; i++) {
        for (sw_burst ahead = sw_burst_at(i, count); ahead.next < ahead.end; ahead.next++) {
            const char *entry = sw_packed_address(fm->first_rows, searches[ahead.next].low);
            __builtin_prefetch(entry);
            __builtin_prefetch(entry + 12); /* the next entry may be in the next line */
        }
        sw_fm_search *search = &searches[i];
        search->high = sw_packed_get(fm->first_rows, search->low + 1);
        search->low = sw_packed_get(fm->first_rows, search->low);
        search->absent = search->low == search->high;
        search->end += fm->k - search->absent;
    }
    return count;
}

/* The searches in flight, and the lines that they will need. */
typedef struct {
    sw_fm_search *searches[IN_FLIGHT + 1];
    const sw_fm_line *lines[2 * IN_FLIGHT + 2];
    size_t count, line_count;
} flight;

/* Keeps the search if it needs another step. Without branches: when searches end cannot be predicted. */
static inline void keep_going(const sw_fm *fm, sw_fm_search *search, flight *restrict going) {
    const uint64_t more = sw_fm_goes_on(search), rows = search->high - search->low;
    const uint32_t family = rows >> 32 ? UINT32_MAX : (uint32_t)rows;
    const sw_fm_line *low = line_of(fm, search->low), *high = line_of(fm, search->high);
    search->family ^= (search->family ^ family) & -(uint32_t)(search->end == search->enough);
    going->searches[going->count] = search;
    going->count += more;
    going->lines[going->line_count] = low;
    going->lines[going->line_count + 1] = high;
    going->line_count += more + (more & (low != high));
}

static inline __attribute__((always_inline)) void prefetch_lines(flight *going) {
    for (size_t i = 0; i < going->line_count; i++) __builtin_prefetch(going->lines[i]);
    going->line_count = 0;
}

static inline void step(const sw_fm *fm, sw_fm_search *search) {
    const unsigned base = 3 - sw_base_at(search->bases, search->end);
    const uint64_t low = step_back(fm, search->low, base), high = step_back(fm, search->high, base);
    const uint64_t present = -(uint64_t)(low != high);
    search->low ^= (search->low ^ low) & present;
    search->high ^= (search->high ^ high) & present;
    search->end -= (uint32_t)present;
    search->absent = !present;
}

static uint64_t extend(const sw_fm *shared, sw_fm_search *searches, size_t count, size_t stragglers) {
    const sw_fm local = *shared, *fm = &local;
    flight going;
    uint64_t steps = going.count = going.line_count = 0;
    for (size_t next = 0; next < count || going.count > stragglers;) {
        const size_t active = going.count;
        going.count = 0;
        for (size_t i = 0; i < active; i++) {
            step(fm, going.searches[i]);
            keep_going(fm, going.searches[i], &going);
            if (i % SW_BURST == SW_BURST - 1) prefetch_lines(&going);
        }
        steps += active;
        while (going.count < IN_FLIGHT && next < count) keep_going(fm, &searches[next++], &going);
        prefetch_lines(&going);
    }
    return steps;
}

static inline bool is_sampled(const sw_fm *fm, uint64_t row) {
    return row == sw_fm_sampled_row(row >> fm->sample_shift, fm->sample_shift);
}

/* While a row walks back to a sampled one, the steps that it has taken ride in its upper bits. */
enum { STEPS_SHIFT = 44 };

static uint64_t walk_to_samples(const sw_fm *fm, uint64_t *rows, size_t count) {
    uint64_t *going[IN_FLIGHT + 1], steps = 0;
    const sw_fm_line *lines[IN_FLIGHT + 1];
    for (size_t next = 0, active = 0; next < count || active;) {
        size_t kept = 0, fetched = 0;
        for (size_t i = 0; i < active; i++) {
            uint64_t *walker = going[i], row = *walker & sw_low_bits(STEPS_SHIFT);
            uint64_t earlier = row == fm->sentinel_row ? 0 : step_back(fm, row, base_before(fm, row));
            *walker += earlier - row + ((uint64_t)1 << STEPS_SHIFT);
            lines[kept] = line_of(fm, earlier);
            going[kept] = walker;
            kept += !is_sampled(fm, earlier);
            while (i % SW_BURST == SW_BURST - 1 && fetched < kept) __builtin_prefetch(lines[fetched++]);
        }
        steps += active;
        for (active = kept; active < IN_FLIGHT && next < count; next++) {
            lines[active] = line_of(fm, rows[next]);
            going[active] = &rows[next];
            active += !is_sampled(fm, rows[next]);
        }
        while (fetched < active) __builtin_prefetch(lines[fetched++]);
    }
    return steps;
}

static uint64_t locate(const sw_fm *shared, uint64_t *rows, size_t count) {
    const sw_fm local = *shared, *fm = &local;
    uint64_t steps = fm->sample_shift ? walk_to_samples(fm, rows, count) : 0, mask = sw_low_bits(STEPS_SHIFT);
    for (size_t i = 0; i < count; i++) {
        for (sw_burst ahead = sw_burst_at(i, count); ahead.next < ahead.end; ahead.next++)
            __builtin_prefetch(sw_packed_address(fm->samples, (rows[ahead.next] & mask) >> fm->sample_shift));
        uint64_t position = sw_packed_get(fm->samples, (rows[i] & mask) >> fm->sample_shift) + (rows[i] >> STEPS_SHIFT);
        rows[i] = position >= fm->rows ? position % fm->rows : position; /* it walked past the start of the text */
    }
    return steps + count;
}

static void count(sw_fm *fm) {
    uint64_t totals[4] = {0}, last = fm->rows / SW_FM_LINE_ROWS;
    for (uint64_t number = 0; number <= last; number++) {
        uint64_t *superblock = fm->superblocks[number >> SW_FM_SUPERBLOCK_SHIFT];
        if (!(number & sw_low_bits(SW_FM_SUPERBLOCK_SHIFT))) memcpy(superblock, totals, sizeof totals);
        sw_fm_line *line = fm->lines + number;
        for (unsigned base = 0; base < 4; base++) {
            line->before[base] = (uint32_t)(totals[base] - superblock[base]);
            totals[base] += count_in_line(line, base, number == last ? fm->rows % SW_FM_LINE_ROWS : SW_FM_LINE_ROWS);
        }
    }
    /* The sentinel was counted as an A, which makes up for row 0. */
    const uint64_t first_rows[4] = {1, totals[0], totals[0] + totals[1], totals[0] + totals[1] + totals[2]};
    for (uint64_t i = 0; i <= last >> SW_FM_SUPERBLOCK_SHIFT; i++)
        for (unsigned base = 0; base < 4; base++) fm->superblocks[i][base] += first_rows[base];
}

const sw_fm_kernels SW_TIER_TABLE(sw_fm) = {start, extend, locate, count};
