#include "io/source.h"

#include "base/array.h"
#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <isa-l/igzip_lib.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { RAW_CHUNK = 1 << 16, BGZF_MAGIC_BYTES = 14 };
static const size_t MOST_BYTES_AHEAD = (size_t)1 << 30; /* of one pipe, while its partner stays silent */

typedef enum { UNKNOWN, PLAIN, BETWEEN_MEMBERS, IN_HEADER, IN_MEMBER } stream_state;

struct sw_source {
    const char *name;
    int descriptor;
    struct stat file;
    uint64_t bytes_read;
    bool ended;
    sw_source *partner;
    sw_bytes raw; /* read from the file; those from `raw_used` on are still to be handed out or inflated */
    size_t raw_used;
    stream_state state;
    bool is_bgzf, member_had_data;
    struct isal_gzip_header header;
    struct inflate_state inflater;
};

swathe_status sw_source_open(const char *path, sw_source **out, swathe_error *err) {
    sw_source *source = *out = calloc(1, sizeof *source);
    if (!source) return sw_fail_memory(err);
    bool is_stdin = strcmp(path, "-") == 0;
    source->name = is_stdin ? "standard input" : path;
    source->descriptor = is_stdin ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (source->descriptor >= 0 && fstat(source->descriptor, &source->file) == 0) return SWATHE_OK;
    swathe_status status = sw_fail_errno(err, source->name);
    sw_source_close(source);
    *out = NULL;
    return status;
}

void sw_source_close(sw_source *source) {
    if (!source) return;
    if (source->descriptor >= 0) close(source->descriptor);
    if (source->partner) source->partner->partner = NULL;
    free(source->raw.at);
    free(source);
}

swathe_status sw_source_pair(sw_source *first, sw_source *second, swathe_error *err) {
    if (first->file.st_dev == second->file.st_dev && first->file.st_ino == second->file.st_ino &&
        !S_ISCHR(first->file.st_mode))
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "%s and %s are one file, given as both mates", first->name,
                       second->name);
    if (!S_ISREG(second->file.st_mode)) first->partner = second;
    if (!S_ISREG(first->file.st_mode)) second->partner = first;
    if (!first->partner || !second->partner) first->partner = second->partner = NULL;
    return SWATHE_OK;
}

const char *sw_source_name(const sw_source *source) { return source->name; }

double sw_source_fraction(const sw_source *source) {
    if (!S_ISREG(source->file.st_mode) || !source->file.st_size) return -1;
    return (double)source->bytes_read / (double)source->file.st_size;
}

static size_t raw_left(const sw_source *source) { return source->raw.count - source->raw_used; }

/* One read, which may give nothing without the file having ended. */
static swathe_status read_once(sw_source *source, void *into, size_t room, size_t *got, swathe_error *err) {
    ssize_t size = read(source->descriptor, into, room);
    if (size < 0 && errno != EINTR && errno != EAGAIN) return sw_fail_errno(err, source->name);
    source->ended = size == 0;
    *got = size < 0 ? 0 : (size_t)size;
    source->bytes_read += *got;
    return SWATHE_OK;
}

static bool make_raw_room(sw_source *source) {
    size_t left = raw_left(source);
    if (source->raw_used > left) {
        memmove(source->raw.at, source->raw.at + source->raw_used, left);
        source->raw.count = left;
        source->raw_used = 0;
    }
    return sw_reserve_more(&source->raw, RAW_CHUNK);
}

static swathe_status wait_until_readable(sw_source *source, swathe_error *err) {
    for (sw_source *other = source->partner;;) {
        struct pollfd watched[] = {{source->descriptor, POLLIN, 0},
                                   {other && !other->ended ? other->descriptor : -1, POLLIN, 0}};
        if (poll(watched, 2, -1) < 0 && errno != EINTR) return sw_fail_errno(err, source->name);
        if (watched[0].revents) return SWATHE_OK;
        if (!other || !watched[1].revents) continue;
        if (raw_left(other) > MOST_BYTES_AHEAD) {
            other = NULL; /* their writers must be two programs, so it is safe to let this one wait */
            continue;
        }
        size_t got = 0;
        if (!make_raw_room(other)) return sw_fail_memory(err);
        swathe_status status = read_once(other, other->raw.at + other->raw.count, RAW_CHUNK, &got, err);
        if (status != SWATHE_OK) return status;
        other->raw.count += got;
    }
}

