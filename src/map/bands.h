/* Chooses the diagonals in which gaps are tried for a place. All calls are false when out of memory. */
#ifndef SW_MAP_BANDS_H
#define SW_MAP_BANDS_H

#include "map/relations.h"

enum { SW_BAND_SLACK = 7 }; /* diagonals on either side of one that an alignment is expected to reach */

/* Sets the band around the place's path, wide enough for any near gap that could lower its loss, and for its ends. */
bool sw_plan_band(swathe_mapper *mapper, const sw_read *read, const sw_place *place, sw_extension *band);

/* For a place that has gained in the band: plans it again, and says whether the new one is worth another round. */
bool sw_widen_band(swathe_mapper *mapper, const sw_read *read, const sw_place *place, sw_extension *band,
                   bool *is_wider);

/* Gives up the hope that rests on a long clipped end which matches no diagonal nearby. A vote costs less than a band.
 */
bool sw_poll_ends(swathe_mapper *mapper, const sw_read *read, sw_place *place);

#endif
