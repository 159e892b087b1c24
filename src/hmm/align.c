/* Many sequences against one model: a multiple alignment, or a table of likelihoods. */
#include "base/error.h"
#include "base/machine.h"
#include "base/pipeline.h"
#include "hmm/domains.h"
#include "io/output.h"
#include "io/table.h"
#include "profile/alignment.h"
#include "score/census.h"

#include <math.h>
#include <stdlib.h>

enum { BLOCK_CELLS = 1 << 20 };

/* These sequences are known to belong, so a doubtful letter is better matched than left out. */
static const float CAUTION = 0.3F;

typedef struct {
    sw_text letters; /* without gaps */
    uint32_t *path;
    swathe_hmm_likelihood likelihood;
} placed_row;

typedef struct {
    size_t begin, end;
    sw_bytes codes;
} block;

typedef struct {
    const swathe_hmm *model;
    const swathe_alignment *sequences;
    const swathe_hmm_align_options *options;
    bool only_scoring;
    swathe_tier tier;
    swathe_matrix *coder;
    sw_hmm_scores scores;
    sw_global_node *nodes;
    int threads;
    sw_hmm_work *works;
    placed_row *rows;
    size_t next_row;
} aligner;

static swathe_status start(aligner *a, swathe_error *err) {
    swathe_status status = swathe_tier_resolve(SWATHE_TIER_AUTO, &a->tier, err);
    if (status == SWATHE_OK) status = sw_hmm_coder(a->model->nucleotide, &a->coder, err);
    if (status != SWATHE_OK) return status;
    if (!(a->works = calloc((size_t)a->threads, sizeof *a->works))) return sw_fail_memory(err);
    if (a->only_scoring || a->options->global)
        return (a->nodes = sw_global_nodes(a->model)) ? SWATHE_OK : sw_fail_memory(err);
    if (!sw_hmm_scores_init(&a->scores, a->model, a->tier)) return sw_fail_memory(err);
    sw_hmm_scores_favour_whole(&a->scores);
    return SWATHE_OK;
}

static void finish(aligner *a) {
    for (size_t r = 0; a->rows && r < a->sequences->count; r++) free(a->rows[r].letters.at), free(a->rows[r].path);
    for (int i = 0; a->works && i < a->threads; i++) sw_hmm_work_free(&a->works[i]);
    free(a->rows), free(a->works), free(a->nodes), free(a->scores.memory), swathe_matrix_free(a->coder);
}

static bool score_row(const aligner *a, sw_hmm_target target, sw_hmm_work *work, swathe_hmm_likelihood *out) {
    const sw_alphabet *alphabet = sw_hmm_alphabet(a->model->nucleotide);
    if (!sw_global_viterbi(a->nodes, a->model->length, target, work, NULL, &out->viterbi) ||
        !sw_global_forward(a->nodes, a->model->length, target, work, &out->forward))
        return false;
    out->background = 0;
    for (size_t i = 0; i < target.length; i++)
        if (target.codes[i] < alphabet->standard) out->background += log(alphabet->background[target.codes[i]]);
    out->viterbi += out->background, out->forward += out->background;
    return true;
}

