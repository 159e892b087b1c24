/* Aligns two files through the pipeline. A block is some queries, and either their own targets or a run of all. */
#include "align/report.h"
#include "base/error.h"
#include "base/machine.h"
#include "base/pipeline.h"
#include "io/alignment_writer.h"
#include "io/output.h"
#include "io/reader.h"

#include <inttypes.h>
#include <stdlib.h>

enum { BLOCK_PAIRS = 2048, BLOCK_LETTERS = 1 << 19, BLOCK_CELLS = 1 << 28, MOST_TIES = 100000, LONGEST_TABLE = 500 };

typedef struct {
    sw_batch batch;
    SW_ARRAY(sw_named) named;
    sw_arena codes;
} records;

typedef struct {
    records queries, own_targets;
    size_t first_target, target_count; /* in the job's targets, if it holds them */
    SW_ARRAY(swathe_pairing) results;
    SW_ARRAY(sw_hit) hits; /* one query's */
    sw_arena cigars;
    kstring_t text;
    uint64_t pairs;
    sw_block_progress progress;
} block;

typedef struct {
    const swathe_align_files_options *options;
    sw_reader *queries, *targets;
    bool holds_targets; /* all at once, in `all`; otherwise they are read beside the queries */
    records all;
    size_t all_letters, next_target;
    sw_batch current; /* queries that have further targets to meet */
    swathe_aligner **aligners;
    sw_output output;
    kstring_t header; /* written with the first block, so that early failures leave no output */
    uint64_t pairs;
    sw_file_progress progress;
} job;

static const char *name_of(const sw_reader *reader) { return sw_source_name(sw_reader_source(reader)); }

static void free_records(records *r) {
    sw_batch_free(&r->batch);
    free(r->named.at);
    sw_arena_free(&r->codes);
}

static swathe_status encode_records(const job *j, const sw_reader *from, const swathe_aligner *aligner, records *r,
                                    swathe_error *err) {
    sw_arena_reset(&r->codes);
    r->named.count = r->batch.records.count;
    if (!sw_reserve(&r->named, r->named.count)) return sw_fail_memory(err);
    for (size_t i = 0; i < r->named.count; i++) {
        const sw_record *record = &r->batch.records.at[i];
        const char *text = r->batch.text.at, *fault = NULL;
        sw_named *named = &r->named.at[i];
        *named = (sw_named){text + record->name,
                            text + record->letters,
                            record->qualities ? text + record->qualities : NULL,
                            (int)record->name_length,
                            {0}};
        swathe_error reason;
        swathe_status status = sw_aligner_encode(aligner, (swathe_sequence){named->letters, record->length}, &r->codes,
                                                 &named->encoded, &reason);
        if (status == SWATHE_OK && j->options->format == SWATHE_FORMAT_SAM)
            fault = from == j->queries ? sw_sam_query_fault(named) : sw_sam_target_fault(named);
        if (status != SWATHE_OK || fault)
            return sw_blame_record(name_of(from), &r->batch, i, fault ? SWATHE_ERR_FORMAT : status,
                                   fault ? fault : reason.message, err);
    }
    return SWATHE_OK;
}

static swathe_status read_paired(job *j, block *b, swathe_error *err) {
    const sw_batch *queries = &b->queries.batch;
    swathe_status status = sw_reader_fill(j->queries, &b->queries.batch, BLOCK_PAIRS, BLOCK_LETTERS, err);
    const size_t wanted = SW_MAX(queries->records.count, 1); /* after the last query, there must be none */
    if (status == SWATHE_OK && !j->holds_targets)
        status = sw_reader_fill(j->targets, &b->own_targets.batch, wanted, SIZE_MAX, err);
    if (status != SWATHE_OK) return status;
    b->first_target = j->holds_targets ? j->next_target : 0;
    b->target_count =
        j->holds_targets ? SW_MIN(wanted, j->all.named.count - j->next_target) : b->own_targets.batch.records.count;
    j->next_target += b->target_count;
    if (b->target_count == queries->records.count) return SWATHE_OK;
    const bool fewer = b->target_count < queries->records.count;
    return sw_fail(err, SWATHE_ERR_FORMAT, "%s ends after %zu records but %s goes on, so they cannot be paired",
                   name_of(fewer ? j->targets : j->queries), j->next_target - !fewer,
                   name_of(fewer ? j->queries : j->targets));
}

