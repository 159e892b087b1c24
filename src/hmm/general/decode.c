#include "hmm/general/walk.h"
#include "io/database.h"
#include "io/printer.h"
#include "io/reader.h"

#include <stdlib.h>

enum { POSTERIOR_DECIMALS = 6 };

static swathe_status walk_sequence(sw_markov_walk *walk, const uint8_t *codes, size_t length, double *likelihood,
                                   swathe_error *err) {
    swathe_status status = SWATHE_OK;
    *likelihood = 0;
    for (sw_coded_run run = {0}; status == SWATHE_OK && sw_next_run(codes, length, &run);)
        status = sw_markov_walk_run(walk, run, likelihood, err);
    return status;
}

typedef struct {
    sw_markov_graph graph;
    double *posteriors;
} in_memory;

static swathe_status keep_posteriors(void *context, const sw_decoded *stretch, swathe_error *err) {
    const in_memory *to = context;
    const sw_markov_graph *g = &to->graph;
    (void)err;
    for (size_t i = 0; i < stretch->letters.length; i++) {
        const uint8_t code = stretch->letters.codes[i];
        double *row = to->posteriors + (stretch->letters.offset + i) * g->model->states;
        if (stretch->slots) row[sw_emitters_of(g, code)[stretch->slots[i]]] = 1;
        for (size_t slot = 0; !stretch->slots && slot < g->emitters[code]; slot++)
            row[sw_emitters_of(g, code)[slot]] = stretch->posteriors[i * g->width + slot];
    }
    return SWATHE_OK;
}

