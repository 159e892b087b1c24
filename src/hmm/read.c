/* Reads HMMER 3's text format, versions a to f. */
#include "base/error.h"
#include "hmm/model.h"
#include "profile/formats.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

static const double SUM_TOLERANCE = 0.002;

/* Below here a failure leaves just its reason in `reason`, and swathe_hmm_next says where. */
struct swathe_hmm_reader {
    sw_line_stream lines;
    const char *rest; /* of the current line; NULL at the end of the file */
    bool any;
    sw_text inserts; /* the line of the last node's insert emissions, which most nodes repeat */
    swathe_error reason;
};

#define refuse(r, ...) sw_fail(&(r)->reason, SWATHE_ERR_FORMAT, __VA_ARGS__)

swathe_status swathe_hmm_open(const char *path, swathe_hmm_reader **out, swathe_error *err) {
    swathe_hmm_reader *r = *out = calloc(1, sizeof *r);
    const swathe_status status = r ? sw_source_open(path, &r->lines.source, err) : sw_fail_memory(err);
    if (status != SWATHE_OK) swathe_hmm_close(r), *out = NULL;
    return status;
}

void swathe_hmm_close(swathe_hmm_reader *r) {
    if (!r) return;
    sw_source_close(r->lines.source);
    free(r->lines.buffer.at), free(r->inserts.at), free(r);
}

static swathe_status next_line(swathe_hmm_reader *r, bool needed) {
    char *line;
    do {
        const swathe_status status = sw_next_line(&r->lines, &line, &r->reason);
        if (status != SWATHE_OK) return status;
        r->rest = line ? sw_skip_spaces(line) : NULL;
    } while (r->rest && (!*r->rest || *r->rest == '#'));
    return r->rest || !needed ? SWATHE_OK : refuse(r, "the file ends within a model, so it is cut short");
}

static bool take_word(swathe_hmm_reader *r, const char *word) {
    const size_t length = sw_word_length(r->rest);
    if (length != strlen(word) || strncasecmp(r->rest, word, length) != 0) return false;
    r->rest = sw_skip_spaces(r->rest + length);
    return true;
}

static bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

static void pass_to(swathe_hmm_reader *r, const char *end) {
    while (*end == ' ' || *end == '\t') end++;
    r->rest = end;
}

/* Pfam has 150 million numbers, and strtod would take most of a short search's time. So this and the next read the
 * usual forms themselves. */
static bool take_number(swathe_hmm_reader *r, double *out) {
    char *end = (char *)r->rest;
    for (*out = 0; is_digit(*end); end++) *out = 10 * *out + (*end - '0');
    if (*end != ' ') *out = strtod(r->rest, &end);
    if (end == r->rest || !isfinite(*out) || !strchr(" \t;", *end)) return false; /* Pfam ends cutoffs with ';' */
    pass_to(r, end + (*end == ';'));
    return true;
}

static bool take_chance(swathe_hmm_reader *r, float *out) {
    const char *t = r->rest;
    double cost;
    if (is_digit(t[0]) && t[1] == '.' && is_digit(t[2]) && is_digit(t[3]) && is_digit(t[4]) && is_digit(t[5]) &&
        is_digit(t[6]) && (t[7] == ' ' || !t[7])) {
        cost = (100000 * t[0] + 10000 * t[2] + 1000 * t[3] + 100 * t[4] + 10 * t[5] + t[6] - 111111 * '0') * 1e-5;
        pass_to(r, t + 7);
    } else if (take_word(r, "*")) cost = INFINITY;
    else if (!take_number(r, &cost)) return false;
    *out = expf((float)-cost);
    return true;
}

static swathe_status take_chances(swathe_hmm_reader *r, const char *what, int count, float *chances) {
    double total = 0;
    for (int i = 0; i < count; total += chances[i++])
        if (!take_chance(r, &chances[i]))
            return *r->rest ? refuse(r, "\"%.*s\" is no number, among the %s", (int)SW_MIN(sw_word_length(r->rest), 20),
                                     r->rest, what)
                            : refuse(r, "the line ends within the %s", what);
    return fabs(total - 1) <= SUM_TOLERANCE ? SWATHE_OK : refuse(r, "the %s sum to %.4g, not 1", what, total);
}

static swathe_status take_emissions(swathe_hmm_reader *r, const swathe_hmm *model, const char *what, float *emissions) {
    const int count = sw_hmm_alphabet(model->nucleotide)->standard;
    float listed[SW_AMINO_ACIDS] = {0};
    const swathe_status status = take_chances(r, what, count, listed);
    for (int i = 0; i < count; i++) emissions[sw_hmm_code_at(model->nucleotide, i)] = listed[i];
    return status;
}

static swathe_status take_text(swathe_hmm_reader *r, bool one_word, char **out) {
    free(*out);
    *out = strndup(r->rest, one_word ? sw_word_length(r->rest) : SIZE_MAX);
    return *out ? SWATHE_OK : sw_fail_memory(&r->reason);
}

