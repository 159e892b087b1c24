/* Baum-Welch and Viterbi training, with restarts and annealed noise. */
#include "base/error.h"
#include "base/machine.h"
#include "base/pipeline.h"
#include "base/random.h"
#include "hmm/general/walk.h"
#include "io/database.h"
#include "io/output.h"
#include "score/census.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { BLOCK_LETTERS = 1 << 15 };

/* Exponential cooling ends at this share of the first noise. */
static const double LAST_NOISE = 1e-3;

typedef struct {
    sw_coded_run run;
    const sw_batch *batch;
    size_t record;
} example;

typedef struct {
    size_t begin, end; /* of its examples */
    double likelihood;
    SW_ARRAY(double) counts;
} block;

typedef struct {
    const swathe_markov_train_options *options;
    const char *file;
    SW_ARRAY(sw_batch) batches;
    SW_ARRAY(example) examples;
    size_t letters, next_example;
    int threads;
    sw_markov_walk *walks;
    swathe_markov *model;
    sw_markov_graph graph;
    double *given, *best, *counts; /* each laid out as the model's chances */
    double likelihood, best_likelihood;
    bool counting; /* or else just the likelihood is wanted */
    sw_shared_progress progress;
    sw_random random;
    sw_text history;
} trainer;

swathe_markov_train_options swathe_markov_train_defaults(void) {
    return (swathe_markov_train_options){SWATHE_MARKOV_ALL_PATHS, .rounds = 200, .tolerance = 1e-3, .seed = 1};
}

static swathe_status read_batches(trainer *t, const char *path, swathe_error *err) {
    sw_database input;
    swathe_status status = sw_database_open(&input, path, 1, err);
    t->file = input.name;
    while (status == SWATHE_OK && (!t->batches.count || t->batches.at[t->batches.count - 1].records.count))
        status = sw_push(&t->batches, (sw_batch){0})
                     ? sw_database_next(&input, &t->batches.at[t->batches.count - 1], err)
                     : sw_fail_memory(err);
    sw_database_close(&input);
    return status;
}

/* The letters that occur, in upper case; of DNA, just the bases. */
static void find_alphabet(const trainer *t, char alphabet[SW_MOST_SYMBOLS + 1]) {
    bool seen[256] = {false};
    for (const sw_batch *b = t->batches.at; b < t->batches.at + t->batches.count; b++)
        for (size_t r = 0; r < b->records.count; r++)
            for (size_t i = 0; i < b->records.at[r].length; i++)
                seen[(uint8_t)b->text.at[b->records.at[r].letters + i]] = true;
    bool dna = sw_census_is_dna(sw_census_of_batch(t->batches.at));
    size_t count = 0;
    for (int letter = '!'; letter <= '~'; letter++) {
        const bool upper = letter >= 'A' && letter <= 'Z', lower = letter >= 'a' && letter <= 'z';
        if (lower || letter == '>' || !(seen[letter] || (upper && seen[letter | 0x20]))) continue;
        alphabet[count++] = (char)letter;
        dna &= strchr("ACGTUNRYSWKMBDHVX", letter) != NULL;
    }
    alphabet[count] = '\0';
    if (dna) memcpy(alphabet, "ACGT", sizeof "ACGT");
}

/* Anything is allowed but to end. */
static swathe_status make_model(trainer *t, swathe_error *err) {
    char alphabet[SW_MOST_SYMBOLS + 1];
    find_alphabet(t, alphabet);
    const swathe_status status = sw_markov_create((size_t)t->options->states, alphabet, NULL, &t->model, err);
    if (status != SWATHE_OK) return sw_blame_file(t->file, status, err);
    swathe_markov *m = t->model;
    for (size_t i = 0; i < sw_chance_count(m); i++) m->chances[i] = 1;
    for (size_t state = 0; state <= m->states; state++) m->chances[sw_next_row(m, state) + m->states] = 0;
    for (size_t state = 0; state < m->states; state++)
        if (asprintf(&m->names[state].name, "state%zu", state + 1) < 0)
            return m->names[state].name = NULL, sw_fail_memory(err);
    return SWATHE_OK;
}

static swathe_status list_examples(trainer *t, swathe_error *err) {
    for (const sw_batch *b = t->batches.at; b < t->batches.at + t->batches.count; b++) {
        for (size_t r = 0; r < b->records.count; r++) {
            char *letters = b->text.at + b->records.at[r].letters;
            swathe_error reason;
            const swathe_status status =
                sw_markov_encode(t->model, letters, b->records.at[r].length, (uint8_t *)letters, &reason);
            if (status != SWATHE_OK) return sw_blame_record(t->file, b, r, status, reason.message, err);
            for (sw_coded_run run = {0}; sw_next_run((uint8_t *)letters, b->records.at[r].length, &run);
                 t->letters += run.length)
                if (!sw_push(&t->examples, (example){run, b, r})) return sw_fail_memory(err);
        }
    }
    return t->letters ? SWATHE_OK : sw_fail(err, SWATHE_ERR_FORMAT, "%s: there are no letters to train on", t->file);
}

