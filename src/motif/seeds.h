/* Models to start from. Each function fills at most `most`, the most promising first, and returns how many. */
#ifndef SW_MOTIF_SEEDS_H
#define SW_MOTIF_SEEDS_H

#include "motif/fit.h"

/* The letters that windows are tried against. A larger text is sampled. */
enum { SW_SEED_SAMPLE = 1 << 17 };

/* Windows of the text that have close copies in many other sequences. */
size_t sw_seed_by_windows(sw_motif_fitter *fitter, size_t width, sw_motif_model *models, size_t most);

/* The words of DNA that most exceed their expected number. These show a motif that is too rare for the sample. */
size_t sw_seed_by_words(sw_motif_fitter *fitter, size_t width, sw_motif_model *models, size_t most);

#endif
