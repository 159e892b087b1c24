/* The transform's two written forms. Failures here give just the reason. */
#include <swathe/bwt.h>

#include "base/machine.h"
#include "io/printer.h"
#include "io/source.h"
#include "kmer/suffix/induce.h"

#include <ctype.h>
#include <stdlib.h>

enum { READ_CHUNK = 1 << 20, LONGEST_FRAME = 16, MARK_SIZE = 3, ROWS_PER_REPORT = 1 << 20 };

static swathe_status read_all(sw_source *source, sw_text *text, swathe_error *err) {
    for (size_t got = 1; got; text->count += got) {
        if (text->count > SWATHE_LONGEST_TEXT + LONGEST_FRAME) return sw_check_text_size(text->count, 1, err);
        if (!sw_reserve_more(text, READ_CHUNK)) return sw_fail_memory(err);
        const swathe_status status = sw_source_read(source, text->at + text->count, READ_CHUNK, &got, err);
        if (status != SWATHE_OK) return status;
    }
    text->at[text->count] = '\0';
    return SWATHE_OK;
}

/* In a transform of several lines a CR may come last by chance, so only a single line can end with CRLF. */
static bool seems_to_end_in_return(const sw_text *text) {
    return text->count && text->at[text->count - 1] == '\r' && !memchr(text->at, '\n', text->count);
}

static void drop_line_end(sw_text *text) {
    if (!text->count || text->at[text->count - 1] != '\n') return;
    text->count--;
    text->count -= seems_to_end_in_return(text);
}

static bool has_byte_order_mark(const char *text, size_t length) {
    return length >= MARK_SIZE && memcmp(text, "\xef\xbb\xbf", MARK_SIZE) == 0;
}

static void drop_byte_order_mark(sw_text *text) {
    if (has_byte_order_mark(text->at, text->count)) memmove(text->at, text->at + MARK_SIZE, text->count -= MARK_SIZE);
}

static swathe_status print_suffixes(const sw_text *text, const swathe_bwt_options *o, sw_printer *out,
                                    swathe_error *err) {
    const size_t bytes = (text->count + 1) * sizeof(int32_t);
    int32_t *suffixes = sw_pages_take(bytes);
    if (!suffixes) return sw_fail_memory(err);
    swathe_status status = swathe_suffix_array(text->at, text->count, o->sentinel, suffixes, &o->observer, err);
    for (size_t row = 0; status == SWATHE_OK && row <= text->count; row++) {
        sw_print_number(out, (uint64_t)suffixes[row], "\n");
        if ((row + 1) % ROWS_PER_REPORT == 0)
            status = sw_report(&o->observer,
                               (swathe_progress){"writing", "rows", row, (double)row / (double)text->count}, err);
    }
    sw_pages_free(suffixes, bytes);
    return status;
}

static swathe_status print_transform(sw_text *text, const swathe_bwt_options *o, sw_printer *out, swathe_error *err) {
    const char *dollar = o->binary ? NULL : memchr(text->at, '$', text->count);
    if (dollar)
        return sw_fail(err, SWATHE_ERR_FORMAT,
                       "byte %zu is '$', which stands for the end: leave it out, or use --binary",
                       (size_t)(dollar - text->at) + 1);
    size_t row = 0;
    const swathe_status status = swathe_bwt(text->at, text->count, o->sentinel, text->at, &row, &o->observer, err);
    if (status != SWATHE_OK) return status;
    if (!o->binary && row < text->count && seems_to_end_in_return(text))
        return sw_fail(err, SWATHE_ERR_FORMAT, "the line has a CR within it: use --binary");
    if (!o->binary && has_byte_order_mark(text->at, row))
        return sw_fail(err, SWATHE_ERR_FORMAT,
                       "the transform would seem to start with a byte order mark: use --binary");
    if (o->binary) sw_print_number(out, row, "\n");
    sw_print_bytes(out, text->at, row);
    if (!o->binary) sw_print_letter(out, '$');
    sw_print_bytes(out, text->at + row, text->count - row);
    if (!o->binary) sw_print_letter(out, '\n');
    return SWATHE_OK;
}

/* Takes the sentinel's row out of a written transform. */
static swathe_status take_row(sw_text *text, bool binary, size_t *row, swathe_error *err) {
    char *mark = text->at, *rest, *end = text->at + text->count;
    if (binary) {
        *row = strtoull(mark, &rest, 10);
        if (!isdigit((uint8_t)*mark) || *rest != '\n')
            return sw_fail(err, SWATHE_ERR_FORMAT, "a binary transform must start with a number on a line of its own");
    } else {
        rest = mark = memchr(text->at, '$', text->count);
        if (!mark || memchr(mark + 1, '$', (size_t)(end - mark - 1)))
            return sw_fail(err, SWATHE_ERR_FORMAT, "a transform must have exactly one '$'");
        *row = (size_t)(mark - text->at);
    }
    memmove(mark, rest + 1, (size_t)(end - rest - 1));
    text->count -= (size_t)(rest + 1 - mark);
    return SWATHE_OK;
}

static swathe_status print_inverse(sw_text *text, const swathe_bwt_options *o, sw_printer *out, swathe_error *err) {
    size_t row = 0;
    swathe_status status = take_row(text, o->binary, &row, err);
    if (status == SWATHE_OK)
        status = swathe_bwt_invert(text->at, text->count, row, o->sentinel, text->at, &o->observer, err);
    if (status != SWATHE_OK) return status;
    sw_print_bytes(out, text->at, text->count);
    if (!o->binary) sw_print_letter(out, '\n');
    return SWATHE_OK;
}

static swathe_status convert(sw_source *source, const swathe_bwt_options *o, sw_printer *out, swathe_error *err) {
    sw_text text = {0};
    swathe_error reason;
    swathe_status status = read_all(source, &text, &reason);
    if (status == SWATHE_OK && !o->binary) drop_byte_order_mark(&text), drop_line_end(&text);
    if (status == SWATHE_OK && !o->binary && text.count && isspace((uint8_t)text.at[text.count - 1]))
        sw_notify(&o->observer, SWATHE_NOTICE_WARNING, "%s: the white space before the last line end counts as text",
                  sw_source_name(source));
    if (status == SWATHE_OK)
        status = o->task == SWATHE_BWT_SUFFIX_ARRAY ? print_suffixes(&text, o, out, &reason)
                 : o->task == SWATHE_BWT_INVERSE    ? print_inverse(&text, o, out, &reason)
                                                    : print_transform(&text, o, out, &reason);
    free(text.at);
    if (status == SWATHE_OK) return status;
    if (status == SWATHE_ERR_IO) return sw_fail(err, status, "%s", reason.message);
    return sw_fail(err, status, "%s: %s", sw_source_name(source), reason.message);
}

swathe_status swathe_bwt_file(const char *input, const char *output, const swathe_bwt_options *options,
                              swathe_error *err) {
    sw_source *source = NULL;
    sw_printer out = {0};
    swathe_status status = sw_output_check_distinct(output, input, err);
    if (status == SWATHE_OK) status = sw_source_open(input, &source, err);
    if (status == SWATHE_OK) status = sw_printer_open(&out, output, err);
    if (status == SWATHE_OK) status = convert(source, options ? options : &(swathe_bwt_options){0}, &out, err);
    sw_source_close(source);
    return sw_printer_close(&out, status);
}
