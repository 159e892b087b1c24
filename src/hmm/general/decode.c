#include "base/digits.h"
#include "base/error.h"
#include "hmm/general/paths.h"
#include "io/database.h"
#include "io/output.h"
#include "score/census.h"

#include <stdlib.h>

enum { WRITE_BYTES = 1 << 16, CELL_BYTES = 32, POSTERIOR_DECIMALS = 6 };

static swathe_status walk_sequence(sw_markov_walk *walk, const uint8_t *codes, size_t length, double *likelihood,
                                   swathe_error *err) {
    swathe_status status = SWATHE_OK;
    *likelihood = 0;
    for (sw_run run = {0}; status == SWATHE_OK && sw_next_run(codes, length, &run);)
        status = sw_markov_walk_run(walk, run, likelihood, err);
    return status;
}

typedef struct {
    sw_markov_graph graph;
    double *posteriors;
} in_memory;

static swathe_status keep_posteriors(void *context, sw_run stretch, const double *posteriors, swathe_error *err) {
    const in_memory *to = context;
    const sw_markov_graph *g = &to->graph;
    (void)err;
    for (size_t i = 0; i < stretch.length; i++)
        for (size_t slot = 0; slot < g->emitters[stretch.codes[i]]; slot++)
            to->posteriors[(stretch.offset + i) * g->model->states + sw_emitters_of(g, stretch.codes[i])[slot]] =
                posteriors[i * g->width + slot];
    return SWATHE_OK;
}

swathe_status swathe_markov_decode(const swathe_markov *model, const char *letters, size_t length,
                                   swathe_markov_method method, double *likelihood, double *posteriors,
                                   swathe_error *err) {
    in_memory to = {.posteriors = posteriors};
    sw_markov_walk walk = {&to.graph, method, posteriors ? keep_posteriors : NULL, .context = &to};
    uint8_t *codes = malloc(length + 1);
    if (posteriors) memset(posteriors, 0, length * model->states * sizeof *posteriors);
    swathe_status status = codes && sw_markov_graph_fill(&to.graph, model)
                               ? sw_markov_encode(model, letters, length, codes, err)
                               : sw_fail_memory(err);
    if (status == SWATHE_OK) status = walk_sequence(&walk, codes, length, likelihood, err);
    sw_markov_walk_free(&walk), sw_markov_graph_free(&to.graph), free(codes);
    return status;
}

typedef struct {
    const swathe_markov_decode_options *options;
    swathe_markov *model;
    sw_markov_graph graph;
    sw_markov_walk walk;
    /* Labels are numbered as they first occur. */
    const char *labels[SWATHE_MARKOV_MOST_STATES];
    uint16_t label_of[SWATHE_MARKOV_MOST_STATES];
    size_t label_count, first_shown, end_shown;
    double chances[SWATHE_MARKOV_MOST_STATES]; /* by label; 0 between letters */
    const char *name;
    size_t name_length;
    struct {
        size_t begin, end, label;
    } segment; /* the one that is growing */
    uint64_t letters;
    sw_text text;
    sw_output output;
} decoder;

static swathe_status number_labels(decoder *d, swathe_error *err) {
    for (size_t state = 0; state < d->model->states; state++) {
        uint16_t label = 0;
        while (label < d->label_count && strcmp(d->labels[label], sw_label_of(d->model, state)) != 0) label++;
        if (label == d->label_count) d->labels[d->label_count++] = sw_label_of(d->model, state);
        d->label_of[state] = label;
    }
    const char *wanted = d->options->label;
    while (wanted && d->first_shown < d->label_count && strcmp(d->labels[d->first_shown], wanted) != 0)
        d->first_shown++;
    d->end_shown = wanted ? d->first_shown + 1 : d->label_count;
    return d->end_shown <= d->label_count ? SWATHE_OK
                                          : sw_fail(err, SWATHE_ERR_ARGUMENT, "the model has no label %.80s", wanted);
}

