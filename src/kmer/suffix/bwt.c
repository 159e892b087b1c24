#include <swathe/bwt.h>

#include "base/array.h"
#include "base/error.h"
#include "base/machine.h"
#include "kmer/suffix/induce.h"

enum { BYTES_PER_LETTER = 9, AHEAD = 64, WALKERS = 32, LEG_SHIFT = 12, LEGS_PER_REPORT = 256 };

swathe_status swathe_suffix_array(const char *text, size_t length, swathe_sentinel sentinel, int32_t *suffixes,
                                  const swathe_observer *observer, swathe_error *err) {
    swathe_status status = sw_check_text_size(length, BYTES_PER_LETTER, err);
    if (status != SWATHE_OK) return status;
    suffixes[0] = (int32_t)length;
    if (sentinel == SWATHE_SENTINEL_FIRST)
        return sw_sort_suffixes((const uint8_t *)text, (int32_t)length, suffixes + 1, observer, err);
    /* The opposite of the order under the opposite alphabet. */
    uint8_t *opposite = sw_pages_take(length);
    if (!opposite) return sw_fail_memory(err);
    for (size_t i = 0; i < length; i++) opposite[i] = (uint8_t)~text[i];
    status = sw_sort_suffixes(opposite, (int32_t)length, suffixes + 1, observer, err);
    sw_pages_free(opposite, length);
    if (status != SWATHE_OK) return status;
    for (size_t low = 0, high = length; low < high; low++, high--) {
        const int32_t kept = suffixes[low];
        suffixes[low] = suffixes[high], suffixes[high] = kept;
    }
    return SWATHE_OK;
}

swathe_status swathe_bwt(const char *text, size_t length, swathe_sentinel sentinel, char *transform,
                         size_t *sentinel_row, const swathe_observer *observer, swathe_error *err) {
    swathe_status status = sw_check_text_size(length, BYTES_PER_LETTER, err);
    if (status != SWATHE_OK) return status;
    const size_t bytes = (length + 1) * sizeof(int32_t);
    int32_t *suffixes = sw_pages_take(bytes);
    if (!suffixes) return sw_fail_memory(err);
    status = swathe_suffix_array(text, length, sentinel, suffixes, observer, err);
    char *next = (char *)suffixes; /* behind the rows that are still to be read */
    for (size_t row = 0; status == SWATHE_OK && row <= length; row++) {
        if (row + AHEAD <= length) __builtin_prefetch(text + suffixes[row + AHEAD]);
        if (suffixes[row]) *next++ = text[suffixes[row] - 1];
        else *sentinel_row = row;
    }
    if (status == SWATHE_OK && length) memcpy(transform, suffixes, length);
    sw_pages_free(suffixes, bytes);
    return status;
}

/* Following the text from row to row would wait for memory at every letter. So the way is cut into legs at regular
 * rows, and many are walked at once: first to measure them, then to spell them. */
typedef struct {
    uint32_t next, length, offset;
} leg;

typedef struct {
    uint32_t *successors; /* for each row, that of the suffix one letter shorter */
    uint32_t first_rows[UINT8_MAX + 2];
    uint32_t rows, start; /* the row of the whole text begins the last leg */
    leg *legs;
    uint32_t leg_count;
} inversion;

static char first_letter(const inversion *v, uint32_t row) {
    unsigned letter = 0;
    for (unsigned step = 128; step; step /= 2) letter += v->first_rows[letter + step] <= row ? step : 0;
    return (char)letter;
}

/* The sentinel's own letter would be the last, and is left out. */
static swathe_status walk_legs(const inversion *v, char *text, const swathe_observer *observer, swathe_error *err) {
    struct {
        uint32_t leg, row, steps;
    } walkers[WALKERS];
    for (uint32_t started = 0, active = 0; started < v->leg_count || active;) {
        for (; active < WALKERS && started < v->leg_count; started++) {
            if ((started + 1) % LEGS_PER_REPORT == 0) {
                const uint64_t done = (((uint64_t)started << LEG_SHIFT) + (text ? v->rows : 0)) / 2;
                const swathe_progress progress = {"inverting", "letters", done, (double)done / v->rows};
                if (sw_report(observer, progress, err) != SWATHE_OK) return SWATHE_ERR_CANCELLED;
            }
            const uint32_t row = started == v->leg_count - 1 ? v->start : started << LEG_SHIFT;
            if (row == v->start && started < v->leg_count - 1) continue;
            walkers[active].leg = started, walkers[active].row = row, walkers[active++].steps = 0;
        }
        for (uint32_t i = 0; i < active; i++) {
            leg *own = v->legs + walkers[i].leg;
            const uint32_t row = v->successors[walkers[i].row], at = own->offset + walkers[i].steps++;
            __builtin_prefetch(v->successors + row);
            if (text && at < v->rows - 1) text[at] = first_letter(v, walkers[i].row);
            walkers[i].row = row;
            if (row % (1 << LEG_SHIFT) && row != v->start) continue;
            own->next = row == v->start ? v->leg_count - 1 : row >> LEG_SHIFT, own->length = walkers[i].steps;
            walkers[i] = walkers[--active];
        }
    }
    return SWATHE_OK;
}

/* Gives each leg its place in the text. False if the way from the start misses some rows. */
static bool order_legs(const inversion *v) {
    uint32_t covered = 0, at = v->leg_count - 1;
    do v->legs[at].offset = covered, covered += v->legs[at].length;
    while ((at = v->legs[at].next) != v->leg_count - 1);
    return covered == v->rows;
}

static void link_rows(inversion *v, const uint8_t *transform, swathe_sentinel sentinel) {
    uint32_t next[UINT8_MAX + 1];
    v->first_rows[0] = sentinel == SWATHE_SENTINEL_FIRST;
    for (uint32_t i = 0; i < v->rows - 1; i++) v->first_rows[transform[i] + 1]++;
    for (int letter = 0; letter <= UINT8_MAX; letter++) v->first_rows[letter + 1] += v->first_rows[letter];
    memcpy(next, v->first_rows, sizeof next);
    for (uint32_t i = 0; i < v->rows - 1; i++) v->successors[next[transform[i]]++] = i + (i >= v->start);
    v->successors[sentinel == SWATHE_SENTINEL_FIRST ? 0 : v->rows - 1] = v->start;
}

swathe_status swathe_bwt_invert(const char *transform, size_t length, size_t sentinel_row, swathe_sentinel sentinel,
                                char *text, const swathe_observer *observer, swathe_error *err) {
    swathe_status status = sw_check_text_size(length, BYTES_PER_LETTER, err);
    if (status != SWATHE_OK) return status;
    if (sentinel_row > length) return sw_fail(err, SWATHE_ERR_FORMAT, "the sentinel's row is past the last");
    inversion v = {.rows = (uint32_t)length + 1, (uint32_t)sentinel_row, .leg_count = (length >> LEG_SHIFT) + 2};
    const size_t bytes = v.rows * sizeof *v.successors + v.leg_count * sizeof *v.legs;
    if (!(v.successors = sw_pages_take(bytes))) return sw_fail_memory(err);
    v.legs = (leg *)(v.successors + v.rows);
    link_rows(&v, (const uint8_t *)transform, sentinel);
    status = walk_legs(&v, NULL, observer, err);
    if (status == SWATHE_OK)
        status = order_legs(&v) ? walk_legs(&v, text, observer, err)
                                : sw_fail(err, SWATHE_ERR_FORMAT, "no text has this transform, if $ sorts %s",
                                          sentinel == SWATHE_SENTINEL_FIRST ? "first" : "last");
    sw_pages_free(v.successors, bytes);
    return status;
}
