#include "map/quality.h"

#include "map/contend.h"
#include "map/proof.h"

enum {
    UNTRIED_GAP_COST = 20, /* against the hope of a place that was not worth extending */
    MOST_SPLIT_DOUBT = 9
};

/* From the odds of all other places together against the one given. A tie is 0, as users expect. */
static int mapq_of(double odds) { return odds > 0.99 ? 0 : SW_MIN(sw_phred(odds / (1 + odds)), SW_MOST_MAPQ); }

static double odds_of_unseen(const sw_read *read, int32_t margin) { return sw_chance(margin - sw_crowding(read)); }

/* How much likelier the rivals seen are than their costs say. Those in a large family are only a sample of it. */
static int32_t doubt_of_rivals(const sw_template *t, const sw_read *read) {
    const int32_t crowding = sw_crowding(read);
    if (t->count == 1) return 4 * crowding / 10;
    if (!t->paired) return crowding / 2;
    return (t->overlap > SW_FULL_OVERLAP / 2 ? 1 : 4) * crowding / 10; /* overlapping mates are discounted already */
}

int sw_chosen_mapq(const sw_setup *setup, const sw_template *t, const sw_read *read) {
    if (read->place_count == 1 && read->unseen >= SW_MOST_MAPQ && read->family <= SW_SMALL_FAMILY) return SW_MOST_MAPQ;
    const sw_place *chosen = read->places + read->chosen;
    const bool pairs = t->count == 2 && !setup->options.no_pairing;
    const int32_t doubt = doubt_of_rivals(t, read);
    /* A piece of a split read can lie wholly in a young repeat, with no flank to tell its copies apart. */
    const int32_t split_doubt = read->other >= 0 ? SW_MIN(sw_crowding(read), MOST_SPLIT_DOUBT) : 0;
    double odds = odds_of_unseen(read, read->unseen - split_doubt);
    for (const sw_place *place = read->places; place < read->places + read->place_count; place++) {
        /* A place whose gaps were not tried counts for a share of what they might gain. */
        const bool untried = !place->extended && place->joint_hope >= t->total + SW_CONTENDING_COST;
        int32_t joint = untried ? SW_MIN(place->joint, place->joint_hope + UNTRIED_GAP_COST) : place->joint;
        if (pairs && !place->searched) joint = SW_MIN(joint, place->cost + sw_unseen_cost(sw_mate_of(t, read)));
        const int32_t worse = sw_discounted(t, place->cost - chosen->cost, joint - t->total);
        if (worse < SW_PHRED_STEPS && sw_is_rival(read, place, chosen)) odds += sw_chance(worse - doubt);
    }
    return mapq_of(odds);
}

int sw_piece_mapq(swathe_mapper *mapper, const sw_read *read, sw_place *piece) {
    double odds = odds_of_unseen(read, sw_piece_margin(mapper, read, piece));
    for (const sw_place *place = read->places; place < read->places + read->place_count; place++)
        if (sw_is_rival(read, place, piece)) odds += sw_chance(place->cost - piece->cost);
    return mapq_of(odds);
}
