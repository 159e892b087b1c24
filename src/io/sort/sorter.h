/* Sorts any number of entries within a memory budget. Each thread fills a buffer of its own, and when that is full
 * writes it in order to a temporary file as a run; the runs are merged as they are read back. The files have no names,
 * so they vanish however the process ends. */
#ifndef SW_IO_SORT_SORTER_H
#define SW_IO_SORT_SORTER_H

#include "io/sort/entry.h"

#include <swathe/core.h>

typedef struct sw_sorter sw_sorter;

/* *out is set even on failure, and must be freed. */
swathe_status sw_sorter_new(uint64_t memory, int workers, const char *folder, sw_sorter **out, swathe_error *err);
void sw_sorter_free(sw_sorter *sorter);

/* Sets *content to `size` bytes for the caller to fill at once. Different workers may add at the same time. */
swathe_status sw_sorter_add(sw_sorter *sorter, int worker, sw_sort_key key, size_t size, void **content,
                            swathe_error *err);

/* Ends the adding. */
swathe_status sw_sorter_finish(sw_sorter *sorter, swathe_error *err);

/* Sets *entry to the next in order, which lasts until the next call, or to NULL at the end. Entries with equal keys
 * come in any order. */
swathe_status sw_sorter_next(sw_sorter *sorter, const sw_sort_entry **entry, swathe_error *err);

#endif
