/* Small text files of scores, read as lines of words between spaces, tabs or commas, with `#` comments. */
#ifndef SW_SCORE_WORDS_H
#define SW_SCORE_WORDS_H

#include "base/array.h"
#include "base/error.h"

/* Starts zeroed but for `path`; release it with free(words.text.at). */
typedef struct {
    const char *path;
    sw_text text;
    char *next_line, *next_word;
    size_t line;
} sw_words;

swathe_status sw_words_open(sw_words *w, swathe_error *err);

/* Moves to the next line that has words. */
bool sw_words_line(sw_words *w);

/* NULL at the end of the line. */
const char *sw_words_next(sw_words *w);

/* A whole number from `least` to SWATHE_MOST_SCORE. */
swathe_status sw_words_number(const sw_words *w, const char *word, int least, int32_t *out, swathe_error *err);

#define sw_words_refuse(w, err, format, ...)                                                                           \
    sw_fail(err, SWATHE_ERR_FORMAT, "%s: line %zu: " format, (w)->path, (w)->line, __VA_ARGS__)

#endif
