/* A suffix "rises" if it is less than the next one, and a valley is one that rises after one that does not. From the
 * valleys in order, two sweeps put every suffix in its place. The valleys' order comes from a text of half the length
 * or less, whose symbols name the stretches between them. */
#include "kmer/suffix/induce.h"

#include "base/array.h"
#include "base/error.h"
#include "base/machine.h"
#include "simd/inline.h"

#include <swathe/bwt.h>

#include <inttypes.h>

enum { AHEAD = 32, ROWS_PER_REPORT = 1 << 20 };
enum { ROWS_PER_LETTER = 6 }; /* about: each level has four sweeps, and a third of the rows of the one above */

typedef struct {
    const swathe_observer *observer;
    uint64_t letters, rows_swept;
    swathe_status status;
    swathe_error *err;
} watch;

static bool goes_on(watch *w) {
    w->rows_swept += ROWS_PER_REPORT;
    const uint64_t done = SW_MIN(w->rows_swept / ROWS_PER_LETTER, w->letters);
    const swathe_progress progress = {"sorting", "letters", done, (double)done / (double)w->letters};
    w->status = sw_report(w->observer, progress, w->err);
    return w->status == SWATHE_OK;
}

typedef struct {
    const void *text;
    int width; /* of a symbol, in bytes: 1 or 4 */
    int32_t length, symbols;
    int32_t *rows;
    int32_t *starts, *next; /* for each symbol, its first row and the next to fill */
    int32_t *valleys;       /* from the last to the first */
    watch *watch;
} level;

SPECIALISED int32_t symbol(level l, int32_t at) {
    return l.width == 1 ? ((const uint8_t *)l.text)[at] : ((const int32_t *)l.text)[at];
}

SPECIALISED const void *address(level l, int32_t at) { return (const char *)l.text + (size_t)at * (size_t)l.width; }

SPECIALISED int32_t find_valleys(level l) {
    int32_t count = 0, rises = 0;
    l.starts[symbol(l, l.length - 1) + 1]++;
    for (int32_t at = l.length - 1; at > 0; at--) {
        const int32_t before = symbol(l, at - 1), rose = before < symbol(l, at) + rises;
        l.starts[before + 1]++;
        l.valleys[count] = at;
        count += rises & !rose;
        rises = rose;
    }
    for (int32_t i = 0; i < l.symbols; i++) l.starts[i + 1] += l.starts[i];
    return count;
}

SPECIALISED void fill_from(level l, bool ends) { memcpy(l.next, l.starts + ends, (size_t)l.symbols * sizeof *l.next); }

/* A row's sign says that the suffix before it is not for the present sweep. */
SPECIALISED void place(level l, int32_t at, bool rising) {
    const int32_t own = symbol(l, at), before = symbol(l, at - (at > 0));
    l.rows[rising ? --l.next[own] : l.next[own]++] = at | (-(rising ? before > own : before < own) & INT32_MIN);
}

/* Fetches the text for the farther row and, if there are many symbols, the counter for the nearer. */
SPECIALISED void look_ahead(level l, int32_t near, int32_t far) {
    __builtin_prefetch(address(l, SW_MAX(l.rows[far], 2) - 2));
    if (l.width > 1) __builtin_prefetch(l.next + symbol(l, SW_MAX(l.rows[near], 1) - 1));
}

/* With `valleys_only`, the rows that are left negative are the valleys, in the order of their stretches. */
SPECIALISED bool sweep(level l, bool valleys_only) {
    fill_from(l, false);
    place(l, l.length - 1, false);
    for (int32_t row = 0; row < l.length;) {
        for (const int32_t end = SW_MIN(row + ROWS_PER_REPORT, l.length); row < end; row++) {
            if (row + 2 * AHEAD < l.length) look_ahead(l, row + AHEAD, row + 2 * AHEAD);
            const int32_t at = l.rows[row];
            l.rows[row] = valleys_only && at >= 0 ? 0 : at ^ INT32_MIN;
            if (at > 0) place(l, at - 1, false);
        }
        if (row < l.length && !goes_on(l.watch)) return false;
    }
    fill_from(l, true);
    for (int32_t row = l.length - 1; row >= 0;) {
        for (const int32_t end = SW_MAX(row - ROWS_PER_REPORT, -1); row > end; row--) {
            if (row >= 2 * AHEAD) look_ahead(l, row - AHEAD, row - 2 * AHEAD);
            const int32_t at = l.rows[row];
            if (!valleys_only) l.rows[row] = at & INT32_MAX;
            if (at > 0) place(l, at - 1, true);
        }
        if (row >= 0 && !goes_on(l.watch)) return false;
    }
    return true;
}

/* The first `count` rows hold the valleys by their stretches. Puts the shorter text in the last rows, and returns its
 * number of symbols. */
