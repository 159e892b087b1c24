#include "simd/fm.h"

#include "simd/inline.h"

/* So many searches advance together. They are kept as arrays, and a step is a few short loops over those, which run
 * twice as fast as one long loop. The first of their lines has arrived by the time that the last is asked for. */
enum { GROUP = 128 };

/* A line's three words of low or of high bits, after a word that is ignored. */
typedef uint64_t plane __attribute__((vector_size(32), aligned(8), may_alias));

/* For each offset in a line, the bits of a plane that lie before it. */
#define BITS_BELOW(n) ((n) <= 0 ? 0 : (n) >= 64 ? UINT64_MAX : (UINT64_C(1) << ((n)&63)) - 1)
#define BEFORE_1(i)                                                                                                    \
    { 0, BITS_BELOW(i), BITS_BELOW((i)-64), BITS_BELOW((i)-128) }
#define BEFORE_4(i) BEFORE_1(i), BEFORE_1((i) + 1), BEFORE_1((i) + 2), BEFORE_1((i) + 3)
#define BEFORE_16(i) BEFORE_4(i), BEFORE_4((i) + 4), BEFORE_4((i) + 8), BEFORE_4((i) + 12)
#define BEFORE_64(i) BEFORE_16(i), BEFORE_16((i) + 16), BEFORE_16((i) + 32), BEFORE_16((i) + 48)
static const _Alignas(32) plane BEFORE[] = {BEFORE_64(0), BEFORE_64(64), BEFORE_64(128), BEFORE_1(192)};

/* What turns the low and the high bit of each base into ones. */
#define ONES BEFORE_1(192)
static const _Alignas(32) plane FLIPS[4][2] = {{ONES, ONES}, {{0}, ONES}, {ONES, {0}}, {{0}, {0}}};

/* Marks the rows before `offset` that hold the base. */
static inline void mark_before(const sw_fm_line *line, uint64_t base, uint64_t offset, plane *marks) {
    const plane *low = (const plane *)((const char *)line + offsetof(sw_fm_line, low) - sizeof(uint64_t));
    const plane *high = (const plane *)((const char *)line + offsetof(sw_fm_line, high) - sizeof(uint64_t));
    *marks = (*low ^ FLIPS[base][0]) & (*high ^ FLIPS[base][1]) & BEFORE[offset];
}

static inline uint64_t count_marks(const plane *marks) {
    return (uint64_t)__builtin_popcountll((*marks)[1]) + (uint64_t)__builtin_popcountll((*marks)[2]) +
           (uint64_t)__builtin_popcountll((*marks)[3]);
}

/* Comparisons that give 0 or 1 and that every tier can vectorise, for values below 2^63. */
static inline uint64_t is_below(uint64_t a, uint64_t b) { return (a - b) >> 63; }
static inline uint64_t is_equal(uint64_t a, uint64_t b) { return is_below(a ^ b, 1); }
static inline uint64_t pick(uint64_t condition, uint64_t then, uint64_t otherwise) {
    return otherwise ^ ((otherwise ^ then) & -condition);
}

/* Rows, and the numbers of their lines. */
typedef struct {
    uint64_t rows[GROUP], lines[GROUP];
} row_set;

static inline uint64_t offset_in_line(const row_set *set, size_t i) {
    return set->rows[i] - set->lines[i] * SW_FM_LINE_ROWS;
}

static inline void fetch_lines(const sw_fm *fm, row_set *set, size_t count) {
    for (size_t i = 0; i < count; i++) {
        set->lines[i] = set->rows[i] / SW_FM_LINE_ROWS;
        __builtin_prefetch(fm->lines + set->lines[i]);
    }
}

/* For each row, the first row whose suffix is the given base followed by that row's suffix or a later one. */
static inline void step_back(const sw_fm *fm, const row_set *restrict set, const uint64_t *restrict bases, size_t count,
                             uint64_t *restrict earlier) {
    _Alignas(32) plane marks[GROUP];
    for (size_t i = 0; i < count; i++) {
        const sw_fm_line *line = fm->lines + set->lines[i];
        mark_before(line, bases[i], offset_in_line(set, i), marks + i);
        earlier[i] = fm->superblocks[set->lines[i] >> SW_FM_SUPERBLOCK_SHIFT][bases[i]] + line->before[bases[i]];
    }
    for (size_t i = 0; i < count; i++) earlier[i] += count_marks(marks + i);
    for (size_t i = 0; i < count; i++) earlier[i] -= is_equal(bases[i], 0) & is_below(fm->sentinel_row, set->rows[i]);
}

