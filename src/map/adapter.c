#include "map/adapter.h"

#include "map/compare.h"
#include "map/encode.h"
#include "map/place.h"

enum {
    SHORTEST_FRAGMENT = 20,
    MOST_SHIFT = 50,
    PROBE_BASES = 16,
    ALL_DIFFER = 256,
    TELLING_EXCESS = 8,
    SHARED_ADAPTER = 12
};

static inline const uint8_t *packed(const sw_read *read, bool reverse) { return (const uint8_t *)read->bases[reverse]; }

/* How many of 256 bases differ between the first `size` of one mate and the reverse complement of the other's. */
static int32_t overlap_error(const sw_read *first, const sw_read *second, int32_t size) {
    const int32_t from = SW_MAX(size - second->length, 0), to = SW_MIN(size, first->length);
    int32_t differing = 0;
    if (to - from < SHORTEST_FRAGMENT) return ALL_DIFFER;
    for (int32_t at = from; at < to; at += PROBE_BASES) {
        const int32_t count = SW_MIN(to - at, PROBE_BASES);
        differing +=
            sw_count_differing(packed(first, false), at, packed(second, true), second->length - size + at, count);
        if (3 * differing > at + count - from + PROBE_BASES) return ALL_DIFFER;
    }
    return ALL_DIFFER * differing / (to - from);
}

/* The adapters of both mates start alike. Mates from a repeat can overlap by chance, but do not go on like that. */
static bool overhangs_agree(const sw_read *first, const sw_read *second, int32_t fragment) {
    const int32_t count = SW_MIN(SW_MIN(first->length, second->length) - fragment, SHARED_ADAPTER);
    return count > 0 &&
           4 * sw_count_differing(packed(first, false), fragment, packed(second, false), fragment, count) <= count;
}

/* The fragment's own length, which an indel makes differ from the pair's distance; 0 if the mates do not show one. */
static int32_t fragment_length(const sw_template *t) {
    const sw_read *first = t->reads, *second = t->reads + 1;
    int32_t best = t->distance, least = overlap_error(first, second, best);
    if (least <= ALL_DIFFER / 8) return best;
    for (int32_t size = t->distance - MOST_SHIFT; size <= t->distance + MOST_SHIFT; size++) {
        const int32_t error =
            size > 0 && overhangs_agree(first, second, size) ? overlap_error(first, second, size) : ALL_DIFFER;
        if (error < least - ALL_DIFFER / 8) best = size, least = error;
    }
    return least <= ALL_DIFFER / 3 ? best : 0;
}

/* How many bases past the fragment differ from the reference. They all match if the mate's 5' end was trimmed. */
static int32_t differing_past(swathe_mapper *mapper, const sw_read *read, int32_t fragment) {
    const sw_place *place = read->places + read->chosen;
    const int32_t excess = read->length - fragment;
    if (excess <= 0) return 0;
    const sw_run run =
        place->reverse ? (sw_run){place->diagonal, 0, excess} : (sw_run){place->last_diagonal, fragment, read->length};
    if (run.diagonal + run.begin < (int64_t)place->segment[0].begin ||
        run.diagonal + run.end > (int64_t)place->segment[1].begin)
        return excess;
    return (int32_t)sw_list_differences(mapper, read, place->reverse, run);
}

static void shorten(swathe_mapper *mapper, sw_read *read, int32_t length) {
    const int32_t excess = read->length - length;
    if (excess <= 0) return;
    sw_shorten_read(read, length);
    read->gain = read->piece_count = read->dropped_score = 0; /* they may count adapter */
    read->searches = 0;
    read->miss = 1;
    read->best = read->other = -1;
    read->least_hope = SW_NO_COST;
    int32_t kept = 0;
    for (const sw_place *place = read->places; place < read->places + read->place_count; place++) {
        if (sw_read_begin(read, place) + (place->reverse ? excess : 0) >= length) continue; /* it was all adapter */
        sw_place *again = read->places + kept;
        *again = (sw_place){.diagonal = place->reverse ? place->last_diagonal + excess : place->diagonal,
                            .segment = place->segment,
                            .reverse = place->reverse,
                            .searched = place->searched,
                            .wraps = place->wraps,
                            .rescued = place->rescued};
        if (!sw_touches_segment(read, again)) continue;
        sw_measure_diagonal(mapper, read, again, sw_survey_diagonal(&mapper->setup, read, again));
        if (again->end <= again->begin) continue;
        again->extended = again->loss <= sw_least_gap_loss(&mapper->setup);
        sw_rank_place(read, kept++);
    }
    read->place_count = kept;
}

bool sw_trim_adapters(swathe_mapper *mapper, sw_template *t) {
    const int32_t fragment = fragment_length(t);
    if (fragment < SW_MAX(mapper->setup.seed_length, SHORTEST_FRAGMENT) ||
        !overhangs_agree(t->reads, t->reads + 1, fragment))
        return false;
    int32_t all_excess = 0, all_differing = 0;
    for (int mate = 0; mate < 2; mate++) {
        const int32_t excess = SW_MAX(t->reads[mate].length - fragment, 0),
                      differing = differing_past(mapper, t->reads + mate, fragment);
        if (excess >= TELLING_EXCESS && 3 * differing < excess) return false;
        all_excess += excess;
        all_differing += differing;
    }
    if (5 * all_differing < 2 * all_excess) return false;
    for (int mate = 0; mate < 2; mate++) shorten(mapper, t->reads + mate, fragment);
    return true;
}