/* Several queries meet all the targets, or one meets some. SAM needs all of a query's hits together. */
static swathe_status read_crossed(job *j, block *b, swathe_error *err) {
    const size_t count = j->all.named.count;
    sw_batch *from = &j->current, *to = &b->queries.batch;
    if (!j->next_target) {
        swathe_status status = sw_reader_fill(j->queries, from, SW_MAX(1, BLOCK_PAIRS / SW_MAX(count, 1)),
                                              SW_MIN(BLOCK_LETTERS, 1 + BLOCK_CELLS / (j->all_letters + 1)), err);
        if (status != SWATHE_OK) return status;
    }
    to->text.count = 0, to->records.count = from->records.count, to->first_number = from->first_number;
    if (!to->records.count) return SWATHE_OK;
    if (!sw_append(&to->text, from->text.at, from->text.count) || !sw_reserve(&to->records, to->records.count))
        return sw_fail_memory(err);
    memcpy(to->records.at, from->records.at, to->records.count * sizeof *to->records.at);
    size_t end = to->records.count > 1 || j->options->format == SWATHE_FORMAT_SAM ? count : j->next_target;
    for (size_t cells = 0; end < count && end - j->next_target < BLOCK_PAIRS && cells < BLOCK_CELLS; end++)
        cells += to->records.at->length * (size_t)j->all.named.at[end].encoded.length;
    b->first_target = j->next_target, b->target_count = end - j->next_target;
    j->next_target = end < count ? end : 0;
    return SWATHE_OK;
}

static swathe_status read_block(void *context, void *memory, bool *more, swathe_error *err) {
    job *j = context;
    block *b = memory;
    swathe_status status = j->options->paired ? read_paired(j, b, err) : read_crossed(j, b, err);
    const sw_batch *queries = &b->queries.batch;
    *more = queries->records.count;
    b->pairs = b->target_count * (j->options->paired ? 1 : queries->records.count);
    if (*more) b->progress = sw_block_begin(&j->progress, b->pairs, sw_source_fraction(sw_reader_source(j->queries)));
    if (status == SWATHE_OK && j->options->dot_plot && queries->first_number + queries->records.count != 2)
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "%s: a dot plot needs exactly one query", name_of(j->queries));
    return status;
}

/* The targets that query `q` of the block meets. */
static const sw_named *targets_for(const job *j, const block *b, size_t q, size_t *count) {
    *count = j->options->paired ? 1 : b->target_count;
    return (j->holds_targets ? j->all.named.at : b->own_targets.named.at) + b->first_target +
           (j->options->paired ? q : 0);
}

static swathe_status fail_pair(const job *j, const block *b, size_t q, const sw_named *target, swathe_status status,
                               const swathe_error *reason, swathe_error *err) {
    const sw_named *query = &b->queries.named.at[q];
    if (status == SWATHE_ERR_ARGUMENT) return sw_fail(err, status, "%s", reason->message);
    return sw_fail(err, status, "%s: record %" PRIu64 " (%.*s) with %.*s: %s", name_of(j->queries),
                   b->queries.batch.first_number + q, sw_least(query->name_length, SW_SHOWN_NAME), query->name,
                   sw_least(target->name_length, SW_SHOWN_NAME), target->name, reason->message);
}

static swathe_status align_block(const job *j, block *b, swathe_aligner *aligner, swathe_error *err) {
    sw_aligner_reset(aligner);
    if (!sw_reserve(&aligner->pairs, b->pairs) || !sw_reserve(&b->results, b->pairs)) return sw_fail_memory(err);
    for (size_t q = 0, count; q < b->queries.named.count; q++) {
        for (const sw_named *target = targets_for(j, b, q, &count); count--; target++) {
            swathe_error reason;
            swathe_status status = sw_pair_make(aligner, b->queries.named.at[q].encoded, target->encoded,
                                                &aligner->pairs.at[aligner->pairs.count++], &reason);
            if (status != SWATHE_OK) return fail_pair(j, b, q, target, status, &reason, err);
        }
    }
    return sw_align_pairs(aligner, b->results.at) ? SWATHE_OK : sw_fail_memory(err);
}

static bool add_hit(const job *j, block *b, sw_hit hit) {
    const swathe_align_options *options = &j->options->align;
    switch (j->options->format) {
    case SWATHE_FORMAT_TSV: return sw_put_tsv(options->detail, &hit, &b->text) && sw_push(&b->hits, hit);
    case SWATHE_FORMAT_TEXT: return sw_put_view(options->matrix, &hit, &b->text) && sw_push(&b->hits, hit);
    case SWATHE_FORMAT_PAF: return sw_put_paf(options->matrix, &hit, &b->text) && sw_push(&b->hits, hit);
    default: return sw_push(&b->hits, hit);
    }
}

