/* What a report shows, counted over primary records. */
#ifndef SW_JOB_FINISH_STATISTICS_H
#define SW_JOB_FINISH_STATISTICS_H

#include "io/bam.h"

enum { SW_CONFIDENT_MAPQ = 20 };

enum { SW_COUNTED_CYCLES = 1000, SW_COUNTED_INSERTS = 20001, SW_COUNTED_MAPQS = 61 };

/* For each cycle, over mapped reads. While counting, `reads` and `clipped` hold the change from the cycle before. */
typedef struct {
    uint64_t reads[SW_COUNTED_CYCLES + 1], clipped[SW_COUNTED_CYCLES + 1];
    uint64_t mismatches[SW_COUNTED_CYCLES + 1], gaps[SW_COUNTED_CYCLES + 1];
} sw_cycle_counts;

/* Starts zeroed. Nothing but counts, so that sums can go word by word. */
typedef struct {
    uint64_t reads, mapped, paired, proper, split, clipped_reads;
    uint64_t bases, clipped_bases, mismatches, gaps; /* of mapped reads */
    uint64_t mapqs[SW_COUNTED_MAPQS], inserts[SW_COUNTED_INSERTS];
    sw_cycle_counts cycles[2]; /* read 1 or a single read, and read 2 */
} sw_statistics;

void sw_statistics_add(sw_statistics *statistics, const sw_bam *record);

/* Ends the counting: the first of the parts becomes their total. */
void sw_statistics_total(sw_statistics *parts, size_t count);

#endif
