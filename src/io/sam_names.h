/* SAM's rules for names. */
#ifndef SW_IO_SAM_NAMES_H
#define SW_IO_SAM_NAMES_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static inline bool sw_sam_allows_reference_name(const char *name, size_t length) {
    for (size_t i = 0; i < length; i++)
        if (name[i] < '!' || name[i] > '~' || strchr("\\,\"`'()[]{}<>", name[i])) return false;
    return length && name[0] != '*' && name[0] != '=';
}

/* The rule of SAM's that a read's name breaks, or NULL. */
static inline const char *sw_sam_fault_of_read_name(const char *name, size_t length) {
    uint8_t unprintable = 0, at_sign = 0;
    for (size_t i = 0; i < length; i++) {
        unprintable |= (uint8_t)(name[i] - '!') > '~' - '!';
        at_sign |= name[i] == '@';
    }
    if (unprintable) return "a read's name must be printable ASCII";
    if (at_sign) return "a read's name must not contain '@'";
    if (length > 254) return "a read's name must not be longer than 254 characters";
    return length ? NULL : "a read's name must not be empty";
}

#endif