/* The requests that need a whole table. Their CIGARs are copied, since the next pair reuses the aligner's. */
static swathe_status add_hits_in_table(const job *j, block *b, swathe_aligner *aligner, sw_hit hit, swathe_error *err) {
    const swathe_sequence query = {hit.query->letters, (size_t)hit.query->encoded.length};
    const swathe_sequence target = {hit.target->letters, (size_t)hit.target->encoded.length};
    const swathe_pairing *found = &hit.alignment;
    const int32_t *cells = NULL;
    size_t count = 1;
    if (j->options->table && SW_MAX(query.length, target.length) > LONGEST_TABLE)
        return sw_fail(err, SWATHE_ERR_LIMIT, "a table is printed only for lengths up to %d", LONGEST_TABLE);
    swathe_status status = j->options->ties ? swathe_align_ties(aligner, query, target, MOST_TIES, &found, &count, err)
                           : j->options->table
                               ? swathe_align_table(aligner, query, target, &hit.alignment, &cells, err)
                               : swathe_align_best_local(aligner, query, target, j->options->best, &found, &count, err);
    for (size_t i = 0; status == SWATHE_OK && i < count; i++) {
        const size_t size = found[i].cigar_length * sizeof *found->cigar;
        void *cigar = sw_arena_take(&b->cigars, size);
        if (!cigar) return sw_fail_memory(err);
        sw_hit kept = {hit.query, hit.target, found[i]};
        kept.alignment.cigar = memcpy(cigar, found[i].cigar, size);
        if (!add_hit(j, b, kept) || (cells && !sw_put_table(&kept, cells, &b->text))) return sw_fail_memory(err);
    }
    return status;
}

static swathe_status fill_block(const job *j, block *b, swathe_aligner *aligner, swathe_error *err) {
    const swathe_align_files_options *options = j->options;
    const bool in_tables = options->best || options->ties || options->table;
    b->text.l = 0;
    swathe_status status = encode_records(j, j->queries, aligner, &b->queries, err);
    if (status == SWATHE_OK && !j->holds_targets) status = encode_records(j, j->targets, aligner, &b->own_targets, err);
    if (status == SWATHE_OK && !in_tables) status = align_block(j, b, aligner, err);
    for (size_t q = 0, done = 0, count; status == SWATHE_OK && q < b->queries.named.count; q++) {
        const sw_named *query = &b->queries.named.at[q];
        b->hits.count = 0;
        sw_arena_reset(&b->cigars);
        for (const sw_named *target = targets_for(j, b, q, &count); count--; target++) {
            swathe_error reason;
            if (in_tables) status = add_hits_in_table(j, b, aligner, (sw_hit){query, target, {0}}, &reason);
            else if (!add_hit(j, b, (sw_hit){query, target, b->results.at[done]})) return sw_fail_memory(err);
            done++;
            if (in_tables) sw_block_reach(&b->progress, (double)done / (double)b->pairs);
            if (status != SWATHE_OK) return fail_pair(j, b, q, target, status, &reason, err);
        }
        if (options->format == SWATHE_FORMAT_SAM &&
            !sw_put_sam(options->align.matrix, query, b->hits.at, b->hits.count, &b->text))
            return sw_fail_memory(err);
        if (options->dot_plot)
            status = sw_draw_dot_plot(options->align.matrix, query, j->all.named.at, b->hits.at, b->hits.count,
                                      options->word, options->dot_plot, err);
    }
    return status;
}

static swathe_status work_on_block(void *context, void *memory, int worker, swathe_error *err) {
    const job *j = context;
    block *b = memory;
    swathe_aligner *aligner = j->aligners[worker];
    aligner->progress = &b->progress, aligner->whole = true;
    return sw_block_outcome(&b->progress, fill_block(j, b, aligner, err), err);
}

static swathe_status write_header(job *j, swathe_error *err) {
    const size_t size = j->header.l;
    j->header.l = 0;
    return sw_output_write(&j->output, j->header.s, size, err);
}

static swathe_status write_block(void *context, void *memory, swathe_error *err) {
    job *j = context;
    block *b = memory;
    swathe_status status = write_header(j, err);
    if (status == SWATHE_OK) status = sw_output_write(&j->output, b->text.s, b->text.l, err);
    j->pairs += b->pairs;
    return status == SWATHE_OK ? sw_block_end(&b->progress, err) : status;
}

static void release_block(void *memory) {
    block *b = memory;
    free_records(&b->queries), free_records(&b->own_targets);
    free(b->results.at), free(b->hits.at), ks_free(&b->text);
    sw_arena_free(&b->cigars);
}

