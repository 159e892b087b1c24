/* A search from files to files. Models are taken a batch at a time, and the database streams past each batch. */
#include "base/arena.h"
#include "base/error.h"
#include "base/machine.h"
#include "base/pipeline.h"
#include "hmm/cascade.h"
#include "hmm/report.h"
#include "io/database.h"
#include "io/output.h"
#include "score/census.h"

/* A block ends at about this many pairs of letter and node, so that progress shows however many the models. */
static const uint64_t BLOCK_CELLS = (uint64_t)1 << 33, EXHAUSTIVE_CELLS = 1 << 29;

enum { BATCH_NODES = 1 << 18, OUTPUTS = 3, WRITE_BYTES = 1 << 16 };

typedef struct {
    sw_arena arena;
    SW_ARRAY(sw_target_piece) pieces;
    uint64_t records_after;
    double fraction;
    sw_hmm_hits hits;
} block;

typedef struct {
    const swathe_hmm_search_options *options;
    swathe_tier tier;
    sw_database database;
    sw_census census;
    swathe_matrix *coder;
    sw_output outputs[OUTPUTS];
    swathe_hmm_format formats[OUTPUTS];
    sw_searcher *searchers;
    sw_hmm_list models;
    sw_cascade cascade;
    size_t block_letters;
    sw_batch batch;
    size_t record, offset; /* of the next piece, in the batch and in its sequence */
    sw_database_size size; /* of the sequences before that one */
    sw_hmm_hits hits;
} search;

swathe_hmm_search_options swathe_hmm_search_defaults(void) {
    return (swathe_hmm_search_options){.evalue = 10, .domain_evalue = 10, .correct_composition = true};
}

/* A tab would start a new cell. */
static const char *copy_text(sw_arena *arena, const char *text, size_t length) {
    char *copy = sw_arena_move(arena, text, length, length + 1);
    if (!copy) return NULL;
    copy[length] = '\0';
    for (char *tab = copy; (tab = strchr(tab, '\t'));) *tab = ' ';
    return copy;
}

static swathe_status encode(const search *s, size_t offset, size_t length, sw_arena *arena, sw_hmm_target *out,
                            swathe_error *err) {
    const char *letters = s->batch.text.at + s->batch.records.at[s->record].letters;
    const size_t padding = s->coder->nucleotide ? SW_DIAGONAL_BLOCK : 0;
    uint8_t *codes = sw_arena_take(arena, length + 2 * padding);
    if (!codes) return sw_fail_memory(err);
    *out = (sw_hmm_target){codes + padding, length};
    const swathe_status status = sw_matrix_encode(s->coder, sw_pair_kernels_for(s->tier), letters + offset, length,
                                                  codes + padding, &(bool){0}, err);
    memset(codes, SW_NO_BASE, padding), memset(codes + padding + length, SW_NO_BASE, padding);
    return status;
}

static swathe_status take_piece(search *s, block *b, swathe_error *err) {
    const sw_record *r = &s->batch.records.at[s->record];
    const bool dna = s->coder->nucleotide;
    const size_t length = dna ? SW_MIN(r->length - s->offset, SW_PIECE_LETTERS + SW_LONGEST_INSTANCE) : r->length;
    sw_target_piece piece = {copy_text(&b->arena, s->batch.text.at + r->name, r->name_length),
                             copy_text(&b->arena, s->batch.text.at + r->comment, r->comment_length), r->length,
                             s->offset, .before = s->size};
    swathe_error reason;
    swathe_status status =
        length > SWATHE_HMM_LONGEST_PROTEIN
            ? sw_fail(&reason, SWATHE_ERR_LIMIT, "a protein may have at most %d letters", SWATHE_HMM_LONGEST_PROTEIN)
            : encode(s, s->offset, length, &b->arena, &piece.target, &reason);
    if (status == SWATHE_ERR_FORMAT) /* again from the start, for the message to have the right position */
        status = encode(s, 0, s->offset + length, &b->arena, &piece.target, &reason);
    if (status != SWATHE_OK)
        return sw_blame_record(s->database.name, &s->batch, s->record, status, reason.message, err);
    if (!piece.name || !piece.description || !sw_push(&b->pieces, piece)) return sw_fail_memory(err);
    s->offset += dna ? SW_PIECE_LETTERS : length;
    if (s->offset >= r->length) s->offset = 0, s->record++, s->size.records++, s->size.letters += r->length;
    return SWATHE_OK;
}

