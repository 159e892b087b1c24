/* Learns a library's insert sizes and error rates from reads that map with confidence. */
#ifndef SW_MAP_LEARN_H
#define SW_MAP_LEARN_H

#include "map/relations.h"

/* Maps the reads with the assumed models, a thread for each mapper, and then gives every mapper the learned ones.
 * The reads and the failures are as for sw_climb. */
swathe_status sw_learn(swathe_mapper *const *mappers, int threads, const swathe_read *reads, size_t count, size_t *bad,
                       swathe_error *reason);

#endif
