/* The standard letters in alphabetical order, as tables and motifs list them, and their background frequencies. */
#ifndef SW_PROFILE_BACKGROUND_H
#define SW_PROFILE_BACKGROUND_H

#include <swathe/columns.h>

static inline const char *sw_sorted_letters(bool nucleotide) { return nucleotide ? "ACGT" : "ACDEFGHIKLMNPQRSTVWY"; }

/* Gives each byte its letter's place in that order, in either case and with U as T; any other byte gets `none`. */
void sw_sorted_codes(bool nucleotide, uint8_t none, uint8_t codes[256]);

/* Counts each letter in all the rows, and returns how many letters there are. */
size_t sw_tally_letters(const swathe_alignment *alignment, double *counts);

/* Reads "uniform", "natural" or a list, as swathe_columns_options has them. */
swathe_status sw_background_parse(const char *text, bool nucleotide, double *background, swathe_error *err);

/* Scales weights to add up to 1, unless they are all 0. Returns what they added up to. */
double sw_normalise(double *weights, size_t count);

#endif
