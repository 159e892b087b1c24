#include "map/contend.h"

#include "map/bands.h"
#include "map/extend.h"
#include "map/shortlist.h"

/* Whether the place lies well inside a band that is queued for its read, from `first` on, and so needs none. */
static bool is_in_band(const swathe_mapper *mapper, size_t first, const sw_read *read, const sw_place *place) {
    for (const sw_extension *band = mapper->extensions.at + first;
         band < mapper->extensions.at + mapper->extensions.count; band++)
        if (read->places[band->at.place].reverse == place->reverse &&
            read->places[band->at.place].segment == place->segment && place->diagonal >= band->lowest + SW_BAND_SLACK &&
            place->diagonal <= band->highest - SW_BAND_SLACK)
            return true;
    return false;
}

bool sw_queue_contenders(swathe_mapper *mapper, sw_template *t, size_t most) {
    t->changed = true;
    for (uint8_t mate = 0; mate < t->count; mate++) {
        sw_read *read = t->reads + mate;
        const int32_t lead = read->chosen >= 0 ? read->chosen : read->best;
        sw_shortlist list;
        sw_shortlist_start(&list, most + 1);
        for (int32_t i = 0; i < read->place_count; i++) {
            sw_place *place = read->places + i;
            if (i != lead && sw_is_contender(&mapper->setup, t, read, place) && !sw_poll_ends(mapper, read, place))
                return false;
            if (i == lead ? !place->extended : sw_is_contender(&mapper->setup, t, read, place))
                sw_shortlist_offer(&list, i == lead ? -1 : place->joint_hope, i);
        }
        for (size_t i = 0, first = mapper->extensions.count; i < list.count; i++) {
            sw_place *place = read->places + list.items[i];
            if (is_in_band(mapper, first, read, place)) place->hope = place->cost;
            else if (!sw_queue_extension(mapper, (sw_place_ref){t, list.items[i], mate})) return false;
        }
    }
    return true;
}
