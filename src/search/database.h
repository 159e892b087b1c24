/* Passes over the database, which streams through the pipeline in blocks. */
#ifndef SW_SEARCH_DATABASE_H
#define SW_SEARCH_DATABASE_H

#include "io/database.h"
#include "search/hits.h"

/* Appends, sorted, the unfinished queries' hits up to `evalue`, whose rates are then E-values. With `anchored` they
 * start at the pattern. */
swathe_status sw_database_search(sw_database *database, const sw_scoring *scoring, const sw_queries *queries,
                                 bool anchored, double evalue, sw_found_list *found, swathe_error *err);

#endif
