/* From a FASTA file to its graph, and each transcript's way through that. */
#include "kmer/quant/transcripts.h"

#include "base/pipeline.h"
#include "io/reader.h"
#include "kmer/graph/graph.h"

#include <stdlib.h>

enum { BATCH_RECORDS = 4096, BATCH_LETTERS = 1 << 20, TRANSCRIPTS_AT_A_TIME = 256 };

typedef struct {
    swathe_transcripts *transcripts;
    const char *file;
    const swathe_observer *observer;
    sw_arena memory;
    SW_ARRAY(sw_dna) sequences;
    size_t next_to_follow;
} builder;

static swathe_status take_record(builder *b, const char *text, const sw_record *record, swathe_error *reason) {
    swathe_transcripts *t = b->transcripts;
    if (t->lengths.count == SWATHE_MOST_TRANSCRIPTS)
        return sw_fail(reason, SWATHE_ERR_LIMIT, "there are more than %d transcripts", SWATHE_MOST_TRANSCRIPTS);
    bool is_named = record->name_length;
    for (size_t i = 0; i < record->name_length; i++) is_named &= (uint8_t)text[record->name + i] > ' ';
    if (!is_named) return sw_fail(reason, SWATHE_ERR_FORMAT, "a transcript needs a name, without control characters");
    sw_dna dna;
    const swathe_status status =
        sw_dna_pack(t->kernels, &b->memory, text + record->letters, record->length, &dna, reason);
    if (status != SWATHE_OK) return status;
    return sw_push(&b->sequences, dna) && sw_push(&t->lengths, dna.length) &&
                   sw_append(&t->names, text + record->name, record->name_length) && sw_push(&t->names, '\0')
               ? SWATHE_OK
               : sw_fail_memory(reason);
}

static swathe_status read_transcripts(builder *b, sw_source *source, swathe_error *err) {
    sw_reader *reader;
    sw_batch batch = {0};
    swathe_status status = sw_reader_adopt(source, (sw_reader_rules){SW_LONGEST_DNA, NULL}, &reader, err);
    while (status == SWATHE_OK &&
           (status = sw_reader_fill(reader, &batch, BATCH_RECORDS, BATCH_LETTERS, err)) == SWATHE_OK &&
           batch.records.count) {
        if (batch.records.at->qualities)
            status = sw_fail(err, SWATHE_ERR_FORMAT, "%s: this is FASTQ, but the transcripts must come first", b->file);
        for (size_t i = 0; i < batch.records.count && status == SWATHE_OK; i++) {
            swathe_error reason;
            status = take_record(b, batch.text.at, batch.records.at + i, &reason);
            if (status != SWATHE_OK) sw_blame_record(b->file, &batch, i, status, reason.message, err);
        }
        const swathe_progress progress = {"loading", "transcripts", b->sequences.count, sw_source_fraction(source)};
        if (status == SWATHE_OK) status = sw_report(b->observer, progress, err);
    }
    sw_batch_free(&batch);
    sw_reader_close(reader);
    if (status != SWATHE_OK || b->sequences.count) return status;
    return sw_fail(err, SWATHE_ERR_FORMAT, "%s: there are no transcripts", b->file);
}

static int compare_names(const void *a, const void *b) { return strcmp(*(char *const *)a, *(char *const *)b); }

static swathe_status check_names(const builder *b, swathe_error *err) {
    const size_t count = b->sequences.count;
    const char **names = malloc((count + 1) * sizeof *names);
    if (!names) return sw_fail_memory(err);
    names[0] = b->transcripts->names.at;
    for (size_t i = 1; i < count; i++) names[i] = names[i - 1] + strlen(names[i - 1]) + 1;
    qsort(names, count, sizeof *names, compare_names);
    swathe_status status = SWATHE_OK;
    for (size_t i = 1; i < count && status == SWATHE_OK; i++)
        if (strcmp(names[i - 1], names[i]) == 0)
            status = sw_fail(err, SWATHE_ERR_FORMAT, "%s: two transcripts are named %s", b->file, names[i]);
    free(names);
    return status;
}

static bool append_bases(swathe_transcripts *t, const void *bytes, size_t size) {
    if (!sw_reserve_more(&t->bases, size)) return false;
    memcpy(t->bases.at + t->bases.count, bytes, size);
    t->bases.count += size;
    return true;
}

static swathe_status lay_out_unitigs(builder *b, const sw_pieces *pieces, swathe_error *err) {
    static const char MARGIN[SW_DNA_MARGIN];
    swathe_transcripts *t = b->transcripts;
    if (pieces->bases.count + 2 * sizeof MARGIN > SW_MOST_GRAPH_BYTES)
        return sw_fail(err, SWATHE_ERR_LIMIT, "%s: the unitigs have more than the limit of 4 billion bases", b->file);
    bool fits = append_bases(t, MARGIN, sizeof MARGIN);
    for (size_t i = 0; fits && i < pieces->list.count; i++) {
        const sw_piece *piece = pieces->list.at + i;
        fits = sw_push(&t->unitigs, (sw_kmer_range){sw_position_count(t), piece->length - t->k + 1}) &&
               append_bases(t, pieces->bases.at + piece->offset, (piece->length + 3) / 4);
    }
    return fits && append_bases(t, MARGIN, sizeof MARGIN) ? SWATHE_OK : sw_fail_memory(err);
}