static swathe_status take_count(swathe_hmm_reader *r, const char *tag, size_t *out) {
    double number;
    if (!take_number(r, &number) || number < 1 || number != floor(number))
        return refuse(r, "%s needs a whole number above 0", tag);
    *out = (size_t)fmin(number, INT32_MAX);
    return SWATHE_OK;
}

static swathe_status take_statistics(swathe_hmm_reader *r, swathe_hmm *model) {
    const bool local = take_word(r, "LOCAL");
    for (int kind = 0; local && kind < SW_SCORE_KINDS; kind++)
        if (take_word(r, sw_score_tags[kind]) && take_number(r, &model->chance[kind].location) &&
            take_number(r, &model->chance[kind].slope) && model->chance[kind].slope > 0)
            return SWATHE_OK;
    /* Version a wrote other statistics. Such a model is calibrated anew. */
    if (local && (take_word(r, "VLAMBDA") || take_word(r, "VMU") || take_word(r, "FTAU"))) return SWATHE_OK;
    return refuse(r, "STATS needs LOCAL, then MSV, VITERBI or FORWARD, a location, and a slope above 0");
}

/* Tags that say nothing about scores are passed over. */
static swathe_status take_tag(swathe_hmm_reader *r, swathe_hmm *model, bool *has_alphabet) {
    if (take_word(r, "NAME")) return take_text(r, true, &model->name);
    if (take_word(r, "ACC")) return take_text(r, true, &model->accession);
    if (take_word(r, "DESC")) return take_text(r, false, &model->description);
    if (take_word(r, "LENG")) return take_count(r, "LENG", &model->length);
    if (take_word(r, "MAXL")) return take_count(r, "MAXL", &model->longest_instance);
    if (take_word(r, "NSEQ")) return take_number(r, &model->rows) ? SWATHE_OK : refuse(r, "NSEQ needs a number");
    if (take_word(r, "EFFN"))
        return take_number(r, &model->effective_rows) ? SWATHE_OK : refuse(r, "EFFN needs a number");
    if (take_word(r, "STATS")) return take_statistics(r, model);
    if (take_word(r, "ALPH")) {
        model->nucleotide = take_word(r, "DNA") || take_word(r, "RNA");
        *has_alphabet = model->nucleotide || take_word(r, "amino");
        return *has_alphabet ? SWATHE_OK : refuse(r, "the alphabet is \"%.20s\", not amino, DNA or RNA", r->rest);
    }
    for (int kind = SWATHE_HMM_GATHERING; kind < SW_CUTOFF_KINDS; kind++) {
        if (!take_word(r, sw_cutoff_tags[kind])) continue;
        model->cutoffs[kind].given = take_number(r, &model->cutoffs[kind].sequence);
        if (!take_number(r, &model->cutoffs[kind].domain)) model->cutoffs[kind].domain = model->cutoffs[kind].sequence;
        return model->cutoffs[kind].given ? SWATHE_OK : refuse(r, "%s needs a score", sw_cutoff_tags[kind]);
    }
    const bool is_past = strncasecmp(r->rest, "HMMER3/", 7) == 0 || take_word(r, "//");
    return is_past ? refuse(r, "the model ends before its HMM line, so it is cut short") : SWATHE_OK;
}

static swathe_status read_header(swathe_hmm_reader *r, swathe_hmm *model) {
    if (strncasecmp(r->rest, "HMMER2", 6) == 0)
        return refuse(r, "this is HMMER 2's format; convert it with hmmconvert");
    if (strncasecmp(r->rest, "HMMER3/", 7) != 0) return refuse(r, "expected a profile HMM, which starts with HMMER3/f");
    if (!r->rest[7] || !strchr("abcdefABCDEF", r->rest[7]))
        return refuse(r, "version %c of the format is newer than f, the last that swathe knows",
                      r->rest[7] ? r->rest[7] : '?');
    bool has_alphabet = false;
    swathe_status status;
    while ((status = next_line(r, true)) == SWATHE_OK && !take_word(r, "HMM"))
        if ((status = take_tag(r, model, &has_alphabet)) != SWATHE_OK) break;
    if (status != SWATHE_OK) return status;
    const char *missing = !model->name || !*model->name ? "NAME"
                          : !model->length              ? "LENG"
                          : !has_alphabet               ? "ALPH"
                                                        : NULL;
    if (missing) return refuse(r, "the header has no %s", missing);
    if (model->length > SWATHE_HMM_MOST_NODES)
        return sw_fail(&r->reason, SWATHE_ERR_LIMIT, "a model may have at most %d nodes", SWATHE_HMM_MOST_NODES);
    int letters = 0;
    for (; *r->rest; letters++) r->rest = sw_skip_spaces(r->rest + sw_word_length(r->rest));
    if (letters && letters != sw_hmm_alphabet(model->nucleotide)->standard)
        return refuse(r, "%d letters are listed, but ALPH says %s", letters, model->nucleotide ? "DNA" : "amino");
    model->calibrated = true;
    for (int kind = 0; kind < SW_SCORE_KINDS; kind++) model->calibrated &= model->chance[kind].slope > 0;
    return next_line(r, true); /* the transitions' names */
}

