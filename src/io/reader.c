#include "io/reader.h"

#include "base/error.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { READ_CHUNK = 1 << 16, LONGEST_HEADER = 1 << 20 };

struct sw_reader {
    sw_source *source;
    sw_reader_rules rules;
    char marker; /* '>' or '@', once the first record has shown which */
    bool ended;
    uint64_t records, lines; /* read so far */
    sw_text carried;         /* read from the source, but past the last batch's records */
    sw_text held_text;       /* a record that was put back */
    sw_record held;
};

/* The state of one sw_reader_fill. Once `status` is set, the input seems to have ended. */
typedef struct {
    sw_reader *reader;
    sw_text *text;
    size_t at;
    sw_record record;
    swathe_status status;
    swathe_error *err;
} parser;

typedef struct {
    size_t begin, length;
} line;

swathe_status sw_reader_adopt(sw_source *source, sw_reader_rules rules, sw_reader **out, swathe_error *err) {
    *out = calloc(1, sizeof **out);
    if (*out) **out = (sw_reader){.source = source, .rules = rules};
    else sw_source_close(source);
    return *out ? SWATHE_OK : sw_fail_memory(err);
}

swathe_status sw_reader_open(const char *path, sw_reader_rules rules, sw_reader **out, swathe_error *err) {
    sw_source *source;
    *out = NULL;
    swathe_status status = sw_source_open(path, &source, err);
    return status == SWATHE_OK ? sw_reader_adopt(source, rules, out, err) : status;
}

void sw_reader_close(sw_reader *reader) {
    if (!reader) return;
    sw_source_close(reader->source);
    free(reader->carried.at);
    free(reader->held_text.at);
    free(reader);
}

sw_source *sw_reader_source(const sw_reader *reader) { return reader->source; }

void sw_batch_free(sw_batch *batch) {
    free(batch->text.at);
    free(batch->records.at);
    *batch = (sw_batch){0};
}

static void describe_fault(const char *file, uint64_t number, const char *text, const sw_record *record,
                           uint64_t at_line, const char *reason, swathe_error *err) {
    const int shown = (int)SW_MIN(record->name_length, SW_SHOWN_NAME);
    sw_describe(err, "%s: record %" PRIu64 "%s%.*s%s, line %" PRIu64 ": %s", file, number, shown ? " (" : "", shown,
                text + record->name, shown ? ")" : "", at_line, reason);
}

swathe_status sw_blame_record(const char *file, const sw_batch *batch, size_t record, swathe_status status,
                              const char *reason, swathe_error *err) {
    const sw_record *own = batch->records.at + record;
    describe_fault(file, batch->first_number + record, batch->text.at, own, own->line, reason, err);
    return status;
}

/* Keeps the first failure, and says where it was. Returns false, for the caller to pass on. */
static bool fail_here(parser *p, swathe_status status, const swathe_error *reason) {
    if (p->status != SWATHE_OK) return false;
    const sw_reader *reader = p->reader;
    p->status = status;
    describe_fault(sw_source_name(reader->source), reader->records + 1, p->text->at, &p->record,
                   SW_MAX(reader->lines, 1), reason->message, p->err);
    return false;
}

SW_PRINTF(3) static bool refuse(parser *p, swathe_status status, const char *format, ...) {
    swathe_error reason;
    va_list values;
    va_start(values, format);
    vsnprintf(reason.message, sizeof reason.message, format, values);
    va_end(values);
    return fail_here(p, status, &reason);
}

static bool read_more(parser *p) {
    if (p->reader->ended || p->status != SWATHE_OK) return false;
    size_t got = 0;
    swathe_error reason;
    swathe_status status =
        sw_reserve_more(p->text, READ_CHUNK)
            ? sw_source_read(p->reader->source, p->text->at + p->text->count, READ_CHUNK, &got, &reason)
            : sw_fail_memory(&reason);
    if (status == SWATHE_ERR_FORMAT) return fail_here(p, status, &reason);
    if (status != SWATHE_OK) p->status = sw_fail(p->err, status, "%s", reason.message);
    p->text->count += got;
    p->reader->ended = !got;
    return got && status == SWATHE_OK;
}

/* The first byte of the next line, or -1 at the end. */
static inline int peek(parser *p) {
    return p->at < p->text->count || read_more(p) ? (unsigned char)p->text->at[p->at] : -1;
}

/* Where the line at p->at ends, when that is not yet in the buffer. */
static size_t read_to_line_end(parser *p, size_t longest) {
    for (size_t searched = p->text->count; read_more(p); searched = p->text->count) {
        const char *end = memchr(p->text->at + searched, '\n', p->text->count - searched);
        if (end) return (size_t)(end - p->text->at);
        if (p->text->count - p->at > longest && p->text->count - p->at > LONGEST_HEADER)
            refuse(p, SWATHE_ERR_LIMIT, "a line is longer than the limit of %zu bytes", longest);
    }
    return p->text->count;
}

