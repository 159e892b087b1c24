/* Reads and writes a model's file. */
#include "base/error.h"
#include "hmm/general/model.h"
#include "io/lines.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>

enum { VERSION = 1, LONGEST_FILE = 1 << 28, WRITTEN_DIGITS = 10 };

/* Lets through thirds that were written as 0.333. */
static const double SUM_TOLERANCE = 0.0015;

#define refuse(err, ...) sw_fail(err, SWATHE_ERR_FORMAT, __VA_ARGS__)

static swathe_status load(const char *path, json_t **out, swathe_error *err) {
    sw_line_stream lines = {0};
    sw_text text = {0};
    swathe_status status = sw_source_open(path, &lines.source, err);
    for (char *line; status == SWATHE_OK && (status = sw_next_line(&lines, &line, err)) == SWATHE_OK && line;) {
        if (lines.number == 1 && strncmp(line, "HMMER", 5) == 0)
            status = refuse(err, "this is a profile HMM, not JSON; swathe hmm align decodes with those");
        else if (lines.number == 1 && *line == '>') status = refuse(err, "this is FASTA, not a model in JSON");
        else if (text.count > LONGEST_FILE) status = sw_fail(err, SWATHE_ERR_LIMIT, "it is past the limit of 256 MB");
        else if (!sw_appendf(&text, lines.number > 1 ? "\n%s" : "%s", line)) status = sw_fail_memory(err);
    }
    json_error_t fault;
    if (status == SWATHE_OK && !(*out = json_loads(text.at ? text.at : "", JSON_REJECT_DUPLICATES, &fault)))
        status = refuse(err, "line %d, column %d: %s", fault.line, fault.column, fault.text);
    sw_source_close(lines.source), free(lines.buffer.at), free(text.at);
    return status;
}

static swathe_status take_chance(const json_t *value, const char *what, double *out, swathe_error *err) {
    *out = json_number_value(value);
    if (json_is_number(value) && (*out == 0 || (*out >= SW_LEAST_CHANCE && *out <= 1))) return SWATHE_OK;
    return refuse(err, "a probability in \"%s\" must be 0, or a number from %g to 1", what, SW_LEAST_CHANCE);
}

static swathe_status normalise(double *row, size_t count, const char *what, swathe_error *err) {
    double total = 0;
    for (size_t i = 0; i < count; i++) total += row[i];
    if (fabs(total - 1) > SUM_TOLERANCE) return refuse(err, "the probabilities of %s sum to %.6g, not 1", what, total);
    for (size_t i = 0; i < count; i++) row[i] /= total;
    return SWATHE_OK;
}

/* A list of `count`, or an object whose keys `places` numbers. */
static swathe_status take_row(json_t *row, const char *what, const json_t *places, size_t count, double *chances,
                              swathe_error *err) {
    swathe_status status = SWATHE_OK;
    if (json_is_array(row) ? json_array_size(row) != count : !json_is_object(row))
        return refuse(err, "\"%s\" must be an object, or a list of %zu numbers", what, count);
    for (size_t i = 0; status == SWATHE_OK && i < json_array_size(row); i++)
        status = take_chance(json_array_get(row, i), what, chances + i, err);
    for (void *at = json_object_iter(row); status == SWATHE_OK && at; at = json_object_iter_next(row, at)) {
        const json_t *place = json_object_get(places, json_object_iter_key(at));
        status = place ? take_chance(json_object_iter_value(at), what, chances + json_integer_value(place), err)
                       : refuse(err, "\"%s\" has \"%.40s\", which the model lacks", what, json_object_iter_key(at));
    }
    return status;
}

/* A name becomes a cell of a table. */
static swathe_status take_name(const json_t *value, const char *what, char **out, swathe_error *err) {
    const char *text = json_string_value(value), *at = text;
    while (at && (uint8_t)*at >= ' ') at++;
    if (at == text || *at) return refuse(err, "\"%s\" must be some text, without tabs or line ends", what);
    return (*out = strdup(text)) ? SWATHE_OK : sw_fail_memory(err);
}

/* The numbers of the model's states and letters. */
typedef struct {
    json_t *states, *letters;
} places;

static swathe_status take_names(json_t *state, size_t i, const places *p, swathe_markov *m, swathe_error *err) {
    const json_t *label = json_object_get(state, "label");
    swathe_status status = take_name(json_object_get(state, "name"), "name", &m->names[i].name, err);
    if (status == SWATHE_OK && label) status = take_name(label, "label", &m->names[i].label, err);
    if (status != SWATHE_OK) return status;
    if (json_object_get(p->states, m->names[i].name)) return refuse(err, "an earlier state has that name");
    return json_object_set_new(p->states, m->names[i].name, json_integer((json_int_t)i)) ? sw_fail_memory(err)
                                                                                         : SWATHE_OK;
}

