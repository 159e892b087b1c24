#include "index/sort.h"
#include "kmer/graph/join.h"

#include <stdlib.h>

enum { KEY_BASES = 16 };

typedef struct {
    const sw_pieces *pieces;
    unsigned k;
} ordering;

static int compare_heads(const void *first, const void *second, void *context) {
    const ordering *o = context;
    const uint32_t a = (uint32_t)sw_load_word(first), b = (uint32_t)sw_load_word(second);
    return sw_strand_rank(o->pieces, 2 * a, o->k) < sw_strand_rank(o->pieces, 2 * b, o->k) ? -1 : a != b;
}

bool sw_sort_pieces(sw_graph_setup *setup, sw_pieces *pieces) {
    const size_t count = pieces->list.count, bytes = 2 * count * sizeof(uint64_t);
    const unsigned key_bases = SW_MIN(setup->k, KEY_BASES);
    uint64_t *order = sw_budget_take(&setup->budget, bytes);
    if (!order) return false;
    uint64_t *moved = order + count;
    for (uint32_t i = 0; i < count; i++) order[i] = (uint64_t)sw_strand_rank(pieces, 2 * i, key_bases) << 32 | i;
    sw_sort_by_key(order, count, 32, moved);
    for (size_t begin = 0, end = 0; begin < count; begin = end) {
        while (end < count && order[end] >> 32 == order[begin] >> 32) end++;
        if (end - begin > 1)
            qsort_r(order + begin, end - begin, sizeof *order, compare_heads, &(ordering){pieces, setup->k});
    }
    char *list = (char *)pieces->list.at;
    /* Moving a word of each at a time needs no more room. */
    for (size_t word = 0; word < sizeof(sw_piece); word += sizeof *moved) {
        for (size_t i = 0; i < count; i++) moved[i] = sw_load_word(list + (uint32_t)order[i] * sizeof(sw_piece) + word);
        for (size_t i = 0; i < count; i++) memcpy(list + i * sizeof(sw_piece) + word, moved + i, sizeof *moved);
    }
    sw_budget_give(&setup->budget, order, bytes);
    return true;
}
