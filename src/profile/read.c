/* Reading alignments: tells the format, and says in which file a fault lies. */
#include "base/error.h"
#include "io/reader.h"
#include "profile/formats.h"

#include <stdlib.h>
#include <strings.h>

struct swathe_alignment_reader {
    swathe_alignment_format format;
    sw_line_stream lines;
    sw_reader *fasta; /* if not NULL, it owns the source */
    size_t done;
};

static swathe_status fail_in(const sw_source *source, swathe_status status, const swathe_error *reason,
                             swathe_error *err) {
    if (status == SWATHE_ERR_IO) return sw_fail(err, status, "%s", reason->message);
    return sw_fail(err, status, "%s: %s", sw_source_name(source), reason->message);
}

swathe_status sw_alignment_sniff(sw_source *source, swathe_alignment_format *format, swathe_error *err) {
    char head[1024] = "", *line = head;
    swathe_error reason;
    const swathe_status status = sw_source_peek(source, head, sizeof head - 1, &reason);
    if (status != SWATHE_OK) return fail_in(source, status, &reason, err);
    if (strncmp(line, "\xef\xbb\xbf", 3) == 0) line += 3;
    line += strspn(line, " \t\r\n");
    line[strcspn(line, "\r\n")] = '\0';
    size_t rows, columns;
    if (*line == '>' || *line == '@') *format = SWATHE_ALIGNMENT_FASTA;
    else if (*line == '#' && strcasestr(line, "STOCKHOLM")) *format = SWATHE_ALIGNMENT_STOCKHOLM;
    else if (strncasecmp(line, "CLUSTAL", 7) == 0 || strcasestr(line, "multiple sequence alignment"))
        *format = SWATHE_ALIGNMENT_CLUSTAL;
    else *format = sw_phylip_header(line, &rows, &columns) ? SWATHE_ALIGNMENT_PHYLIP : SWATHE_ALIGNMENT_BY_NAME;
    return SWATHE_OK;
}

void swathe_alignment_close(swathe_alignment_reader *reader) {
    if (!reader) return;
    if (reader->fasta) sw_reader_close(reader->fasta);
    else sw_source_close(reader->lines.source);
    free(reader->lines.buffer.at);
    free(reader);
}

static swathe_status adopt(sw_source *source, swathe_alignment_reader **out, swathe_error *err) {
    swathe_alignment_reader *reader = *out = calloc(1, sizeof *reader);
    if (!reader) return sw_source_close(source), sw_fail_memory(err);
    reader->lines.source = source;
    swathe_status status = sw_alignment_sniff(source, &reader->format, err);
    /* The sequence reader also knows what an unknown file might be. */
    if (status == SWATHE_OK && reader->format <= SWATHE_ALIGNMENT_FASTA) {
        status = sw_reader_adopt(source, (sw_reader_rules){.longest = SW_MOST_COLUMNS}, &reader->fasta, err);
        if (status != SWATHE_OK) reader->lines.source = NULL;
    }
    if (status != SWATHE_OK) swathe_alignment_close(reader), *out = NULL;
    return status;
}

swathe_status swathe_alignment_open(const char *path, swathe_alignment_reader **out, swathe_error *err) {
    sw_source *source;
    *out = NULL;
    const swathe_status status = sw_source_open(path, &source, err);
    return status == SWATHE_OK ? adopt(source, out, err) : status;
}

static swathe_status parse_fasta(swathe_alignment_reader *reader, sw_draft *draft, swathe_error *err) {
    enum { BATCH_LETTERS = 1 << 20 };
    sw_batch batch = {0};
    swathe_status status;
    do {
        status = sw_reader_fill(reader->fasta, &batch, SIZE_MAX, BATCH_LETTERS, err);
        for (size_t i = 0; status == SWATHE_OK && i < batch.records.count; i++) {
            const sw_record *r = &batch.records.at[i];
            sw_draft_row *row = sw_draft_add(draft, batch.text.at + r->name, r->comment + r->comment_length - r->name);
            if (!row || !sw_append(&row->letters, batch.text.at + r->letters, r->length)) status = sw_fail_memory(err);
        }
    } while (status == SWATHE_OK && batch.records.count);
    sw_batch_free(&batch);
    if (status == SWATHE_ERR_FORMAT && err && !reader->format && strstr(err->message, "text before the first"))
        sw_describe(err, "%s: not FASTA, Clustal, Stockholm or PHYLIP", sw_source_name(reader->lines.source));
    return status;
}

static swathe_status take_next(swathe_alignment_reader *reader, bool aligned, swathe_alignment **out,
                               swathe_error *err) {
    sw_draft draft = {0};
    swathe_error reason;
    *out = NULL;
    swathe_status status = reader->fasta ? parse_fasta(reader, &draft, err) : SWATHE_OK;
    if (status != SWATHE_OK) return sw_draft_free(&draft), status;
    if (reader->format == SWATHE_ALIGNMENT_CLUSTAL) status = sw_parse_clustal(&reader->lines, &draft, &reason);
    if (reader->format == SWATHE_ALIGNMENT_STOCKHOLM) status = sw_parse_stockholm(&reader->lines, &draft, &reason);
    if (reader->format == SWATHE_ALIGNMENT_PHYLIP) status = sw_parse_phylip(&reader->lines, &draft, &reason);
    if (status == SWATHE_OK && (draft.rows.count || !reader->done))
        status = sw_draft_finish(&draft, aligned, out, &reason);
    sw_draft_free(&draft);
    reader->done++;
    if (status == SWATHE_OK) return status;
    if (reader->done == 1) return fail_in(reader->lines.source, status, &reason, err);
    return sw_fail(err, status, "%s: alignment %zu: %s", sw_source_name(reader->lines.source), reader->done,
                   reason.message);
}

swathe_status swathe_alignment_next(swathe_alignment_reader *reader, swathe_alignment **out, swathe_error *err) {
    return take_next(reader, true, out, err);
}

static swathe_status read_only_one(sw_source *source, bool aligned, swathe_alignment **out, swathe_error *err) {
    swathe_alignment_reader *reader;
    swathe_alignment *second = NULL;
    *out = NULL;
    swathe_status status = adopt(source, &reader, err);
    if (status == SWATHE_OK) status = take_next(reader, aligned, out, err);
    if (status == SWATHE_OK) status = take_next(reader, aligned, &second, err);
    if (second)
        status = sw_fail(err, SWATHE_ERR_FORMAT, "%s: it holds several alignments, and one is needed here",
                         sw_source_name(source));
    swathe_alignment_free(second);
    swathe_alignment_close(reader);
    if (status != SWATHE_OK) swathe_alignment_free(*out), *out = NULL;
    return status;
}

static swathe_status read_path(const char *path, bool aligned, swathe_alignment **out, swathe_error *err) {
    sw_source *source;
    *out = NULL;
    const swathe_status status = sw_source_open(path, &source, err);
    return status == SWATHE_OK ? read_only_one(source, aligned, out, err) : status;
}

swathe_status sw_alignment_read_source(sw_source *source, swathe_alignment **out, swathe_error *err) {
    return read_only_one(source, true, out, err);
}

swathe_status swathe_alignment_read(const char *path, swathe_alignment **out, swathe_error *err) {
    return read_path(path, true, out, err);
}

swathe_status swathe_sequences_read(const char *path, swathe_alignment **out, swathe_error *err) {
    return read_path(path, false, out, err);
}
