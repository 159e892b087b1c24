/* Which bytes a read may hold, and the words for one that it may not. */
#ifndef SW_IO_LETTERS_H
#define SW_IO_LETTERS_H

#include "base/error.h"
#include "simd/reads.h"

/* Each letter as it is written out, or 0 if it is none. */
static const char SW_READ_LETTERS[256] = {
#define SW_CASES(letter) [letter] = (letter), [(letter) | 0x20] = (letter)
    SW_CASES('A'), SW_CASES('C'), SW_CASES('G'), SW_CASES('T'), SW_CASES('M'), SW_CASES('R'),
    SW_CASES('W'), SW_CASES('S'), SW_CASES('Y'), SW_CASES('K'), SW_CASES('V'), SW_CASES('H'),
    SW_CASES('D'), SW_CASES('B'), SW_CASES('N'), ['U'] = 'T',   ['u'] = 'T',   ['.'] = 'N'};

static inline swathe_status sw_fail_byte(char byte, const char *what, swathe_error *reason) {
    if (byte > ' ' && byte <= '~') return sw_fail(reason, SWATHE_ERR_FORMAT, "'%c' is not %s", byte, what);
    return sw_fail(reason, SWATHE_ERR_FORMAT, "byte 0x%02x is not %s", (uint8_t)byte, what);
}

/* For qualities of which one is known to be out of range. */
static inline swathe_status sw_fail_qualities(const char *qualities, swathe_error *reason) {
    while (*qualities >= SW_LOWEST_QUALITY && *qualities <= SW_HIGHEST_QUALITY) qualities++;
    return sw_fail_byte(*qualities, "a quality", reason);
}

#endif
