/* A text whose suffixes are being sorted: the caller's bytes, or a shorter text that stands for some of its suffixes.
 * A suffix "rises" if it is less than the next one, and a "valley" is one that rises after one that does not. */
#ifndef SW_KMER_SUFFIX_LEVEL_H
#define SW_KMER_SUFFIX_LEVEL_H

#include "simd/inline.h"

#include <swathe/core.h>

enum { SW_STEPS_PER_REPORT = 1 << 18 };

typedef struct sw_sort_watch sw_sort_watch;

/* Counts steps, of which a level has four for each symbol. False once the observer has cancelled. */
bool sw_sort_goes_on(sw_sort_watch *watch, int64_t steps);

typedef struct {
    const void *text;
    int width; /* of a symbol, in bytes: 1 or 4 */
    int32_t length, symbols;
    int32_t *rows;
    sw_sort_watch *watch;
    int32_t *starts; /* for each symbol and one more, its first row */
} sw_level;

/* The same level, with a width that the compiler knows. */
SPECIALISED sw_level sw_level_of_width(sw_level l, int width) { return l.width = width, l; }

SPECIALISED int32_t sw_level_symbol(sw_level l, int32_t at) {
    return l.width == 1 ? ((const uint8_t *)l.text)[at] : ((const int32_t *)l.text)[at];
}

SPECIALISED const void *sw_level_address(sw_level l, int32_t at) {
    return (const char *)l.text + (size_t)at * (size_t)l.width;
}

/* Fills `rows` with the order of all suffixes. These two are false when cancelled or out of memory. */
bool sw_sort_level(sw_level level);

/* Puts the valleys in order in the first rows, and adds to each symbol's tally those that start with it. */
bool sw_sort_valleys(sw_level level, int32_t *tallies, int32_t *count);

#endif
