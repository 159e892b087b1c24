/* The guide tree cut into units: single sequences in a small family, and progressively aligned groups in a large one.
 * The columns of all units are numbered in a row. */
#ifndef SW_MSA_UNITS_H
#define SW_MSA_UNITS_H

#include "msa/guide.h"
#include "phylo/join.h"

enum { SW_MOST_UNITS = 64 };

typedef struct {
    sw_family *family;
    sw_guide guide;
    size_t count, starts[SW_MOST_UNITS + 1]; /* unit u has the columns from starts[u] up to starts[u + 1] */
    sw_guide_node *nodes[SW_MOST_UNITS];
    float weights[SW_MOST_UNITS], *column_weights;
    sw_chances *pairs;            /* [u * count + v] for u below v: from the columns of u to those of v */
    sw_join joins[SW_MOST_UNITS]; /* the tree that those chances give */
} sw_units;

size_t sw_affordable_units(const sw_family *family);

/* Release them with sw_units_free, even after a failure. */
swathe_status sw_units_init(sw_units *units, sw_family *family);
void sw_units_free(sw_units *units);

/* The chances from every column to those of unit u. False when out of memory. */
bool sw_unit_support(const sw_units *units, size_t u, sw_chances *support);

/* Sets the family's alignment, from the place of each column. */
void sw_units_place(sw_units *units, const uint32_t *places);

#endif
