/* Writes numbers where printf would take longer than the work that they describe. */
#ifndef SW_BASE_DIGITS_H
#define SW_BASE_DIGITS_H

#include <stdint.h>
#include <string.h>

/* Up to 8 digits, a byte each and the first in the lowest, with leading zeros. Splits all at once by multiplying. */
static inline uint64_t sw_eight_digits(uint64_t value) {
    uint64_t fours = value / 10000 | value % 10000 << 32;
    uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007f0000007f, twos = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = (twos * 103 >> 10) & 0x000f000f000f000f;
    return tens | (twos - 10 * tens) << 8;
}

/* These return the end of the number, and may write up to 8 bytes past it. Values are below 10^16. */
static inline char *sw_put_short_number(char *to, uint64_t value) {
    uint64_t digits = sw_eight_digits(value);
    unsigned zeros = (unsigned)__builtin_ctzll(digits | (uint64_t)1 << 56) / 8;
    digits = (digits | 0x3030303030303030) >> 8 * zeros;
    memcpy(to, &digits, sizeof digits);
    return to + 8 - zeros;
}

static inline char *sw_put_number(char *to, uint64_t value) {
    if (value < 100000000) return sw_put_short_number(to, value);
    to = sw_put_short_number(to, value / 100000000);
    uint64_t digits = sw_eight_digits(value % 100000000) | 0x3030303030303030;
    memcpy(to, &digits, sizeof digits);
    return to + 8;
}

static inline char *sw_put_signed(char *to, int64_t value) {
    *to = '-';
    return sw_put_number(to + (value < 0), (uint64_t)(value < 0 ? -value : value));
}

/* With 1 to 8 decimals, and a point in any locale. The value is finite, and of either sign below 10^10. */
static inline char *sw_put_fixed(char *to, double value, int decimals) {
    static const uint64_t units[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
    const uint64_t unit = units[decimals], scaled = (uint64_t)((value < 0 ? -value : value) * (double)unit + 0.5);
    *to = '-';
    to = sw_put_number(to + (value < 0 && scaled), scaled / unit);
    const uint64_t digits = (sw_eight_digits(scaled % unit) | 0x3030303030303030) >> 8 * (8 - decimals);
    *to++ = '.';
    memcpy(to, &digits, sizeof digits);
    return to + decimals;
}

#endif