/* A block is at most the rest of a batch, and ends within any sequence that needs another piece. */
static swathe_status read_block(void *context, void *memory, bool *more, swathe_error *err) {
    search *s = context;
    block *b = memory;
    swathe_status status = SWATHE_OK;
    if (s->record == s->batch.records.count) status = sw_database_next(&s->database, &s->batch, err), s->record = 0;
    sw_arena_reset(&b->arena), b->pieces.count = 0;
    const uint64_t enough = s->size.letters + s->block_letters;
    while (status == SWATHE_OK && s->record < s->batch.records.count && s->size.letters < enough &&
           !(b->pieces.count && s->offset))
        status = take_piece(s, b, err);
    if (status != SWATHE_OK) return status;
    b->records_after = s->size.records, b->fraction = sw_source_fraction(sw_reader_source(s->database.reader));
    *more = b->pieces.count;
    return SWATHE_OK;
}

static swathe_status work_on_block(void *context, void *memory, int worker, swathe_error *err) {
    const search *s = context;
    block *b = memory;
    return sw_blame_file(
        s->database.path,
        sw_cascade_search(&s->cascade, b->pieces.at, b->pieces.count, &s->searchers[worker], &b->hits, err), err);
}

static swathe_status keep_hits(void *context, void *memory, swathe_error *err) {
    search *s = context;
    block *b = memory;
    if (!sw_reserve_more(&s->hits, b->hits.count)) return sw_fail_memory(err);
    while (b->hits.count) s->hits.at[s->hits.count++] = b->hits.at[--b->hits.count];
    return sw_report(&s->options->observer, (swathe_progress){"searching", "sequences", b->records_after, b->fraction},
                     err);
}

static void free_hits(sw_hmm_hits *hits) {
    while (hits->count) sw_hmm_hit_free(hits->at[--hits->count]);
    free(hits->at), *hits = (sw_hmm_hits){0};
}

static void release_block(void *memory) {
    block *b = memory;
    sw_arena_free(&b->arena), free(b->pieces.at), free_hits(&b->hits);
}

static swathe_status write_hits(search *s, int output, bool first_batch, swathe_error *err) {
    const swathe_hmm_format format = s->formats[output];
    sw_hmm_hit *const *hits = s->hits.at;
    sw_text text = {0};
    swathe_status status =
        sw_appendf(&text, "%s", first_batch ? sw_hmm_header(format) : "") ? SWATHE_OK : sw_fail_memory(err);
    for (size_t i = 0, begin = 0, end = 0; status == SWATHE_OK && i < s->hits.count; i++) {
        if (i == end) begin = i;
        while (end < s->hits.count && hits[end]->model == hits[i]->model) end++;
        if (!sw_hmm_put_hit(hits[i], end - begin, s->size, s->options, format, &text)) status = sw_fail_memory(err);
        else if (text.count > WRITE_BYTES)
            status = sw_output_write(&s->outputs[output], text.at, text.count, err), text.count = 0;
    }
    if (status == SWATHE_OK) status = sw_output_write(&s->outputs[output], text.at, text.count, err);
    free(text.at);
    return status;
}

static swathe_status check_model(search *s, const char *path, const swathe_hmm *model, swathe_error *err) {
    const swathe_hmm_cutoff cutoff = s->options->cutoff;
    if (cutoff && !model->cutoffs[cutoff].given)
        return sw_blame_file(
            path, sw_fail(err, SWATHE_ERR_FORMAT, "%.80s has no %s line", model->name, sw_cutoff_tags[cutoff]), err);
    if (s->coder && s->coder->nucleotide != model->nucleotide)
        return sw_blame_file(path,
                             sw_fail(err, SWATHE_ERR_FORMAT, "%.80s is for %s, unlike the models before it",
                                     model->name, model->nucleotide ? "DNA" : "proteins"),
                             err);
    if (s->coder) return SWATHE_OK;
    swathe_error reason;
    const swathe_status status = sw_census_check(s->census, model->nucleotide, &reason);
    return status == SWATHE_OK
               ? sw_hmm_coder(model->nucleotide, &s->coder, err)
               : sw_fail(err, status, "%s: %s, for the model %.80s", s->database.name, reason.message, model->name);
}

