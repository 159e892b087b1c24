#include "score/words.h"

#include "io/source.h"

#include <stdlib.h>
#include <swathe/score.h>

enum { READ_CHUNK = 1 << 16, LARGEST_FILE = 1 << 26 };
static const char SEPARATORS[] = " \t,";

swathe_status sw_words_open(sw_words *w, swathe_error *err) {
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

bool sw_words_line(sw_words *w) {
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