static swathe_status read_file(sw_source *source, void *into, size_t room, size_t *got, swathe_error *err) {
    swathe_status status = SWATHE_OK;
    for (*got = 0; status == SWATHE_OK && !*got && !source->ended;) {
        if (!S_ISREG(source->file.st_mode)) status = wait_until_readable(source, err);
        if (status == SWATHE_OK) status = read_once(source, into, room, got, err);
    }
    return status;
}

/* Reads until `wanted` raw bytes are at hand or the file ends. */
static swathe_status fill_raw(sw_source *source, size_t wanted, swathe_error *err) {
    while (raw_left(source) < wanted && !source->ended) {
        size_t got;
        if (!make_raw_room(source)) return sw_fail_memory(err);
        swathe_status status = read_file(source, source->raw.at + source->raw.count, RAW_CHUNK, &got, err);
        if (status != SWATHE_OK) return status;
        source->raw.count += got;
    }
    return SWATHE_OK;
}

static swathe_status recognise(sw_source *source, swathe_error *err) {
    swathe_status status = fill_raw(source, BGZF_MAGIC_BYTES, err);
    if (status != SWATHE_OK) return status;
    source->state = PLAIN;
    if (raw_left(source) < 2 || source->raw.at[0] != 0x1f || source->raw.at[1] != 0x8b) return SWATHE_OK;
    source->state = BETWEEN_MEMBERS;
    isal_inflate_init(&source->inflater);
    return SWATHE_OK;
}

/* Advances through the gzip stream as far as the raw bytes at hand allow. False if they are not valid. */
static bool inflate_some(sw_source *source, char *into, size_t room, size_t *got) {
    struct inflate_state *inflater = &source->inflater;
    if (source->state == BETWEEN_MEMBERS) {
        const uint8_t *head = source->raw.at + source->raw_used;
        source->is_bgzf = raw_left(source) >= BGZF_MAGIC_BYTES && head[3] & 4 && head[12] == 'B' && head[13] == 'C';
        isal_inflate_reset(inflater);
        isal_gzip_header_init(&source->header);
        inflater->crc_flag = ISAL_GZIP_NO_HDR_VER;
        source->member_had_data = false;
        source->state = IN_HEADER;
    }
    inflater->next_in = source->raw.at + source->raw_used;
    inflater->avail_in = (uint32_t)SW_MIN(raw_left(source), (size_t)1 << 30);
    inflater->next_out = (uint8_t *)into;
    inflater->avail_out = (uint32_t)SW_MIN(room, (size_t)1 << 30);
    /* The header is read apart, with state of our own, since it may straddle two reads. */
    int result = source->state == IN_HEADER ? isal_read_gzip_header(inflater, &source->header) : isal_inflate(inflater);
    source->raw_used = (size_t)(inflater->next_in - source->raw.at);
    *got = (size_t)((char *)inflater->next_out - into);
    source->member_had_data |= *got > 0;
    if (source->state == IN_HEADER && result == ISAL_DECOMP_OK) source->state = IN_MEMBER;
    else if (inflater->block_state == ISAL_BLOCK_FINISH) source->state = BETWEEN_MEMBERS;
    return result >= 0;
}

static swathe_status read_gzip(sw_source *source, char *into, size_t room, size_t *got, swathe_error *err) {
    for (*got = 0; !*got;) {
        swathe_status status = fill_raw(source, source->state == BETWEEN_MEMBERS ? BGZF_MAGIC_BYTES : 1, err);
        if (status != SWATHE_OK) return status;
        bool starved = !raw_left(source);
        if (starved && source->state == BETWEEN_MEMBERS) {
            if (!source->is_bgzf || !source->member_had_data) return SWATHE_OK;
            return sw_fail(err, SWATHE_ERR_FORMAT, "the file is damaged: its BGZF end marker is missing");
        }
        if (!inflate_some(source, into, room, got))
            return sw_fail(err, SWATHE_ERR_FORMAT, "the file is damaged: its gzip data is corrupt");
        if (starved && !*got && source->state != BETWEEN_MEMBERS)
            return sw_fail(err, SWATHE_ERR_FORMAT, "the file is damaged: its gzip data is cut off");
    }
    return SWATHE_OK;
}

swathe_status sw_source_read(sw_source *source, char *into, size_t room, size_t *got, swathe_error *err) {
    *got = 0;
    swathe_status status = source->state == UNKNOWN ? recognise(source, err) : SWATHE_OK;
    if (status != SWATHE_OK) return status;
    if (source->state != PLAIN) return read_gzip(source, into, room, got, err);
    if (!raw_left(source)) return read_file(source, into, room, got, err);
    *got = SW_MIN(room, raw_left(source));
    memcpy(into, source->raw.at + source->raw_used, *got);
    source->raw_used += *got;
    return SWATHE_OK;
}
