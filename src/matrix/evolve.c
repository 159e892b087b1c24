/* Evolves sequences under Dayhoff's model. Ambiguous letters and gaps stay as they are. */
#include "base/error.h"
#include "base/random.h"
#include "io/output.h"
#include "matrix/pam.h"
#include "score/census.h"

#include <stdlib.h>

enum { BATCH_LETTERS = 1 << 20, LONGEST = 1 << 30, LINE = 60 };

typedef struct {
    const sw_alphabet *alphabet;
    sw_square changes;
    sw_random random;
    int code_of[256];
} model;

static swathe_status make_model(const swathe_matrix_recipe *given, bool dna, model *m, swathe_error *err) {
    swathe_matrix_recipe recipe = *given;
    recipe.method = SWATHE_BUILD_PAM;
    sw_pair_counts counts;
    swathe_status status =
        recipe.alignment_count ? sw_count_pairs(&recipe, &counts, err) : sw_usual_counts(dna, &counts, err);
    if (status != SWATHE_OK) return status;
    m->alphabet = counts.alphabet;
    for (int byte = 0; byte < 256; byte++) m->code_of[byte] = sw_standard_code(m->alphabet, (char)byte);
    return sw_pam_changes(&counts, recipe.distance, &m->changes, err);
}

static bool put_evolved(model *m, const char *text, const sw_record *r, sw_text *out) {
    const char *letters = text + r->letters;
    const bool rna =
        m->alphabet->standard == SW_BASES && (memchr(letters, 'U', r->length) || memchr(letters, 'u', r->length));
    if (!sw_appendf(out, ">%.*s%s%.*s\n", (int)r->name_length, text + r->name, r->comment_length ? " " : "",
                    (int)r->comment_length, text + r->comment) ||
        !sw_reserve_more(out, r->length + r->length / LINE + 1))
        return false;
    for (size_t i = 0; i < r->length; i++) {
        const int from = m->code_of[(uint8_t)letters[i]];
        const int to = from < 0 ? from : sw_random_pick(&m->random, m->changes.at[from], m->alphabet->standard);
        const char letter = to == from                               ? letters[i]
                            : rna && m->alphabet->letters[to] == 'T' ? 'U'
                                                                     : m->alphabet->letters[to];
        out->at[out->count++] = (char)(letter | (letters[i] & 0x20)); /* in the same case */
        if ((i + 1) % LINE == 0 || i + 1 == r->length) out->at[out->count++] = '\n';
    }
    return true;
}

static swathe_status evolve_all(sw_reader *reader, const swathe_matrix_recipe *recipe, uint64_t seed, sw_output *output,
                                swathe_error *err) {
    sw_source *source = sw_reader_source(reader);
    sw_batch batch = {0};
    sw_text text = {0};
    model m = {.random = {seed}};
    swathe_error reason;
    swathe_status status = sw_reader_fill(reader, &batch, SIZE_MAX, BATCH_LETTERS, err);
    if (status == SWATHE_OK && !batch.records.count)
        status = sw_fail(err, SWATHE_ERR_FORMAT, "%s: there are no sequences", sw_source_name(source));
    if (status == SWATHE_OK) status = make_model(recipe, sw_census_is_dna(sw_census_of_batch(&batch)), &m, err);
    while (status == SWATHE_OK && batch.records.count) {
        text.count = 0;
        for (size_t i = 0; status == SWATHE_OK && i < batch.records.count; i++) {
            sw_census census = {0};
            sw_census_add(&census, batch.text.at + batch.records.at[i].letters, batch.records.at[i].length);
            if ((status = sw_census_check(census, m.alphabet->standard == SW_BASES, &reason)) != SWATHE_OK)
                status = sw_blame_record(sw_source_name(source), &batch, i, status, reason.message, err);
            else if (!put_evolved(&m, batch.text.at, &batch.records.at[i], &text)) status = sw_fail_memory(err);
        }
        if (status == SWATHE_OK) status = sw_output_write(output, text.at, text.count, err);
        if (status == SWATHE_OK)
            status = sw_report(&recipe->observer,
                               (swathe_progress){"evolving", "sequences", batch.first_number + batch.records.count - 1,
                                                 sw_source_fraction(source)},
                               err);
        if (status == SWATHE_OK) status = sw_reader_fill(reader, &batch, SIZE_MAX, BATCH_LETTERS, err);
    }
    sw_batch_free(&batch), free(text.at);
    return status;
}

swathe_status swathe_evolve_file(const char *sequences, const swathe_matrix_recipe *recipe, uint64_t seed,
                                 const char *output, swathe_error *err) {
    sw_reader *reader = NULL;
    sw_output file = {0};
    swathe_status status = sw_output_check_distinct(output, sequences, err);
    if (status == SWATHE_OK) status = sw_reader_open(sequences, (sw_reader_rules){.longest = LONGEST}, &reader, err);
    if (status == SWATHE_OK) status = sw_output_open(&file, output, err);
    if (status == SWATHE_OK) status = evolve_all(reader, recipe, seed, &file, err);
    sw_reader_close(reader);
    return sw_output_close(&file, status, err);
}
