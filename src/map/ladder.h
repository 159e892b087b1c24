/* Maps a block of reads. Each template climbs a ladder of ever wider searches, and steps off once its answer is proved.
 */
#ifndef SW_MAP_LADDER_H
#define SW_MAP_LADDER_H

#include "map/relations.h"

/* As many reads as keep the lanes full and the block in the cache. */
enum { SW_BLOCK_READS = 4096 };

/* How many of the reads make a block: all, or fewer that end with a whole template. */
size_t sw_block_size(const swathe_read *reads, size_t count);

typedef struct {
    sw_template *at;
    size_t count;
} sw_block;

/* Finds and chooses places; they last until the next call. The reads' letters and qualities must be followed by
 * SW_PADDING readable bytes. For a bad read, *bad is its index and `reason` says what is wrong with it. */
swathe_status sw_climb(swathe_mapper *mapper, const swathe_read *reads, size_t count, sw_block *block, size_t *bad,
                       swathe_error *reason);

/* Climbs and records, for any number of reads. The mappings last until the mapper's `result_memory` is reset. */
swathe_status sw_map_reads(swathe_mapper *mapper, const swathe_read *reads, size_t count, swathe_mapping *mappings,
                           size_t *bad, swathe_error *reason);

#endif
