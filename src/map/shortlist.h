/* The few items of least rank among many, in order; the earlier wins a tie. */
#ifndef SW_MAP_SHORTLIST_H
#define SW_MAP_SHORTLIST_H

#include <stddef.h>
#include <stdint.h>

enum { SW_LONGEST_SHORTLIST = 64 };

typedef struct {
    size_t most, count;
    int32_t ranks[SW_LONGEST_SHORTLIST], items[SW_LONGEST_SHORTLIST];
} sw_shortlist;

/* Not an initialiser, which would spend time on clearing the arrays. */
static inline void sw_shortlist_start(sw_shortlist *list, size_t most) {
    list->most = most < SW_LONGEST_SHORTLIST ? most : SW_LONGEST_SHORTLIST;
    list->count = 0;
}

static inline void sw_shortlist_offer(sw_shortlist *list, int32_t rank, int32_t item) {
    if (list->count == list->most && (!list->count || rank >= list->ranks[list->count - 1])) return;
    size_t at = list->count < list->most ? list->count++ : list->count - 1;
    for (; at && rank < list->ranks[at - 1]; at--) {
        list->ranks[at] = list->ranks[at - 1];
        list->items[at] = list->items[at - 1];
    }
    list->ranks[at] = rank;
    list->items[at] = item;
}

#endif