/* Takes a line, without its end and trailing white space. */
static inline line take_line(parser *p, size_t longest) {
    const char *newline = memchr(p->text->at + p->at, '\n', p->text->count - p->at);
    size_t begin = p->at, end = newline ? (size_t)(newline - p->text->at) : read_to_line_end(p, longest);
    p->at = SW_MIN(end + 1, p->text->count);
    p->reader->lines++;
    const char *text = p->text->at;
    while (end > begin && (text[end - 1] == '\r' || text[end - 1] == ' ' || text[end - 1] == '\t')) end--;
    return (line){begin, end - begin};
}

/* What a file that does not start with a record appears to be. */
static const char *appearance(const char *head, size_t size) {
    static const struct {
        const char *magic, *what;
    } known[] = {
        {"BZh", "bzip2; only gzip is read, so pipe it through bzip2 -dc"},
        {"\3757zXZ", "xz; only gzip is read, so pipe it through xz -dc"},
        {"\x28\xb5\x2f\xfd", "zstd; only gzip is read, so pipe it through zstd -dc"},
        {"\x1f\x8b", "gzipped twice"},
        {"PK\3\4", "a zip archive"},
        {"BAM\1", "BAM"},
        {"CRAM", "CRAM"},
        {"@HD\t", "SAM"},
        {"@SQ\t", "SAM"},
        {"@RG\t", "SAM"},
        {"\xff\xfe", "UTF-16 text; save it as UTF-8"},
        {"\xfe\xff", "UTF-16 text; save it as UTF-8"},
    };
    for (size_t i = 0; i < SW_COUNT_OF(known); i++)
        if (size >= strlen(known[i].magic) && memcmp(head, known[i].magic, strlen(known[i].magic)) == 0)
            return known[i].what;
    const char *carriage_return = memchr(head, '\r', size - 1);
    return carriage_return && !memchr(head, '\n', size) ? "text whose lines end in CR alone; convert them to LF" : NULL;
}

static bool check_start(parser *p) {
    while (p->text->count - p->at < 256 && read_more(p)) {
    }
    size_t size = p->text->count - p->at;
    if (size >= 3 && memcmp(p->text->at + p->at, "\xef\xbb\xbf", 3) == 0) p->at += 3, size -= 3;
    const char *what = size ? appearance(p->text->at + p->at, size) : NULL;
    if (what && p->status == SWATHE_OK)
        p->status = sw_fail(p->err, SWATHE_ERR_FORMAT, "%s: not FASTA or FASTQ: it appears to be %s",
                            sw_source_name(p->reader->source), what);
    return p->status == SWATHE_OK;
}

/* Skips blank lines and takes a header line. False at the end of the input. */
static bool take_header(parser *p) {
    line header = {0};
    while (!header.length) {
        if (peek(p) < 0) return false;
        header = take_line(p, LONGEST_HEADER);
    }
    if (header.length > LONGEST_HEADER)
        return refuse(p, SWATHE_ERR_LIMIT, "a line is longer than the limit of %d bytes", LONGEST_HEADER);
    const char *text = p->text->at;
    char marker = text[header.begin];
    if (!p->reader->marker) {
        if (marker != '>' && marker != '@')
            return refuse(p, SWATHE_ERR_FORMAT, "not FASTA or FASTQ: there is text before the first '>' or '@'");
        p->reader->marker = marker;
    }
    if (marker != p->reader->marker) return refuse(p, SWATHE_ERR_FORMAT, "a FASTQ record must start with '@'");
    size_t at = header.begin + 1, end = header.begin + header.length;
    while (marker == '>' && at < end && (text[at] == ' ' || text[at] == '\t')) at++;
    p->record.line = p->reader->lines;
    p->record.name = at;
    while (at < end && text[at] != ' ' && text[at] != '\t') at++;
    p->record.name_length = at - p->record.name;
    while (at < end && (text[at] == ' ' || text[at] == '\t')) at++;
    p->record.comment = at;
    p->record.comment_length = end - at;
    return true;
}

static bool check_length(parser *p) {
    size_t longest = p->reader->rules.longest;
    return p->record.length <= longest ||
           refuse(p, SWATHE_ERR_LIMIT, "the sequence is longer than the limit of %zu letters", longest);
}

/* Whether there are at least 8 bytes, all above a space, as in nearly every line. The last word overlaps the others. */
static inline bool is_solid(const unsigned char *text, size_t length) {
    const uint64_t ones = 0x0101010101010101;
    if (length < sizeof ones) return false;
    uint64_t word;
    memcpy(&word, text + length - sizeof word, sizeof word);
    uint64_t borrows = word - ones * (' ' + 1);
    for (size_t at = 0; at + sizeof word < length; at += sizeof word) {
        memcpy(&word, text + at, sizeof word);
        borrows |= word - ones * (' ' + 1);
    }
    return !(borrows & ones << 7);
}

