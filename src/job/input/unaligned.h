/* The half of lane.h that takes reads from the records of SAM, BAM or CRAM. */
#ifndef SW_JOB_INPUT_UNALIGNED_H
#define SW_JOB_INPUT_UNALIGNED_H

#include "job/input/lane.h"

swathe_status sw_unaligned_fill(sw_input *input, sw_input_block *block, size_t most_reads, size_t most_bases,
                                swathe_error *err);
swathe_status sw_unaligned_list_reads(const sw_input *input, sw_input_block *block, swathe_error *err);
swathe_status sw_unaligned_blame(const sw_input *input, uint64_t record, const char *name, swathe_status status,
                                 const char *reason, swathe_error *err);

#endif
