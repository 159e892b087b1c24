#include "map/select.h"

enum { SHORTEST_WRAP = 10 }; /* past an origin, a read's place is known, so a short piece will do */

enum { LARGE_FAMILY = 32, COVERING_MARGIN = 150 };

size_t sw_select_pieces(const sw_setup *setup, const sw_read *read, int32_t pieces[SW_MOST_PIECES]) {
    /* A poorer mate still helps to choose its anchor's place. */
    if (read->chosen < 0 || read->places[read->chosen].score < setup->options.least_mate_score) return 0;
    const sw_place *chosen = read->places + read->chosen;
    size_t count = 1;
    pieces[0] = read->chosen;
    while (count < SW_MOST_PIECES && chosen->end - chosen->begin < read->length) {
        int32_t best = -1;
        for (int32_t i = 0; i < read->place_count; i++) {
            const sw_place *place = read->places + i;
            const int32_t least = place->wraps && chosen->wraps
                                      ? SW_MIN(SHORTEST_WRAP * setup->options.match, setup->options.least_score)
                                      : setup->options.least_score;
            if (place->score < least || (best >= 0 && place->cost >= read->places[best].cost)) continue;
            size_t apart = 0;
            while (apart < count && !sw_places_compete(read, place, read->places + pieces[apart])) apart++;
            if (apart == count) best = i;
        }
        if (best < 0) break;
        pieces[count++] = best;
    }
    return count;
}

/* Keeps the list in order of score, with one reading of each locus. */
static void add_alternative(const sw_read *read, int32_t *list, size_t *count, int32_t item) {
    const sw_place *place = read->places + item;
    size_t at = 0;
    while (at < *count && !sw_same_locus(place, read->places + list[at])) at++;
    if (at < *count && read->places[list[at]].score >= place->score) return;
    *count += at == *count;
    for (; at && read->places[list[at - 1]].score < place->score; at--) list[at] = list[at - 1];
    list[at] = item;
}

bool sw_select_alternatives(swathe_mapper *mapper, const sw_read *read, int32_t piece, int32_t *runner_up) {
    const swathe_map_options *options = &mapper->setup.options;
    const sw_place *own = read->places + piece;
    const size_t most = options->all_alignments ? SIZE_MAX : (size_t)sw_most_alternatives(mapper);
    const double least = options->all_alignments ? SW_MAX(options->least_score, own->score / 2.0)
                                                 : options->alternative_share * own->score;
    if (!sw_reserve(&mapper->order, read->place_count)) return false;
    const int32_t dropped = sw_places_compete(read, own, read->places + read->best) ? read->dropped_score : 0;
    size_t count = 0;
    *runner_up = dropped;
    for (int32_t i = 0; i < read->place_count; i++) {
        const sw_place *place = read->places + i;
        if ((place->score <= *runner_up && (place->score < least || count > most)) || !sw_is_rival(read, place, own))
            continue;
        *runner_up = SW_MAX(*runner_up, place->score);
        if (place->score >= least && count <= most) add_alternative(read, mapper->order.at, &count, i);
    }
    /* In a large family, the few places seen would pass for all there are. */
    const bool is_sample = read->family > LARGE_FAMILY &&
                           *runner_up < own->score - options->match - options->mismatch &&
                           read->margin < COVERING_MARGIN;
    mapper->order.count = options->all_alignments || (count <= most && dropped < least && !is_sample) ? count : 0;
    return true;
}
