/* Turns a template's places into the alignments that the caller gets. Both calls are false when out of memory. */
#ifndef SW_MAP_RECORD_H
#define SW_MAP_RECORD_H

#include "map/relations.h"

/* Queues each place that would be written and has not been extended. */
bool sw_queue_written(swathe_mapper *mapper, sw_template *t);

/* Fills a mapping for each of the template's reads. */
bool sw_record_template(swathe_mapper *mapper, sw_template *t, swathe_mapping *mappings);

#endif
