#include "job/shard/ranges.h"

#include "base/error.h"
#include "io/file.h"
#include "io/window.h"
#include "job/input/names.h"

#include <inttypes.h>
#include <stdlib.h>

enum { HEAD_BYTES = 1 << 21, FIRST_LOOK = 1 << 14, LONGEST_LOOK = 1 << 24, TILE = 1 << 18, TILE_OVERLAP = 1 << 10 };
static const sw_source_place FILE_END = {UINT64_MAX, 0};

static const char *next_line(const char *line) {
    const char *end = strchr(line, '\n');
    return end ? end + 1 : NULL;
}

/* If a whole record of four lines starts here, sets its name and returns its end. A line of qualities can start with
 * '@' too, but the line after the next is then letters, not '+'. */
static const char *parse_record(const char *at, swathe_read *read) {
    const char *lines[5] = {at};
    if (*at != '@') return NULL;
    for (int i = 0; i < 4; i++)
        if (!(lines[i + 1] = next_line(lines[i]))) return NULL;
    if (*lines[2] != '+' || lines[2] - lines[1] != lines[4] - lines[3]) return NULL;
    *read = (swathe_read){at + 1, .name_length = sw_unnumbered_length(at + 1, strcspn(at + 1, " \t\r\n"))};
    return lines[4];
}

/* Whether the text is such records, and the first template's name does not come again, as it would if names said
 * nothing about where a read is. */
static bool is_navigable(const char *text) {
    swathe_read first, read;
    const char *at = parse_record(text, &first), *end;
    if (!at) return false;
    for (size_t number = 1; (end = parse_record(at, &read)); at = end, number++)
        if (number > 1 && sw_have_one_name(&first, &read)) return false;
    for (int line = 0; at && line < 4; line++) at = next_line(at);
    return !at;
}

static swathe_status check_file(const char *path, bool *navigable, swathe_error *err) {
    sw_window window = {0};
    *navigable = sw_is_regular_file(path, NULL);
    swathe_status status = *navigable ? sw_window_open(&window, path, err) : SWATHE_OK;
    if (status == SWATHE_OK && window.can_move) status = sw_window_move(&window, 0, 0, HEAD_BYTES, err);
    *navigable = status == SWATHE_OK && window.can_move && is_navigable(window.text.at);
    sw_window_close(&window);
    return status;
}

/* The first record in the text that has another name than the one before it, and so starts a template. */
static const char *first_template(const char *text, swathe_read *read) {
    for (const char *line = next_line(text); line; line = next_line(line)) {
        swathe_read before;
        const char *next = parse_record(line, &before);
        if (next && parse_record(next, read) && !sw_have_one_name(&before, read)) return next;
    }
    return NULL;
}

static const char *find_name(const char *text, const swathe_read *wanted) {
    for (const char *at = text; (at = strstr(at, "\n@"));) {
        at += 2;
        if (strncmp(at, wanted->name, wanted->name_length - 1) != 0) continue; /* ".1" may be ".2" there */
        const size_t length = strcspn(at, " \t\r\n");
        swathe_read first = *wanted, second = {at, .name_length = sw_unnumbered_length(at, length)};
        if (at[length] && sw_join_mates(&first, &second)) return at - 1;
    }
    return NULL;
}

/* Looks ever farther to both sides of where the mate would be if the files grew in step. */
static swathe_status find_mate(const char *path, const swathe_read *read, double share, sw_source_place *out,
                               swathe_error *err) {
    sw_window window = {0};
    swathe_status status = sw_window_open(&window, path, err);
    const int64_t size = (int64_t)window.size, middle = (int64_t)(share * (double)size) - TILE / 2;
    const char *found = NULL;
    for (int64_t step = 0; status == SWATHE_OK && !found && step / 2 * TILE <= size + TILE; step++) {
        const int64_t begin = middle + (step % 2 ? step / 2 + 1 : -step / 2) * TILE;
        if (begin + TILE <= 0 || begin >= size) continue;
        status = sw_window_move(&window, (uint64_t)SW_MAX(begin, 0), (uint64_t)(begin + TILE), TILE_OVERLAP, err);
        if (status == SWATHE_OK && read->name_length) found = find_name(window.text.at, read);
    }
    if (status == SWATHE_OK)
        status = found ? sw_window_place(&window, found, out, err)
                       : sw_fail(err, SWATHE_ERR_FORMAT, "%s: the mate of %.*s is not in the file", path,
                                 (int)SW_MIN(read->name_length, SW_SHOWN_NAME), read->name);
    sw_window_close(&window);
    return status;
}

