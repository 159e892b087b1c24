/* The letters that stand for sets of bases. */
#ifndef SW_SCORE_IUPAC_H
#define SW_SCORE_IUPAC_H

/* The bases that an IUPAC code stands for, with A, C, G and T as bits 0 to 3; 0 for any other character. */
unsigned sw_iupac_bases(char code);

/* The IUPAC code of the opposite strand; any other character is returned as it is. */
char sw_iupac_complement(char code);

/* The code of one or more bases. */
char sw_iupac_code(unsigned bases);

#endif