static swathe_status flush(decoder *d, size_t least, swathe_error *err) {
    if (d->text.count < least) return SWATHE_OK;
    const size_t size = d->text.count;
    d->text.count = 0;
    return sw_output_write(&d->output, d->text.at, size, err);
}

/* Starts a row with the sequence's name and a number, and leaves room for `more` bytes. */
static char *start_row(decoder *d, size_t number, size_t more) {
    if (!sw_append(&d->text, d->name, d->name_length) || !sw_reserve_more(&d->text, CELL_BYTES + more)) return NULL;
    d->text.at[d->text.count] = '\t';
    return sw_put_number(d->text.at + d->text.count + 1, number);
}

static swathe_status end_row(decoder *d, char *at, swathe_error *err) {
    *at++ = '\n';
    d->text.count = (size_t)(at - d->text.at);
    return flush(d, WRITE_BYTES, err);
}

static swathe_status end_segment(decoder *d, swathe_error *err) {
    const size_t length = d->segment.end - d->segment.begin, label = d->segment.label;
    if (!length || length < d->options->shortest || label < d->first_shown || label >= d->end_shown) return SWATHE_OK;
    char *at = start_row(d, d->segment.begin, CELL_BYTES + strlen(d->labels[label]));
    if (!at) return sw_fail_memory(err);
    *at++ = '\t', at = sw_put_number(at, d->segment.end);
    *at++ = '\t', at = stpcpy(at, d->labels[label]);
    return end_row(d, at, err);
}

static swathe_status extend_segment(decoder *d, size_t position, size_t label, swathe_error *err) {
    const bool goes_on = position == d->segment.end && label == d->segment.label;
    const swathe_status status = goes_on ? SWATHE_OK : end_segment(d, err);
    if (!goes_on) d->segment.begin = position, d->segment.label = label;
    d->segment.end = position + 1;
    return status;
}

static swathe_status put_posteriors(decoder *d, size_t position, uint8_t code, swathe_error *err) {
    char *at = start_row(d, position + 1, CELL_BYTES * (d->end_shown - d->first_shown));
    if (!at) return sw_fail_memory(err);
    *at++ = '\t', *at++ = d->model->alphabet[code];
    for (size_t label = d->first_shown; label < d->end_shown; label++)
        *at++ = '\t', at = sw_put_fixed(at, d->chances[label], POSTERIOR_DECIMALS);
    return end_row(d, at, err);
}

static swathe_status write_stretch(void *context, sw_run stretch, const double *posteriors, swathe_error *err) {
    decoder *d = context;
    swathe_status status = SWATHE_OK;
    for (size_t i = 0; status == SWATHE_OK && i < stretch.length; i++, posteriors += d->graph.width) {
        const uint32_t *states = sw_emitters_of(&d->graph, stretch.codes[i]),
                       count = d->graph.emitters[stretch.codes[i]];
        size_t best = 0;
        double most = 0;
        for (size_t slot = 0; slot < count; slot++) {
            const size_t label = d->label_of[states[slot]];
            if ((d->chances[label] += posteriors[slot]) > most) best = label, most = d->chances[label];
        }
        status = d->options->format == SWATHE_MARKOV_BED ? extend_segment(d, stretch.offset + i, best, err)
                                                         : put_posteriors(d, stretch.offset + i, stretch.codes[i], err);
        for (size_t slot = 0; slot < count; slot++) d->chances[d->label_of[states[slot]]] = 0;
    }
    d->letters += stretch.length;
    return status == SWATHE_OK
               ? sw_report(&d->options->observer, (swathe_progress){"decoding", "letters", d->letters, -1}, err)
               : status;
}

