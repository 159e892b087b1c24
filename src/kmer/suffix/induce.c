/* From the valleys in order, two sweeps put every suffix in its place. */
#include "kmer/suffix/induce.h"

#include "base/array.h"
#include "base/error.h"
#include "base/machine.h"
#include "kmer/suffix/level.h"

#include <swathe/bwt.h>

#include <inttypes.h>

enum { AHEAD = 64, BLOCK = 2048, STEPS_PER_SYMBOL = 4 };

struct sw_sort_watch {
    const swathe_observer *observer;
    int32_t letters;
    int64_t steps_left, unreported; /* each level adds its own, once it is known to be needed */
    double fraction;
    swathe_status status;
    swathe_error *err;
};

bool sw_sort_goes_on(sw_sort_watch *w, int64_t steps) {
    if ((w->unreported += steps) < SW_STEPS_PER_REPORT) return true;
    w->fraction += (1 - w->fraction) * (double)w->unreported / (double)SW_MAX(w->steps_left, w->unreported);
    w->steps_left -= w->unreported, w->unreported = 0;
    const swathe_progress progress = {"sorting", "letters", (uint64_t)(w->fraction * w->letters), w->fraction};
    w->status = sw_report(w->observer, progress, w->err);
    return w->status == SWATHE_OK;
}

/* `next` has each symbol's next row to fill. A row's sign says that the suffix before it is not for this sweep. */
SPECIALISED void place(sw_level l, int32_t *next, int32_t at, bool rising) {
    const int32_t own = sw_level_symbol(l, at), before = sw_level_symbol(l, at - (at > 0));
    l.rows[rising ? --next[own] : next[own]++] = at | (-(rising ? before > own : before < own) & INT32_MIN);
}

/* Fetches the text for the farther row and, if there are many symbols, the counter for the nearer. */
SPECIALISED void look_ahead(sw_level l, const int32_t *next, int32_t near, int32_t far) {
    __builtin_prefetch(sw_level_address(l, SW_MAX(l.rows[far], 2) - 2));
    if (l.width > 1) __builtin_prefetch(next + sw_level_symbol(l, SW_MAX(l.rows[near], 1) - 1));
}

/* How many rows from this one, in the sweep's direction, are sure not to be filled meanwhile. */
SPECIALISED int32_t rows_ready(sw_level l, const int32_t *next, int32_t row, int32_t *symbol, bool rising) {
    if (rising) {
        while (row < l.starts[*symbol]) --*symbol;
        return row + 1 - (row >= next[*symbol] ? next[*symbol] : l.starts[*symbol]);
    }
    while (row >= l.starts[*symbol + 1]) ++*symbol;
    return (row < next[*symbol] ? next[*symbol] : l.starts[*symbol + 1]) - row;
}

SPECIALISED int32_t take(sw_level l, int32_t row, bool rising) {
    const int32_t at = l.rows[row];
    l.rows[row] = rising ? at & INT32_MAX : at ^ INT32_MIN;
    return at;
}

/* Places the suffixes that fall, going up the rows, or those that rise, going down. Which rows have one to place cannot
 * be predicted, so where it can, it first lists those of a whole block. */
SPECIALISED bool sweep(sw_level l, int32_t *next, bool rising) {
    const int32_t step = rising ? -1 : 1;
    int32_t row = rising ? l.length - 1 : 0, symbol = rising ? l.symbols - 1 : 0;
    memcpy(next, l.starts + rising, (size_t)l.symbols * sizeof *next);
    if (!rising) place(l, next, l.length - 1, false);
    for (int32_t left = l.length, size; left; left -= size) {
        const int32_t ready = l.width == 1 ? rows_ready(l, next, row, &symbol, rising) : 0;
        size = SW_MIN(ready >= AHEAD ? ready : left, BLOCK);
        if (ready >= AHEAD) {
            int32_t listed[BLOCK + AHEAD], count = 0;
            for (int32_t i = 0; i < size; i++, row += step) count += (listed[count] = take(l, row, rising)) > 0;
            memset(listed + count, 0, AHEAD * sizeof *listed);
            for (int32_t i = 0; i < AHEAD; i++) __builtin_prefetch(sw_level_address(l, listed[i]));
            for (int32_t i = 0; i < count; i++) {
                __builtin_prefetch(sw_level_address(l, listed[i + AHEAD]));
                place(l, next, listed[i] - 1, rising);
            }
        } else
            for (int32_t i = 0; i < size; i++, row += step) {
                if (left - i > 2 * AHEAD) look_ahead(l, next, row + step * AHEAD, row + 2 * step * AHEAD);
                const int32_t at = take(l, row, rising);
                if (at > 0) place(l, next, at - 1, rising);
            }
        if (!sw_sort_goes_on(l.watch, size)) return false;
    }
    return true;
}

/* Moves the valleys from the first rows to the last of their symbols', and clears the others. */
static void spread_valleys(sw_level l, const int32_t *tallies, int32_t count) {
    for (int32_t symbol = l.symbols, row = l.length; symbol--;) {
        for (int32_t left = tallies[symbol]; left; left--) l.rows[--row] = l.rows[--count];
        while (row > l.starts[symbol]) l.rows[--row] = 0;
    }
}

SPECIALISED bool sort_level(sw_level l) {
    const size_t bytes = (2 * (size_t)l.symbols + 1) * sizeof *l.starts;
    if (!(l.starts = sw_pages_take(bytes))) return false;
    l.watch->steps_left += STEPS_PER_SYMBOL * (int64_t)l.length;
    for (int32_t at = 0; at < l.length; at++) l.starts[sw_level_symbol(l, at) + 1]++;
    for (int32_t i = 0; i < l.symbols; i++) l.starts[i + 1] += l.starts[i];
    int32_t *counters = l.starts + l.symbols + 1, count;
    bool sorted = sw_sort_valleys(l, counters, &count);
    if (sorted) spread_valleys(l, counters, count);
    sorted = sorted && sweep(l, counters, false) && sweep(l, counters, true);
    sw_pages_free(l.starts, bytes);
    return sorted;
}

bool sw_sort_level(sw_level l) {
    return l.width == 1 ? sort_level(sw_level_of_width(l, 1)) : sort_level(sw_level_of_width(l, sizeof(int32_t)));
}

swathe_status sw_sort_suffixes(const uint8_t *text, int32_t length, int32_t *suffixes, const swathe_observer *observer,
                               swathe_error *err) {
    sw_sort_watch w = {observer, length, .err = err};
    if (!length || sw_sort_level((sw_level){text, sizeof *text, length, UINT8_MAX + 1, suffixes, .watch = &w}))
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