/* Lists where the flags are 1. Without branches: which work ends when cannot be predicted. */
static inline size_t list_flagged(const uint64_t *restrict flags, size_t count, uint32_t *restrict places) {
    size_t listed = 0;
    for (size_t i = 0; i < count; i++) {
        places[listed] = (uint32_t)i;
        listed += flags[i];
    }
    return listed;
}

static inline size_t group_size(size_t left) { return left < GROUP ? left : GROUP; }

/* What is read of an entry ends `reach` bytes on, perhaps in the next line. Inlined by force, since compilers drop a
 * call that does nothing but prefetch. */
SPECIALISED void fetch_entries(sw_packed table, const uint64_t *numbers, size_t count, size_t reach) {
    for (size_t i = 0; i < count; i++) {
        const char *entry = sw_packed_address(table, numbers[i]);
        __builtin_prefetch(entry);
        __builtin_prefetch(entry + reach);
    }
}

static uint64_t start(const sw_fm *shared, sw_fm_search *searches, size_t count) {
    const sw_fm local = *shared, *fm = &local; /* a copy cannot alias the searches, so it stays in registers */
    for (size_t done = 0; done < count; done += GROUP) {
        sw_fm_search *group = searches + done;
        const size_t size = group_size(count - done);
        uint64_t kmers[GROUP];
        /* Complementing a packed k-mer gives the rank of its reverse complement. */
        for (size_t i = 0; i < size; i++)
            kmers[i] = ~sw_bases_at(group[i].bases, group[i].end) & sw_low_bits(2 * fm->k);
        fetch_entries(fm->first_rows, kmers, size, 12);
        for (size_t i = 0; i < size; i++) {
            group[i].low = sw_packed_get(fm->first_rows, kmers[i]);
            group[i].high = sw_packed_get(fm->first_rows, kmers[i] + 1);
            group[i].absent = group[i].low == group[i].high;
            group[i].end += fm->k - group[i].absent;
        }
    }
    return count;
}

/* The searches in flight. One that outlasts its word of bases is released, and admitted again. */
typedef struct {
    row_set low, high;
    uint64_t upcoming[GROUP]; /* the next bases, complemented */
    uint64_t end[GROUP], enough[GROUP], rare[GROUP], limit[GROUP], family[GROUP], absent[GROUP];
    sw_fm_search *searches[GROUP];
} flight;

static inline void admit(flight *f, size_t i, sw_fm_search *search) {
    f->searches[i] = search;
    f->low.rows[i] = search->low;
    f->high.rows[i] = search->high;
    f->upcoming[i] = ~sw_bases_at(search->bases, search->end);
    f->end[i] = search->end;
    f->enough[i] = search->enough;
    f->rare[i] = search->rare;
    f->limit[i] = search->limit - search->end < SW_WORD_BASES ? search->limit : search->end + SW_WORD_BASES;
    f->family[i] = search->family;
    f->absent[i] = false;
}

static inline uint32_t saturated(uint64_t rows) { return rows >> 32 ? UINT32_MAX : (uint32_t)rows; }

static inline sw_fm_search *release(const flight *f, size_t i) {
    sw_fm_search *search = f->searches[i];
    search->low = f->low.rows[i];
    search->high = f->high.rows[i];
    search->end = (uint32_t)f->end[i];
    search->family = saturated(f->family[i]);
    search->absent = f->absent[i];
    return search;
}

/* Takes a step with each search, and flags those that stop, by the rule of sw_fm_goes_on. */
static inline void step_searches(const sw_fm *fm, flight *restrict f, size_t count, uint64_t *restrict stops) {
    uint64_t bases[GROUP], low[GROUP], high[GROUP];
    fetch_lines(fm, &f->low, count);
    fetch_lines(fm, &f->high, count);
    for (size_t i = 0; i < count; i++) bases[i] = f->upcoming[i] & 3, f->upcoming[i] >>= 2;
    step_back(fm, &f->low, bases, count, low);
    step_back(fm, &f->high, bases, count, high);
    for (size_t i = 0; i < count; i++) {
        const uint64_t present = is_below(low[i], high[i]), end = f->end[i] += present;
        f->low.rows[i] = pick(present, low[i], f->low.rows[i]);
        f->high.rows[i] = pick(present, high[i], f->high.rows[i]);
        const uint64_t rows = f->high.rows[i] - f->low.rows[i];
        const uint64_t unfinished = is_below(end, f->enough[i]) | is_below(f->rare[i], rows);
        f->family[i] = pick(is_equal(end, f->enough[i]), rows, f->family[i]);
        f->absent[i] = present ^ 1;
        stops[i] = (present & is_below(end, f->limit[i]) & unfinished) ^ 1;
    }
}

