/* The names of reads: what mates share. */
#ifndef SW_JOB_INPUT_NAMES_H
#define SW_JOB_INPUT_NAMES_H

#include "io/reader.h"
#include "io/sam_names.h"

#include <swathe/map.h>

#include <string.h>

/* The length of a name without its mate's number, /1 or /2. */
static inline uint32_t sw_unnumbered_length(const char *name, size_t length) {
    const bool numbered = length > 2 && name[length - 2] == '/' && (name[length - 1] == '1' || name[length - 1] == '2');
    return (uint32_t)length - (numbered ? 2 : 0);
}

static inline bool sw_have_one_name(const swathe_read *a, const swathe_read *b) {
    return a->name_length == b->name_length && memcmp(a->name, b->name, a->name_length) == 0;
}

/* Whether reads from two mate files belong together. The SRA's tools end their names with ".1" and ".2", which go. */
static inline bool sw_join_mates(swathe_read *first, swathe_read *second) {
    if (sw_have_one_name(first, second)) return true;
    const uint32_t stem = first->name_length - 2;
    if (first->name_length <= 2 || first->name_length != second->name_length ||
        memcmp(first->name, second->name, stem) != 0 || memcmp(first->name + stem, ".1", 2) != 0 ||
        memcmp(second->name + stem, ".2", 2) != 0)
        return false;
    first->name_length = second->name_length = stem;
    return true;
}

#endif
