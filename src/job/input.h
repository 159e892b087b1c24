/* A job's reads: from one file, two files of mates, or one interleaved. */
#ifndef SW_JOB_INPUT_H
#define SW_JOB_INPUT_H

#include "io/reader.h"

#include <swathe/map_files.h>

/* Starts zeroed. */
typedef struct {
    sw_reader *readers[2]; /* the second is NULL unless mates have their own file */
    bool interleaved;
} sw_input;

/* Starts zeroed. */
typedef struct {
    sw_batch batches[2];
    double fraction; /* of the input that had been read after this block; negative if unknown */
    SW_ARRAY(swathe_read) reads;
} sw_input_block;

swathe_status sw_input_open(sw_input *input, const swathe_map_job *job, swathe_error *err);
void sw_input_close(sw_input *input);

/* The part that one thread at a time does: takes the next whole templates, up to about so many reads or bases. */
swathe_status sw_input_fill(sw_input *input, sw_input_block *block, size_t most_reads, size_t most_bases,
                            swathe_error *err);
static inline bool sw_input_block_is_empty(const sw_input_block *block) { return !block->batches[0].records.count; }

/* The part that any thread does: checks the names, pairs the mates, and sets the block's `reads`. */
swathe_status sw_input_list_reads(const sw_input *input, sw_input_block *block, swathe_error *err);

/* Fails with the file, record and name of one of the block's reads, and the reason. */
swathe_status sw_input_blame(const sw_input *input, const sw_input_block *block, size_t read, swathe_status status,
                             const char *reason, swathe_error *err);
void sw_input_block_free(sw_input_block *block);

#endif
