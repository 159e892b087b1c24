/* Writes mappings as the records of SAM, BAM or PAF. */
#ifndef SW_JOB_FORMAT_FORMAT_H
#define SW_JOB_FORMAT_FORMAT_H

#include "base/array.h"
#include "index/reference.h"
#include "job/input/extras.h"
#include "simd/reads.h"

#include <swathe/map_files.h>

typedef struct {
    const swathe_map_job *job;
    const sw_reference *reference;
    const sw_read_kernels *kernels;
    const char *read_group; /* its ID, which need not end with a NUL */
    size_t read_group_length, longest_contig_name;
    bool all_alignments; /* alternatives get records of their own */
} sw_record_style;

/* Whole templates. */
typedef struct {
    const swathe_read *reads;
    const sw_extras *extras; /* or NULL */
    const swathe_mapping *mappings;
    size_t count;
} sw_mapped_reads;

/* Each appends the reads' records. False when out of memory, or for BAM if a CIGAR is too long. */
bool sw_format_sam(sw_text *out, const sw_record_style *style, const sw_mapped_reads *mapped);
bool sw_format_bam(sw_text *out, const sw_record_style *style, const sw_mapped_reads *mapped);
bool sw_format_paf(sw_text *out, const sw_record_style *style, const sw_mapped_reads *mapped);

#endif
