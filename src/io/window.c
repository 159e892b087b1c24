#include "io/window.h"

#include "base/error.h"
#include "io/bgzf.h"
#include "io/file.h"

#include <stdlib.h>
#include <unistd.h>

enum { READ_CHUNK = 1 << 16, SEARCH_CHUNK = 1 << 12 };

static bool read_at(const sw_window *window, void *into, size_t size, uint64_t offset) {
    return sw_read_at(sw_source_file(window->source), into, size, offset);
}

swathe_status sw_window_open(sw_window *window, const char *path, swathe_error *err) {
    swathe_status status = sw_source_open(path, &window->source, err);
    if (status != SWATHE_OK) return status;
    const off_t size = lseek(sw_source_file(window->source), 0, SEEK_END);
    if (size < 0 || lseek(sw_source_file(window->source), 0, SEEK_SET) < 0) return sw_fail_errno(err, path);
    uint8_t head[SW_BGZF_HEADER], tail[sizeof SW_BGZF_END];
    window->size = (uint64_t)size;
    if (!read_at(window, head, sizeof head, 0)) return SWATHE_OK;
    window->is_bgzf = sw_bgzf_size(head) && window->size >= sizeof tail &&
                      read_at(window, tail, sizeof tail, window->size - sizeof tail) &&
                      memcmp(tail, SW_BGZF_END, sizeof tail) == 0;
    window->can_move = window->is_bgzf || head[0] != SW_BGZF_END[0];
    return SWATHE_OK;
}

void sw_window_close(sw_window *window) {
    sw_source_close(window->source);
    free(window->text.at);
    *window = (sw_window){0};
}

static swathe_status move_to_block(const sw_window *window, uint64_t *offset, swathe_error *err) {
    uint8_t bytes[SEARCH_CHUNK + SW_BGZF_HEADER];
    for (; window->is_bgzf && *offset + SW_BGZF_HEADER <= window->size; *offset += SEARCH_CHUNK) {
        const size_t size = SW_MIN(sizeof bytes, window->size - *offset);
        if (!read_at(window, bytes, size, *offset)) return sw_fail_errno(err, sw_source_name(window->source));
        for (size_t at = 0; at + SW_BGZF_HEADER <= size; at++) {
            if (!sw_bgzf_size(bytes + at)) continue;
            *offset += at;
            return SWATHE_OK;
        }
    }
    if (window->is_bgzf || *offset > window->size) *offset = window->size;
    return SWATHE_OK;
}

static swathe_status append(sw_window *window, uint64_t begin, uint64_t end, size_t most, swathe_error *err) {
    swathe_error reason;
    sw_text *text = &window->text;
    swathe_status status = sw_source_narrow(window->source, (sw_source_range){{begin, 0}, {end, 0}}, &reason);
    for (size_t got = 1; status == SWATHE_OK && got && most; most -= got) {
        if (!sw_reserve_more(text, READ_CHUNK)) return sw_fail_memory(err);
        status = sw_source_read(window->source, text->at + text->count, SW_MIN(most, READ_CHUNK), &got, &reason);
        text->count += got;
        text->at[text->count] = '\0';
    }
    if (status == SWATHE_ERR_FORMAT)
        return sw_fail(err, status, "%s: %s", sw_source_name(window->source), reason.message);
    return status == SWATHE_OK ? status : sw_fail(err, status, "%s", reason.message);
}

swathe_status sw_window_move(sw_window *window, uint64_t begin, uint64_t end, size_t extra, swathe_error *err) {
    swathe_status status = move_to_block(window, &begin, err);
    if (status == SWATHE_OK) status = move_to_block(window, &end, err);
    window->begin = begin;
    window->text.count = 0;
    if (status == SWATHE_OK) status = append(window, begin, end, SIZE_MAX, err);
    return status == SWATHE_OK ? append(window, end, UINT64_MAX, extra, err) : status;
}

swathe_status sw_window_place(const sw_window *window, const char *byte, sw_source_place *out, swathe_error *err) {
    *out = (sw_source_place){window->begin, (size_t)(byte - window->text.at)};
    if (!window->is_bgzf) *out = (sw_source_place){out->offset + out->skip, 0};
    for (uint8_t header[SW_BGZF_HEADER], content[4]; window->is_bgzf;) {
        const size_t size = read_at(window, header, sizeof header, out->offset) ? sw_bgzf_size(header) : 0;
        if (!size || !read_at(window, content, sizeof content, out->offset + size - sizeof content))
            return sw_fail(err, SWATHE_ERR_FORMAT, "%s: not all of it is BGZF", sw_source_name(window->source));
        if (out->skip < sw_bgzf_content(content, sizeof content)) break;
        *out = (sw_source_place){out->offset + size, out->skip - sw_bgzf_content(content, sizeof content)};
    }
    return SWATHE_OK;
}
