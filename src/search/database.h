/* Passes over the database, which streams through the pipeline in blocks. */
#ifndef SW_SEARCH_DATABASE_H
#define SW_SEARCH_DATABASE_H

#include "search/hits.h"

typedef struct {
    const char *path, *name;
    int threads;
    bool rereadable;
    size_t block_letters;
    sw_reader *reader; /* NULL between passes */
    sw_batch head;     /* the first block, until the first pass takes it */
} sw_database;

/* Reads the first block. Release it with sw_database_close, even after a failure. */
swathe_status sw_database_open(sw_database *database, const char *path, int threads, swathe_error *err);
void sw_database_close(sw_database *database);

/* Appends, sorted, the unfinished queries' hits up to `evalue`, whose rates are then E-values. With `anchored` they
 * start at the pattern. */
swathe_status sw_database_search(sw_database *database, const sw_scoring *scoring, const sw_queries *queries,
                                 bool anchored, double evalue, sw_found_list *found, swathe_error *err);

#endif
