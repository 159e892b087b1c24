/* A file of queries in, BED or counts out. */
#include "base/digits.h"
#include "base/error.h"
#include "base/machine.h"
#include "kmer/find/finder.h"
#include "kmer/stream.h"

#include <inttypes.h>
#include <stdlib.h>

enum { ROOM_FOR_NUMBERS = 128, COPY_STEP = 16, FEWEST_IN_BLOCK = 8 };

typedef struct {
    const sw_finder *finder;
    sw_stream_block *block;
    swathe_status status;
    swathe_error *err;
} writer;

/* With any "/1" or "/2", which for a pattern is part of it. */
static swathe_sequence name_of(const sw_input_block *input, size_t query) {
    const swathe_read *read = input->reads.at + query;
    const sw_batch *batch = input->batches;
    return (swathe_sequence){read->name,
                             batch->records.count ? batch->records.at[query].name_length : read->name_length};
}

/* Names are short, and both they and the text have bytes to spare. */
static inline char *put_name(char *to, swathe_sequence name) {
    for (size_t at = 0; at < name.length; at += COPY_STEP) memcpy(to + at, name.letters + at, COPY_STEP);
    return to + name.length;
}

static inline char *put_column(char *to, uint64_t value) {
    *to = '\t';
    return sw_put_number(to + 1, value);
}

static bool put_rows(const sw_finder *f, sw_text *text, swathe_sequence name, const swathe_occurrence *found,
                     size_t count) {
    const bool mems = f->options.mode == SWATHE_FIND_MEMS;
    swathe_sequence contig = {0};
    for (const swathe_occurrence *o = found; o < found + count; o++) {
        if (o == found || o->contig != o[-1].contig) {
            contig.letters = sw_contig_name(&f->prober.index->reference, o->contig);
            contig.length = strlen(contig.letters);
        }
        if (!sw_reserve_more(text, contig.length + name.length + ROOM_FOR_NUMBERS)) return false;
        char *to = put_column(put_column(put_name(text->at + text->count, contig), o->begin), o->end);
        *to++ = '\t';
        to = put_column(put_name(to, name), o->mismatches);
        *to++ = '\t', *to++ = o->reverse ? '-' : '+';
        if (mems) to = put_column(put_column(to, o->query_begin), o->query_begin + o->end - o->begin);
        *to++ = '\n';
        text->count = (size_t)(to - text->at);
    }
    return true;
}

static bool put_count(sw_text *text, swathe_sequence name, uint64_t count) {
    if (!sw_reserve_more(text, name.length + ROOM_FOR_NUMBERS)) return false;
    char *to = put_column(put_name(text->at + text->count, name), count);
    *to++ = '\n';
    text->count = (size_t)(to - text->at);
    return true;
}

static bool write_found(void *context, size_t query, const swathe_occurrence *found, uint64_t count) {
    writer *w = context;
    sw_text *text = &w->block->text;
    const swathe_sequence name = name_of(&w->block->input, query);
    const bool put = found ? put_rows(w->finder, text, name, found, count) : put_count(text, name, count);
    w->status = put ? sw_stream_drain(w->block, w->err) : sw_fail_memory(w->err);
    return w->status == SWATHE_OK;
}

static bool report(void *context, size_t query, uint32_t base) {
    writer *w = context;
    return (w->status = sw_stream_report(w->block, query, base, w->err)) == SWATHE_OK;
}

/* Each mismatch makes a pattern several times slower, and a few slow ones should keep all threads busy too. */
static size_t patterns_per_block(int mismatches) { return SW_MAX(SW_STREAM_READS >> 2 * mismatches, FEWEST_IN_BLOCK); }

static swathe_status search_block(void *context, sw_stream_block *block, int worker, swathe_error *err) {
    sw_finder *finder = (sw_finder *)context + worker;
    writer w = {finder, block, SWATHE_OK, err};
    const swathe_status status =
        sw_finder_run(finder, block->reads, block->input.count, (sw_find_listener){write_found, report, &w}, NULL);
    return status == SWATHE_ERR_MEMORY ? sw_fail_memory(err) : w.status;
}

swathe_status swathe_find_files(const swathe_index *index, const char *queries, const char *path,
                                const swathe_find_options *options, swathe_error *err) {
    static const char COUNTS_HEADER[] = "#pattern\tcount\n";
    const int threads = sw_thread_count(options ? options->threads : 0);
    sw_finder *finders = calloc((size_t)threads, sizeof *finders);
    if (!finders) return sw_fail_memory(err);
    const swathe_observer *observer = &finders->options.observer;
    sw_output output = {0};
    swathe_status status = SWATHE_OK;
    for (int i = 0; i < threads && status == SWATHE_OK; i++)
        status = sw_finder_prepare(finders + i, index, options, err);
    if (status == SWATHE_OK) status = sw_stream_check(queries, path, err);
    if (status == SWATHE_OK) status = sw_output_check_distinct(path, index->path, err);
    if (status == SWATHE_OK) status = sw_output_check_distinct(path, index->fasta, err);
    if (status == SWATHE_OK) status = sw_output_open(&output, path, err);
    if (status == SWATHE_OK && finders->options.mode == SWATHE_FIND_COUNT)
        status = sw_output_write(&output, COUNTS_HEADER, sizeof COUNTS_HEADER - 1, err);
    const sw_stream stream = {.lane.reads = queries,
                              .longest = SW_LONGEST_DNA,
                              .block_reads = status == SWATHE_OK ? patterns_per_block(finders->options.mismatches) : 0,
                              .threads = threads,
                              .kernels = finders->read_kernels,
                              .observer = observer,
                              .stage = "searching",
                              .output = &output,
                              .context = finders,
                              .work = search_block};
    if (status == SWATHE_OK) status = sw_stream_run(&stream, err);
    uint64_t crowded = 0;
    for (int i = 0; i < threads; i++) {
        crowded += finders[i].crowded;
        sw_finder_free(finders + i);
    }
    if (status == SWATHE_OK && crowded)
        sw_notify(observer, SWATHE_NOTICE_INFO, "patterns left out for having more than %d occurrences: %" PRIu64,
                  finders->options.max_hits, crowded);
    free(finders);
    return sw_output_close(&output, status, err);
}