static swathe_status place_row(const aligner *a, const char *letters, size_t length, sw_bytes *codes, sw_hmm_work *work,
                               placed_row *row, swathe_error *err) {
    if (!sw_reserve(&row->letters, length) || !sw_reserve(codes, 2 * length)) return sw_fail_memory(err);
    char *known = (char *)codes->at + length; /* no state emits a stop, yet it needs a place */
    for (size_t i = 0; i < length; i++) {
        if (swathe_is_gap(letters[i])) continue;
        known[row->letters.count] = letters[i] == '*' || letters[i] == '?' ? 'X' : letters[i];
        row->letters.at[row->letters.count++] = letters[i];
    }
    const sw_hmm_target target = {codes->at, row->letters.count};
    swathe_status status = sw_check_cells(a->model, target.length, err);
    if (status == SWATHE_OK)
        status =
            sw_matrix_encode(a->coder, sw_pair_kernels_for(a->tier), known, target.length, codes->at, &(bool){0}, err);
    if (status != SWATHE_OK) return status;
    if (a->only_scoring) return score_row(a, target, work, &row->likelihood) ? SWATHE_OK : sw_fail_memory(err);
    double score = 0;
    if (!(row->path = calloc(target.length + 1, sizeof *row->path)) ||
        !(a->nodes ? sw_global_viterbi(a->nodes, a->model->length, target, work, row->path, &score)
                   : sw_decode_domain(&a->scores, target, target.length, work, &score) &&
                         sw_best_expected_path(&a->scores, work, CAUTION, row->path, NULL)))
        return sw_fail_memory(err);
    return a->nodes && score == -INFINITY ? sw_fail(err, SWATHE_ERR_FORMAT, "the model has no path that emits it")
                                          : SWATHE_OK;
}

static swathe_status next_block(void *context, void *memory, bool *more, swathe_error *err) {
    aligner *a = context;
    block *b = memory;
    (void)err;
    b->begin = a->next_row;
    for (size_t cells = 0; cells < BLOCK_CELLS && a->next_row < a->sequences->count; a->next_row++)
        cells += (strlen(a->sequences->rows[a->next_row].letters) + 1) * a->model->length;
    b->end = a->next_row, *more = b->begin < b->end;
    return SWATHE_OK;
}

static swathe_status place_block(void *context, void *memory, int worker, swathe_error *err) {
    const aligner *a = context;
    block *b = memory;
    for (size_t r = b->begin; r < b->end; r++) {
        const swathe_row *row = &a->sequences->rows[r];
        swathe_error reason;
        const swathe_status status =
            place_row(a, row->letters, strlen(row->letters), &b->codes, &a->works[worker], &a->rows[r], &reason);
        if (status != SWATHE_OK)
            return sw_fail(err, status, "record %zu (%.80s): %s", r + 1, row->name, reason.message);
    }
    return SWATHE_OK;
}

static swathe_status report_block(void *context, void *memory, swathe_error *err) {
    const aligner *a = context;
    const size_t done = ((const block *)memory)->end;
    return sw_report(&a->options->observer,
                     (swathe_progress){"aligning", "sequences", done, (double)done / (double)a->sequences->count}, err);
}

static void release_block(void *memory) { free(((block *)memory)->codes.at); }

static swathe_status place_rows(aligner *a, swathe_error *err) {
    enum { CELLS_WORTH_A_THREAD = 1 << 21 };
    uint64_t letters = 0;
    for (size_t r = 0; r < a->sequences->count; r++) letters += strlen(a->sequences->rows[r].letters);
    a->threads = sw_threads_for(a->options->threads, letters * a->model->length / CELLS_WORTH_A_THREAD + 1);
    const swathe_status status = start(a, err);
    if (status != SWATHE_OK) return status;
    if (!(a->rows = calloc(a->sequences->count, sizeof *a->rows))) return sw_fail_memory(err);
    return sw_pipeline_run(
        &(sw_pipeline){a, a->threads, sizeof(block), next_block, place_block, report_block, release_block}, err);
}

/* The next run of a row's letters that have no match state, and the node after which they are shown. Those before the
 * first match state go before all nodes, and those after the last after all. */
typedef struct {
    size_t begin, end, node;
    bool shown;
} insertion;

static insertion insertion_at(const aligner *a, const placed_row *row, size_t begin) {
    insertion run = {begin, begin, begin ? row->path[begin - 1] : 0, !a->options->matches_only};
    while (run.end < row->letters.count && !row->path[run.end]) run.end++;
    if (begin && run.end == row->letters.count) run.node = a->model->length;
    if (!begin || run.end == row->letters.count) run.shown &= !a->options->trim;
    return run;
}

