#include "score/iupac.h"

#include <string.h>

static const char BY_BASES[] = "ACMGRSVTWYHKDBN";

unsigned sw_iupac_bases(char code) {
    const int upper = code >= 'a' && code <= 'z' ? code - 'a' + 'A' : code;
    const char *found = code ? strchr(BY_BASES, upper == 'U' ? 'T' : upper) : NULL;
    return found ? (unsigned)(found - BY_BASES) + 1 : 0;
}

char sw_iupac_code(unsigned bases) { return BY_BASES[bases - 1]; }

char sw_iupac_complement(char code) {
    const unsigned bases = sw_iupac_bases(code);
    return bases ? sw_iupac_code((bases & 1) << 3 | (bases & 2) << 1 | (bases & 4) >> 1 | bases >> 3) : code;
}
