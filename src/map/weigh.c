#include "map/weigh.h"

#include "map/extend.h"
#include "map/pair.h"
#include "map/phred.h"
#include "map/proof.h"

/* Beside a rival that has been seen, unseen places matter only if they could be nearly as good. */
enum { MARGIN_PAST_A_RIVAL = 20 };

static inline int32_t unseen_cost(const sw_read *read) { return sw_best_cost(read) + read->margin; }

/* The least that the mate and the pairing can add to an unseen place of the read. */
static int32_t least_added_by_mate(const sw_setup *setup, const sw_template *t, const sw_read *mate) {
    if (setup->options.no_pairing) return t->total - sw_best_cost(sw_mate_of(t, mate));
    int32_t least = SW_MIN(unseen_cost(mate), sw_best_cost(mate) + setup->unpaired_cost);
    for (const sw_place *place = mate->places; place < mate->places + mate->place_count; place++)
        if (!place->searched) least = SW_MIN(least, place->cost);
    return least;
}

/* Whether the read's search may stop. Notes if a place must be extended first. */
static bool is_decided(const sw_setup *setup, sw_template *t, const sw_read *read) {
    if (read->chosen < 0) {
        t->needs_extension |= read->best >= 0 && !read->places[read->best].extended;
        return read->exhausted;
    }
    const sw_place *chosen = read->places + read->chosen;
    int32_t wanted = setup->wanted_margin;
    for (const sw_place *place = read->places; read->place_count > 1 && place < read->places + read->place_count;
         place++) {
        if (place == chosen) continue;
        t->needs_extension |= sw_is_contender(setup, t, place) &&
                              (place->hope < place->cost || place->joint < t->total + setup->wanted_margin);
        if (place->joint + MARGIN_PAST_A_RIVAL < t->total + wanted && sw_is_rival(read, place, chosen) &&
            setup->wanted_margin == SW_MOST_MAPQ)
            wanted = SW_MAX(place->joint - t->total, 0) + MARGIN_PAST_A_RIVAL;
    }
    bool decided = read->unseen >= wanted && !read->has_open_end;
    t->needs_extension |= !chosen->extended && (!decided || wanted < setup->wanted_margin);
    return decided;
}

bool sw_weigh(swathe_mapper *mapper, sw_template *t) {
    const sw_setup *setup = &mapper->setup;
    if (!sw_choose_places(mapper, t)) return false;
    for (int mate = 0; mate < t->count; mate++) sw_bound_unseen(mapper, t, t->reads + mate);
    bool decided = true;
    t->changed = t->needs_extension = false;
    for (int mate = 0; mate < t->count; mate++) {
        sw_read *read = t->reads + mate;
        read->unseen =
            unseen_cost(read) + (t->count == 2 ? least_added_by_mate(setup, t, t->reads + !mate) : 0) - t->total;
        decided &= is_decided(setup, t, read);
    }
    t->settled = decided && !t->needs_extension;
    return true;
}

/* From the odds of all other places together against the one given. A tie is 0, as users expect. */
static int mapq_of(double odds) { return odds > 0.99 ? 0 : SW_MIN(sw_phred(odds / (1 + odds)), SW_MOST_MAPQ); }

int sw_chosen_mapq(const sw_setup *setup, const sw_template *t, const sw_read *read) {
    if (read->place_count == 1 && read->unseen >= SW_MOST_MAPQ) return SW_MOST_MAPQ;
    const sw_place *chosen = read->places + read->chosen;
    const bool pairs = t->count == 2 && !setup->options.no_pairing;
    double odds = sw_chance(read->unseen);
    for (const sw_place *place = read->places; place < read->places + read->place_count; place++) {
        int32_t joint = place->joint;
        if (pairs && !place->searched) joint = SW_MIN(joint, place->cost + unseen_cost(sw_mate_of(t, read)));
        if (joint - t->total < SW_PHRED_STEPS && sw_is_rival(read, place, chosen)) odds += sw_chance(joint - t->total);
    }
    return mapq_of(odds);
}

int sw_piece_mapq(swathe_mapper *mapper, const sw_read *read, sw_place *piece) {
    double odds = sw_chance(sw_piece_margin(mapper, read, piece));
    for (const sw_place *place = read->places; place < read->places + read->place_count; place++)
        if (sw_is_rival(read, place, piece)) odds += sw_chance(place->cost - piece->cost);
    return mapq_of(odds);
}