static const sw_kmer_range *unitig_at(const swathe_transcripts *t, uint32_t position) {
    const sw_kmer_range *unitig = t->unitigs.at;
    for (size_t count = t->unitigs.count; count > 1; count -= count / 2)
        unitig += unitig[count / 2].first <= position ? count / 2 : 0;
    return unitig;
}

typedef SW_ARRAY(sw_passage) passage_list;

static bool follow(const swathe_transcripts *t, const sw_dna *dna, uint32_t number, passage_list *out) {
    for (sw_clean_run run = {0}; sw_dna_next_run(dna, t->k, &run);)
        for (uint32_t at = run.begin, end = run.end - t->k + 1, count; at < end; at += count) {
            sw_lookup lookup = sw_lookup_begin(t, dna->bases, at, t->k);
            const sw_kmer_hit hit = sw_lookup_end(t, &lookup, t->k);
            const sw_kmer_range *unitig = unitig_at(t, hit.position);
            const uint32_t before = hit.position - unitig->first;
            count = SW_MIN(end - at, hit.reverse ? before + 1 : unitig->count - before); /* it cannot leave sooner */
            const sw_kmer_range kmers = {hit.reverse ? hit.position + 1 - count : hit.position, count};
            if (!sw_push(out, (sw_passage){kmers, number, at, hit.reverse})) return false;
        }
    return true;
}

typedef struct {
    size_t begin, end;
    passage_list passages;
} block;

static swathe_status next_block(void *context, void *item, bool *more, swathe_error *err) {
    (void)err;
    builder *b = context;
    block *own = item;
    own->begin = b->next_to_follow, own->passages.count = 0;
    own->end = b->next_to_follow = SW_MIN(own->begin + TRANSCRIPTS_AT_A_TIME, b->sequences.count);
    *more = own->begin < own->end;
    return SWATHE_OK;
}

static swathe_status follow_block(void *context, void *item, int worker, swathe_error *err) {
    (void)worker;
    const builder *b = context;
    block *own = item;
    passage_list passages = own->passages; /* apart from the other threads' */
    bool fits = sw_reserve(&passages, 0);
    for (size_t i = own->begin; fits && i < own->end; i++)
        fits = follow(b->transcripts, b->sequences.at + i, (uint32_t)i, &passages);
    own->passages = passages;
    return fits ? SWATHE_OK : sw_fail_memory(err);
}

static swathe_status keep_block(void *context, void *item, swathe_error *err) {
    const builder *b = context;
    const block *own = item;
    swathe_transcripts *t = b->transcripts;
    if (!sw_reserve_more(&t->passages, own->passages.count)) return sw_fail_memory(err);
    memcpy(t->passages.at + t->passages.count, own->passages.at, own->passages.count * sizeof *t->passages.at);
    t->passages.count += own->passages.count;
    const swathe_progress progress = {"following", "transcripts", own->end,
                                      (double)own->end / (double)b->sequences.count};
    return sw_report(b->observer, progress, err);
}

static void release_block(void *item) { free(((block *)item)->passages.at); }

swathe_status sw_transcripts_build(swathe_transcripts *t, sw_source *source, const swathe_quant_options *options,
                                   swathe_error *err) {
    const swathe_graph_options shape = {options->k ? options->k : SWATHE_USUAL_K,
                                        .threads = sw_thread_count(options->threads), .observer = options->observer};
    builder b = {t, sw_source_name(source), .observer = &options->observer};
    swathe_graph *graph = NULL;
    t->k = (unsigned)shape.k;
    swathe_status status = read_transcripts(&b, source, err);
    if (status == SWATHE_OK) status = check_names(&b, err);
    if (status == SWATHE_OK) status = sw_graph_of_dna(b.sequences.at, b.sequences.count, &shape, &graph, err);
    if (status == SWATHE_OK) status = lay_out_unitigs(&b, &graph->unitigs, err);
    swathe_graph_free(graph);
    const int threads = sw_threads_for(shape.threads, b.sequences.count / TRANSCRIPTS_AT_A_TIME);
    const sw_pipeline following = {&b, threads, sizeof(block), next_block, follow_block, keep_block, release_block};
    if (status == SWATHE_OK) status = sw_transcripts_hash(t, options, err);
    if (status == SWATHE_OK) status = sw_pipeline_run(&following, err);
    sw_arena_free(&b.memory);
    free(b.sequences.at);
    return status;
}
