/* ALT contigs. Reads are mapped to the main assembly alone; those that also hit an ALT contig are mapped again, to
 * everything, and the two results are merged. So an ALT hit never changes a main one. */
#ifndef SW_MAP_HAPLOTYPES_H
#define SW_MAP_HAPLOTYPES_H

#include "map/relations.h"

/* Adds to a template's `main` mappings what its mappings to `all` contigs have on ALT ones. False when out of memory.
 */
bool sw_merge_haplotypes(swathe_mapper *mapper, swathe_mapping *main, const swathe_mapping *all, size_t count);

#endif
