/* Files of sequences, through the mapper's reader and pipeline: each block comes checked and packed, on any thread,
 * and the text that it yields is written in order. */
#ifndef SW_KMER_STREAM_H
#define SW_KMER_STREAM_H

#include "base/block_progress.h"
#include "io/output.h"
#include "job/input/lane.h"
#include "kmer/dna.h"

enum { SW_STREAM_READS = 4096 };

typedef struct {
    sw_input_block input;
    sw_dna *reads; /* one for each of input.reads */
    sw_text text;
    sw_arena memory;
    size_t noted; /* for `work` to keep from one use of the block to the next */
    uint64_t number;
    sw_block_progress progress;
    struct sw_stream_state *state;
} sw_stream_block;

typedef struct {
    swathe_lane lane;
    bool interleaved;
    size_t longest;     /* 0 for the mapper's limit */
    size_t block_reads; /* fewer than SW_STREAM_READS suit slow work; 0 for that many */
    int threads;        /* at least 1 */
    const sw_read_kernels *kernels;
    const swathe_observer *observer;
    const char *stage;
    sw_output *output; /* NULL if no block has text */
    void *context;
    swathe_status (*work)(void *context, sw_stream_block *block, int worker, swathe_error *err);
} sw_stream;

swathe_status sw_stream_run(const sw_stream *stream, swathe_error *err);

/* For slow work: reports that it has come to this base of this read. */
swathe_status sw_stream_report(sw_stream_block *block, size_t read, uint32_t base, swathe_error *err);

/* Call it as the text grows. If that has become large, it waits for the earlier blocks and writes it. */
swathe_status sw_stream_drain(sw_stream_block *block, swathe_error *err);

/* Fails at once for a file that could not be read later, or that `output` would replace. Either may be NULL. */
swathe_status sw_stream_check(const char *input, const char *output, swathe_error *err);

#endif
