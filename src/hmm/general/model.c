#include "hmm/general/model.h"

#include "base/error.h"
#include "score/matrix.h"

#include <stdlib.h>

void swathe_markov_free(swathe_markov *model) {
    if (!model) return;
    for (size_t i = 0; model->names && i < model->states; i++) free(model->names[i].name), free(model->names[i].label);
    free(model->names), free(model->chances), free(model);
}

size_t swathe_markov_states(const swathe_markov *model) { return model->states; }

static bool is_dna(const char *alphabet) {
    unsigned bases = 0;
    for (const char *letter = alphabet; *letter; letter++)
        bases |= strchr("ACGTUacgtu", *letter) ? sw_iupac_bases(*letter) : 0;
    return strlen(alphabet) == 4 && bases == sw_iupac_bases('N');
}

static swathe_status set_codes(swathe_markov *m, const char *letters, bool are_breaks, char *copy, swathe_error *err) {
    for (size_t i = 0; letters[i]; i++) {
        if (letters[i] <= ' ' || letters[i] > '~' || letters[i] == '>')
            return sw_fail(err, SWATHE_ERR_FORMAT, "a letter must be printable ASCII, and neither a space nor '>'");
        uint8_t *code = &m->code_of[(uint8_t)letters[i]];
        if (*code != SW_NO_SYMBOL) return sw_fail(err, SWATHE_ERR_FORMAT, "the letter '%c' is given twice", letters[i]);
        *code = are_breaks ? SW_BREAK : (uint8_t)i, copy[i] = letters[i];
    }
    return SWATHE_OK;
}

static void share_code(swathe_markov *m, int one, int other) {
    if (m->code_of[one] == SW_NO_SYMBOL) m->code_of[one] = m->code_of[other];
    if (m->code_of[other] == SW_NO_SYMBOL) m->code_of[other] = m->code_of[one];
}

swathe_status sw_markov_create(size_t states, const char *alphabet, const char *breaks, swathe_markov **out,
                               swathe_error *err) {
    *out = NULL;
    if (!*alphabet || !states) return sw_fail(err, SWATHE_ERR_FORMAT, "there are no %s", states ? "letters" : "states");
    if (states > SWATHE_MARKOV_MOST_STATES)
        return sw_fail(err, SWATHE_ERR_LIMIT, "a model may have at most %d states", SWATHE_MARKOV_MOST_STATES);
    swathe_markov *m = calloc(1, sizeof *m);
    if (!m) return sw_fail_memory(err);
    m->states = states, m->symbols = strlen(alphabet);
    memset(m->code_of, SW_NO_SYMBOL, sizeof m->code_of);
    swathe_status status = set_codes(m, alphabet, false, m->alphabet, err);
    if (status == SWATHE_OK)
        status = set_codes(m, breaks ? breaks : is_dna(alphabet) ? "NRYSWKMBDHVX" : "", true, m->breaks, err);
    for (int letter = 'A'; letter <= 'Z'; letter++) share_code(m, letter, letter | 0x20);
    if (is_dna(alphabet)) share_code(m, 'T', 'U'), share_code(m, 't', 'u');
    if (status == SWATHE_OK && !((m->names = calloc(states, sizeof *m->names)) &&
                                 (m->chances = calloc(sw_chance_count(m), sizeof *m->chances))))
        status = sw_fail_memory(err);
    if (status == SWATHE_OK) *out = m;
    else swathe_markov_free(m);
    return status;
}

swathe_status sw_markov_encode(const swathe_markov *model, const char *letters, size_t length, uint8_t *codes,
                               swathe_error *err) {
    for (size_t i = 0; i < length; i++) {
        const uint8_t letter = (uint8_t)letters[i];
        if ((codes[i] = model->code_of[letter]) == SW_NO_SYMBOL)
            return sw_fail(err, SWATHE_ERR_FORMAT, "'%c' at position %zu is not in the model's alphabet %s",
                           letter > '~' ? '?' : letter, i + 1, model->alphabet);
    }
    return SWATHE_OK;
}

bool sw_next_run(const uint8_t *codes, size_t length, sw_coded_run *run) {
    size_t begin = run->offset + run->length;
    while (begin < length && codes[begin] == SW_BREAK) begin++;
    if (begin >= length) return false;
    const uint8_t *end = memchr(codes + begin, SW_BREAK, length - begin);
    *run = (sw_coded_run){codes + begin, begin, (end ? (size_t)(end - codes) : length) - begin};
    return true;
}
