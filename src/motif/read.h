/* The readers of motif files. Each goes on from the line that showed the format; `err` holds just the reason. */
#ifndef SW_MOTIF_READ_H
#define SW_MOTIF_READ_H

#include "io/lines.h"
#include "motif/motifs.h"

#define SW_BLANKS " \t"

/* What a matrix is taken to rest on if its file does not say, as in MEME's tools. */
enum { SW_USUAL_SITES = 20 };

/* Reads up to `most` numbers, none negative, and leaves *at after them and any blanks. Returns how many. */
size_t sw_read_weights(char **at, double *weights, size_t most);

/* Adds a motif that is named by the first word, with the second as its alias. NULL when out of memory. */
swathe_motif *sw_add_named_motif(swathe_motifs *motifs, const char *words, size_t width);

swathe_status sw_read_meme(sw_line_stream *lines, swathe_motifs *motifs, swathe_error *err);

bool sw_starts_prosite(const char *line);
swathe_status sw_read_prosite(sw_line_stream *lines, swathe_motifs *motifs, swathe_error *err);

/* A matrix without a header gets `name`. */
swathe_status sw_read_jaspar(sw_line_stream *lines, const char *name, swathe_motifs *motifs, swathe_error *err);

#endif