/* Moves a line of FASTA up to the letters before it, without its white space. */
static bool join_fasta_line(parser *p, line next) {
    const bool *allowed = p->reader->rules.fasta_letters;
    const unsigned char *from = (unsigned char *)p->text->at + next.begin;
    char *to = p->text->at + p->record.letters + p->record.length;
    size_t kept = !allowed && is_solid(from, next.length) ? next.length : 0;
    memmove(to, from, kept);
    for (size_t i = kept; i < next.length; i++) {
        unsigned char c = from[i];
        if (allowed ? allowed[c] : c > ' ') to[kept++] = (char)c;
        else if (c > ' ' && c < 0x7f) return refuse(p, SWATHE_ERR_FORMAT, "'%c' is not allowed in the sequence", c);
        else if (c != ' ' && c != '\t') return refuse(p, SWATHE_ERR_FORMAT, "byte 0x%02x is not allowed here", c);
    }
    p->record.length += kept;
    return check_length(p);
}

static bool take_fasta_body(parser *p) {
    for (int first; (first = peek(p)) >= 0 && first != '>';) {
        line next = take_line(p, p->reader->rules.longest);
        if (first != ';' && !join_fasta_line(p, next)) return false;
    }
    return true;
}

/* Moves a line up to the `length` bytes at `begin`, and returns their new length. */
static inline size_t join_line(parser *p, size_t begin, size_t length, line next) {
    if (next.begin != begin + length) memmove(p->text->at + begin + length, p->text->at + next.begin, next.length);
    return length + next.length;
}

static bool take_fastq_body(parser *p) {
    sw_record *record = &p->record;
    size_t longest = p->reader->rules.longest, qualities = 0, quality_lines = 0, letter_lines = 0;
    for (int first; (first = peek(p)) != '+'; letter_lines++) {
        if (first < 0) return refuse(p, SWATHE_ERR_FORMAT, "the file is damaged: the record is cut off");
        if (first == '@') return refuse(p, SWATHE_ERR_FORMAT, "there is no '+' line after the sequence");
        record->length = join_line(p, record->letters, record->length, take_line(p, longest));
        if (!check_length(p)) return false;
    }
    take_line(p, LONGEST_HEADER);
    record->qualities = p->at;
    /* Qualities may start with '@', so their end is known by length. Only wrapped letters have wrapped qualities. */
    while (qualities < record->length && (!quality_lines || letter_lines > 1) && peek(p) >= 0) {
        size_t before = qualities;
        qualities = join_line(p, record->qualities, qualities, take_line(p, longest));
        quality_lines += qualities > before;
    }
    if (qualities == record->length) return true;
    return refuse(p, SWATHE_ERR_FORMAT, "%s%zu letters but %zu qualities",
                  peek(p) < 0 && qualities < record->length ? "the file is damaged: the record is cut off, with " : "",
                  record->length, qualities);
}

static bool take_record(parser *p) {
    p->record = (sw_record){0};
    if (!take_header(p)) return false;
    p->record.letters = p->at;
    return (p->reader->marker == '>' ? take_fasta_body(p) : take_fastq_body(p)) && p->status == SWATHE_OK;
}

swathe_status sw_reader_fill(sw_reader *reader, sw_batch *batch, size_t most_records, size_t most_letters,
                             swathe_error *err) {
    parser p = {.reader = reader, .text = &batch->text, .at = reader->held_text.count, .err = err};
    bool holding = reader->held_text.count > 0;
    batch->text.count = batch->records.count = 0;
    batch->first_number = reader->records + 1 - holding;
    if (!sw_append(p.text, reader->held_text.at, reader->held_text.count) ||
        !sw_append(p.text, reader->carried.at, reader->carried.count) ||
        (holding && !sw_push(&batch->records, reader->held)))
        return sw_fail_memory(err);
    reader->held_text.count = reader->carried.count = 0;
    if (!reader->lines && !check_start(&p)) return p.status;
    for (size_t letters = 0; batch->records.count < most_records && letters < most_letters && take_record(&p);) {
        if (!sw_push(&batch->records, p.record)) return sw_fail_memory(err);
        letters += p.record.length;
        reader->records++;
    }
    if (p.status != SWATHE_OK) return p.status;
    return sw_append(&reader->carried, p.text->at + p.at, p.text->count - p.at) ? SWATHE_OK : sw_fail_memory(err);
}

bool sw_reader_put_back(sw_reader *reader, sw_batch *batch) {
    sw_record record = batch->records.at[--batch->records.count];
    size_t begin = record.name - 1, end = SW_MAX(record.letters, record.qualities) + record.length;
    record.name -= begin;
    record.comment -= begin;
    record.letters -= begin;
    if (record.qualities) record.qualities -= begin;
    reader->held = record;
    return sw_append(&reader->held_text, batch->text.at + begin, end - begin);
}
