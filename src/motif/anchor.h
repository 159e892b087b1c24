/* A PROSITE pattern made ready to scan with. The sieve seeks its anchor: the rarest of its parts of fixed length. */
#ifndef SW_MOTIF_ANCHOR_H
#define SW_MOTIF_ANCHOR_H

#include "profile/pattern.h"
#include "simd/windows.h"

enum { SW_MOST_ANCHOR_TESTS = 8 };

typedef struct {
    sw_pattern pattern;
    size_t nearest, farthest; /* how far before its anchor a match can begin */
    sw_sieve_test tests[SW_MOST_ANCHOR_TESTS];
    size_t test_count;
} sw_anchored_pattern;

/* Fills in all but the pattern, which has been parsed. */
void sw_choose_anchor(sw_anchored_pattern *anchored, bool nucleotide);

#endif