/* Sets the places of a template soon after an offset in the first file. */
static swathe_status find_boundary(const swathe_lane *lane, bool has_mates, uint64_t offset, sw_source_place places[2],
                                   swathe_error *err) {
    sw_window window = {0};
    swathe_read read;
    const char *found = NULL;
    places[0] = places[1] = FILE_END;
    swathe_status status = sw_window_open(&window, lane->reads, err);
    for (size_t look = FIRST_LOOK; status == SWATHE_OK; look *= 4) {
        status = sw_window_move(&window, offset, offset, look, err);
        if (status != SWATHE_OK || (found = first_template(window.text.at, &read)) || window.text.count < look) break;
        if (look >= LONGEST_LOOK)
            status = sw_fail(err, SWATHE_ERR_FORMAT,
                             "%s: no four-line record starts near byte %" PRIu64
                             "; if the file is sound, give it to every shard through a pipe",
                             lane->reads, offset);
    }
    if (found) status = sw_window_place(&window, found, places, err);
    if (found && status == SWATHE_OK && has_mates)
        status = find_mate(lane->mates, &read, (double)places[0].offset / (double)window.size, places + 1, err);
    sw_window_close(&window);
    return status;
}

/* `before` and `total` count the bytes of the lanes' first files. */
static swathe_status find_range(const swathe_map_job *job, const swathe_lane *lane, uint64_t before, uint64_t size,
                                uint64_t total, sw_lane_range *out, swathe_error *err) {
    const uint64_t begin = total * (uint64_t)(job->shard - 1) / (uint64_t)job->shard_count;
    const uint64_t end = total * (uint64_t)job->shard / (uint64_t)job->shard_count;
    const bool has_mates = lane->mates && !job->interleaved;
    sw_source_place begins[2] = {{0}, {0}}, ends[2] = {FILE_END, FILE_END};
    swathe_status status = SWATHE_OK;
    out->is_empty = end <= before || begin >= before + size;
    if (out->is_empty) return status;
    if (begin > before) status = find_boundary(lane, has_mates, begin - before, begins, err);
    if (status == SWATHE_OK && end < before + size) status = find_boundary(lane, has_mates, end - before, ends, err);
    *out = (sw_lane_range){begins[0].offset == FILE_END.offset, {{begins[0], ends[0]}, {begins[1], ends[1]}}};
    return status;
}

swathe_status sw_find_ranges(const swathe_map_job *job, sw_lane_range **out, swathe_error *err) {
    uint64_t total = 0, before = 0, size = 0;
    swathe_status status = SWATHE_OK;
    *out = NULL;
    for (const swathe_lane *lane = job->lanes; lane < job->lanes + job->lane_count; lane++) {
        bool navigable;
        status = check_file(lane->reads, &navigable, err);
        if (navigable && lane->mates && !job->interleaved) status = check_file(lane->mates, &navigable, err);
        if (!navigable || !sw_is_regular_file(lane->reads, &size)) return status;
        total += size;
    }
    *out = calloc(job->lane_count + 1, sizeof **out);
    if (!*out) return sw_fail_memory(err);
    for (size_t i = 0; i < job->lane_count && status == SWATHE_OK; i++, before += size)
        status = sw_is_regular_file(job->lanes[i].reads, &size)
                     ? find_range(job, job->lanes + i, before, size, total, *out + i, err)
                     : sw_fail_errno(err, job->lanes[i].reads);
    return status;
}
