/* Iterated search (Altschul and others 1997): a query's hits become its profile for the next round. */
#ifndef SW_SEARCH_ITERATE_H
#define SW_SEARCH_ITERATE_H

#include "search/hits.h"

/* Takes one query's sorted hits. It gets a new profile from those within the inclusion E-value or, if these are with
 * the same targets as last time, is marked finished. False when out of memory. */
bool sw_update_profile(sw_queries *queries, const sw_scoring *scoring, sw_frame *frame, const sw_found *hits,
                       size_t count);

#endif
