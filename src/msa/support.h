/* Consistency without its cubic cost. The support for aligning column a of one set of units with column b of another
 * is the sum, over each column z of every unit, of the chances that z goes with a and that it goes with b. So a set
 * keeps one sparse matrix, from all those z to its own columns, and two sets are joined by one product and one sum. */
#ifndef SW_MSA_SUPPORT_H
#define SW_MSA_SUPPORT_H

#include "msa/chances.h"

/* Starts zeroed, and can be reused. These functions return false when out of memory. Row z counts weights[z] times. */
typedef struct {
    SW_ARRAY(float) sums;
    sw_chances transposed, product;
} sw_support_memory;

void sw_support_memory_free(sw_support_memory *memory);

/* Sets memory->product, with a row for each of a's columns. */
bool sw_support_multiply(sw_support_memory *memory, const sw_chances *a, const sw_chances *b, const float *weights);

/* A term of a sum: a matrix times `share`, with column c moved to places[c]. */
typedef struct {
    const sw_chances *matrix;
    const uint32_t *places;
    float share;
} sw_support_term;

/* Sets `sum`, leaving out what is too small to matter, and *agreement: the support for all the pairs of the two
 * matrices' columns that share a place. */
bool sw_support_add(sw_support_memory *memory, const sw_support_term terms[2], const float *weights, size_t columns,
                    sw_chances *sum, double *agreement);

#endif
