#include "score/words.h"

#include "io/lines.h"

#include <stdlib.h>
#include <swathe/score.h>

static const char SEPARATORS[] = " \t,";

swathe_status sw_words_open(sw_words *w, swathe_error *err) {
    const swathe_status status = sw_read_lines(w->path, &w->text, err);
    w->next_line = status == SWATHE_OK ? w->text.at : NULL;
    return status;
}

bool sw_words_line(sw_words *w) {
    while (w->next_line) {
        w->next_word = strsep(&w->next_line, "\n");
        w->line++;
        w->next_word[strcspn(w->next_word, "#")] = '\0';
        if (w->next_word[strspn(w->next_word, SEPARATORS)]) return true;
    }
    return false;
}

const char *sw_words_next(sw_words *w) {
    const char *word = w->next_word += strspn(w->next_word, SEPARATORS);
    w->next_word += strcspn(word, SEPARATORS);
    if (*w->next_word) *w->next_word++ = '\0';
    return *word ? word : NULL;
}

swathe_status sw_words_number(const sw_words *w, const char *word, int least, int32_t *out, swathe_error *err) {
    char *end;
    long long value = strtoll(word, &end, 10);
    if (*end == '.' && end > word) end += 1 + strspn(end + 1, "0");
    if (*end || value < least || value > SWATHE_MOST_SCORE)
        return sw_words_refuse(w, err, "%.40s is not a whole number from %d to %d", word, least, SWATHE_MOST_SCORE);
    *out = (int32_t)value;
    return SWATHE_OK;
}
