/* What the sorter holds, and how it orders a buffer of that. */
#ifndef SW_IO_SORT_ENTRY_H
#define SW_IO_SORT_ENTRY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* No key has every bit set. */
typedef struct __attribute__((packed)) {
    uint64_t major, minor;
} sw_sort_key;

static inline bool sw_key_precedes(sw_sort_key a, sw_sort_key b) {
    return (a.major < b.major) | ((a.major == b.major) & (a.minor < b.minor));
}

typedef struct __attribute__((packed, may_alias)) {
    sw_sort_key key;
    uint32_t size;
    char content[];
} sw_sort_entry;

static inline size_t sw_entry_bytes(const sw_sort_entry *entry) { return sizeof *entry + entry->size; }

/* Stands for an entry while it is sorted. */
typedef struct {
    uint64_t key; /* at first the entry's major key */
    const sw_sort_entry *entry;
} sw_sort_handle;

/* Orders the handles by their entries' keys. `spare` has room for as many. */
void sw_sort_handles(sw_sort_handle *handles, sw_sort_handle *spare, size_t count);

/* Starts to load an entry that will soon be copied. */
static inline void sw_prefetch_entry(const sw_sort_entry *entry) {
    for (size_t at = 0; at < 384; at += 64) __builtin_prefetch((const char *)entry + at);
}

#endif
