/* Trees from distances. Any number of calls may run at once, and all borrow their arguments only for the call. */
#ifndef SWATHE_TREE_H
#define SWATHE_TREE_H

#include <swathe/distance.h>

enum { SWATHE_MOST_TAXA = 200000 };

typedef enum { SWATHE_TREE_NJ = 0, SWATHE_TREE_UPGMA } swathe_tree_method;

/** Each is a taxon's name, the first word of just one name, or several of those with commas between. */
typedef struct {
    const char *const *names;
    size_t count;
} swathe_taxa;

/** All zero gives an unrooted neighbour-joining tree. */
typedef struct {
    swathe_tree_method method;
    swathe_distance_options distance; /**< Only its threads and observer apply to a matrix. */
    bool estimate_saturated;          /**< Go on even if over 1% of the pairs are saturated. */
    bool no_negative;                 /**< Shorten no branch below 0. */
    int bootstrap;                    /**< Replicates; they need an alignment. */
    uint64_t seed;
    bool midpoint;        /**< Root a neighbour-joining tree halfway along its longest path, */
    swathe_taxa outgroup; /**< or on the branch between these and the rest. */
    /** If any, the tree is dated under a strict clock, so that their last common ancestor has this age. A tree without
     * a root gets one at its midpoint. */
    swathe_taxa calibration;
    double age;
} swathe_tree_options;

typedef struct {
    const char *name; /**< NULL unless it is a leaf. */
    size_t parent;    /**< The top node is its own. */
    double length;    /**< Of the branch above; in a dated tree, its time. */
    double support;   /**< The share of replicates with that branch, from 0 to 1; else NAN. */
    double age;       /**< NAN unless the tree is dated. */
} swathe_tree_node;

/** Each function that makes one sets *out, which owns its strings and is released with swathe_tree_free(). On failure
 *  *out is NULL. All may return SWATHE_ERR_ARGUMENT, SWATHE_ERR_MEMORY, SWATHE_ERR_LIMIT, SWATHE_ERR_CANCELLED, or
 *  SWATHE_ERR_FORMAT for a single taxon or too many saturated pairs. A pair without a distance gets an estimate from
 * its neighbours, and the observer a warning. */
typedef struct {
    swathe_tree_node *nodes; /**< The top first, and each node straight before its descendants. */
    size_t count, leaves;
    bool rooted; /**< If not, the top has three children. */
} swathe_tree;

SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_tree_of_alignment(const swathe_alignment *alignment,
                                                                    const swathe_tree_options *options,
                                                                    swathe_tree **out, swathe_error *err);

/** `distances` is a square, symmetric matrix, as from swathe_distances(). */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_tree_of_matrix(const double *distances, const char *const *names,
                                                                 size_t count, const swathe_tree_options *options,
                                                                 swathe_tree **out, swathe_error *err);

/** From an alignment or a PHYLIP matrix, square or lower-triangular, plain or gzipped. "-" is standard input. May also
 *  return SWATHE_ERR_IO. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_tree_of_file(const char *path, const swathe_tree_options *options,
                                                               swathe_tree **out, swathe_error *err);

/** Accepts NULL. */
SWATHE_API void swathe_tree_free(swathe_tree *tree);

/** These write Newick, a drawing in SVG, and a dated tree's table of ages. NULL or "-" is standard output; a file
 *  appears whole or not at all. @return SWATHE_OK, SWATHE_ERR_IO or SWATHE_ERR_MEMORY. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_tree_write(const swathe_tree *tree, const char *path,
                                                             swathe_error *err);
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_tree_draw(const swathe_tree *tree, const char *path,
                                                            swathe_error *err);
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_tree_write_ages(const swathe_tree *tree, const char *path,
                                                                  swathe_error *err);

#endif
