#include "map/pair.h"

#include "base/random.h"
#include "map/encode.h"
#include "map/table.h"

enum { FEW_COMBINATIONS = 48 };

/* A number that orders tied places differently for each template, so that copies of a repeat are hit evenly. */
static uint64_t lot_of(sw_template *t, const sw_place *place) {
    return sw_mix(sw_template_hash(t) + 2 * (uint64_t)place->diagonal + place->reverse);
}

/* Two readings of one locus share the lesser cost, and the one of least loss is written. */
static inline bool is_better(sw_template *t, sw_place *place, sw_place *than) {
    if (sw_same_locus(place, than) && place->loss != than->loss) {
        sw_place *winner = place->loss < than->loss ? place : than;
        winner->cost = SW_MIN(place->cost, than->cost);
        winner->hope = SW_MIN(winner->hope, winner->cost);
        return winner == place;
    }
    return place->cost != than->cost ? place->cost < than->cost : lot_of(t, place) < lot_of(t, than);
}

/* Chooses the best place that the read could have on its own, and returns its cost. */
static inline int32_t choose_alone(const sw_setup *setup, sw_template *t, sw_read *read) {
    read->chosen = -1;
    for (int32_t i = 0; i < read->place_count; i++)
        if (read->places[i].score >= setup->options.least_score &&
            (read->chosen < 0 || is_better(t, read->places + i, read->places + read->chosen)))
            read->chosen = i;
    return read->chosen < 0 ? sw_best_cost(read) : read->places[read->chosen].cost;
}

typedef struct {
    sw_place *first, *second;
    int32_t cost, distance;
} pairing;

static inline bool is_better_pair(sw_template *t, const pairing *pair, const pairing *than) {
    if (!than->first) return true;
    int32_t loss = pair->first->loss + pair->second->loss, other_loss = than->first->loss + than->second->loss;
    if (loss != other_loss && sw_same_locus(pair->first, than->first) && sw_same_locus(pair->second, than->second))
        return loss < other_loss;
    if (pair->cost != than->cost) return pair->cost < than->cost;
    return sw_mix(lot_of(t, pair->first) + (uint64_t)pair->distance) <
           sw_mix(lot_of(t, than->first) + (uint64_t)than->distance);
}

static inline void try_pair(const sw_setup *setup, sw_template *t, sw_place *first, sw_place *second, pairing *best) {
    int64_t distance;
    if (!sw_distance_between(setup, t, first, second, &distance) || !sw_is_proper(&setup->insert, distance)) return;
    pairing pair = {first, second, first->cost + second->cost + setup->insert.costs[distance - setup->insert.least],
                    (int32_t)distance};
    first->joint = SW_MIN(first->joint, pair.cost);
    second->joint = SW_MIN(second->joint, pair.cost);
    const int32_t hope = pair.cost - (first->cost - first->hope) - (second->cost - second->hope);
    first->joint_hope = SW_MIN(first->joint_hope, hope);
    second->joint_hope = SW_MIN(second->joint_hope, hope);
    if (SW_MAX(first->score, second->score) >= setup->options.least_score && is_better_pair(t, &pair, best))
        *best = pair;
}

/* With many places, the second mate's are put in bins as wide as the longest insert. */
static bool try_near_pairs(swathe_mapper *mapper, sw_template *t, pairing *best) {
    const sw_setup *setup = &mapper->setup;
    sw_read *first = t->reads, *second = t->reads + 1;
    const int64_t reach = SW_MAX(setup->insert.most, -setup->insert.least);
    const unsigned shift = 64 - (unsigned)__builtin_clzll((uint64_t)reach | 1) + 1;
    if (!sw_hash_table_clear(&mapper->table, (size_t)second->place_count) ||
        !sw_reserve(&mapper->chain, second->place_count))
        return false;
    for (int32_t i = 0; i < second->place_count; i++) {
        const sw_place *place = second->places + i;
        mapper->chain.at[i] = sw_hash_table_put(
            &mapper->table, (uint64_t)(sw_five_prime(second, place) >> shift) << 1 | place->reverse, i);
    }
    for (sw_place *place = first->places; place < first->places + first->place_count; place++) {
        const int64_t from = sw_five_prime(first, place);
        if (sw_contig_is(setup, place->segment->contig, SWATHE_CONTIG_CIRCULAR)) {
            for (int32_t i = 0; i < second->place_count; i++) try_pair(setup, t, place, second->places + i, best);
            continue;
        }
        for (int64_t bin = (from - reach) >> shift; bin <= (from + reach) >> shift; bin++) {
            const sw_slot *slot = sw_hash_table_find(&mapper->table, (uint64_t)bin << 1 | !place->reverse);
            for (int32_t i = sw_hash_table_holds(&mapper->table, slot) ? slot->value : -1; i >= 0;
                 i = mapper->chain.at[i])
                try_pair(setup, t, place, second->places + i, best);
        }
    }
    return true;
}

bool sw_choose_places(swathe_mapper *mapper, sw_template *t) {
    const sw_setup *setup = &mapper->setup;
    const bool pairs = t->count == 2 && !setup->options.no_pairing;
    int32_t alone[2] = {0, 0};
    for (int mate = 0; mate < t->count; mate++) alone[mate] = choose_alone(setup, t, t->reads + mate);
    t->total = alone[0] + alone[1] + (pairs ? setup->unpaired_cost : 0);
    t->paired = false;
    t->overlap = 0;
    for (int mate = 0; mate < t->count; mate++) {
        sw_read *read = t->reads + mate;
        for (sw_place *place = read->places; place < read->places + read->place_count; place++) {
            place->joint = t->total - alone[mate] + place->cost;
            place->joint_hope = t->total - alone[mate] + place->hope;
        }
    }
    if (!pairs) return true;
    sw_read *first = t->reads, *second = t->reads + 1;
    pairing best = {0};
    if ((int64_t)first->place_count * second->place_count > FEW_COMBINATIONS) {
        if (!try_near_pairs(mapper, t, &best)) return false;
    } else {
        for (int32_t i = 0; i < first->place_count; i++)
            for (int32_t j = 0; j < second->place_count; j++)
                try_pair(setup, t, first->places + i, second->places + j, &best);
    }
    if (!best.first || best.cost > t->total) return true;
    first->chosen = (int32_t)(best.first - first->places);
    second->chosen = (int32_t)(best.second - second->places);
    t->total = best.cost;
    t->distance = best.distance;
    t->paired = true;
    const int32_t shared = first->length + second->length - best.distance,
                  shorter = SW_MIN(first->length, second->length);
    if (shared > 0 && best.distance > 0)
        t->overlap = SW_MIN(3 * SW_FULL_OVERLAP * shared / (2 * shorter), SW_FULL_OVERLAP);
    return true;
}
