/* Synonymous and nonsynonymous distances between aligned coding sequences (Nei and Gojobori 1986). Any number of calls
 * may run at once, and all borrow their arguments only for the call. */
#ifndef SWATHE_DNDS_H
#define SWATHE_DNDS_H

#include <swathe/alignment.h>

/** All zero gives the defaults. */
typedef struct {
    int genetic_code; /**< NCBI's number; 0 is the standard code. */
    /** Count a change to a stop codon among the nonsynonymous sites. Otherwise it is left out, as PAML does. */
    bool stops_are_nonsynonymous;
    bool complete_deletion; /**< Drop a codon that any row, not just one of the pair, lacks or has ambiguous. */
    size_t window, step;    /**< For the table, in codons. A window of 0 is the whole, and a step of 0 the window. */
    int threads;            /**< 0 for all that the process may use. */
    swathe_observer observer;
} swathe_dnds_options;

/** One kind of change. The distance is Jukes and Cantor's: INFINITY if saturated, and NAN without sites. */
typedef struct {
    double sites, changes, proportion, distance;
} swathe_codon_changes;

typedef struct {
    size_t codons; /**< Those that are whole and unambiguous in both rows. A final stop is not one. */
    swathe_codon_changes synonymous, nonsynonymous;
    double ratio; /**< dN/dS; NAN unless both are finite and dS is above 0. */
} swathe_dnds;

/** Compares every pair over the whole alignment. `out` has room for count * (count - 1) / 2, and gets rows 0 and 1,
 *  0 and 2, and so on.
 *  @return SWATHE_OK, SWATHE_ERR_ARGUMENT, SWATHE_ERR_MEMORY, SWATHE_ERR_CANCELLED, or SWATHE_ERR_FORMAT for proteins,
 *  a single row or a broken reading frame: a gap within a codon, an early stop, or columns that are no multiple of 3.
 */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_dnds_pairs(const swathe_alignment *alignment,
                                                             const swathe_dnds_options *options, swathe_dnds *out,
                                                             swathe_error *err);

/** Writes a table with a row for each pair and window. NULL or "-" is standard output; a file appears whole or not at
 *  all. @return As above, or SWATHE_ERR_IO. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_dnds_write(const swathe_alignment *alignment,
                                                             const swathe_dnds_options *options, const char *path,
                                                             swathe_error *err);

#endif