static const char *fault_in(const char *queries, const char *targets, const swathe_align_files_options *o) {
    if ((unsigned)o->format > SWATHE_FORMAT_PAF || o->word < 0) return "the format or the word length is out of range";
    if (strcmp(queries, "-") == 0 && strcmp(targets, "-") == 0)
        return "only one of the two files can be standard input";
    if (!!o->best + o->ties + o->table > 1) return "choose one of the best few, all ties and the table";
    if (o->align.detail != SWATHE_DETAIL_CIGAR && (o->format != SWATHE_FORMAT_TSV || o->ties))
        return "text, SAM, PAF and ties need whole alignments, not only scores or ends";
    if (o->table && o->format != SWATHE_FORMAT_TEXT) return "a table is printed only in the text format";
    if (o->format == SWATHE_FORMAT_SAM && o->align.matrix && !o->align.matrix->nucleotide)
        return "SAM holds only nucleotides; for other alphabets choose TSV, PAF or text";
    const swathe_output_format named = sw_format_of(&(swathe_output){.path = o->output});
    if (named == SWATHE_OUTPUT_BAM || named == SWATHE_OUTPUT_CRAM)
        return "BAM and CRAM are not written here; pipe SAM through samtools";
    return NULL;
}

static swathe_status hold_targets(job *j, swathe_error *err) {
    swathe_status status = sw_reader_fill(j->targets, &j->all.batch, SIZE_MAX, SIZE_MAX, err);
    if (status == SWATHE_OK) status = encode_records(j, j->targets, j->aligners[0], &j->all, err);
    if (status != SWATHE_OK) return status;
    for (size_t i = 0; i < j->all.named.count; i++) j->all_letters += (size_t)j->all.named.at[i].encoded.length;
    if (j->options->dot_plot && j->all.named.count != 1)
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "%s: a dot plot needs exactly one target", name_of(j->targets));
    if (!j->all.named.count && !j->options->paired)
        return sw_fail(err, SWATHE_ERR_FORMAT, "%s: there are no sequences", name_of(j->targets));
    if (j->options->format != SWATHE_FORMAT_SAM) return SWATHE_OK;
    return sw_put_sam_header(j->all.named.at, j->all.named.count, name_of(j->targets), j->options->command_line,
                             &j->header, err);
}

static swathe_status open_input(const job *j, const char *path, sw_reader **out, swathe_error *err) {
    const char *const outputs[] = {j->options->output ? j->options->output : "-", j->options->dot_plot};
    const swathe_status status = sw_outputs_check(outputs, SW_COUNT_OF(outputs), path, err);
    return status == SWATHE_OK ? sw_reader_open(path, (sw_reader_rules){.longest = SWATHE_ALIGN_LONGEST}, out, err)
                               : status;
}

swathe_status swathe_align_files(const char *queries, const char *targets, const swathe_align_files_options *options,
                                 swathe_error *err) {
    const char *fault = fault_in(queries, targets, options);
    if (fault) return sw_fail(err, SWATHE_ERR_ARGUMENT, "%s", fault);
    const int threads = sw_thread_count(options->threads);
    job j = {.options = options,
             .holds_targets = !options->paired || options->format == SWATHE_FORMAT_SAM || options->dot_plot,
             .aligners = calloc((size_t)threads, sizeof *j.aligners),
             .progress = {&options->observer, "aligning", .unit = "pairs"}};
    bool ready = j.aligners &&
                 (options->format != SWATHE_FORMAT_TSV || kputs(sw_tsv_header(options->align.detail), &j.header) >= 0);
    swathe_status status = ready ? SWATHE_OK : sw_fail_memory(err);
    for (int i = 0; status == SWATHE_OK && i < threads; i++)
        status = swathe_aligner_create(&options->align, &j.aligners[i], err);
    if (status == SWATHE_OK) status = open_input(&j, queries, &j.queries, err);
    if (status == SWATHE_OK) status = open_input(&j, targets, &j.targets, err);
    /* Pairing matters only for pipes. It refuses one file given twice, which is fine here. */
    if (status == SWATHE_OK) sw_source_pair(sw_reader_source(j.queries), sw_reader_source(j.targets), NULL);
    if (status == SWATHE_OK && j.holds_targets) status = hold_targets(&j, err);
    if (status == SWATHE_OK) status = sw_output_open(&j.output, options->output, err);
    if (status == SWATHE_OK)
        status = sw_pipeline_run(
            &(sw_pipeline){&j, threads, sizeof(block), read_block, work_on_block, write_block, release_block}, err);
    if (status == SWATHE_OK) status = write_header(&j, err);
    if (status == SWATHE_OK && !j.pairs)
        sw_notify(&options->observer, SWATHE_NOTICE_WARNING, "%s: there are no sequences", name_of(j.queries));
    for (int i = 0; j.aligners && i < threads; i++) swathe_aligner_free(j.aligners[i]);
    free(j.aligners), ks_free(&j.header);
    free_records(&j.all), sw_batch_free(&j.current);
    sw_reader_close(j.queries), sw_reader_close(j.targets);
    return sw_output_close(&j.output, status, err);
}