swathe_status swathe_markov_decode(const swathe_markov *model, const char *letters, size_t length,
                                   swathe_markov_method method, double *likelihood, double *posteriors,
                                   swathe_error *err) {
    in_memory to = {.posteriors = posteriors};
    sw_markov_walk walk = {&to.graph, method, .visit = posteriors ? keep_posteriors : NULL, .context = &to};
    uint8_t *codes = malloc(length + 1);
    if (posteriors) memset(posteriors, 0, length * model->states * sizeof *posteriors);
    swathe_status status = codes ? sw_markov_graph_fill(&to.graph, model, err) : sw_fail_memory(err);
    if (status == SWATHE_OK) status = sw_markov_encode(model, letters, length, codes, err);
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
    sw_shared_progress progress;
    sw_printer printer;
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

static void start_row(decoder *d, size_t number) {
    sw_print_bytes(&d->printer, d->name, d->name_length);
    sw_print_letter(&d->printer, '\t');
    sw_print_number(&d->printer, number, "\t");
}

static void end_segment(decoder *d) {
    const size_t length = d->segment.end - d->segment.begin, label = d->segment.label;
    if (!length || length < d->options->shortest || label < d->first_shown || label >= d->end_shown) return;
    start_row(d, d->segment.begin);
    sw_print_number(&d->printer, d->segment.end, "\t");
    sw_print_words(&d->printer, d->labels[label]);
    sw_print_letter(&d->printer, '\n');
}

static inline void extend_segment(decoder *d, size_t position, size_t label) {
    if (position != d->segment.end || label != d->segment.label)
        end_segment(d), d->segment.begin = position, d->segment.label = label;
    d->segment.end = position + 1;
}

static void put_posteriors(decoder *d, size_t position, uint8_t code) {
    start_row(d, position + 1);
    sw_print_letter(&d->printer, d->model->alphabet[code]);
    for (size_t label = d->first_shown; label < d->end_shown; label++) {
        sw_print_letter(&d->printer, '\t');
        const char *end = sw_put_fixed(sw_printer_room(&d->printer), d->chances[label], POSTERIOR_DECIMALS);
        d->printer.used = (size_t)(end - d->printer.bytes);
    }
    sw_print_letter(&d->printer, '\n');
}

static void take_posteriors(decoder *d, size_t position, uint8_t code, const double *posteriors) {
    const uint16_t *states = sw_emitters_of(&d->graph, code);
    const size_t count = d->graph.emitters[code];
    size_t best = 0;
    double most = 0;
    for (size_t slot = 0; slot < count; slot++) {
        const size_t label = d->label_of[states[slot]];
        if ((d->chances[label] += posteriors[slot]) > most) best = label, most = d->chances[label];
    }
    if (d->options->format == SWATHE_MARKOV_BED) extend_segment(d, position, best);
    else put_posteriors(d, position, code);
    for (size_t slot = 0; slot < count; slot++) d->chances[d->label_of[states[slot]]] = 0;
}

/* The printer keeps the reason of its own failure. */
static swathe_status write_stretch(void *context, const sw_decoded *stretch, swathe_error *err) {
    decoder *d = context;
    const sw_coded_run run = stretch->letters;
    const uint16_t *slots = stretch->slots;
    (void)err;
    for (size_t i = 0; slots && i < run.length; i++)
        extend_segment(d, run.offset + i, d->label_of[sw_emitters_of(&d->graph, run.codes[i])[slots[i]]]);
    for (size_t i = 0; !slots && i < run.length; i++)
        take_posteriors(d, run.offset + i, run.codes[i], stretch->posteriors + i * d->graph.width);
    return d->printer.status;
}

static swathe_status write_likelihoods(decoder *d, const uint8_t *codes, size_t length, swathe_error *err) {
    double likelihoods[2];
    for (int method = 0; method < 2; method++) {
        d->walk.method = (swathe_markov_method)method;
        const swathe_status status = walk_sequence(&d->walk, codes, length, &likelihoods[method], err);
        if (status != SWATHE_OK) return status;
    }
    start_row(d, length);
    sw_print(&d->printer, "%.6f\t%.6f\n", likelihoods[SWATHE_MARKOV_ALL_PATHS], likelihoods[SWATHE_MARKOV_BEST_PATH]);
    return d->printer.status;
}

static swathe_status decode_sequence(decoder *d, char *letters, size_t length, swathe_error *err) {
    uint8_t *codes = (uint8_t *)letters;
    swathe_status status = sw_markov_encode(d->model, letters, length, codes, err);
    if (status != SWATHE_OK) return status;
    if (d->options->format == SWATHE_MARKOV_LIKELIHOOD) return write_likelihoods(d, codes, length, err);
    d->segment.begin = d->segment.end = 0;
    if ((status = walk_sequence(&d->walk, codes, length, &(double){0}, err)) == SWATHE_OK) end_segment(d);
    return status;
}

static void put_header(decoder *d) {
    if (d->options->format == SWATHE_MARKOV_LIKELIHOOD)
        sw_print_words(&d->printer, "#sequence\tlength\tforward\tviterbi\n");
    if (d->options->format != SWATHE_MARKOV_POSTERIORS) return;
    sw_print_words(&d->printer, "#sequence\tposition\tletter");
    for (size_t label = d->first_shown; label < d->end_shown; label++)
        sw_print_letter(&d->printer, '\t'), sw_print_words(&d->printer, d->labels[label]);
    sw_print_letter(&d->printer, '\n');
}

static swathe_status decode_all(decoder *d, const char *path, swathe_error *err) {
    sw_database input;
    sw_batch batch = {0};
    swathe_status status = sw_database_open(&input, path, 1, err);
    put_header(d);
    while (status == SWATHE_OK && (status = sw_database_next(&input, &batch, err)) == SWATHE_OK &&
           batch.records.count) {
        for (size_t i = 0; status == SWATHE_OK && i < batch.records.count; i++) {
            const sw_record *r = &batch.records.at[i];
            swathe_error reason;
            d->name = batch.text.at + r->name, d->name_length = r->name_length;
            status = decode_sequence(d, batch.text.at + r->letters, r->length, &reason);
            if (status == SWATHE_ERR_FORMAT) sw_blame_record(input.name, &batch, i, status, reason.message, err);
            else if (status != SWATHE_OK && d->printer.status == SWATHE_OK) sw_describe(err, "%s", reason.message);
        }
    }
    sw_database_close(&input), sw_batch_free(&batch);
    return status;
}

swathe_status swathe_markov_decode_files(const char *model, const char *sequences,
                                         const swathe_markov_decode_options *o, swathe_error *err) {
    if ((unsigned)o->method > SWATHE_MARKOV_ALL_PATHS || (unsigned)o->format > SWATHE_MARKOV_POSTERIORS)
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "the method or the format is unknown");
    decoder d = {.options = o, .progress = {&o->observer, "decoding", .unit = "letters"}};
    d.walk = (sw_markov_walk){&d.graph, o->format == SWATHE_MARKOV_BED ? o->method : SWATHE_MARKOV_ALL_PATHS,
                              &d.progress, o->format == SWATHE_MARKOV_LIKELIHOOD ? NULL : write_stretch, .context = &d};
    swathe_status status = sw_output_check_distinct(o->output, model, err);
    if (status == SWATHE_OK) status = sw_output_check_distinct(o->output, sequences, err);
    if (status == SWATHE_OK) status = swathe_markov_read(model, &d.model, err);
    if (status == SWATHE_OK) status = number_labels(&d, err);
    if (status == SWATHE_OK) status = sw_markov_graph_fill(&d.graph, d.model, err);
    if (status == SWATHE_OK) status = sw_printer_open(&d.printer, o->output, err);
    if (status == SWATHE_OK) status = decode_all(&d, sequences, err);
    sw_markov_walk_free(&d.walk), sw_markov_graph_free(&d.graph), swathe_markov_free(d.model);
    return sw_printer_close(&d.printer, status);
}
