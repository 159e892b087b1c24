#include "io/source.h"

#include "base/array.h"
#include "base/error.h"
#include "base/pipeline.h"
#include "io/bgzf.h"

#include <errno.h>
#include <fcntl.h>
#include <isa-l/igzip_lib.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { RAW_CHUNK = 1 << 16, BLOCKS_AT_ONCE = 16 };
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
    sw_text ready; /* inflated or peeked at; those from `ready_used` on are still to be handed out */
    size_t ready_used;
    sw_source_range range;
    stream_state state;
    bool lacks_end_marker; /* the last member was a BGZF block with data */
    struct isal_gzip_header header;
    struct inflate_state inflater;
};

swathe_status sw_source_open(const char *path, sw_source **out, swathe_error *err) {
    sw_source *source = *out = calloc(1, sizeof *source);
    if (!source) return sw_fail_memory(err);
    source->range.end.offset = UINT64_MAX;
    source->name = sw_input_name(path);
    source->descriptor = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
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
    free(source->ready.at);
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

int sw_source_file(const sw_source *source) { return S_ISREG(source->file.st_mode) ? source->descriptor : -1; }

bool sw_source_has_partner(const sw_source *source) { return source->partner; }

double sw_source_fraction(const sw_source *source) {
    const uint64_t begin = source->range.begin.offset;
    const uint64_t end = SW_MIN(source->range.end.offset, (uint64_t)source->file.st_size);
    if (!S_ISREG(source->file.st_mode) || end <= begin) return -1;
    return (double)(SW_MIN(source->bytes_read, end) - begin) / (double)(end - begin);
}

static size_t raw_left(const sw_source *source) { return source->raw.count - source->raw_used; }

/* One read, which may give nothing without the file having ended. */
static swathe_status read_once(sw_source *source, void *into, size_t room, size_t *got, swathe_error *err) {
    if (source->state == PLAIN) room = SW_MIN(room, source->range.end.offset - source->bytes_read);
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
    swathe_status status = fill_raw(source, 2, err);
    if (status != SWATHE_OK) return status;
    const bool gzip = raw_left(source) >= 2 && source->raw.at[0] == 0x1f && source->raw.at[1] == 0x8b;
    source->state = gzip ? BETWEEN_MEMBERS : PLAIN;
    isal_inflate_init(&source->inflater);
    return SWATHE_OK;
}

static swathe_status fail_damaged(swathe_error *err, const char *how) {
    return sw_fail(err, SWATHE_ERR_FORMAT, "the file is damaged: its %s", how);
}

/* BGZF blocks in the raw bytes, and where their contents go. */
typedef struct {
    const sw_source *source;
    size_t count, from[BLOCKS_AT_ONCE + 1], to[BLOCKS_AT_ONCE + 1];
    bool sound[BLOCKS_AT_ONCE];
} block_run;

static void inflate_block(void *context, size_t i) {
    block_run *run = context;
    run->sound[i] = sw_bgzf_inflate(run->source->raw.at + run->source->raw_used + run->from[i],
                                    run->from[i + 1] - run->from[i], run->source->ready.at + run->to[i]);
}

/* Lists the whole blocks that come next, up to the one in which the range ends. */
static swathe_status list_blocks(sw_source *source, uint64_t offset, block_run *run, swathe_error *err) {
    for (size_t at = 0; run->count < BLOCKS_AT_ONCE && offset + at <= source->range.end.offset;) {
        swathe_status status = fill_raw(source, at + SW_BGZF_HEADER, err);
        if (status != SWATHE_OK || raw_left(source) < at + SW_BGZF_HEADER) return status;
        const size_t size = sw_bgzf_size(source->raw.at + source->raw_used + at);
        status = fill_raw(source, at + size, err);
        if (status != SWATHE_OK || !size || raw_left(source) < at + size) return status;
        const size_t content = sw_bgzf_content(source->raw.at + source->raw_used + at, size);
        if (content > SW_BGZF_MOST) break;
        run->to[run->count + 1] = run->to[run->count] + content;
        run->from[++run->count] = at += size;
    }
    return SWATHE_OK;
}

/* Makes the next BGZF blocks ready. *none is set if what comes next is something else. */
static swathe_status inflate_blocks(sw_source *source, bool *none, swathe_error *err) {
    const uint64_t offset = source->bytes_read - raw_left(source);
    block_run run = {.source = source};
    swathe_status status = list_blocks(source, offset, &run, err);
    *none = !run.count;
    if (status != SWATHE_OK || *none) return status;
    if (!sw_reserve(&source->ready, run.to[run.count])) return sw_fail_memory(err);
    sw_pipeline_share(run.count, inflate_block, &run);
    size_t sound = 0;
    while (sound < run.count && run.sound[sound]) sound++;
    if (!sound) return fail_damaged(err, "gzip data is corrupt");
    source->raw_used += run.from[sound];
    source->lacks_end_marker = run.to[sound] > run.to[sound - 1];
    source->ready.count = run.to[sound];
    if (offset + run.from[sound - 1] == source->range.end.offset)
        source->ready.count = SW_MIN(run.to[sound], run.to[sound - 1] + source->range.end.skip);
    source->ready_used =
        offset == source->range.begin.offset ? SW_MIN(source->range.begin.skip, source->ready.count) : 0;
    return SWATHE_OK;
}

/* Advances through a gzip member as far as the raw bytes at hand allow. False if they are not valid. */
static bool inflate_some(sw_source *source, char *into, size_t room, size_t *got) {
    struct inflate_state *inflater = &source->inflater;
    if (source->state == BETWEEN_MEMBERS) {
        isal_inflate_reset(inflater);
        isal_gzip_header_init(&source->header);
        inflater->crc_flag = ISAL_GZIP_NO_HDR_VER;
        source->lacks_end_marker = false;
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
    if (source->state == IN_HEADER && result == ISAL_DECOMP_OK) source->state = IN_MEMBER;
    else if (inflater->block_state == ISAL_BLOCK_FINISH) source->state = BETWEEN_MEMBERS;
    return result >= 0;
}

static size_t hand_out(sw_source *source, char *into, size_t room) {
    const size_t size = SW_MIN(room, source->ready.count - source->ready_used);
    if (size) memcpy(into, source->ready.at + source->ready_used, size);
    source->ready_used += size;
    return size;
}

static swathe_status read_gzip(sw_source *source, char *into, size_t room, size_t *got, swathe_error *err) {
    while (!*got) {
        if (source->state == BETWEEN_MEMBERS) {
            if (source->bytes_read - raw_left(source) > source->range.end.offset) return SWATHE_OK;
            bool none;
            swathe_status status = inflate_blocks(source, &none, err);
            if (status != SWATHE_OK) return status;
            *got = hand_out(source, into, room);
            if (!none) continue;
            if (!raw_left(source))
                return source->lacks_end_marker ? fail_damaged(err, "BGZF end marker is missing") : SWATHE_OK;
        }
        swathe_status status = fill_raw(source, 1, err);
        if (status != SWATHE_OK) return status;
        const bool starved = !raw_left(source);
        if (!inflate_some(source, into, room, got)) return fail_damaged(err, "gzip data is corrupt");
        if (starved && !*got && source->state != BETWEEN_MEMBERS) return fail_damaged(err, "gzip data is cut off");
    }
    return SWATHE_OK;
}

swathe_status sw_source_read(sw_source *source, char *into, size_t room, size_t *got, swathe_error *err) {
    *got = hand_out(source, into, room);
    swathe_status status = source->state == UNKNOWN ? recognise(source, err) : SWATHE_OK;
    if (*got || status != SWATHE_OK) return status;
    if (source->state != PLAIN) return read_gzip(source, into, room, got, err);
    if (!raw_left(source)) return read_file(source, into, room, got, err);
    *got = SW_MIN(room, raw_left(source));
    memcpy(into, source->raw.at + source->raw_used, *got);
    source->raw_used += *got;
    return SWATHE_OK;
}

swathe_status sw_source_peek(sw_source *source, char *into, size_t room, swathe_error *err) {
    memset(into, 0, room);
    size_t size = 0;
    for (size_t got = 1; got && size < room; size += got) {
        swathe_status status = sw_source_read(source, into + size, room - size, &got, err);
        if (status != SWATHE_OK) return status;
    }
    const size_t rest = source->ready.count - source->ready_used;
    if (!sw_reserve(&source->ready, size + rest)) return sw_fail_memory(err);
    memmove(source->ready.at + size, source->ready.at + source->ready_used, rest);
    memcpy(source->ready.at, into, size);
    source->ready.count = size + rest;
    source->ready_used = 0;
    return SWATHE_OK;
}

swathe_status sw_source_narrow(sw_source *source, sw_source_range range, swathe_error *err) {
    swathe_status status = source->state == UNKNOWN ? recognise(source, err) : SWATHE_OK;
    if (status != SWATHE_OK) return status;
    if (lseek(source->descriptor, (off_t)range.begin.offset, SEEK_SET) < 0) return sw_fail_errno(err, source->name);
    range.end.offset = SW_MAX(range.end.offset, range.begin.offset);
    source->range = range;
    source->bytes_read = range.begin.offset;
    source->raw.count = source->raw_used = source->ready.count = source->ready_used = 0;
    source->ended = source->lacks_end_marker = false;
    if (source->state != PLAIN) source->state = BETWEEN_MEMBERS;
    return SWATHE_OK;
}
