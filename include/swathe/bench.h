/* Measuring a machine with swathe's kernels, and comparing machines. */
#ifndef SWATHE_BENCH_H
#define SWATHE_BENCH_H

#include <swathe/core.h>

/** All zero gives the defaults. Paths are only borrowed; a file appears whole or not at all. */
typedef struct {
    double seconds;    /**< To share among the cases, besides making and checking them. 0: 20. */
    int threads;       /**< The most to try. 0: as many as the process may use. */
    const char *only;  /**< If not NULL, just the cases whose names contain this. */
    const char *table; /**< Where the table goes; NULL or "-" is standard output. */
    const char *json;  /**< Where the results go for swathe_bench_compare(), or NULL. */
    swathe_observer observer;
} swathe_bench_options;

/** Checks and times every case on every tier that the CPU has, or only on the one that SWATHE_SIMD names.
 *  @return SWATHE_OK, SWATHE_ERR_ARGUMENT, _IO, _MEMORY, _CANCELLED, or _FORMAT if a kernel gave a wrong answer. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_bench_run(const swathe_bench_options *options, swathe_error *err);

/** Writes a table of several machines' JSON files to `table` (NULL is standard output), and unless `chart` is NULL,
 *  draws them there as SVG. @return SWATHE_OK, SWATHE_ERR_ARGUMENT, _IO, _FORMAT or _MEMORY. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_bench_compare(const char *const *paths, size_t count,
                                                                const char *table, const char *chart,
                                                                swathe_error *err);

#endif
