/* The insert-size model. A pair's distance runs from the 5' end of its forward mate to that of its reverse mate, so it
 * is the fragment's length for an inward pair, and negative for an outward one. */
#ifndef SW_MAP_INSERT_H
#define SW_MAP_INSERT_H

#include <swathe/map.h>

enum { SW_LONGEST_INSERT = 20000, SW_FEWEST_PAIRS = 25 };

typedef struct {
    int32_t least, most;                      /* the distances of proper pairs */
    int32_t median, spread;                   /* `spread` is the interquartile range */
    size_t pairs;                             /* that it was learned from; 0 if it was not */
    uint8_t costs[2 * SW_LONGEST_INSERT + 1]; /* from `least` up, against the commonest distance */
} sw_insert_model;

/* The model that the options give, or else a broad inward one. */
void sw_insert_model_assume(sw_insert_model *model, const swathe_map_options *options);

/* Keeps the model if there are too few distances. Sorts them. False when out of memory. */
bool sw_insert_model_fit(sw_insert_model *model, int32_t *distances, size_t count);

#endif
