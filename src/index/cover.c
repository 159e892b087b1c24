#include "index/cover.h"

#include <stdbool.h>

/* Marks Wichmann's ruler, which measures every length up to its own, with the fewest marks that reach `length`. */
static void mark_ruler(unsigned length, bool *marks) {
    unsigned best_r = 0, best_s = length;
    for (unsigned r = 0; 4 * r * r < length; r++) {
        unsigned s = 0;
        while (4 * r * (r + s + 2) + 3 * s + 3 < length) s++;
        if (4 * r + s < 4 * best_r + best_s) best_r = r, best_s = s;
    }
    const unsigned r = best_r,
                   gaps[][2] = {{1, r}, {r + 1, 1}, {2 * r + 1, r}, {4 * r + 3, best_s}, {2 * r + 2, r + 1}, {1, r}};
    marks[0] = true;
    for (unsigned kind = 0, at = 0; kind < sizeof gaps / sizeof *gaps; kind++)
        for (unsigned i = 0; i < gaps[kind][1]; i++) marks[at += gaps[kind][0]] = true;
}

void sw_cover_make(sw_cover *cover, uint64_t text_length) {
    *cover = (sw_cover){.period_shift = text_length >> 29 == 0 ? 8 : text_length >> 35 == 0 ? 10 : 13};
    unsigned period = (unsigned)sw_cover_period(cover);
    bool marks[SW_LONGEST_PERIOD] = {false};
    mark_ruler(period / 2, marks); /* the other differences are these, taken the other way round */
    for (unsigned a = 0; a < period; a++) {
        cover->members_below[a] = (uint16_t)cover->size;
        if (!marks[a]) continue;
        cover->size++;
        cover->masks[a / SW_WORD_BASES] |= (uint64_t)1 << a % SW_WORD_BASES * 2;
        for (unsigned b = 0; b < period; b++)
            if (marks[b]) cover->anchors[(b - a) & (period - 1)] = (uint16_t)a;
    }
}
