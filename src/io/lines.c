#include "io/lines.h"

#include "base/error.h"
#include "io/source.h"

#include <stdlib.h>

enum { READ_CHUNK = 1 << 16, LONGEST_FILE = 1 << 28 };

static swathe_status refill(sw_line_stream *s, swathe_error *err) {
    if (s->next) memmove(s->buffer.at, s->buffer.at + s->next, s->buffer.count -= s->next);
    s->next = 0;
    if (s->buffer.count > LONGEST_FILE) return sw_fail(err, SWATHE_ERR_LIMIT, "a line is past the limit of 256 MB");
    if (!sw_reserve_more(&s->buffer, READ_CHUNK)) return sw_fail_memory(err);
    size_t got = 0;
    char *fresh = s->buffer.at + s->buffer.count;
    const swathe_status status = sw_source_read(s->source, fresh, READ_CHUNK, &got, err);
    if (status != SWATHE_OK) return status;
    if (memchr(fresh, '\0', got)) return sw_fail(err, SWATHE_ERR_FORMAT, "it is not UTF-8 text");
    fresh[got] = '\0';
    s->buffer.count += got;
    s->ended = !got;
    return SWATHE_OK;
}

swathe_status sw_next_line(sw_line_stream *s, char **line, swathe_error *err) {
    *line = s->again ? s->buffer.at + s->last : NULL;
    if (s->again) return s->again = false, SWATHE_OK;
    size_t length = 0;
    for (;;) {
        if (s->next < s->buffer.count) {
            if (s->after_return && s->buffer.at[s->next] == '\n') s->next++;
            s->after_return = false;
            length += strcspn(s->buffer.at + s->next + length, "\r\n");
        }
        if (s->next + length < s->buffer.count || s->ended) break;
        const swathe_status status = refill(s, err);
        if (status != SWATHE_OK) return status;
    }
    if (s->next >= s->buffer.count) return SWATHE_OK;
    char *begin = s->buffer.at + s->next, *end = begin + length;
    s->after_return = *end == '\r';
    s->next += length + 1;
    if (!s->number++ && strncmp(begin, "\xef\xbb\xbf", 3) == 0) begin += 3;
    while (end > begin && (end[-1] == ' ' || end[-1] == '\t')) end--;
    *end = '\0';
    s->last = (size_t)(begin - s->buffer.at);
    *line = begin;
    return SWATHE_OK;
}

swathe_status sw_next_filled_line(sw_line_stream *s, char **line, swathe_error *err) {
    swathe_status status;
    do status = sw_next_line(s, line, err);
    while (status == SWATHE_OK && *line && !*(*line += strspn(*line, " \t")));
    return status;
}

swathe_status sw_read_lines(const char *path, sw_text *text, swathe_error *err) {
    sw_line_stream stream = {0};
    swathe_status status = sw_source_open(path, &stream.source, err);
    if (status == SWATHE_OK && !sw_appendf(text, "%s", "")) status = sw_fail_memory(err);
    for (char *line; status == SWATHE_OK && (status = sw_next_line(&stream, &line, err)) == SWATHE_OK && line;) {
        if (!sw_appendf(text, "%s\n", line)) status = sw_fail_memory(err);
        if (text->count > LONGEST_FILE) status = sw_fail(err, SWATHE_ERR_LIMIT, "it is past the limit of 256 MB");
    }
    sw_source_close(stream.source);
    free(stream.buffer.at);
    return sw_blame_file(path, status, err);
}
