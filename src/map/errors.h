/* How unlikely each difference between a read and its true place is. A "cost" is that, on the Phred scale; costs choose
 * between places and set MAPQ. How a read is aligned at a place is left to bwa's scores, whose unit is the "loss". */
#ifndef SW_MAP_ERRORS_H
#define SW_MAP_ERRORS_H

#include <stdint.h>

enum {
    SW_COST_GAP = 38,
    SW_COST_GAP_BASE = 2,
    SW_COST_BREAK = 45,     /* where an alignment stops short of the read's end */
    SW_COST_FREE_BASE = 5,  /* a base that nothing explains: clipped or inserted */
    SW_COST_AMBIGUOUS = 5,  /* an N on either side */
    SW_COST_OF_JUNK = 15,   /* a base whose mismatch costs no more than this is junk, and proves nothing */
    SW_COST_PER_LOSS = 5,   /* turns -U into a cost */
    SW_FASTA_QUALITY = '?', /* for reads without qualities */
    SW_QUALITY_BYTES = 128
};

typedef struct {
    uint64_t bases[SW_QUALITY_BYTES], mismatches[SW_QUALITY_BYTES];
} sw_error_counts;

/* Both by the quality's byte. */
typedef struct {
    uint8_t mismatch[SW_QUALITY_BYTES];
    /* The least that a stretch with no quality below this one costs a place that it does not match; 0 for junk. */
    uint8_t cheapest_break[SW_QUALITY_BYTES];
    double rate; /* of differences, among bases that are not junk */
} sw_error_model;

/* Takes the qualities at their word, as far as `counts`, which may be NULL, do not show otherwise. */
void sw_error_model_fit(sw_error_model *model, const sw_error_counts *counts);

#endif
