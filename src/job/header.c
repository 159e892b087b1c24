#include "job/header.h"

#include "base/error.h"
#include "io/lines.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

enum { SHOWN = 200 };

static bool unescape(sw_text *line, const char *text) {
    for (; *text; text++) {
        const bool escaped = text[0] == '\\' && text[1] && strchr("tn\\", text[1]);
        text += escaped;
        if (!sw_push(line, !escaped ? *text : *text == 't' ? '\t' : *text == 'n' ? '\n' : '\\')) return false;
    }
    return sw_appendf(line, "%s", "");
}

static bool is_kind(sw_span line, const char *start) { return strncmp(line.at, start, strlen(start)) == 0; }

/* What is wrong with a header line, or NULL. */
static const char *fault_of(sw_span line) {
    const bool has_id = is_kind(line, "@RG\t") || is_kind(line, "@PG\t"), is_comment = is_kind(line, "@CO\t");
    if (!has_id && !is_comment && !is_kind(line, "@HD\t") && !is_kind(line, "@SQ\t"))
        return "it must start with @HD, @SQ, @RG, @PG or @CO and a tab (\\t)";
    for (const char *c = line.at; c < line.at + line.length; c++) {
        if (*c != '\t' && iscntrl((unsigned char)*c)) return "it must be one line of text";
        if (*c == '\t' && !is_comment &&
            !(isalpha((unsigned char)c[1]) && isalnum((unsigned char)c[2]) && c[3] == ':' &&
              !iscntrl((unsigned char)c[4])))
            return "each field must be TAG:VALUE";
    }
    if (is_kind(line, "@HD\t") && !sw_header_field(line, "VN").at) return "it has no VN field";
    if (!has_id) return NULL;
    const sw_span id = sw_header_field(line, "ID");
    if (!id.at) return "it has no ID field";
    return sw_header_field((sw_span){id.at, line.length - (int)(id.at - line.at)}, "ID").at ? "it has two ID fields"
                                                                                            : NULL;
}

swathe_status sw_read_group_parse(const char *text, sw_text *line, swathe_error *err) {
    line->count = 0;
    if (!unescape(line, text)) return sw_fail_memory(err);
    const sw_span whole = sw_span_of(line->at);
    const char *fault = is_kind(whole, "@RG\t") ? fault_of(whole) : "it must start with @RG and a tab (\\t)";
    return fault ? sw_fail(err, SWATHE_ERR_ARGUMENT, "-R %.*s: %s", SHOWN, text, fault) : SWATHE_OK;
}

/* Lanes may repeat a line. Two read groups with one ID would mix their reads up, so that is refused. */
static swathe_status gather(sw_text *given, sw_span line, const char *origin, swathe_error *err) {
    const bool is_group = is_kind(line, "@RG");
    if (is_group || is_kind(line, "@PG")) {
        const sw_span id = sw_header_field(line, "ID"),
                      earlier = sw_header_find(given->at, is_group ? "@RG" : "@PG", id);
        if (earlier.at && is_group && !sw_spans_equal(earlier, line))
            return sw_fail(err, SWATHE_ERR_ARGUMENT, "%s: two different read groups have the ID %.*s", origin,
                           id.length, id.at);
        if (earlier.at) return SWATHE_OK;
    }
    return sw_header_add(given, line) ? SWATHE_OK : sw_fail_memory(err);
}

static swathe_status gather_option(const char *option, sw_text *given, swathe_error *err) {
    sw_text text = {0};
    swathe_status status = option[0] != '@'          ? sw_read_lines(option, &text, err)
                           : unescape(&text, option) ? SWATHE_OK
                                                     : sw_fail_memory(err);
    SW_FOR_EACH_LINE(line, text.at, "") {
        if (status != SWATHE_OK) break;
        const char *fault = fault_of(line);
        if (!fault && is_kind(line, "@HD") && sw_header_line(given->at, "@HD").at) fault = "there is a second @HD line";
        if (!fault) status = gather(given, line, "-H", err);
        else if (option[0] == '@') status = sw_fail(err, SWATHE_ERR_ARGUMENT, "-H %.*s: %s", SHOWN, option, fault);
        else
            status = sw_fail(err, SWATHE_ERR_ARGUMENT, "-H %s: %.*s: %s", option, SW_MIN(line.length, SHOWN), line.at,
                             fault);
    }
    free(text.at);
    return status;
}

