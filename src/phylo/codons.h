/* An alignment as codons, and what each pair of codons adds to Nei and Gojobori's counts. */
#ifndef SW_PHYLO_CODONS_H
#define SW_PHYLO_CODONS_H

#include <swathe/dnds.h>

enum { SW_CODONS = 64, SW_NO_CODON = SW_CODONS };

/* Changes are averaged over 1 to 6 orders, so they are whole in these parts. */
enum { SW_CHANGE_PARTS = 60 };

typedef struct {
    /* Of the changes of one base in either codon: those that keep the amino acid, and all that count. */
    uint8_t silent_neighbours, neighbours;
    uint8_t silent_parts, other_parts; /* of the changes from one codon to the other */
} sw_codon_pair;

typedef struct {
    sw_codon_pair pairs[SW_CODONS + 1][SW_CODONS + 1]; /* zero with SW_NO_CODON */
    size_t length;                                     /* of a row */
    uint8_t rows[];
} sw_codons;

/* Checks the reading frames. The caller frees *out, also after a failure. */
swathe_status sw_codons_read(const swathe_alignment *alignment, const swathe_dnds_options *options, sw_codons **out,
                             swathe_error *err);

#endif
