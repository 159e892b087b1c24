#include "job/input/extras.h"

#include "base/error.h"

#include <ctype.h>
#include <htslib/kstring.h>
#include <stdlib.h>

#define OWN_TAGS "NMMDMCMQASXSSAXAXBzsze"
#define ALIGNMENT_TAGS OWN_TAGS "AMCCCGCMCPH0H1H2HIIHNHPGPQSMUQX0X1XGXOmcmspa"

enum { TEXT_TAG_HEAD = 5 };

static bool is_listed(const char *names, const uint8_t *tag) {
    for (; *names; names += 2)
        if (memcmp(names, tag, 2) == 0) return true;
    return false;
}

static bool has_tag(const uint8_t *tags, const uint8_t *end, const uint8_t *name) {
    for (; tags < end; tags += sw_tag_size(tags, end))
        if (memcmp(tags, name, 2) == 0) return true;
    return false;
}

static bool is_printable(const char *text, size_t length) {
    bool printable = true;
    for (size_t i = 0; i < length; i++) printable &= (uint8_t)text[i] >= ' ' && text[i] != 0x7f;
    return printable;
}

/* A tab or a line end in a tag would start another field or record of SAM. */
static bool stays_text(const uint8_t *tag, size_t size) {
    const size_t length = tag[2] == 'A' ? SW_TAG_HEAD + 1 : tag[2] == 'Z' || tag[2] == 'H' ? size - 1 : 2;
    return is_printable((const char *)tag, length);
}

static swathe_status keep_tags(sw_extras_maker *maker, const uint8_t *tag, const uint8_t *end, const char *dropped,
                               sw_extras *out, swathe_error *reason) {
    uint8_t *kept = sw_arena_take(&maker->memory, (size_t)(end - tag)), *to = kept;
    if (!kept) return sw_fail_memory(reason);
    for (size_t size; (size = sw_tag_size(tag, end)); tag += size) {
        if (is_listed(dropped, tag) || (maker->has_read_group && is_listed("RG", tag)) || has_tag(kept, to, tag))
            continue;
        if (!stays_text(tag, size))
            return sw_fail(reason, SWATHE_ERR_FORMAT, "its tag %.2s has a control character", (const char *)tag);
        to = (uint8_t *)memcpy(to, tag, size) + size;
    }
    *out = (sw_extras){kept, .size = (uint32_t)(to - kept)};
    return SWATHE_OK;
}

swathe_status sw_extras_of_record(sw_extras_maker *maker, const sw_bam *record, sw_extras *out, swathe_error *reason) {
    swathe_status status = keep_tags(maker, sw_bam_tags(record), sw_bam_end(record), ALIGNMENT_TAGS, out, reason);
    out->failed_checks = record->flag & BAM_FQCFAIL;
    return status;
}

static bool starts_tag(const char *text, const char *end) {
    return end - text >= TEXT_TAG_HEAD && isalpha((uint8_t)text[0]) && isalnum((uint8_t)text[1]) && text[2] == ':' &&
           text[3] && strchr("AifZHB", text[3]) && text[4] == ':';
}

/* Passes over a number of one of BAM's types. NULL if there is none, or it does not fit the type. */
static const char *skip_number(const char *text, char type) {
    static const char TYPES[] = "cCsSiI?";
    static const int64_t LEAST[] = {INT8_MIN, 0, INT16_MIN, 0, INT32_MIN, 0, INT32_MIN};
    static const int64_t MOST[] = {INT8_MAX, UINT8_MAX, INT16_MAX, UINT16_MAX, INT32_MAX, UINT32_MAX, UINT32_MAX};
    char *end;
    const char *kind = strchr(TYPES, type), *last = text + strspn(text, "+-.0123456789eE");
    if (type == 'f') (void)strtod(text, &end);
    else if (!kind) return NULL;
    else {
        const int64_t value = strtoll(text, &end, 10);
        if (value < LEAST[kind - TYPES] || value > MOST[kind - TYPES]) return NULL;
    }
    return end > text && end == last ? end : NULL;
}

