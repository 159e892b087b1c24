#include "io/lines.h"

#include "base/error.h"
#include "io/source.h"

enum { READ_CHUNK = 1 << 16, LONGEST_FILE = 1 << 28 };

static swathe_status read_all(sw_source *source, sw_text *text, swathe_error *reason) {
    for (size_t got = 1; got; text->count += got) {
        if (text->count > LONGEST_FILE) return sw_fail(reason, SWATHE_ERR_LIMIT, "it is past the limit of 256 MB");
        if (!sw_reserve_more(text, READ_CHUNK)) return sw_fail_memory(reason);
        swathe_status status = sw_source_read(source, text->at + text->count, READ_CHUNK, &got, reason);
        if (status != SWATHE_OK) return status;
        if (memchr(text->at + text->count, '\0', got))
            return sw_fail(reason, SWATHE_ERR_FORMAT, "it is not UTF-8 text");
    }
    return SWATHE_OK;
}

swathe_status sw_read_lines(const char *path, sw_text *text, swathe_error *err) {
    sw_source *source;
    swathe_error reason;
    swathe_status status = sw_source_open(path, &source, &reason);
    if (status == SWATHE_OK) status = read_all(source, text, &reason);
    sw_source_close(source);
    const bool is_named = status == SWATHE_ERR_IO;
    size_t kept = 0, at = text->count >= 3 && memcmp(text->at, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    for (; status == SWATHE_OK && at < text->count; at++) text->at[kept++] = text->at[at] == '\r' ? '\n' : text->at[at];
    text->count = kept;
    if (text->at) text->at[kept] = '\0';
    return status == SWATHE_OK
               ? status
               : sw_fail(err, status, "%s%s%s", is_named ? "" : path, is_named ? "" : ": ", reason.message);
}