/* `starts` has the column at which each node's insertions start. They cling to the match state on either side. */
static void spell_row(const aligner *a, const placed_row *row, const size_t *starts, char *to) {
    const char *letters = row->letters.at;
    for (size_t at = 0; at <= row->letters.count;) {
        const insertion run = insertion_at(a, row, at);
        const size_t count = run.shown ? run.end - run.begin : 0;
        const size_t on_left = !run.node ? 0 : run.node == a->model->length ? count : (count + 1) / 2;
        for (size_t i = 0; i < count; i++)
            to[i < on_left ? starts[run.node] + i : starts[run.node + 1] - 1 - (count - i)] =
                (char)(letters[at + i] | 0x20);
        if (run.end < row->letters.count)
            to[starts[row->path[run.end]] - 1] = (char)(letters[run.end] & (letters[run.end] >= 'a' ? ~0x20 : ~0));
        at = run.end + 1;
    }
}

static swathe_status lay_out(const aligner *a, size_t *starts, sw_draft *draft, swathe_error *err) {
    const size_t length = a->model->length;
    for (const placed_row *row = a->rows; row < a->rows + a->sequences->count; row++) {
        for (size_t at = 0; at <= row->letters.count;) {
            const insertion run = insertion_at(a, row, at);
            if (run.shown) starts[run.node + 1] = SW_MAX(starts[run.node + 1], run.end - run.begin);
            at = run.end + 1;
        }
    }
    for (size_t k = 0; k <= length; k++) starts[k + 1] += starts[k] + 1;
    const size_t columns = draft->reference.count = starts[length + 1] - 1;
    if (columns * a->sequences->count > sw_memory_allowed() / 2)
        return sw_fail(err, SWATHE_ERR_MEMORY, "%zu rows of %zu columns do not fit in memory; leave out the insertions",
                       a->sequences->count, columns);
    if (!sw_reserve(&draft->reference, columns) || !sw_appendf(&draft->name, "%s", a->model->name))
        return sw_fail_memory(err);
    char *gaps = memset(draft->reference.at, '.', columns);
    for (size_t k = 1; k <= length; k++) gaps[starts[k] - 1] = '-';
    for (size_t r = 0; r < a->sequences->count; r++) {
        sw_draft_row *row = sw_draft_add(draft, a->sequences->rows[r].name, strlen(a->sequences->rows[r].name));
        if (!row || !sw_append(&row->letters, gaps, columns)) return sw_fail_memory(err);
        spell_row(a, &a->rows[r], starts, row->letters.at);
    }
    for (size_t k = 1; k <= length; k++) gaps[starts[k] - 1] = 'x';
    return SWATHE_OK;
}

swathe_status swathe_hmm_align(const swathe_hmm *model, const swathe_alignment *sequences,
                               const swathe_hmm_align_options *options, swathe_alignment **out, swathe_error *err) {
    aligner a = {model, sequences, .options = options};
    sw_draft draft = {0};
    size_t *starts = calloc(model->length + 2, sizeof *starts);
    *out = NULL;
    swathe_status status = starts ? place_rows(&a, err) : sw_fail_memory(err);
    if (status == SWATHE_OK) status = lay_out(&a, starts, &draft, err);
    if (status == SWATHE_OK) status = sw_draft_finish(&draft, true, out, err);
    if (status == SWATHE_OK) (*out)->nucleotide = model->nucleotide;
    finish(&a), sw_draft_free(&draft), free(starts);
    return status;
}

swathe_status swathe_hmm_score(const swathe_hmm *model, const char *letters, size_t length, swathe_hmm_likelihood *out,
                               swathe_error *err) {
    aligner a = {model, .only_scoring = true, .threads = 1};
    placed_row row = {0};
    sw_bytes codes = {0};
    swathe_status status = start(&a, err);
    if (status == SWATHE_OK) status = place_row(&a, letters, length, &codes, a.works, &row, err);
    *out = row.likelihood;
    finish(&a), free(row.letters.at), free(row.path), free(codes.at);
    return status;
}

