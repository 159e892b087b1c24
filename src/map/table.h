/* The mapper's scratch hash table, sized anew for each use. */
#ifndef SW_MAP_TABLE_H
#define SW_MAP_TABLE_H

#include "map/state.h"

/* Empties it, with room for `count` keys. False when out of memory. */
static inline bool sw_hash_table_clear(sw_hash_table *table, size_t count) {
    table->shift = (unsigned)__builtin_clzll(count | 2) - 2;
    size_t size = (size_t)1 << (64 - table->shift);
    if (size > table->slots.count || ++table->stamp == 0) {
        table->slots.count = SW_MAX(size, table->slots.count);
        if (!sw_reserve(&table->slots, table->slots.count)) return table->slots.count = 0, false;
        memset(table->slots.at, 0, table->slots.count * sizeof *table->slots.at);
        table->stamp = 1;
    }
    return true;
}

/* The key's slot, or the empty one where it belongs. */
static inline sw_slot *sw_hash_table_find(const sw_hash_table *table, uint64_t key) {
    size_t at = key * 0x9e3779b97f4a7c15 >> table->shift;
    while (table->slots.at[at].stamp == table->stamp && table->slots.at[at].key != key)
        at = (at + 1) & UINT64_MAX >> table->shift;
    return table->slots.at + at;
}

static inline bool sw_hash_table_holds(const sw_hash_table *table, const sw_slot *slot) {
    return slot->stamp == table->stamp;
}

/* Adds the key, with a value, and returns the value that it had before, or -1. */
static inline int32_t sw_hash_table_put(sw_hash_table *table, uint64_t key, int32_t value) {
    sw_slot *slot = sw_hash_table_find(table, key);
    int32_t before = sw_hash_table_holds(table, slot) ? slot->value : -1;
    *slot = (sw_slot){key, table->stamp, value};
    return before;
}

#endif
