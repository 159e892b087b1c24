/* A hash table of numbers that stand for keys kept elsewhere. The bits of a slot that the number does not need hold
 * part of the hash, so that few keys have to be fetched in vain. Any number of threads may add at once, or look up. */
#ifndef SW_KMER_SLOTS_H
#define SW_KMER_SLOTS_H

#include "kmer/kmer.h"

enum { SW_SLOTS_AT_A_TIME = 64 };
#define SW_NONE UINT32_MAX

typedef struct {
    uint32_t *at; /* the owner's, zeroed */
    uint64_t count;
    uint32_t number_mask;
} sw_slots;

/* For `entries` numbers below `bound`, which is below SW_NONE. */
static inline sw_slots sw_slots_plan(uint64_t entries, uint32_t bound, unsigned percent_full) {
    return (sw_slots){NULL, entries * 100 / percent_full + 2, UINT32_MAX >> __builtin_clz(bound | 1)};
}

static inline size_t sw_slots_bytes(const sw_slots *slots) { return slots->count * sizeof *slots->at; }

typedef struct {
    uint32_t *slot;
    uint32_t tag;
} sw_slot_search;

/* Also prefetches the first slot. */
static inline sw_slot_search sw_slots_aim(const sw_slots *slots, sw_kmer key) {
    const uint64_t hash = sw_kmer_hash(key);
    uint32_t *slot = slots->at + (uint64_t)((sw_kmer)hash * slots->count >> 64);
    __builtin_prefetch(slot);
    return (sw_slot_search){slot, (uint32_t)hash & ~slots->number_mask};
}

static inline uint32_t *sw_slot_after(const sw_slots *slots, uint32_t *slot) {
    return slot + 1 == slots->at + slots->count ? slots->at : slot + 1;
}

static inline void sw_slots_add(const sw_slots *slots, sw_slot_search search, uint32_t number) {
    for (uint32_t *slot = search.slot;; slot = sw_slot_after(slots, slot))
        if (!__atomic_load_n(slot, __ATOMIC_RELAXED) &&
            __sync_bool_compare_and_swap(slot, 0, search.tag | (number + 1)))
            return;
}

/* The next number that may be the key's, or SW_NONE. */
static inline uint32_t sw_slots_next(const sw_slots *slots, sw_slot_search *search) {
    for (uint32_t held; (held = *search->slot);) {
        search->slot = sw_slot_after(slots, search->slot);
        if ((held ^ search->tag) <= slots->number_mask) return (held ^ search->tag) - 1;
    }
    return SW_NONE;
}

#endif
