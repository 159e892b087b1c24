/* Chooses the places of a template: the pair, or the two apart, that cost least. */
#ifndef SW_MAP_PAIR_H
#define SW_MAP_PAIR_H

#include "map/circle.h"

/* Sets each read's `chosen`, each place's `joint`, and the template's `total`, `paired` and `distance`.
 * False when out of memory. */
bool sw_choose_places(swathe_mapper *mapper, sw_template *t);

/* Sets the distance of two places of mates, if they lie on opposite strands of one contig. */
static inline bool sw_distance_between(const sw_setup *setup, const sw_template *t, const sw_place *first,
                                       const sw_place *second, int64_t *distance) {
    *distance = sw_five_prime(t->reads + 1, second) - sw_five_prime(t->reads, first);
    if (first->segment != second->segment) {
        if (first->segment->contig != second->segment->contig) return false;
        *distance += (int64_t)(second->segment->offset - second->segment->begin) -
                     (int64_t)(first->segment->offset - first->segment->begin);
    }
    if (first->reverse) *distance = -*distance;
    if (sw_contig_is(setup, first->segment->contig, SWATHE_CONTIG_CIRCULAR)) {
        /* Of the ways round, the one nearest the usual distance. */
        const int64_t length = (int64_t)setup->reference->contigs[first->segment->contig].length,
                      off = *distance - setup->insert.median;
        if (2 * llabs(off) > length) *distance += off < 0 ? length : -length;
    }
    return first->reverse != second->reverse;
}

static inline bool sw_is_proper(const sw_insert_model *insert, int64_t distance) {
    return distance >= insert->least && distance <= insert->most;
}

#endif