swathe_status sw_gather_given_lines(const swathe_map_job *job, bool with_files, sw_text *given, swathe_error *err) {
    swathe_status status = SWATHE_OK;
    for (size_t i = 0; i < job->header_line_count && status == SWATHE_OK; i++)
        if (with_files || job->header_lines[i][0] == '@') status = gather_option(job->header_lines[i], given, err);
    sw_text line = {0};
    for (size_t i = 0; i < job->lane_count && status == SWATHE_OK; i++) {
        if (!job->lanes[i].read_group) continue;
        status = sw_read_group_parse(job->lanes[i].read_group, &line, err);
        if (status == SWATHE_OK) status = gather(given, sw_span_of(line.at), "-R", err);
    }
    free(line.at);
    return status;
}

swathe_status sw_gather_input_lines(const char *header, const char *file, bool with_read_groups, sw_text *given,
                                    swathe_error *err) {
    SW_FOR_EACH_LINE(line, header, "@") {
        const bool is_comment = is_kind(line, "@CO\t") && !is_kind(line, "@CO\tswathe shard ");
        if (!is_comment && !is_kind(line, "@PG") && !(with_read_groups && is_kind(line, "@RG"))) continue;
        const char *fault = fault_of(line);
        if (fault && !is_kind(line, "@RG")) continue; /* only a note */
        if (fault)
            return sw_fail(err, SWATHE_ERR_FORMAT, "%s: %.*s: %s", file, SW_MIN(line.length, SHOWN), line.at, fault);
        swathe_status status = gather(given, line, file, err);
        if (status != SWATHE_OK) return status;
    }
    return SWATHE_OK;
}

static bool describes(sw_span line, swathe_contig contig) {
    const sw_span length = sw_header_field(line, "LN"), md5 = sw_header_field(line, "M5");
    return sw_spans_equal(sw_header_field(line, "SN"), sw_span_of(contig.name)) && length.at &&
           strtoull(length.at, NULL, 10) == contig.length &&
           (!md5.at ||
            (md5.length == (int)strlen(contig.md5) && strncasecmp(md5.at, contig.md5, strlen(contig.md5)) == 0));
}

static swathe_status add_given_contigs(const swathe_index *index, const char *given, sw_text *header,
                                       swathe_error *err) {
    const uint64_t count = swathe_index_describe(index).contigs;
    uint64_t number = 0;
    SW_FOR_EACH_LINE(line, given, "@SQ") {
        if (number < count && !describes(line, swathe_index_contig(index, number)))
            return sw_fail(err, SWATHE_ERR_ARGUMENT,
                           "-H: @SQ line %" PRIu64 " differs from the index's contig %s in name, length or M5",
                           number + 1, swathe_index_contig(index, number).name);
        if (!sw_header_add(header, line)) return sw_fail_memory(err);
        number++;
    }
    if (number == count) return SWATHE_OK;
    return sw_fail(err, SWATHE_ERR_ARGUMENT,
                   "-H: there are %" PRIu64 " @SQ lines, but the index has %" PRIu64 " contigs", number, count);
}

static swathe_status add_contigs(const swathe_index *index, const uint8_t *flags, sw_text *header, swathe_error *err) {
    for (uint64_t i = 0, count = swathe_index_describe(index).contigs; i < count; i++) {
        const swathe_contig contig = swathe_index_contig(index, i);
        const int own = flags ? flags[i] : 0;
        if (!sw_appendf(header, "@SQ\tSN:%s\tLN:%" PRIu64 "\tM5:%s%s%s\n", contig.name, contig.length, contig.md5,
                        own & SWATHE_CONTIG_ALT ? "\tAH:*" : "", own & SWATHE_CONTIG_CIRCULAR ? "\tTP:circular" : ""))
            return sw_fail_memory(err);
    }
    return SWATHE_OK;
}

swathe_status sw_compose_header(const swathe_index *index, const uint8_t *flags, const char *given, bool sorted,
                                sw_text *header, swathe_error *err) {
    if (!sw_header_add_order(header, sw_header_line(given, "@HD"), sorted)) return sw_fail_memory(err);
    swathe_status status = sw_header_line(given, "@SQ").at ? add_given_contigs(index, given, header, err)
                                                           : add_contigs(index, flags, header, err);
    SW_FOR_EACH_LINE(line, given, "@") {
        if (!is_kind(line, "@HD") && !is_kind(line, "@SQ") && !sw_header_add(header, line)) return sw_fail_memory(err);
    }
    return status;
}
