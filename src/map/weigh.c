#include "map/weigh.h"

#include "map/adapter.h"
#include "map/compare.h"
#include "map/contend.h"
#include "map/pair.h"
#include "map/proof.h"

enum {
    MARGIN_PAST_A_RIVAL = 20, /* beside a rival that has been seen, unseen places matter only if nearly as good */
    SHORTEST_PERIOD = 4,      /* shorter ones repeat at one of these too */
    LONGEST_PERIOD = 6,
    SURE_COST = 100,     /* a read that fits this well is not from elsewhere */
    MOST_EXTENSIONS = 24 /* of a read's rivals */
};
static const double DISCORDANT_SHARE = 0.03, NEGLIGIBLE_MISS = 3e-5;

/* The least that the mate and the pairing can add to an unseen place of the read. */
static int32_t least_added_by_mate(const sw_setup *setup, const sw_template *t, const sw_read *mate) {
    if (setup->options.no_pairing) return t->total - sw_best_cost(sw_mate_of(t, mate));
    int32_t least = SW_MIN(sw_unseen_cost(mate), sw_best_cost(mate) + setup->unpaired_cost);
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
    int32_t wanted = setup->wanted_margin, ties = 0;
    for (const sw_place *place = read->places; read->place_count > 1 && place < read->places + read->place_count;
         place++) {
        if (place == chosen) continue;
        t->needs_extension |= read->extensions < MOST_EXTENSIONS && sw_is_contender(setup, t, read, place);
        const int32_t worse = SW_MAX(sw_discounted(t, place->cost - chosen->cost, place->joint - t->total), 0);
        if (worse + MARGIN_PAST_A_RIVAL > wanted || setup->wanted_margin > SW_MOST_MAPQ ||
            !sw_is_rival(read, place, chosen))
            continue;
        wanted = worse + MARGIN_PAST_A_RIVAL;
        ties += !worse;
    }
    /* With too many ties to list, only a better place could change anything. */
    if (ties > setup->options.most_alternatives[0]) wanted = 0;
    bool decided = read->exhausted || (read->unseen >= wanted && !read->open_end);
    t->needs_extension |= !chosen->extended && (!decided || wanted < setup->wanted_margin);
    return decided;
}

bool sw_weigh(swathe_mapper *mapper, sw_template *t) {
    const sw_setup *setup = &mapper->setup;
    if (!sw_choose_places(mapper, t)) return false;
    if (t->paired && sw_may_have_adapters(t) && sw_trim_adapters(mapper, t) && !sw_choose_places(mapper, t))
        return false;
    for (int mate = 0; mate < t->count; mate++) sw_bound_unseen(mapper, t, t->reads + mate);
    bool decided = true;
    t->changed = t->needs_extension = false;
    for (int mate = 0; mate < t->count; mate++) {
        sw_read *read = t->reads + mate;
        int32_t added = t->count == 2 ? least_added_by_mate(setup, t, t->reads + !mate) : 0;
        read->unseen = sw_discounted(t, read->margin, sw_unseen_cost(read) + added - t->total);
        /* Most of what mates apart cost is for finding the second by chance, which a finished search has not. */
        if (read->exhausted && !t->paired && read->unseen < read->margin)
            read->unseen = SW_MIN(read->unseen + 2 * setup->unpaired_cost / 3, read->margin);
        decided &= is_decided(setup, t, read);
    }
    t->settled = decided && !t->needs_extension;
    return true;
}

/* The chance that the read's true place has not been seen, before looking at how well the seen ones fit. */
static double chance_of_miss(const sw_setup *setup, const sw_template *t, const sw_read *read) {
    if (t->count == 1 || setup->options.no_pairing) return read->miss;
    const sw_read *mate = sw_mate_of(t, read);
    if (mate->best >= 0 && !mate->places[mate->best].searched) return read->miss;
    /* It is also not beside the mate, so the mate's place is unseen as well, or they are no proper pair. */
    const bool is_sure = t->paired || (mate->chosen >= 0 && sw_best_cost(mate) < SURE_COST);
    double beside = DISCORDANT_SHARE + (mate->best < 0 ? mate->miss : SW_MIN(mate->miss, sw_chance(mate->margin)));
    for (const sw_place *place = mate->places; place < mate->places + mate->place_count; place++)
        if (!place->searched && is_sure) beside += sw_chance(place->cost - sw_best_cost(mate));
    return read->miss * (t->overlap || (is_sure && !t->paired) ? 1 : SW_MIN(beside, 1));
}

/* Whether the read is a homopolymer or a microsatellite throughout. Its hits are countless, and much alike. */
static bool is_simple(const sw_read *read) {
    const uint8_t *bases = (const uint8_t *)read->bases[0];
    for (int32_t period = SHORTEST_PERIOD; period <= LONGEST_PERIOD; period++) {
        int32_t differing = 0;
        for (int32_t at = period; at < read->length && 8 * differing <= read->length; at += 16)
            differing += sw_count_differing(bases, at, bases, at - period, SW_MIN(read->length - at, 16));
        if (8 * differing <= read->length) return true;
    }
    return false;
}

void sw_end_searches(const sw_setup *setup, sw_template *t, int32_t enough) {
    for (int mate = 0; mate < t->count && setup->wanted_margin == SW_MOST_MAPQ; mate++) {
        sw_read *read = t->reads + mate;
        if (read->exhausted || !read->searches) continue;
        read->swept = chance_of_miss(setup, t, read) < NEGLIGIBLE_MISS && !read->open_end;
        const bool is_placed =
            read->chosen >= 0 && !read->open_end && (read->swept || read->unseen - sw_crowding(read) >= enough);
        if (is_placed || (read->family > SW_SMALL_FAMILY && is_simple(read))) read->exhausted = t->changed = true;
    }
}
