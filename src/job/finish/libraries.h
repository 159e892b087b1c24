/* The libraries of a header's read groups, and how much duplication each shows. */
#ifndef SW_JOB_FINISH_LIBRARIES_H
#define SW_JOB_FINISH_LIBRARIES_H

#include "io/bam.h"
#include "job/header_text.h"

#include <swathe/core.h>

enum { SW_MOST_LIBRARIES = 4096 };

typedef struct {
    sw_span name;
    uint64_t reads[2], duplicates[2]; /* without a mapped mate, and with one */
} sw_library;

/* Starts zeroed. The first library is that of reads with no group, or a group with no LB. */
typedef struct {
    SW_ARRAY(sw_library) list;
    void *by_group; /* a table from ID to number */
} sw_libraries;

/* `header` must outlive them. */
swathe_status sw_libraries_read(sw_libraries *libraries, const char *header, swathe_error *err);
size_t sw_library_of(const sw_libraries *libraries, const sw_bam *record);

/* Appends a row for each library that has reads. False when out of memory. */
bool sw_libraries_tabulate(const sw_libraries *libraries, sw_text *table);
void sw_libraries_free(sw_libraries *libraries);

#endif
