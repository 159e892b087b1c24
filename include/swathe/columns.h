/* What an alignment's columns hold: frequencies, conservation, covariation and logos. Any number of calls may run at
 * once, and all borrow their arguments only for the call. Each may return SWATHE_ERR_MEMORY. One that writes may return
 * SWATHE_ERR_IO: its path is standard output if NULL or "-", and a file appears whole or not at all. */
#ifndef SWATHE_COLUMNS_H
#define SWATHE_COLUMNS_H

#include <swathe/alignment.h>

enum { SWATHE_MOST_LETTERS = 20, SWATHE_MOST_COVARYING = 30000, SWATHE_MOST_LOGO_COLUMNS = 100000 };

typedef struct {
    double frequencies[SWATHE_MOST_LETTERS]; /**< They add up to 1, unless the column has no standard letter. */
    double occupancy;                        /**< The share of rows that have one. */
} swathe_column;

typedef struct {
    const char *letters; /**< Those that the frequencies are of: "ACGT", "ACGU", or the amino acids from A to Y. */
    double background[SWATHE_MOST_LETTERS];
    swathe_column *columns;
    size_t count;
    size_t first; /**< The first column's number, from 1. */
} swathe_column_profile;

/** All zero gives plain frequencies of every column, against a uniform background. */
typedef struct {
    /** NULL, "uniform", "natural" (for proteins, Robinson and Robinson's), "input" (the alignment's own), or the
     *  letters' frequencies in alphabetical order with commas between. */
    const char *background;
    bool weigh_rows;     /**< Discount rows that are alike, by Henikoff and Henikoff's weights. */
    double pseudocounts; /**< Rows' worth of the background to add to each column that has a letter. */
    size_t first, last;  /**< Just these columns, from 1; 0 for that end of the alignment. */
    size_t least_block;  /**< The fewest columns of a block that is reported. */
    int threads;         /**< 0 for all that the process may use. Results never depend on it. */
    swathe_observer observer;
} swathe_columns_options;

/** The caller releases *out with free(); on failure it is NULL. @return SWATHE_OK or SWATHE_ERR_ARGUMENT. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_columns_profile(const swathe_alignment *alignment,
                                                                  const swathe_columns_options *options,
                                                                  swathe_column_profile **out, swathe_error *err);

/** A column's most frequent letter, the first of equals; '-' if it has none. `column` counts from 0. */
SWATHE_API char swathe_columns_consensus(const swathe_column_profile *profile, size_t column);

/** Draws a sequence logo in SVG. @return SWATHE_OK or SWATHE_ERR_LIMIT. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_columns_logo(const swathe_column_profile *profile, const char *path,
                                                               swathe_error *err);

/** Fills two square matrices, of which either may be NULL, with a row for each chosen column: the mutual information of
 *  each pair, and the same less its average product (Dunn, Wahl and Gloor 2008). Their diagonals are 0.
 *  @return SWATHE_OK, SWATHE_ERR_ARGUMENT, SWATHE_ERR_LIMIT or SWATHE_ERR_CANCELLED. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_columns_covariation(const swathe_alignment *alignment,
                                                                      const swathe_columns_options *options,
                                                                      double *information, double *corrected,
                                                                      swathe_error *err);

typedef enum {
    SWATHE_COLUMNS_TABLE = 0, /**< Each column's consensus, entropy, relative entropy and frequencies. */
    SWATHE_COLUMNS_CONSENSUS, /**< As FASTA, without the columns that most rows lack. */
    SWATHE_COLUMNS_BLOCKS,    /**< The runs of columns without any gap. */
    SWATHE_COLUMNS_COVARIATION
} swathe_columns_report;

/** @return SWATHE_OK, SWATHE_ERR_ARGUMENT, SWATHE_ERR_LIMIT or SWATHE_ERR_CANCELLED. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_columns_write(const swathe_alignment *alignment,
                                                                const swathe_columns_options *options,
                                                                swathe_columns_report report, const char *path,
                                                                swathe_error *err);

/** Writes the KL and Bhattacharyya distances between each column of one profile and the same of another.
 *  @return SWATHE_OK, or SWATHE_ERR_FORMAT if they differ in length or alphabet. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_columns_compare(const swathe_column_profile *profile,
                                                                  const swathe_column_profile *other, const char *path,
                                                                  swathe_error *err);

#endif
