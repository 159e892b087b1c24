/* Reads the two kinds of scoring file: matrices in NCBI's format, and tables of gap costs. */
#include "base/array.h"
#include "base/error.h"
#include "io/source.h"
#include "score/matrix.h"

#include <stdlib.h>

enum { READ_CHUNK = 1 << 16, LARGEST_FILE = 1 << 26 };
static const char SEPARATORS[] = " \t,";

typedef struct {
    const char *path;
    sw_text text;
    char *next_line, *next_word;
    size_t line;
} words;

static swathe_status read_whole(words *w, swathe_error *err) {
    sw_source *source;
    swathe_error reason;
    swathe_status status = sw_source_open(w->path, &source, err);
    if (status != SWATHE_OK) return status;
    for (size_t got = 1; got && status == SWATHE_OK; w->text.count += got) {
        got = 0;
        if (w->text.count > LARGEST_FILE) status = sw_fail(&reason, SWATHE_ERR_FORMAT, "too large for a scoring file");
        else if (!sw_reserve_more(&w->text, READ_CHUNK)) status = sw_fail_memory(&reason);
        else status = sw_source_read(source, w->text.at + w->text.count, READ_CHUNK, &got, &reason);
    }
    sw_source_close(source);
    if (status == SWATHE_OK && memchr(w->text.at, 0, w->text.count))
        status = sw_fail(&reason, SWATHE_ERR_FORMAT, "it has NUL bytes, as UTF-16 does; save it as plain text");
    if (status == SWATHE_ERR_FORMAT) return sw_fail(err, status, "%s: %s", w->path, reason.message);
    if (status != SWATHE_OK) return sw_fail(err, status, "%s", reason.message);
    w->text.at[w->text.count] = '\0';
    w->next_line = w->text.at + (strncmp(w->text.at, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
    return SWATHE_OK;
}

/* Moves to the next line that has words before any '#'. */
static bool take_line(words *w) {
    while (w->next_line) {
        const bool crlf = strncmp(w->next_line + strcspn(w->next_line, "\r\n"), "\r\n", 2) == 0;
        w->next_word = strsep(&w->next_line, "\r\n");
        if (crlf) w->next_line++;
        w->line++;
        w->next_word[strcspn(w->next_word, "#")] = '\0';
        if (w->next_word[strspn(w->next_word, SEPARATORS)]) return true;
    }
    return false;
}

/* NULL at the end of the line. */
static const char *take_word(words *w) {
    const char *word = w->next_word += strspn(w->next_word, SEPARATORS);
    w->next_word += strcspn(word, SEPARATORS);
    if (*w->next_word) *w->next_word++ = '\0';
    return *word ? word : NULL;
}

#define refuse(w, err, format, ...)                                                                                    \
    sw_fail(err, SWATHE_ERR_FORMAT, "%s: line %zu: " format, (w)->path, (w)->line, __VA_ARGS__)

static swathe_status parse_number(const words *w, const char *word, int least, int32_t *out, swathe_error *err) {
    char *end;
    long long value = strtoll(word, &end, 10);
    if (*end == '.' && end > word) end += 1 + strspn(end + 1, "0");
    if (*end || value < least || value > SWATHE_MOST_SCORE)
        return refuse(w, err, "%.40s is not a whole number from %d to %d", word, least, SWATHE_MOST_SCORE);
    *out = (int32_t)value;
    return SWATHE_OK;
}

static swathe_status parse_letters(words *w, char *letters, swathe_error *err) {
    if (!take_line(w)) return sw_fail(err, SWATHE_ERR_FORMAT, "%s: there is no matrix in the file", w->path);
    size_t size = 0;
    for (const char *word; (word = take_word(w)); letters[size++] = *word) {
        if (word[1]) return refuse(w, err, "expected the matrix's letters, between spaces, but found %.40s", word);
        if (size == SW_MOST_LETTERS) return refuse(w, err, "more than %d letters", SW_MOST_LETTERS);
    }
    return SWATHE_OK;
}

/* A row starts with its letter, and the rows may come in any order. */
static swathe_status parse_row(words *w, const swathe_matrix *alphabet, int32_t *scores, bool *seen,
                               swathe_error *err) {
    const char *label = take_word(w), *word;
    const int size = alphabet->size, row = alphabet->codes.of_byte[(uint8_t)*label];
    if (label[1] || row == SW_NOT_A_LETTER)
        return refuse(w, err, "the row starts with %.40s, which is not one of the letters %s", label,
                      alphabet->letters);
    if (seen[row]) return refuse(w, err, "a second row for %c", alphabet->letters[row]);
    seen[row] = true;
    int count = 0;
    for (int32_t score; (word = take_word(w)); count++) {
        swathe_status status = parse_number(w, word, -SWATHE_MOST_SCORE, &score, err);
        if (status != SWATHE_OK) return status;
        if (count < size) scores[row * size + count] = score;
    }
    return count == size ? SWATHE_OK : refuse(w, err, "row %s has %d scores for %d letters", label, count, size);
}

static swathe_status parse_matrix(words *w, swathe_matrix **out, swathe_error *err) {
    char letters[SW_MOST_LETTERS + 1] = "";
    int32_t scores[SW_MOST_LETTERS * SW_MOST_LETTERS] = {0};
    bool seen[SW_MOST_LETTERS] = {false};
    swathe_matrix *alphabet;
    swathe_error reason;
    swathe_status status = parse_letters(w, letters, err);
    if (status != SWATHE_OK) return status;
    if (swathe_matrix_create(letters, scores, &alphabet, &reason) != SWATHE_OK)
        return refuse(w, err, "%s", reason.message);
    while (status == SWATHE_OK && take_line(w)) status = parse_row(w, alphabet, scores, seen, err);
    swathe_matrix_free(alphabet);
    for (size_t i = 0; status == SWATHE_OK && letters[i]; i++)
        if (!seen[i]) status = sw_fail(err, SWATHE_ERR_FORMAT, "%s: the matrix has no row for %c", w->path, letters[i]);
    return status == SWATHE_OK ? swathe_matrix_create(letters, scores, out, err) : status;
}

swathe_status sw_matrix_read(const char *path, swathe_matrix **out, swathe_error *err) {
    words w = {.path = path};
    swathe_status status = read_whole(&w, err);
    if (status == SWATHE_OK) status = parse_matrix(&w, out, err);
    free(w.text.at);
    return status;
}

swathe_status swathe_gap_table_read(const char *path, int32_t **table, size_t *length, swathe_error *err) {
    words w = {.path = path};
    SW_ARRAY(int32_t) costs = {0};
    swathe_status status = read_whole(&w, err);
    while (status == SWATHE_OK && take_line(&w)) {
        int32_t cost;
        status = parse_number(&w, take_word(&w), 0, &cost, err);
        if (status == SWATHE_OK && take_word(&w)) status = refuse(&w, err, "%s", "expected one cost on each line");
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
