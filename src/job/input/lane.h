/* A lane's reads: from one file, two files of mates, one interleaved, or unaligned records. */
#ifndef SW_JOB_INPUT_LANE_H
#define SW_JOB_INPUT_LANE_H

#include "io/alignment_reader.h"
#include "io/reader.h"
#include "job/input/extras.h"

#include <swathe/map_files.h>

/* Starts zeroed. */
typedef struct {
    sw_source *sources[2]; /* the second is NULL unless mates have their own file */
    sw_reader *readers[2]; /* which own the sources; NULL for records */
    sw_alignment_reader *records;
    bool interleaved, copy_comments, has_read_group;
    size_t usual_length; /* of the first mates that were read last */
} sw_input;

/* Starts zeroed. */
typedef struct {
    sw_batch batches[2];
    sw_text records;                   /* of the primaries, if the lane has records */
    SW_ARRAY(uint64_t) record_numbers; /* in their file */
    size_t count;                      /* of reads */
    double fraction;                   /* of the lane that had been read after this block; negative if unknown */
    SW_ARRAY(swathe_read) reads;
    SW_ARRAY(sw_extras) extras; /* one for each read, or none */
    sw_extras_maker maker;
} sw_input_block;

typedef struct {
    const char *fasta;             /* the reference, for CRAM; or NULL */
    bool text_only;                /* nothing is then read until a block is filled, and records are refused */
    const sw_source_range *ranges; /* of each file, or NULL for all */
    size_t longest;                /* of a FASTA or FASTQ record; 0 for the mapper's limit */
} sw_input_plan;

swathe_status sw_input_open(sw_input *input, const swathe_map_job *job, size_t lane, sw_input_plan plan,
                            swathe_error *err);
void sw_input_close(sw_input *input);

/* The part that one thread at a time does: takes the next whole templates, up to about so many reads or bases.
 * An empty block means the end of the lane. */
swathe_status sw_input_fill(sw_input *input, sw_input_block *block, size_t most_reads, size_t most_bases,
                            swathe_error *err);

/* The part that any thread does: checks the names, pairs the mates, and sets the block's `reads` and `extras`.
 * A second call does nothing. */
swathe_status sw_input_list_reads(const sw_input *input, sw_input_block *block, swathe_error *err);

/* Fails with the file, record and name of one of the block's reads, and the reason. */
swathe_status sw_input_blame(const sw_input *input, const sw_input_block *block, size_t read, swathe_status status,
                             const char *reason, swathe_error *err);
void sw_input_block_free(sw_input_block *block);

#endif
