/* Long tables whose parts take time to work out: the parts are made on many threads, and written in order. */
#ifndef SW_IO_TABLE_H
#define SW_IO_TABLE_H

#include "base/array.h"

#include <swathe/core.h>

typedef struct {
    const char *path;   /* as for sw_output_open */
    const char *header; /* written first */
    size_t parts;
    size_t part_size; /* about how many bytes each has */
    /* Appends a part's lines, from any thread. False when out of memory. */
    bool (*put_part)(void *context, size_t part, sw_text *text);
    void *context;
    int threads; /* 0 for all */
    const swathe_observer *observer;
} sw_table;

swathe_status sw_table_write(const sw_table *table, swathe_error *err);

/* The room that one of the cells below needs. */
enum { SW_CELL_ROOM = 32 };

/* A number to six decimals. Infinity is "saturated", and NaN is "NA". Returns its end. */
char *sw_put_measure(char *to, double value);

/* These append a tab and a cell for each value. False when out of memory. */
bool sw_append_measures(sw_text *text, const double *values, size_t count);
bool sw_append_counts(sw_text *text, const uint64_t *values, size_t count);

/* Appends users' text, with a space for each tab, so that it stays one cell. */
bool sw_append_name(sw_text *text, const char *name);

#endif