static swathe_status check_alphabet(const swathe_alignment *a, bool nucleotide, swathe_error *err) {
    enum { ENOUGH = 100000 };
    sw_census census = {0};
    for (size_t r = 0; r < a->count && census.letters < ENOUGH; r++)
        sw_census_add(&census, a->rows[r].letters, strlen(a->rows[r].letters));
    return sw_census_check(census, nucleotide, err);
}

static swathe_status read_inputs(const char *model_path, const char *sequences_path, const char *output,
                                 sw_hmm_list *models, swathe_alignment **sequences, swathe_error *err) {
    swathe_hmm_reader *reader = NULL;
    swathe_status status = sw_output_check_distinct(output, model_path, err);
    if (status == SWATHE_OK) status = sw_output_check_distinct(output, sequences_path, err);
    if (status == SWATHE_OK) status = swathe_hmm_open(model_path, &reader, err);
    for (int i = 0; status == SWATHE_OK && i < 2; i++) status = sw_hmm_read_many(reader, 1, models, err);
    swathe_hmm_close(reader);
    if (status == SWATHE_OK && models->count != 1)
        return sw_blame_file(model_path,
                             sw_fail(err, SWATHE_ERR_FORMAT, "there are several models, and just one is needed"), err);
    if (status == SWATHE_OK) status = swathe_sequences_read(sequences_path, sequences, err);
    return status == SWATHE_OK
               ? sw_blame_file(sequences_path, check_alphabet(*sequences, models->at[0]->nucleotide, err), err)
               : status;
}

swathe_status swathe_hmm_align_files(const char *model, const char *path, const swathe_hmm_align_options *options,
                                     const char *output, swathe_alignment_format format, swathe_error *err) {
    sw_hmm_list models = {0};
    swathe_alignment *sequences = NULL, *aligned = NULL;
    swathe_status status = read_inputs(model, path, output, &models, &sequences, err);
    if (status == SWATHE_OK)
        status = sw_blame_file(path, swathe_hmm_align(models.at[0], sequences, options, &aligned, err), err);
    if (status == SWATHE_OK) status = swathe_alignment_write(aligned, output, format, err);
    sw_hmm_list_clear(&models), free(models.at), swathe_alignment_free(sequences), swathe_alignment_free(aligned);
    return status;
}

static bool put_likelihood(void *context, size_t r, sw_text *text) {
    const aligner *a = context;
    const swathe_hmm_likelihood l = a->rows[r].likelihood;
    return sw_append_name(text, a->sequences->rows[r].name) &&
           sw_appendf(text, "\t%zu\t%.6f\t%.6f\t%.3f\t%.3f\n", a->rows[r].letters.count, l.forward, l.viterbi,
                      (l.forward - l.background) * M_LOG2E, (l.viterbi - l.background) * M_LOG2E);
}

swathe_status swathe_hmm_score_files(const char *model, const char *path, const swathe_hmm_align_options *options,
                                     const char *output, swathe_error *err) {
    sw_hmm_list models = {0};
    swathe_alignment *sequences = NULL;
    swathe_status status = read_inputs(model, path, output, &models, &sequences, err);
    aligner a = {models.count ? models.at[0] : NULL, sequences, options, .only_scoring = true};
    if (status == SWATHE_OK) status = sw_blame_file(path, place_rows(&a, err), err);
    if (status == SWATHE_OK)
        status = sw_table_write(&(sw_table){output, "#sequence\tlength\tforward\tviterbi\tforward_bits\tviterbi_bits\n",
                                            sequences->count, 100, put_likelihood, &a, 1, &options->observer},
                                err);
    finish(&a), sw_hmm_list_clear(&models), free(models.at), swathe_alignment_free(sequences);
    return status;
}
