/* Profiles as text. docs/search.md has the format. */
#ifndef SW_SEARCH_SAVED_H
#define SW_SEARCH_SAVED_H

#include "search/queries.h"

/* Appends the scores that the frame searches with. False when out of memory. */
bool sw_put_profile(const sw_scoring *scoring, const sw_frame *frame, sw_text *out);

/* Adds a query for each profile in the file. */
swathe_status sw_read_profiles(const char *path, const sw_scoring *scoring, sw_queries *queries, swathe_error *err);

#endif