static swathe_status read_match(swathe_hmm_reader *r, swathe_hmm *model, size_t k) {
    double number;
    if (!take_number(r, &number) || number != (double)k)
        return refuse(r, "expected node %zu of the %zu that LENG gives", k, model->length);
    const swathe_status status = take_emissions(r, model, "match emissions", model->nodes[k].match);
    if (take_number(r, &number) && number >= 1 && number <= UINT32_MAX) model->nodes[k].column = (uint32_t)number;
    return status;
}

static swathe_status read_inserts(swathe_hmm_reader *r, swathe_hmm *model, size_t k) {
    sw_hmm_node *node = &model->nodes[k];
    if (k && strcmp(r->rest, r->inserts.at) == 0)
        return memcpy(node->insert, node[-1].insert, sizeof node->insert), SWATHE_OK;
    r->inserts.count = 0;
    if (!sw_append(&r->inserts, r->rest, strlen(r->rest) + 1)) return sw_fail_memory(&r->reason);
    const swathe_status status = take_emissions(r, model, "insert emissions", node->insert);
    return status == SWATHE_OK && *r->rest ? refuse(r, "there are too many insert emissions") : status;
}

static swathe_status read_node(swathe_hmm_reader *r, swathe_hmm *model, size_t k) {
    static const char *const names[] = {"transitions from the match state", "transitions from the insert state",
                                        "transitions from the delete state"};
    sw_hmm_node *node = &model->nodes[k];
    swathe_status status = next_line(r, true);
    if (status != SWATHE_OK) return status;
    const bool has_line_before = k || take_word(r, "COMPO"); /* which follows from the rest */
    if (k) status = read_match(r, model, k);
    if (status == SWATHE_OK && has_line_before) status = next_line(r, true);
    if (status == SWATHE_OK) status = read_inserts(r, model, k);
    if (status == SWATHE_OK) status = next_line(r, true);
    for (int state = 0; status == SWATHE_OK && state < 3; state++) {
        const int first = SW_STATE_TRANSITIONS[state];
        status = take_chances(r, names[state], SW_STATE_TRANSITIONS[state + 1] - first, node->to + first);
    }
    return status == SWATHE_OK && *r->rest ? refuse(r, "there are too many transitions") : status;
}

static swathe_status read_model(swathe_hmm_reader *r, swathe_hmm *model) {
    swathe_status status = read_header(r, model);
    if (status != SWATHE_OK) return status;
    if (!(model->nodes = calloc(model->length + 1, sizeof *model->nodes))) return sw_fail_memory(&r->reason);
    for (size_t k = 0; status == SWATHE_OK && k <= model->length; k++) status = read_node(r, model, k);
    if (status == SWATHE_OK) status = next_line(r, true);
    if (status != SWATHE_OK) return status;
    if (model->nucleotide && !model->longest_instance) model->longest_instance = sw_hmm_longest_instance(model);
    model->longest_instance = SW_MIN(SW_MAX(model->longest_instance, model->length), SW_LONGEST_INSTANCE);
    return take_word(r, "//") && !*r->rest
               ? SWATHE_OK
               : refuse(r, "expected // after the %zu nodes that LENG gives", model->length);
}

swathe_status swathe_hmm_next(swathe_hmm_reader *r, swathe_hmm **out, swathe_error *err) {
    const char *file = sw_source_name(r->lines.source);
    *out = NULL;
    swathe_status status = next_line(r, false);
    if (status == SWATHE_OK && !r->rest)
        return r->any ? SWATHE_OK : sw_fail(err, SWATHE_ERR_FORMAT, "%s: there are no models", file);
    if (status != SWATHE_OK)
        return status == SWATHE_ERR_IO ? sw_fail(err, status, "%s", r->reason.message)
                                       : sw_fail(err, status, "%s: %s", file, r->reason.message);
    swathe_hmm *model = calloc(1, sizeof *model);
    if (!model) return sw_fail_memory(err);
    r->any = true;
    status = read_model(r, model);
    if (status == SWATHE_OK) return *out = model, status;
    sw_describe(err, "%s: line %" PRIu64 "%s%.80s%s: %s", file, r->lines.number, model->name ? " (" : "",
                model->name ? model->name : "", model->name ? ")" : "", r->reason.message);
    swathe_hmm_free(model);
    return status;
}

swathe_status sw_hmm_read_many(swathe_hmm_reader *reader, size_t most_nodes, sw_hmm_list *list, swathe_error *err) {
    for (size_t nodes = 0; nodes < most_nodes;) {
        swathe_hmm *model;
        const swathe_status status = swathe_hmm_next(reader, &model, err);
        if (!model) return status;
        if (!sw_push(list, model)) return swathe_hmm_free(model), sw_fail_memory(err);
        nodes += model->length;
    }
    return SWATHE_OK;
}
