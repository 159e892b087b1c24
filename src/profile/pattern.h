/* PROSITE patterns, such as [CL]-x(2,5)-V-{GP}, over a matrix's codes. */
#ifndef SW_PROFILE_PATTERN_H
#define SW_PROFILE_PATTERN_H

#include "score/alphabet.h"

enum { SW_LONGEST_MATCH = 255 };

typedef struct {
    uint32_t codes; /* a bit for each that it accepts */
    int least, most;
    bool or_end; /* the end of the sequence will do instead */
} sw_pattern_element;

typedef struct {
    sw_pattern_element elements[SW_LONGEST_MATCH];
    int count;
    bool at_start, at_end;
} sw_pattern;

/* `matrix` is standardised. Among nucleotides, an IUPAC code stands for its bases. */
swathe_status sw_pattern_parse(const char *text, const swathe_matrix *matrix, sw_pattern *out, swathe_error *err);

/* Lists the lengths of the matches that start at `begin`, rising, and returns how many there are. */
int sw_pattern_matches(const sw_pattern *pattern, const uint8_t *codes, int32_t length, int32_t begin,
                       uint8_t lengths[SW_LONGEST_MATCH + 1]);

/* The length of the shortest match that starts at `begin`, or 0. */
int32_t sw_pattern_match(const sw_pattern *pattern, const uint8_t *codes, int32_t length, int32_t begin);

#endif
