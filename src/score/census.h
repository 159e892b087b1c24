/* Tells DNA from protein. */
#ifndef SW_SCORE_CENSUS_H
#define SW_SCORE_CENSUS_H

#include "io/reader.h"

/* Starts zeroed. */
typedef struct {
    size_t letters, bases, iupac; /* of A to Z: all; A, C, G, T, U and N; any nucleotide code */
    unsigned seen;                /* the bases that occur, as sw_iupac_bases gives them */
} sw_census;

void sw_census_add(sw_census *census, const char *letters, size_t length);
sw_census sw_census_of_batch(const sw_batch *batch); /* of its first letters */
bool sw_census_is_dna(sw_census census);

/* Refuses letters that are clearly of the other kind. `err` holds just the reason, for the caller to say where. */
swathe_status sw_census_check(sw_census census, bool dna, swathe_error *err);

#endif