SPECIALISED int32_t name_stretches(level l, int32_t count) {
    int32_t *notes = l.rows + count, names = 0; /* valleys are at least 2 apart, so each has a place at half its own */
    notes[l.valleys[0] / 2] = 0;                /* the last stretch ends with the sentinel, and is like no other */
    for (int32_t i = 1; i < count; i++) notes[l.valleys[i] / 2] = l.valleys[i - 1] - l.valleys[i] + 1;
    for (int32_t i = 0, last = 0, last_size = -1; i < count; i++) {
        if (i + AHEAD < count) {
            __builtin_prefetch(notes + l.rows[i + AHEAD] / 2);
            __builtin_prefetch(address(l, l.rows[i + AHEAD]));
        }
        const int32_t at = l.rows[i], size = notes[at / 2];
        int32_t same = 0;
        while (size == last_size && same < size && symbol(l, at + same) == symbol(l, last + same)) same++;
        names += size != last_size || same < size;
        notes[at / 2] = names - 1;
        last = at, last_size = size;
    }
    for (int32_t i = 0; i < count; i++) l.rows[l.length - 1 - i] = notes[l.valleys[i] / 2];
    return names;
}

static bool sort_names(const int32_t *text, int32_t length, int32_t symbols, int32_t *rows, watch *w);

/* Leaves the valleys in order in the first rows. */
SPECIALISED bool sort_valleys(level l, int32_t count) {
    memset(l.rows, 0, (size_t)l.length * sizeof *l.rows);
    fill_from(l, true);
    for (int32_t i = 0; i < count; i++) l.rows[--l.next[symbol(l, l.valleys[i])]] = l.valleys[i];
    if (!sweep(l, true)) return false;
    for (int32_t row = 0, kept = 0; kept < count; row++) {
        const int32_t at = l.rows[row];
        l.rows[kept] = at & INT32_MAX;
        kept += at < 0;
    }
    const int32_t names = name_stretches(l, count);
    if (names == count) return true;
    if (!sort_names(l.rows + l.length - count, count, names, l.rows, l.watch)) return false;
    for (int32_t i = 0; i < count; i++) {
        if (i + AHEAD < count) __builtin_prefetch(l.valleys + count - 1 - l.rows[i + AHEAD]);
        l.rows[i] = l.valleys[count - 1 - l.rows[i]];
    }
    return true;
}

SPECIALISED bool sort_level(level l) {
    const size_t bytes = (2 * (size_t)l.symbols + (size_t)l.length / 2 + 2) * sizeof(int32_t);
    if (!(l.starts = sw_pages_take(bytes))) return false;
    l.next = l.starts + l.symbols + 1, l.valleys = l.next + l.symbols;
    const int32_t count = find_valleys(l);
    bool sorted = !count || sort_valleys(l, count);
    if (sorted) {
        memset(l.rows + count, 0, (size_t)(l.length - count) * sizeof *l.rows);
        fill_from(l, true);
        for (int32_t i = count - 1; i >= 0; i--) {
            const int32_t at = l.rows[i];
            if (i >= AHEAD) __builtin_prefetch(address(l, l.rows[i - AHEAD]));
            l.rows[i] = 0;
            l.rows[--l.next[symbol(l, at)]] = at;
        }
        sorted = sweep(l, false);
    }
    sw_pages_free(l.starts, bytes);
    return sorted;
}

static bool sort_names(const int32_t *text, int32_t length, int32_t symbols, int32_t *rows, watch *w) {
    return sort_level((level){text, sizeof *text, length, symbols, .rows = rows, .watch = w});
}

swathe_status sw_sort_suffixes(const uint8_t *text, int32_t length, int32_t *suffixes, const swathe_observer *observer,
                               swathe_error *err) {
    watch w = {observer, .letters = (uint64_t)length, .err = err};
    if (!length || sort_level((level){text, sizeof *text, length, UINT8_MAX + 1, .rows = suffixes, .watch = &w}))
        return SWATHE_OK;
    return w.status != SWATHE_OK ? w.status : sw_fail_memory(err);
}

swathe_status sw_check_text_size(uint64_t length, unsigned bytes_per_letter, swathe_error *err) {
    enum { ALWAYS_FITS = 1 << 20 };
    if (length > SWATHE_LONGEST_TEXT)
        return sw_fail(err, SWATHE_ERR_LIMIT, "the text is longer than the limit of %d letters", SWATHE_LONGEST_TEXT);
    if (length < ALWAYS_FITS || length * bytes_per_letter <= sw_memory_allowed()) return SWATHE_OK;
    return sw_fail(err, SWATHE_ERR_MEMORY, "%" PRIu64 " letters need %" PRIu64 " MB, more than this process may use",
                   length, length * bytes_per_letter >> 20);
}