/* htslib takes "XI:i:1x" for 1, so it is not asked. The tag ends with a NUL. */
static bool is_well_formed(const char *tag, size_t length) {
    if (!starts_tag(tag, tag + length)) return false;
    const char *value = tag + TEXT_TAG_HEAD;
    length -= TEXT_TAG_HEAD;
    switch (tag[3]) {
    case 'A': return length == 1 && isgraph((uint8_t)*value);
    case 'H': return length % 2 == 0 && strspn(value, "0123456789ABCDEF") == length;
    case 'i': return skip_number(value, '?') == value + length;
    case 'f': return skip_number(value, 'f') == value + length;
    case 'B':
        if (!length || !strchr("cCsSiIf", *value)) return false;
        for (const char *at = value + 1; at; at = *at == ',' ? skip_number(at + 1, *value) : NULL)
            if (!*at) return true;
        return false;
    default: return true;
    }
}

/* Fields end at tabs. A comment that has none is also cut at each space that a tag follows. */
static const char *end_of_field(const char *at, const char *end, bool has_tabs) {
    while (at < end && *at != '\t' && (has_tabs || *at != ' ' || !starts_tag(at + 1, end))) at++;
    return at;
}

static bool add_field(sw_extras_maker *maker, const char *field, size_t length) {
    sw_text *line = &maker->line, *rest = &maker->rest;
    const size_t before = line->count;
    if (!sw_push(line, '\t') || !sw_append(line, field, length)) return false;
    line->at[line->count] = '\0';
    const bool is_comment = length >= TEXT_TAG_HEAD && memcmp(field, "CO:Z:", TEXT_TAG_HEAD) == 0;
    if (!is_comment && is_well_formed(line->at + before + 1, length)) return true;
    line->count = before;
    const size_t skipped = is_comment ? TEXT_TAG_HEAD : 0;
    return !length || ((!rest->count || sw_push(rest, ' ')) && sw_append(rest, field + skipped, length - skipped));
}

swathe_status sw_extras_of_comment(sw_extras_maker *maker, const char *comment, size_t length, sw_extras *out,
                                   swathe_error *reason) {
    static const char BARE_RECORD[] = "*\t4\t*\t0\t0\t*\t*\t0\t0\t*\t*";
    sw_text *line = &maker->line;
    *out = (sw_extras){0};
    if (!length) return SWATHE_OK;
    if (!maker->parsed) maker->parsed = bam_init1();
    if (!maker->no_header) maker->no_header = sam_hdr_init();
    line->count = maker->rest.count = 0;
    bool fits = maker->parsed && maker->no_header && sw_append(line, BARE_RECORD, sizeof BARE_RECORD - 1);
    const bool has_tabs = memchr(comment, '\t', length);
    for (const char *at = comment, *end = comment + length; fits && at < end; at++) {
        const char *field = at;
        at = end_of_field(at, end, has_tabs);
        if (!is_printable(field, (size_t)(at - field)))
            return sw_fail(reason, SWATHE_ERR_FORMAT, "its comment has a control character");
        fits = add_field(maker, field, (size_t)(at - field));
    }
    if (fits && maker->rest.count)
        fits = sw_append(line, "\tCO:Z:", TEXT_TAG_HEAD + 1) && sw_append(line, maker->rest.at, maker->rest.count);
    if (!fits) return sw_fail_memory(reason);
    line->at[line->count] = '\0';
    if (sam_parse1(&(kstring_t){line->count, line->capacity, line->at}, maker->no_header, maker->parsed) < 0)
        return sw_fail(reason, SWATHE_ERR_FORMAT, "htslib refuses the tags of its comment");
    return keep_tags(maker, bam_get_aux(maker->parsed), maker->parsed->data + maker->parsed->l_data, OWN_TAGS, out,
                     reason);
}

void sw_extras_maker_free(sw_extras_maker *maker) {
    sw_arena_free(&maker->memory);
    free(maker->line.at);
    free(maker->rest.at);
    sam_hdr_destroy(maker->no_header);
    bam_destroy1(maker->parsed);
}

bool sw_extras_as_text(sw_text *out, sw_extras extras) {
    kstring_t text = {out->count, out->capacity, out->at};
    const uint8_t *tag = extras.tags, *end = tag + extras.size;
    while (tag && tag < end)
        tag = kputc('\t', &text) < 0 ? NULL : sam_format_aux1(tag, tag[2], tag + SW_TAG_HEAD, end, &text);
    /* If htslib has moved the text, that has lost its padding, and counts as full. */
    *out = (sw_text){text.s, text.l, text.m == out->capacity ? text.m : text.l};
    return tag;
}
