/* Distances between sequences: in the family's alignment if it has one yet, and else without. */
#ifndef SW_MSA_DISTANCES_H
#define SW_MSA_DISTANCES_H

#include "msa/family.h"

/* Which of the family's sequences. Neighbours should be of like length. */
typedef struct {
    const uint32_t *at;
    size_t count;
} sw_members;

/* Sets the distance of each of `others` to each of `members`, in cells[other * members.count + member]. If the two
 * lists are one, `cells` is that of an sw_triangle. */
swathe_status sw_measure_distances(sw_family *family, sw_members members, sw_members others, float *cells);

#endif