static swathe_status search_batch(search *s, const char *path, swathe_error *err) {
    const bool first_batch = !s->coder;
    swathe_status status = SWATHE_OK;
    size_t nodes = 1;
    for (size_t i = 0; status == SWATHE_OK && i < s->models.count; nodes += s->models.at[i++]->length)
        status = check_model(s, path, s->models.at[i], err);
    if (status != SWATHE_OK) return status;
    s->block_letters = (s->options->exhaustive ? EXHAUSTIVE_CELLS : BLOCK_CELLS) / nodes + 1;
    status = sw_cascade_init(&s->cascade, &s->models, s->options, s->tier, err);
    s->size = (sw_database_size){0};
    if (status == SWATHE_OK)
        status = sw_pipeline_run(
            &(sw_pipeline){s, s->database.threads, sizeof(block), read_block, work_on_block, keep_hits, release_block},
            err);
    sw_reader_close(s->database.reader), s->database.reader = NULL;
    if (status == SWATHE_OK) sw_hmm_rank(&s->hits, s->size, s->options);
    for (int i = 0; status == SWATHE_OK && i < OUTPUTS; i++)
        if (s->outputs[i].name) status = write_hits(s, i, first_batch, err);
    free_hits(&s->hits), sw_cascade_free(&s->cascade);
    return status;
}

static swathe_status open_outputs(search *s, const char *models, const char *database, swathe_error *err) {
    const swathe_hmm_search_options *o = s->options;
    const char *paths[OUTPUTS] = {o->output ? o->output : "-", o->domains, o->alignments};
    swathe_status status = sw_outputs_check(paths, OUTPUTS, models, err);
    if (status == SWATHE_OK) status = sw_outputs_check(paths, OUTPUTS, database, err);
    for (int i = 0; status == SWATHE_OK && i < OUTPUTS; i++)
        if (paths[i]) status = sw_output_open(&s->outputs[i], paths[i], err);
    return status;
}

static swathe_status start(search *s, const char *models, const char *database, swathe_error *err) {
    const swathe_hmm_search_options *o = s->options;
    if (!(o->evalue >= 0 && o->domain_evalue >= 0 && o->database_size >= 0) || (unsigned)o->cutoff >= SW_CUTOFF_KINDS ||
        (unsigned)o->format > SWATHE_HMM_TEXT)
        return sw_fail(err, SWATHE_ERR_ARGUMENT,
                       "an E-value, the database's size, the cutoff or the format is out of range");
    if (strcmp(models, "-") == 0 && strcmp(database, "-") == 0)
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "the models and the database cannot both be standard input");
    swathe_status status = swathe_tier_resolve(SWATHE_TIER_AUTO, &s->tier, err);
    if (status == SWATHE_OK) status = open_outputs(s, models, database, err);
    if (status == SWATHE_OK) status = sw_database_open(&s->database, database, sw_thread_count(o->threads), err);
    if (status != SWATHE_OK) return status;
    s->census = sw_census_of_batch(&s->database.head);
    s->searchers = calloc((size_t)s->database.threads, sizeof *s->searchers);
    return s->searchers ? SWATHE_OK : sw_fail_memory(err);
}

swathe_status swathe_hmm_search_files(const char *models, const char *database,
                                      const swathe_hmm_search_options *options, swathe_error *err) {
    search s = {options, .formats = {options->format, SWATHE_HMM_DOMAINS, SWATHE_HMM_TEXT}};
    swathe_hmm_reader *reader = NULL;
    swathe_status status = start(&s, models, database, err);
    if (status == SWATHE_OK) status = swathe_hmm_open(models, &reader, err);
    while (status == SWATHE_OK) {
        /* A pipe can be passed over only once, so all models must then go together. */
        status = sw_hmm_read_many(reader, s.database.rereadable ? BATCH_NODES : SIZE_MAX, &s.models, err);
        if (!s.models.count) break;
        if (status == SWATHE_OK) status = search_batch(&s, models, err);
        sw_hmm_list_clear(&s.models);
    }
    for (int i = 0; s.searchers && i < s.database.threads; i++) sw_searcher_free(&s.searchers[i]);
    free(s.searchers), free(s.models.at), swathe_matrix_free(s.coder);
    sw_batch_free(&s.batch), sw_database_close(&s.database), swathe_hmm_close(reader);
    for (int i = OUTPUTS; i--;) status = sw_output_close(&s.outputs[i], status, err);
    return status;
}
