/* SAM's rule for the names of reference sequences. */
#ifndef SW_IO_SAM_NAMES_H
#define SW_IO_SAM_NAMES_H

#include <stdbool.h>
#include <string.h>

static inline bool sw_sam_allows_reference_name(const char *name, size_t length) {
    for (size_t i = 0; i < length; i++)
        if (name[i] < '!' || name[i] > '~' || strchr("\\,\"`'()[]{}<>", name[i])) return false;
    return length && name[0] != '*' && name[0] != '=';
}

#endif
