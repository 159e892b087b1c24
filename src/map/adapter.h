/* Adapter read-through. When a fragment is shorter than its reads, each runs on into adapter. Once that is seen, the
 * reads are shortened, so that the adapter weighs in nothing and is soft-clipped to the base. */
#ifndef SW_MAP_ADAPTER_H
#define SW_MAP_ADAPTER_H

#include "map/relations.h"

/* For a template whose chosen places are a pair. Returns whether it shortened the reads; places must then be chosen
 * again. */
bool sw_trim_adapters(swathe_mapper *mapper, sw_template *t);

/* Whether it is worth asking: the reads reach about as far as the fragment, and do not both match to their ends. */
static inline bool sw_may_have_adapters(const sw_template *t) {
    enum { LONGEST_INDEL = 50 };
    const sw_read *first = t->reads, *second = t->reads + 1;
    return t->distance > 0 && t->distance < SW_MIN(first->length, second->length) + LONGEST_INDEL && !first->trimmed &&
           !second->trimmed && first->places[first->chosen].loss + second->places[second->chosen].loss;
}

#endif
