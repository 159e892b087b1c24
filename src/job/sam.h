/* Writes mappings as SAM text. */
#ifndef SW_JOB_SAM_H
#define SW_JOB_SAM_H

#include "base/array.h"
#include "index/reference.h"
#include "simd/reads.h"

#include <swathe/map_files.h>

typedef struct {
    const swathe_map_job *job;
    const sw_reference *reference;
    const sw_read_kernels *kernels;
    const sw_text *read_group_tag;
    size_t longest_contig_name;
    bool all_alignments; /* alternatives get records of their own */
} sw_sam_style;

/* Appends the records of the reads, which are whole templates. False when out of memory. */
bool sw_write_sam(sw_text *sam, const sw_sam_style *style, const swathe_read *reads, const swathe_mapping *mappings,
                  size_t count);

#endif
