#include "kmer/graph/heads.h"

enum { PERCENT_FULL = 66 };

typedef struct {
    const sw_pieces *pieces;
    const sw_heads *heads;
    bool open_only;
} listing;

static void add_heads(void *context, uint32_t first, uint32_t count) {
    const listing *l = context;
    sw_slot_search searches[SW_SLOTS_AT_A_TIME];
    for (uint32_t i = 0; i < count; i++) __builtin_prefetch(sw_strand_address(l->pieces, first + i));
    for (uint32_t i = 0; i < count; i++)
        searches[i] = sw_slots_aim(&l->heads->slots, sw_strand_head(l->pieces, first + i, l->heads->length));
    for (uint32_t i = 0; i < count; i++)
        if (!l->open_only || l->pieces->list.at[(first + i) / 2].open[i % 2])
            sw_slots_add(&l->heads->slots, searches[i], first + i);
}

swathe_status sw_heads_make(sw_graph_setup *setup, const sw_pieces *pieces, unsigned length, sw_heads *out,
                            swathe_error *err) {
    const size_t strands = 2 * pieces->list.count;
    *out = (sw_heads){sw_slots_plan(strands, (uint32_t)strands, PERCENT_FULL), length};
    if (!(out->slots.at = sw_budget_take(&setup->budget, sw_slots_bytes(&out->slots))))
        return sw_fail_budget(&setup->budget, err);
    return sw_for_strands(setup, pieces, "listing", add_heads, &(listing){pieces, out, length == setup->k}, err);
}

void sw_heads_free(sw_heads *heads, sw_budget *budget) {
    sw_budget_give(budget, heads->slots.at, sw_slots_bytes(&heads->slots));
    *heads = (sw_heads){0};
}

int sw_strand_successors(const sw_pieces *pieces, const sw_heads *heads, uint32_t strand, uint32_t successors[4]) {
    const sw_kmer tail = sw_strand_tail(pieces, strand, heads->length);
    uint32_t by_base[4] = {SW_NONE, SW_NONE, SW_NONE, SW_NONE};
    sw_slot_search search = sw_slots_aim(&heads->slots, tail);
    for (uint32_t other; (other = sw_slots_next(&heads->slots, &search)) != SW_NONE;) {
        const sw_kmer head = sw_strand_head(pieces, other, heads->length + 1);
        if ((head & sw_kmer_mask(heads->length)) == tail && !pieces->list.at[other / 2].dropped)
            by_base[head >> 2 * heads->length] = other;
    }
    int count = 0;
    for (int base = 0; base < 4; base++)
        if (by_base[base] != SW_NONE) successors[count++] = by_base[base];
    return count;
}

void sw_prefetch_successors(const sw_pieces *pieces, const sw_heads *heads, uint32_t first, uint32_t count) {
    sw_slot_search searches[SW_SLOTS_AT_A_TIME];
    uint32_t likely[4 * SW_SLOTS_AT_A_TIME], found = 0;
    for (uint32_t i = 0; i < count; i++) __builtin_prefetch(sw_strand_address(pieces, (first + i) ^ 1));
    for (uint32_t i = 0; i < count; i++)
        searches[i] = sw_slots_aim(&heads->slots, sw_strand_tail(pieces, first + i, heads->length));
    for (uint32_t i = 0; i < count; i++)
        while (found < SW_COUNT_OF(likely) && (likely[found] = sw_slots_next(&heads->slots, searches + i)) != SW_NONE)
            found++;
    for (uint32_t i = 0; i < found; i++) __builtin_prefetch(pieces->list.at + likely[i] / 2);
    for (uint32_t i = 0; i < found; i++) __builtin_prefetch(sw_strand_address(pieces, likely[i]));
}
