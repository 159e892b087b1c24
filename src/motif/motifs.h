/* Putting a set of motifs together. */
#ifndef SW_MOTIF_MOTIFS_H
#define SW_MOTIF_MOTIFS_H

#include "base/array.h"

#include <swathe/motif.h>

/* Adds a motif with nothing but this name, and `width` columns of zeros. NULL when out of memory. */
swathe_motif *sw_motifs_add(swathe_motifs *motifs, const char *name, size_t length, size_t width);

/* Hands over the motifs if `status` is SWATHE_OK, and otherwise releases them. Returns it. */
swathe_status sw_motifs_finish(swathe_motifs *motifs, swathe_status status, swathe_motifs **out);

/* Each letter in upper case, as it reads on each strand. */
typedef struct {
    char of[2][256];
} sw_spelling;

sw_spelling sw_spelling_of_strands(void);

/* Writes a site's letters as they read on its strand, and returns their end. */
static inline char *sw_put_site(char *to, const sw_spelling *spelling, const char *letters, size_t length,
                                bool reverse) {
    const ptrdiff_t step = reverse ? -1 : 1;
    for (ptrdiff_t at = reverse ? (ptrdiff_t)length - 1 : 0; length--; at += step)
        *to++ = spelling->of[reverse][(uint8_t)letters[at]];
    return to;
}

#endif
