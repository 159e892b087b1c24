/* Merges sorted runs of entries, each in memory or in a file. */
#ifndef SW_IO_SORT_RUNS_H
#define SW_IO_SORT_RUNS_H

#include "base/array.h"
#include "io/sort/entry.h"

#include <swathe/core.h>

typedef struct {
    const sw_sort_handle *handles; /* in memory: those still to come, and how many */
    size_t handle_count;
    int file; /* or else in this file: the bytes still to be read */
    uint64_t offset, end;
    sw_text bytes;
    size_t used;
    const sw_sort_entry *front;
} sw_sorted_run;

typedef struct {
    sw_sort_key key;
    size_t run;
} sw_contender;

/* Starts zeroed but for the name, which stands for the files in messages. */
typedef struct {
    const char *name;
    SW_ARRAY(sw_sorted_run) runs;
    size_t read_size;
    sw_contender *tree; /* the winner, then the loser of each match of a tournament between the runs' fronts */
    bool started;
} sw_run_merger;

/* The runs in files share `memory` for reading. */
swathe_status sw_runs_start(sw_run_merger *merger, uint64_t memory, swathe_error *err);

/* As sw_sorter_next. */
swathe_status sw_runs_next(sw_run_merger *merger, const sw_sort_entry **entry, swathe_error *err);
void sw_runs_free(sw_run_merger *merger);

#endif