static uint64_t extend(const sw_fm *shared, sw_fm_search *searches, size_t count, size_t stragglers) {
    const sw_fm local = *shared, *fm = &local;
    flight f;
    uint64_t steps = 0, stops[GROUP];
    uint32_t stopped[GROUP];
    size_t going = 0;
    for (size_t next = 0;;) {
        for (; going < GROUP && next < count; next++) {
            sw_fm_search *search = searches + next;
            if (search->end == search->enough) search->family = saturated(search->high - search->low);
            if (sw_fm_goes_on(search)) admit(&f, going++, search);
        }
        if (next == count && going <= stragglers) break;
        step_searches(fm, &f, going, stops);
        steps += going;
        for (size_t left = list_flagged(stops, going, stopped); left--;) {
            const size_t i = stopped[left];
            sw_fm_search *search = release(&f, i);
            if (sw_fm_goes_on(search)) admit(&f, i, search);
            else if (i < --going) admit(&f, i, release(&f, going));
        }
    }
    for (size_t i = 0; i < going; i++) release(&f, i);
    return steps;
}

static inline uint64_t is_sampled(const sw_fm *fm, uint64_t row) {
    return is_equal(row, sw_fm_sampled_row(row >> fm->sample_shift, fm->sample_shift));
}

static inline uint64_t base_before(const sw_fm_line *line, uint64_t offset) {
    return (line->low[offset / 64] >> offset % 64 & 1) | (line->high[offset / 64] >> offset % 64 & 1) << 1;
}

/* A row that has walked back to a sampled one has the number of its steps in its upper bits. */
enum { STEPS_SHIFT = 44 };

static uint64_t walk_to_samples(const sw_fm *fm, uint64_t *rows, size_t count) {
    row_set at;
    uint64_t *origins[GROUP], taken[GROUP], bases[GROUP], earlier[GROUP], stops[GROUP], steps = 0;
    uint32_t stopped[GROUP];
    for (size_t next = 0, going = 0; next < count || going;) {
        for (; going < GROUP && next < count; next++) {
            at.rows[going] = rows[next], taken[going] = 0, origins[going] = rows + next;
            going += !is_sampled(fm, rows[next]);
        }
        fetch_lines(fm, &at, going);
        for (size_t i = 0; i < going; i++) bases[i] = base_before(fm->lines + at.lines[i], offset_in_line(&at, i));
        step_back(fm, &at, bases, going, earlier);
        for (size_t i = 0; i < going; i++) {
            at.rows[i] = pick(is_equal(at.rows[i], fm->sentinel_row), 0, earlier[i]);
            taken[i]++;
            stops[i] = is_sampled(fm, at.rows[i]);
        }
        steps += going;
        for (size_t left = list_flagged(stops, going, stopped); left--;) {
            const size_t i = stopped[left], last = --going;
            *origins[i] = at.rows[i] | taken[i] << STEPS_SHIFT;
            at.rows[i] = at.rows[last], taken[i] = taken[last], origins[i] = origins[last];
        }
    }
    return steps;
}

static uint64_t locate(const sw_fm *shared, uint64_t *rows, size_t count) {
    const sw_fm local = *shared, *fm = &local;
    const uint64_t steps = fm->sample_shift ? walk_to_samples(fm, rows, count) : 0;
    for (size_t done = 0; done < count; done += GROUP) {
        uint64_t *group = rows + done, numbers[GROUP];
        const size_t size = group_size(count - done);
        for (size_t i = 0; i < size; i++) numbers[i] = (group[i] & sw_low_bits(STEPS_SHIFT)) >> fm->sample_shift;
        fetch_entries(fm->samples, numbers, size, 7);
        for (size_t i = 0; i < size; i++) {
            const uint64_t position = sw_packed_get(fm->samples, numbers[i]) + (group[i] >> STEPS_SHIFT);
            group[i] = position >= fm->rows ? position % fm->rows : position; /* it walked past the start of the text */
        }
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
            plane marks;
            mark_before(line, base, number == last ? fm->rows % SW_FM_LINE_ROWS : SW_FM_LINE_ROWS, &marks);
            totals[base] += count_marks(&marks);
        }
    }
    /* The sentinel was counted as an A, which makes up for row 0. */
    const uint64_t first_rows[4] = {1, totals[0], totals[0] + totals[1], totals[0] + totals[1] + totals[2]};
    for (uint64_t i = 0; i <= last >> SW_FM_SUPERBLOCK_SHIFT; i++)
        for (unsigned base = 0; base < 4; base++) fm->superblocks[i][base] += first_rows[base];
}

const sw_fm_kernels SW_TIER_TABLE(sw_fm) = {start, extend, locate, count};
