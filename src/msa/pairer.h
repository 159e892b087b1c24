/* The chances that the columns of two groups are aligned. */
#ifndef SW_MSA_PAIRER_H
#define SW_MSA_PAIRER_H

#include "msa/chain.h"
#include "msa/group.h"

/* One thread's memory. Starts zeroed but for the first two. Its functions return false when out of memory. */
typedef struct {
    const sw_msa_model *model;
    const sw_posterior_kernels *kernels;
    sw_side sides[2];
    const sw_side *striped_side; /* what `striped` holds, if a whole side */
    SW_ARRAY(float) striped, memory;
    sw_chances chances;
    sw_chain chain;
} sw_pairer;

void sw_pairer_free(sw_pairer *pairer);

/* Sets pairer->chances. Calls in a row with the same `columns` are faster; it must not change between them. */
bool sw_find_chances(sw_pairer *pairer, const sw_side *rows, const sw_side *columns);

/* Aligns two groups: sets the place of each one's columns, and the number of places. */
bool sw_align_groups(sw_pairer *pairer, const sw_group *const groups[2], uint32_t *const places[2], size_t *length);

#endif
