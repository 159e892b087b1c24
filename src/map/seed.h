/* Cuts reads into pieces that are rare in the reference, and turns those into hits.
 * Once every hit of a piece has been tried, any place not yet seen must differ from the read there. Over pieces that do
 * not overlap, those costs add up to a bound. */
#ifndef SW_MAP_SEED_H
#define SW_MAP_SEED_H

#include "map/relations.h"

typedef struct {
    bool glance;       /* seeks a single rare piece in the template */
    bool backwards;    /* from the 3' end */
    bool through_junk; /* pieces may start on bases that are likely wrong */
    int32_t stride;    /* between the starts of overlapping pieces; 0 for pieces that do not overlap */
    int32_t growth;    /* if not 0, a piece is given up this far past the shortest length */
    uint32_t rare;     /* a piece grows until it has no more hits than this */
    uint32_t followed; /* one that cannot grow further is still followed in full up to this many, */
    uint32_t sampled;  /* and beyond that this many of its hits are tried */
} sw_seeding;

/* Starts a search of the read's bases from `begin` to `end`, counted from the 5' end. False when out of memory, as for
 * the next. */
bool sw_seed_read(swathe_mapper *mapper, const sw_seeding *plan, sw_template *t, int mate, int32_t begin, int32_t end);

bool sw_seed_glance(swathe_mapper *mapper, const sw_seeding *plan, sw_template *t);

/* Finishes the searches that were started, and leaves their `rows` and `hits` to be located. */
bool sw_find_hits(swathe_mapper *mapper, const sw_seeding *plan);

/* The first offset from the 5' end where `span` bases in a row are not junk; -1 if there is none. */
int32_t sw_first_sound_offset(const sw_setup *setup, const sw_read *read, int32_t span);

#endif
