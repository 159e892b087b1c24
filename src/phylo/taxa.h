/* Named taxa and the distances between them, from an alignment or a matrix. */
#ifndef SW_PHYLO_TAXA_H
#define SW_PHYLO_TAXA_H

#include "io/source.h"
#include "phylo/join.h"
#include "phylo/packed.h"

#include <swathe/tree.h>

/* Starts zeroed; release it with sw_taxa_free. At first a saturated pair is INFINITY, and an unknown one NAN. */
typedef struct {
    swathe_row *rows; /* just their names, which are owned */
    sw_triangle distances;
} sw_taxa;

/* The errors of all these are just the reason, for the caller to say where. */
swathe_status sw_taxa_init(sw_taxa *taxa, size_t count, swathe_error *err);
void sw_taxa_free(sw_taxa *taxa);

swathe_status sw_taxa_name(sw_taxa *taxa, size_t row, const char *name, size_t length, swathe_error *err);
swathe_status sw_taxa_check_names(const sw_taxa *taxa, swathe_error *err);

/* Takes and checks the first `count` values of a matrix's row. A row of a square is checked against those above it. */
swathe_status sw_taxa_set_row(sw_taxa *taxa, size_t row, const double *values, size_t count, bool square,
                              swathe_error *err);

/* Whether the source starts as a PHYLIP matrix does: with a lone number. */
swathe_status sw_is_matrix(sw_source *source, bool *is, swathe_error *err);
swathe_status sw_taxa_read(sw_source *source, const swathe_observer *observer, sw_taxa *taxa, swathe_error *err);

swathe_status sw_fill_distances(const sw_packed_alignment *packed, int threads, const swathe_observer *observer,
                                sw_triangle *distances, swathe_error *err);

typedef struct {
    size_t saturated, unknown;
    size_t first_saturated[2];
} sw_holes;

/* Makes every distance finite, and says what was not. False when out of memory. */
bool sw_fill_holes(sw_triangle *distances, sw_holes *holes);

/* Sets chosen[i] for each taxon that is named. */
swathe_status sw_taxa_choose(const sw_taxa *taxa, swathe_taxa wanted, bool *chosen, swathe_error *err);

#endif
