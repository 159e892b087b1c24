/* Bounds the places of one read that have not been seen. Junk bases are left out on both sides of the comparison. */
#ifndef SW_MAP_PROOF_H
#define SW_MAP_PROOF_H

#include "map/phred.h"
#include "map/relations.h"

/* A bound holds for each unseen place, and a read in a large family of repeats has many of them. */
static inline int32_t sw_crowding(const sw_read *read) {
    return read->family > SW_SMALL_FAMILY ? 2 * sw_phred((double)SW_SMALL_FAMILY / read->family) / 3 : 0;
}

static inline int32_t sw_unseen_cost(const sw_read *read) { return sw_best_cost(read) + read->margin; }

/* Sets the read's `margin` and its open end. */
void sw_bound_unseen(swathe_mapper *mapper, const sw_template *t, sw_read *read);

static inline __attribute__((always_inline)) void sw_prefetch_phrases(const sw_setup *setup, const sw_template *t) {
    for (const sw_read *read = t->reads; read < t->reads + t->count; read++)
        if (read->best >= 0)
            __builtin_prefetch(setup->reference->phrase_ends + (read->places[read->best].diagonal >> 3) + 6);
}

/* By how much an unseen place for one piece of a split read costs more than the piece does. */
int32_t sw_piece_margin(swathe_mapper *mapper, const sw_read *read, sw_place *piece);

#endif