/* Blocks do not depend on the threads, and are added up in order, so neither does any rounding. */
static swathe_status next_block(void *context, void *memory, bool *more, swathe_error *err) {
    trainer *t = context;
    block *b = memory;
    (void)err;
    b->begin = t->next_example;
    for (size_t letters = 0; letters < BLOCK_LETTERS && t->next_example < t->examples.count;)
        letters += t->examples.at[t->next_example++].run.length;
    b->end = t->next_example, *more = b->begin < b->end;
    return SWATHE_OK;
}

static swathe_status walk_block(void *context, void *memory, int worker, swathe_error *err) {
    trainer *t = context;
    block *b = memory;
    sw_markov_walk *walk = &t->walks[worker];
    walk->graph = &t->graph, walk->method = t->options->method, walk->progress = &t->progress;
    if (t->counting &&
        !(sw_reserve(&b->counts, sw_chance_count(t->model)) && sw_markov_begin_counting(walk, b->counts.at)))
        return sw_fail_memory(err);
    b->likelihood = 0;
    for (const example *e = t->examples.at + b->begin; e < t->examples.at + b->end; e++) {
        swathe_error reason;
        const swathe_status status = sw_markov_walk_run(walk, e->run, &b->likelihood, &reason);
        if (status == SWATHE_ERR_FORMAT)
            return sw_blame_record(t->file, e->batch, e->record, status, reason.message, err);
        if (status != SWATHE_OK) return sw_fail(err, status, "%s", reason.message);
    }
    if (t->counting) sw_markov_end_counting(walk);
    return SWATHE_OK;
}

static swathe_status add_block(void *context, void *memory, swathe_error *err) {
    trainer *t = context;
    const block *b = memory;
    for (size_t i = 0; t->counting && i < sw_chance_count(t->model); i++) t->counts[i] += b->counts.at[i];
    t->likelihood += b->likelihood;
    return sw_progress_add(&t->progress, 0, err);
}

static void release_block(void *memory) { free(((block *)memory)->counts.at); }

static swathe_status walk_examples(trainer *t, bool counting, swathe_error *err) {
    const swathe_status status = sw_markov_graph_fill(&t->graph, t->model, err);
    if (status != SWATHE_OK) return status;
    memset(t->counts, 0, sw_chance_count(t->model) * sizeof *t->counts);
    t->likelihood = 0, t->next_example = 0, t->counting = counting;
    return sw_pipeline_run(
        &(sw_pipeline){t, t->threads, sizeof(block), next_block, walk_block, add_block, release_block}, err);
}

/* Moves each row of the model this share of the way to its counts' proportions. A row without counts stays. */
static void follow_counts(const trainer *t, double share) {
    const swathe_markov *m = t->model;
    for (size_t begin = 0, end; begin < sw_chance_count(m); begin = end) {
        end = begin + (begin < sw_emit_row(m, 0) ? m->states + 1 : m->symbols);
        double total = 0;
        for (size_t i = begin; i < end; i++) total += t->counts[i];
        for (size_t i = begin; total > 0 && i < end; i++) {
            const double chance = (1 - share) * m->chances[i] + share * (t->counts[i] / total);
            m->chances[i] = chance >= SW_LEAST_CHANCE ? chance : 0;
        }
    }
}

/* Exponential counts give proportions that are uniform over all distributions. Mere noise is in proportion to each
 * chance, or it would wipe out the rare transitions that give a model its long segments. */
static void randomise(trainer *t, bool afresh, double share) {
    for (size_t i = 0; i < sw_chance_count(t->model); i++)
        t->counts[i] = -log((sw_random_below(&t->random, UINT32_MAX) + 0.5) / UINT32_MAX) *
                       (afresh ? t->given[i] > 0 : t->model->chances[i]);
    follow_counts(t, share);
}

static double noise_at(const swathe_markov_train_options *o, int round) {
    const double progress = 2.0 * round / o->rounds;
    return !(progress < 1) ? 0 : o->noise * (o->linear_cooling ? 1 - progress : pow(LAST_NOISE, progress));
}

