/* The mapper's options. */
#ifndef SW_MAP_MAPPER_H
#define SW_MAP_MAPPER_H

#include <swathe/map.h>

enum { SW_HIGHEST_PENALTY = 10000, SW_HIGHEST_MATCH = 100, SW_SHORTEST_SEED = 8, SW_LONGEST_GAP = 10000 };

/* Needs no index, so that a bad option can be refused before one is loaded. */
swathe_status sw_check_map_options(const swathe_map_options *options, swathe_error *err);

#endif
