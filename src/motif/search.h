/* The search for the best motif that is left in a text. */
#ifndef SW_MOTIF_SEARCH_H
#define SW_MOTIF_SEARCH_H

#include "motif/fit.h"

/* By EM or Gibbs sampling. Leaves its sites in the fitter: none if there is no room for a motif. */
void sw_search_matrix(sw_motif_fitter *fitter, sw_motif_model *best);

/* Keeps, of the fitter's sites, those that are more likely than not. */
void sw_choose_sites(sw_motif_fitter *fitter, size_t width);

/* Hides from later searches the fitter's sites, and any further ones that the model has in the same sequences. */
void sw_hide_sites(sw_motif_fitter *fitter, const sw_motif_model *model);

#endif
