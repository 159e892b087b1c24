/* Evolutionary distances between the rows of an alignment, in changes per site. Any number of calls may run at once,
 * and all borrow their arguments only for the call. */
#ifndef SWATHE_DISTANCE_H
#define SWATHE_DISTANCE_H

#include <swathe/alignment.h>

typedef enum {
    SWATHE_MODEL_AUTO = 0, /**< K2P for DNA, and Poisson for proteins. */
    SWATHE_MODEL_P,        /**< The share of sites that differ. */
    SWATHE_MODEL_JC,       /**< Jukes and Cantor's, over 4 letters or 20. */
    SWATHE_MODEL_F81,      /**< The same with the alignment's frequencies. */
    SWATHE_MODEL_K2P,      /**< This and the next three are for DNA. */
    SWATHE_MODEL_HKY,      /**< By TN93's formula, since it has none of its own. */
    SWATHE_MODEL_TN93,
    SWATHE_MODEL_GTR,
    SWATHE_MODEL_POISSON, /**< This and the next are for proteins. */
    SWATHE_MODEL_KIMURA   /**< -ln(1 - p - 0.2 p^2), which is close to PAMs. */
} swathe_model;

/** All zero gives the defaults. */
typedef struct {
    swathe_model model;
    double gamma;     /**< The shape of a gamma distribution of rates; 0 for equal rates. */
    double invariant; /**< The share of sites that never change, below 1. */
    /** Drop a column where any row, not just one of the pair, has a gap or an ambiguous letter. */
    bool complete_deletion;
    int threads; /**< 0 for all that the process may use. Results never depend on it. */
    swathe_observer observer;
} swathe_distance_options;

/** Fills two square matrices of alignment->count rows, of which either may be NULL. A saturated pair gets INFINITY, and
 *  one without a column in common NAN.
 *  @return SWATHE_OK, SWATHE_ERR_MEMORY, SWATHE_ERR_CANCELLED, SWATHE_ERR_FORMAT if no column is left to compare, or
 *  SWATHE_ERR_ARGUMENT if the model is for the other alphabet or lacks what is asked of it: P and KIMURA take no rates,
 *  and GTR has no variance. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_distances(const swathe_alignment *alignment,
                                                            const swathe_distance_options *options, double *distances,
                                                            double *variances, swathe_error *err);

/** Writes the distances, or else their variances, as a square PHYLIP matrix, which is never held in memory. Those two
 *  kinds of pair read "saturated" and "NA". NULL or "-" is standard output; a file appears whole or not at all.
 *  @return As above, or SWATHE_ERR_IO. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_distances_write(const swathe_alignment *alignment,
                                                                  const swathe_distance_options *options,
                                                                  bool variances, const char *path, swathe_error *err);

#endif
