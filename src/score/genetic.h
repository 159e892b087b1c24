/* Genetic codes. */
#ifndef SW_SCORE_GENETIC_H
#define SW_SCORE_GENETIC_H

#include <swathe/core.h>

/* The amino acids of NCBI's genetic code of this number, for the codons AAA, AAC and so on to TTT. */
swathe_status sw_genetic_code(int number, char code[64], swathe_error *err);

/* X unless all the codons that three IUPAC codes stand for agree. */
char sw_translate(const char code[64], const char *codon);

#endif