static swathe_status climb(trainer *t, int run, swathe_error *err) {
    const swathe_markov_train_options *o = t->options;
    const size_t size = sw_chance_count(t->model);
    double before = -INFINITY;
    for (int round = 0;; round++) {
        const double noise = noise_at(o, round);
        if (noise > 0) randomise(t, false, noise);
        const swathe_status status = walk_examples(t, round < o->rounds, err);
        if (status != SWATHE_OK) return status;
        if (!sw_appendf(&t->history, "%d\t%d\t%.6f\t%.3g\n", run + 1, round, t->likelihood, noise))
            return sw_fail_memory(err);
        if (round == o->rounds || (noise == 0 && fabs(t->likelihood - before) <= o->tolerance)) break;
        before = t->likelihood;
        for (size_t i = 0; i < size; i++) t->counts[i] += t->given[i] > 0 ? o->pseudocount : 0;
        follow_counts(t, 1);
    }
    if (!run || t->likelihood > t->best_likelihood)
        memcpy(t->best, t->model->chances, size * sizeof *t->best), t->best_likelihood = t->likelihood;
    return SWATHE_OK;
}

static swathe_status train(trainer *t, bool from_random, swathe_error *err) {
    const size_t size = sw_chance_count(t->model);
    t->threads = sw_threads_for(t->options->threads, SW_MIN(t->letters / BLOCK_LETTERS + 1, t->examples.count));
    if (!(t->walks = calloc((size_t)t->threads, sizeof *t->walks)) ||
        !(t->given = malloc(3 * size * sizeof *t->given)) ||
        !sw_appendf(&t->history, "#run\tround\tlikelihood\tnoise\n"))
        return sw_fail_memory(err);
    t->best = t->given + size, t->counts = t->best + size;
    memcpy(t->given, t->model->chances, size * sizeof *t->given);
    for (int run = 0; run <= t->options->restarts; run++) {
        if (run || from_random) randomise(t, true, 1);
        const swathe_status status = climb(t, run, err);
        if (status != SWATHE_OK) return status;
    }
    memcpy(t->model->chances, t->best, size * sizeof *t->best);
    return SWATHE_OK;
}

static swathe_status check(const char *model, const char *sequences, const swathe_markov_train_options *o,
                           swathe_error *err) {
    if ((unsigned)o->method > SWATHE_MARKOV_ALL_PATHS || o->rounds < 0 || o->restarts < 0 || o->states < 0 ||
        !(o->tolerance >= 0 && o->noise >= 0 && o->noise <= 1 && o->pseudocount >= 0))
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "an option of training is out of range");
    if (!model == !o->states)
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "give either a model to start from or a number of states");
    const char *outputs[] = {o->output ? o->output : "-", o->history};
    const swathe_status status = sw_outputs_check(outputs, SW_COUNT_OF(outputs), sequences, err);
    return status == SWATHE_OK ? sw_outputs_check(outputs, SW_COUNT_OF(outputs), model, err) : status;
}

swathe_status swathe_markov_train_files(const char *model, const char *sequences, const swathe_markov_train_options *o,
                                        swathe_error *err) {
    trainer t = {o, .progress = {&o->observer, "training", .unit = "letters"}, .random = {o->seed}};
    sw_output history = {0}, output = {0};
    swathe_status status = check(model, sequences, o, err);
    if (status == SWATHE_OK) status = sw_output_open(&output, o->output, err);
    if (status == SWATHE_OK && o->history) status = sw_output_open(&history, o->history, err);
    if (status == SWATHE_OK && model) status = swathe_markov_read(model, &t.model, err);
    if (status == SWATHE_OK) status = read_batches(&t, sequences, err);
    if (status == SWATHE_OK && !model) status = make_model(&t, err);
    if (status == SWATHE_OK) status = list_examples(&t, err);
    if (status == SWATHE_OK) status = train(&t, !model, err);
    if (status == SWATHE_OK && o->history) status = sw_output_write(&history, t.history.at, t.history.count, err);
    if (status == SWATHE_OK) status = sw_markov_write(t.model, &output, err);
    status = sw_output_close(&output, sw_output_close(&history, status, err), err);
    if (status == SWATHE_OK)
        sw_notify(&o->observer, SWATHE_NOTICE_INFO, "log likelihood %.6f over %zu letters", t.best_likelihood,
                  t.letters);
    for (size_t i = 0; i < t.batches.count; i++) sw_batch_free(&t.batches.at[i]);
    for (int i = 0; t.walks && i < t.threads; i++) sw_markov_walk_free(&t.walks[i]);
    free(t.batches.at), free(t.examples.at), free(t.walks), free(t.given), free(t.history.at);
    sw_markov_graph_free(&t.graph), swathe_markov_free(t.model);
    return status;
}