static swathe_status take_chances(json_t *state, size_t i, const places *p, swathe_markov *m, swathe_error *err) {
    json_t *name, *label, *start = NULL, *emit, *next = NULL, *end = NULL;
    json_error_t fault;
    if (json_unpack_ex(state, &fault, JSON_STRICT, "{s:o, s?o, s?o, s:o, s?o, s?o}", "name", &name, "label", &label,
                       "start", &start, "emit", &emit, "next", &next, "end", &end))
        return refuse(err, "expected name, emit, and perhaps label, start, next and end: %s", fault.text);
    double *emissions = m->chances + sw_emit_row(m, i), *transitions = m->chances + sw_next_row(m, i);
    swathe_status status = take_row(emit, "emit", p->letters, m->symbols, emissions, err);
    if (status == SWATHE_OK && next) status = take_row(next, "next", p->states, m->states, transitions, err);
    if (status == SWATHE_OK && end) status = take_chance(end, "end", transitions + m->states, err);
    if (status == SWATHE_OK && start)
        status = take_chance(start, "start", m->chances + sw_next_row(m, m->states) + i, err);
    if (status == SWATHE_OK) status = normalise(emissions, m->symbols, "\"emit\"", err);
    m->ends |= transitions[m->states] > 0;
    return status == SWATHE_OK ? normalise(transitions, m->states + 1, end ? "\"next\" and \"end\"" : "\"next\"", err)
                               : status;
}

static swathe_status take_states(const json_t *states, swathe_markov *m, swathe_error *err) {
    const places p = {json_object(), json_object()};
    swathe_status status = p.states && p.letters ? SWATHE_OK : sw_fail_memory(err);
    for (size_t a = 0; status == SWATHE_OK && a < m->symbols; a++)
        if (json_object_set_new(p.letters, (char[]){m->alphabet[a], '\0'}, json_integer((json_int_t)a)))
            status = sw_fail_memory(err);
    for (size_t step = 0; status == SWATHE_OK && step < 2 * m->states; step++) { /* all names come first */
        const size_t i = step < m->states ? step : step - m->states;
        swathe_error reason;
        status = (step < m->states ? take_names : take_chances)(json_array_get(states, i), i, &p, m, &reason);
        if (status != SWATHE_OK)
            sw_describe(err, "state %zu (%.80s): %s", i + 1, m->names[i].name ? m->names[i].name : "no name",
                        reason.message);
    }
    json_decref(p.states), json_decref(p.letters);
    return status == SWATHE_OK
               ? normalise(m->chances + sw_next_row(m, m->states), m->states, "the states' \"start\"", err)
               : status;
}

static swathe_status take_model(json_t *root, swathe_markov **out, swathe_error *err) {
    const char *alphabet, *breaks = NULL, *description;
    json_t *states, *version = json_object_get(root, "version");
    json_error_t fault;
    if (version && json_number_value(version) != VERSION)
        return refuse(err, "\"version\" must be the number %d, the only one that this swathe knows", VERSION);
    if (json_unpack_ex(root, &fault, JSON_STRICT, "{s?o, s?s, s:s, s?s, s:o}", "version", &version, "description",
                       &description, "alphabet", &alphabet, "breaks", &breaks, "states", &states))
        return refuse(err, "expected alphabet, states, and perhaps version, description and breaks: %s", fault.text);
    if (!json_is_array(states)) return refuse(err, "\"states\" must be a list");
    const swathe_status status = sw_markov_create(json_array_size(states), alphabet, breaks, out, err);
    return status == SWATHE_OK ? take_states(states, *out, err) : status;
}

swathe_status swathe_markov_read(const char *path, swathe_markov **out, swathe_error *err) {
    json_t *root = NULL;
    *out = NULL;
    swathe_status status = load(path, &root, err);
    if (status == SWATHE_OK) status = take_model(root, out, err);
    if (status != SWATHE_OK) swathe_markov_free(*out), *out = NULL;
    json_decref(root);
    return sw_blame_file(path, status, err);
}

/* Zeros are left out. */
static bool add_chance(json_t *object, const char *key, double chance) {
    return chance == 0 || json_object_set_new(object, key, json_real(chance)) == 0;
}

static json_t *state_as_json(const swathe_markov *m, size_t i) {
    json_t *state = json_pack("{s:s, s:s*}", "name", m->names[i].name, "label", m->names[i].label);
    bool put = add_chance(state, "start", m->chances[sw_next_row(m, m->states) + i]) &&
               json_object_set_new(state, "emit", json_object()) == 0 &&
               json_object_set_new(state, "next", json_object()) == 0 &&
               add_chance(state, "end", m->chances[sw_next_row(m, i) + m->states]);
    for (size_t a = 0; put && a < m->symbols; a++)
        put = add_chance(json_object_get(state, "emit"), (char[]){m->alphabet[a], '\0'},
                         m->chances[sw_emit_row(m, i) + a]);
    for (size_t j = 0; put && j < m->states; j++)
        put = add_chance(json_object_get(state, "next"), m->names[j].name, m->chances[sw_next_row(m, i) + j]);
    return put ? state : (json_decref(state), NULL);
}

swathe_status sw_markov_write(const swathe_markov *m, sw_output *output, swathe_error *err) {
    json_t *root =
        json_pack("{s:i, s:s, s:s, s:[]}", "version", VERSION, "alphabet", m->alphabet, "breaks", m->breaks, "states");
    bool put = root;
    for (size_t i = 0; put && i < m->states; i++)
        put = json_array_append_new(json_object_get(root, "states"), state_as_json(m, i)) == 0;
    char *dumped = put ? json_dumps(root, JSON_INDENT(2) | JSON_REAL_PRECISION(WRITTEN_DIGITS)) : NULL;
    sw_text text = {0};
    const swathe_status status = dumped && sw_appendf(&text, "%s\n", dumped)
                                     ? sw_output_write(output, text.at, text.count, err)
                                     : sw_fail_memory(err);
    json_decref(root), free(dumped), free(text.at);
    return status;
}