static swathe_status decode_sequence(decoder *d, char *letters, size_t length, swathe_error *err) {
    uint8_t *codes = (uint8_t *)letters;
    double likelihoods[2];
    swathe_status status = sw_markov_encode(d->model, letters, length, codes, err);
    if (d->options->format != SWATHE_MARKOV_LIKELIHOOD) {
        d->segment.begin = d->segment.end = 0;
        if (status == SWATHE_OK) status = walk_sequence(&d->walk, codes, length, likelihoods, err);
        return status == SWATHE_OK ? end_segment(d, err) : status;
    }
    for (int method = 0; status == SWATHE_OK && method < 2; method++) {
        d->walk.method = (swathe_markov_method)method;
        status = walk_sequence(&d->walk, codes, length, &likelihoods[method], err);
    }
    if (status != SWATHE_OK) return status;
    if (!sw_appendf(&d->text, "%.*s\t%zu\t%.6f\t%.6f\n", (int)d->name_length, d->name, length,
                    likelihoods[SWATHE_MARKOV_ALL_PATHS], likelihoods[SWATHE_MARKOV_BEST_PATH]))
        return sw_fail_memory(err);
    status = flush(d, WRITE_BYTES, err);
    return status == SWATHE_OK ? sw_report(&d->options->observer,
                                           (swathe_progress){"decoding", "letters", d->letters += length, -1}, err)
                               : status;
}

static bool put_header(decoder *d) {
    if (d->options->format == SWATHE_MARKOV_BED) return sw_reserve(&d->text, 0);
    if (d->options->format == SWATHE_MARKOV_LIKELIHOOD)
        return sw_appendf(&d->text, "#sequence\tlength\tforward\tviterbi\n");
    bool put = sw_appendf(&d->text, "#sequence\tposition\tletter");
    for (size_t label = d->first_shown; label < d->end_shown; label++)
        put &= sw_appendf(&d->text, "\t%s", d->labels[label]);
    return put && sw_appendf(&d->text, "\n");
}

static swathe_status decode_all(decoder *d, const char *path, swathe_error *err) {
    sw_database input;
    sw_batch batch = {0};
    swathe_status status = sw_database_open(&input, path, 1, err);
    while (status == SWATHE_OK && (status = sw_database_next(&input, &batch, err)) == SWATHE_OK &&
           batch.records.count) {
        for (size_t i = 0; status == SWATHE_OK && i < batch.records.count; i++) {
            const sw_record *r = &batch.records.at[i];
            swathe_error reason;
            d->name = batch.text.at + r->name, d->name_length = r->name_length;
            status = decode_sequence(d, batch.text.at + r->letters, r->length, &reason);
            if (status == SWATHE_ERR_FORMAT) sw_fail_record(input.name, &batch, i, status, &reason, err);
            else if (status != SWATHE_OK) sw_describe(err, "%s", reason.message);
        }
    }
    sw_database_close(&input), sw_batch_free(&batch);
    return status == SWATHE_OK ? flush(d, 0, err) : status;
}

swathe_status swathe_markov_decode_files(const char *model, const char *sequences,
                                         const swathe_markov_decode_options *o, swathe_error *err) {
    if ((unsigned)o->method > SWATHE_MARKOV_ALL_PATHS || (unsigned)o->format > SWATHE_MARKOV_POSTERIORS)
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "the method or the format is unknown");
    decoder d = {.options = o};
    d.walk = (sw_markov_walk){&d.graph, o->format == SWATHE_MARKOV_BED ? o->method : SWATHE_MARKOV_ALL_PATHS,
                              o->format == SWATHE_MARKOV_LIKELIHOOD ? NULL : write_stretch, .context = &d};
    swathe_status status = sw_output_check_distinct(o->output, model, err);
    if (status == SWATHE_OK) status = sw_output_check_distinct(o->output, sequences, err);
    if (status == SWATHE_OK) status = swathe_markov_read(model, &d.model, err);
    if (status == SWATHE_OK) status = number_labels(&d, err);
    if (status == SWATHE_OK && !(sw_markov_graph_fill(&d.graph, d.model) && put_header(&d)))
        status = sw_fail_memory(err);
    if (status == SWATHE_OK) status = sw_output_open(&d.output, o->output, err);
    if (status == SWATHE_OK) status = decode_all(&d, sequences, err);
    sw_markov_walk_free(&d.walk), sw_markov_graph_free(&d.graph), swathe_markov_free(d.model), free(d.text.at);
    return sw_output_close(&d.output, status, err);
}
