/* A loop over the rows of a triangle, on many threads, that reports its progress. */
#ifndef SW_BASE_TRIANGLE_ROWS_H
#define SW_BASE_TRIANGLE_ROWS_H

#include <swathe/core.h>

typedef struct {
    size_t count;
    bool (*work)(void *context, size_t row); /* false when out of memory */
    void *context;
    int threads;                     /* 0 for all */
    const swathe_observer *observer; /* may be NULL */
} sw_triangle_rows;

swathe_status sw_for_triangle_rows(const sw_triangle_rows *rows, swathe_error *err);

#endif
