#include "search/database.h"

#include "base/error.h"
#include "base/pipeline.h"
#include "search/compare.h"

#include <math.h>
#include <stdlib.h>

/* A pair's masked score, in its best window, must reach this E-value or the one asked for. */
static const double GATE_EVALUE = 10;

typedef struct {
    sw_batch batch;
    sw_bytes codes;
    SW_ARRAY(sw_named) targets;
    uint64_t size_so_far; /* the least that the database can have */
    uint64_t matches;
    sw_block_progress progress;
    sw_found_list found;
} block;

typedef struct {
    sw_database *database;
    const sw_scoring *scoring;
    bool anchored;
    double evalue, gate_evalue;
    sw_word_tables tables;
    sw_comparer *comparers;
    uint64_t letters, matches;
    sw_file_progress progress;
    sw_found_list *found;
    size_t first_found, pruned_to;
} pass;

static swathe_status read_block(void *context, void *memory, bool *more, swathe_error *err) {
    pass *p = context;
    block *b = memory;
    sw_database *d = p->database;
    const swathe_status status = sw_database_next(d, &b->batch, err);
    if (status != SWATHE_OK) return status;
    for (size_t i = 0; i < b->batch.records.count; i++) p->letters += b->batch.records.at[i].length;
    b->size_so_far = p->anchored ? __atomic_load_n(&p->matches, __ATOMIC_RELAXED) : p->letters;
    *more = b->batch.records.count;
    if (*more)
        b->progress =
            sw_block_begin(&p->progress, b->batch.records.count, sw_source_fraction(sw_reader_source(d->reader)));
    return status;
}

static swathe_status encode_targets(const pass *p, block *b, swathe_error *err) {
    const sw_scoring *s = p->scoring;
    const size_t count = b->targets.count = b->batch.records.count;
    if (!sw_reserve(&b->targets, count) || !sw_reserve(&b->codes, b->batch.text.count + count * SW_SCAN_STEP))
        return sw_fail_memory(err);
    uint8_t *codes = b->codes.at;
    for (size_t i = 0; i < count; i++) {
        const sw_record *r = &b->batch.records.at[i];
        sw_named *target = &b->targets.at[i];
        *target = (sw_named){b->batch.text.at + r->name,
                             b->batch.text.at + r->letters,
                             NULL,
                             (int)r->name_length,
                             {codes, (int32_t)r->length, false}};
        swathe_error reason;
        swathe_status status = !s->matrix->nucleotide && r->length > SWATHE_SEARCH_LONGEST_PROTEIN
                                   ? sw_fail(&reason, SWATHE_ERR_LIMIT, "a protein may have at most %d letters",
                                             SWATHE_SEARCH_LONGEST_PROTEIN)
                                   : sw_matrix_encode(s->matrix, sw_pair_kernels_for(s->tier), target->letters,
                                                      r->length, codes, &target->encoded.plain, &reason);
        if (status != SWATHE_OK) return sw_blame_record(p->database->name, &b->batch, i, status, reason.message, err);
        memset(codes + r->length, SW_SCAN_PADDING, SW_SCAN_STEP);
        codes += r->length + SW_SCAN_STEP;
    }
    return SWATHE_OK;
}

static double per_unit(double evalue, uint64_t size) { return evalue / (double)SW_MAX(size, 1); }

static swathe_status work_on_block(void *context, void *memory, int worker, swathe_error *err) {
    const pass *p = context;
    block *b = memory;
    sw_comparer *comparer = &p->comparers[worker];
    swathe_status status = encode_targets(p, b, err);
    if (status != SWATHE_OK) return status;
    const sw_comparison job = {b->targets.at,
                               b->targets.count,
                               b->batch.first_number,
                               per_unit(p->evalue, b->size_so_far),
                               per_unit(p->gate_evalue, b->size_so_far),
                               &b->found,
                               &b->progress};
    b->matches = 0;
    sw_gapped_watch(&comparer->pair.gapped, &b->progress);
    if (p->anchored) status = sw_compare_anchored(comparer, &job, &b->matches, err);
    else if (p->scoring->options->exhaustive) status = sw_compare_exhaustively(comparer, &job, err);
    else status = sw_compare_seeded(comparer, &job, &p->tables, err);
    return sw_block_outcome(&b->progress, status, err);
}

static void prune(pass *p, uint64_t size) {
    sw_found_prune(p->found, p->first_found, per_unit(p->evalue, size), per_unit(p->gate_evalue, size));
    p->pruned_to = p->found->count;
}

static swathe_status write_block(void *context, void *memory, swathe_error *err) {
    pass *p = context;
    block *b = memory;
    if (!sw_reserve_more(p->found, b->found.count)) return sw_fail_memory(err);
    for (size_t i = 0; i < b->found.count; i++) p->found->at[p->found->count++] = b->found.at[i];
    b->found.count = 0;
    __atomic_fetch_add(&p->matches, b->matches, __ATOMIC_RELAXED);
    if (p->found->count > 2 * p->pruned_to) prune(p, b->size_so_far);
    return sw_block_end(&b->progress, err);
}

static void release_block(void *memory) {
    block *b = memory;
    sw_batch_free(&b->batch);
    sw_found_truncate(&b->found, 0);
    free(b->codes.at), free(b->targets.at), free(b->found.at);
}

swathe_status sw_database_search(sw_database *d, const sw_scoring *scoring, const sw_queries *queries, bool anchored,
                                 double evalue, sw_found_list *found, swathe_error *err) {
    pass p = {d,
              scoring,
              anchored,
              evalue,
              fmax(evalue, GATE_EVALUE),
              .comparers = calloc((size_t)d->threads, sizeof(sw_comparer)),
              .progress = {&scoring->options->observer, "searching", .unit = "sequences"},
              .found = found,
              .first_found = found->count};
    const bool seeded = !anchored && !scoring->options->exhaustive;
    swathe_status status = p.comparers && sw_reserve_more(found, 0) &&
                                   (!seeded || sw_word_tables_build(&p.tables, scoring, queries, d->threads))
                               ? SWATHE_OK
                               : sw_fail_memory(err);
    for (int i = 0; status == SWATHE_OK && i < d->threads; i++)
        status = sw_comparer_create(&p.comparers[i], scoring, queries, err);
    if (status == SWATHE_OK)
        status = sw_pipeline_run(
            &(sw_pipeline){&p, d->threads, sizeof(block), read_block, work_on_block, write_block, release_block}, err);
    if (status == SWATHE_OK) {
        const uint64_t size = anchored ? p.matches : p.letters;
        prune(&p, size);
        for (size_t i = p.first_found; i < found->count; i++) found->at[i].rate *= (double)size;
        sw_found_sort(found->at + p.first_found, found->count - p.first_found);
    }
    for (int i = 0; p.comparers && i < d->threads; i++) sw_comparer_free(&p.comparers[i]);
    free(p.comparers), sw_word_tables_free(&p.tables);
    sw_reader_close(d->reader), d->reader = NULL;
    return status;
}
