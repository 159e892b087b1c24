/* Reads the two kinds of scoring file: matrices in NCBI's format, and tables of gap costs. */
#include "score/matrix.h"
#include "score/words.h"

#include <stdlib.h>

static swathe_status parse_letters(sw_words *w, char *letters, swathe_error *err) {
    if (!sw_words_line(w)) return sw_fail(err, SWATHE_ERR_FORMAT, "%s: there is no matrix in the file", w->path);
    size_t size = 0;
    for (const char *word; (word = sw_words_next(w)); letters[size++] = *word) {
        if (word[1])
            return sw_words_refuse(w, err, "expected the matrix's letters, between spaces, but found %.40s", word);
        if (size == SW_MOST_LETTERS) return sw_words_refuse(w, err, "more than %d letters", SW_MOST_LETTERS);
    }
    return SWATHE_OK;
}

/* A row starts with its letter, and the rows may come in any order. */
static swathe_status parse_row(sw_words *w, const swathe_matrix *alphabet, int32_t *scores, bool *seen,
                               swathe_error *err) {
    const char *label = sw_words_next(w), *word;
    const int size = alphabet->size, row = alphabet->codes.of_byte[(uint8_t)*label];
    if (label[1] || row == SW_NOT_A_LETTER)
        return sw_words_refuse(w, err, "the row starts with %.40s, which is not one of the letters %s", label,
                               alphabet->letters);
    if (seen[row]) return sw_words_refuse(w, err, "a second row for %c", alphabet->letters[row]);
    seen[row] = true;
    int count = 0;
    for (int32_t score; (word = sw_words_next(w)); count++) {
        swathe_status status = sw_words_number(w, word, -SWATHE_MOST_SCORE, &score, err);
        if (status != SWATHE_OK) return status;
        if (count < size) scores[row * size + count] = score;
    }
    return count == size ? SWATHE_OK
                         : sw_words_refuse(w, err, "row %s has %d scores for %d letters", label, count, size);
}

static swathe_status parse_matrix(sw_words *w, swathe_matrix **out, swathe_error *err) {
    char letters[SW_MOST_LETTERS + 1] = "";
    int32_t scores[SW_MOST_LETTERS * SW_MOST_LETTERS] = {0};
    bool seen[SW_MOST_LETTERS] = {false};
    swathe_matrix *alphabet;
    swathe_error reason;
    swathe_status status = parse_letters(w, letters, err);
    if (status != SWATHE_OK) return status;
    if (swathe_matrix_create(letters, scores, &alphabet, &reason) != SWATHE_OK)
        return sw_words_refuse(w, err, "%s", reason.message);
    while (status == SWATHE_OK && sw_words_line(w)) status = parse_row(w, alphabet, scores, seen, err);
    swathe_matrix_free(alphabet);
    for (size_t i = 0; status == SWATHE_OK && letters[i]; i++)
        if (!seen[i]) status = sw_fail(err, SWATHE_ERR_FORMAT, "%s: the matrix has no row for %c", w->path, letters[i]);
    return status == SWATHE_OK ? swathe_matrix_create(letters, scores, out, err) : status;
}

swathe_status sw_matrix_read(const char *path, swathe_matrix **out, swathe_error *err) {
    sw_words w = {.path = path};
    swathe_status status = sw_words_open(&w, err);
    if (status == SWATHE_OK) status = parse_matrix(&w, out, err);
    free(w.text.at);
    return status;
}

swathe_status swathe_gap_table_read(const char *path, int32_t **table, size_t *length, swathe_error *err) {
    sw_words w = {.path = path};
    SW_ARRAY(int32_t) costs = {0};
    swathe_status status = sw_words_open(&w, err);
    while (status == SWATHE_OK && sw_words_line(&w)) {
        int32_t cost;
        status = sw_words_number(&w, sw_words_next(&w), 0, &cost, err);
        if (status == SWATHE_OK && sw_words_next(&w))
            status = sw_words_refuse(&w, err, "%s", "expected one cost on each line");
        if (status == SWATHE_OK && !sw_push(&costs, cost)) status = sw_fail_memory(err);
    }
    if (status == SWATHE_OK && !costs.count)
        status = sw_fail(err, SWATHE_ERR_FORMAT, "%s: there are no gap costs", path);
    free(w.text.at);
    if (status != SWATHE_OK) free(costs.at);
    *table = status == SWATHE_OK ? costs.at : NULL;
    *length = status == SWATHE_OK ? costs.count : 0;
    return status;
}
