#include "io/bam.h"

#include <stdlib.h>

static size_t size_of_type(uint8_t type) {
    static const uint8_t SIZES[256] = {
        ['A'] = 1, ['c'] = 1, ['C'] = 1, ['s'] = 2, ['S'] = 2, ['i'] = 4, ['I'] = 4, ['f'] = 4};
    return SIZES[type];
}

size_t sw_tag_size(const uint8_t *tag, const uint8_t *end) {
    enum { ARRAY_HEAD = 5 };
    if (end - tag <= SW_TAG_HEAD) return 0;
    const uint8_t *value = tag + SW_TAG_HEAD;
    const size_t room = (size_t)(end - value);
    size_t size = size_of_type(tag[2]);
    if (tag[2] == 'Z' || tag[2] == 'H') size = strnlen((const char *)value, room) + 1;
    else if (tag[2] == 'B' && room >= ARRAY_HEAD && value[0] != 'A' && size_of_type(value[0]))
        size = ARRAY_HEAD + size_of_type(value[0]) * le_to_u32(value + 1);
    return size && size <= room ? SW_TAG_HEAD + size : 0;
}

bool sw_bam_is_sound(const sw_bam *record) {
    if (sw_bam_bytes(record) < sizeof *record || !record->name_size) return false;
    const size_t length = record->length;
    if (sizeof *record + record->name_size + 4 * (size_t)record->cigar_length + (length + 1) / 2 + length >
            sw_bam_bytes(record) ||
        record->name[record->name_size - 1])
        return false;
    for (const uint8_t *tag = sw_bam_tags(record), *end = sw_bam_end(record); tag < end;) {
        const size_t size = sw_tag_size(tag, end);
        if (!size) return false;
        tag += size;
    }
    return true;
}

const uint8_t *sw_bam_tag(const sw_bam *record, const char name[2]) {
    for (const uint8_t *tag = sw_bam_tags(record), *end = sw_bam_end(record); tag < end; tag += sw_tag_size(tag, end))
        if (memcmp(tag, name, 2) == 0) return tag;
    return NULL;
}

const char *sw_bam_text_tag(const sw_bam *record, const char name[2]) {
    const uint8_t *tag = sw_bam_tag(record, name);
    return tag && tag[2] == 'Z' ? (const char *)tag + SW_TAG_HEAD : NULL;
}

bool sw_bam_append(sw_text *records, const bam1_t *from) {
    const bam1_core_t *core = &from->core;
    const size_t name_size = core->l_qname - core->l_extranul, rest = (size_t)from->l_data - core->l_qname;
    const sw_bam fixed = {.size = (uint32_t)(sizeof fixed - sizeof fixed.size + name_size + rest),
                          .contig = core->tid,
                          .position = (int32_t)core->pos,
                          .name_size = (uint8_t)name_size,
                          .mapq = core->qual,
                          .bin = core->bin,
                          .cigar_length = (uint16_t)core->n_cigar,
                          .flag = core->flag,
                          .length = (uint32_t)core->l_qseq,
                          .mate_contig = core->mtid,
                          .mate_position = (int32_t)core->mpos,
                          .template_length = (int32_t)core->isize};
    return core->n_cigar <= UINT16_MAX && sw_append(records, &fixed, sizeof fixed) &&
           sw_append(records, from->data, name_size) && sw_append(records, from->data + core->l_qname, rest);
}

bool sw_bam_unpack(const sw_bam *record, bam1_t *to) {
    const size_t padding = -(size_t)record->name_size % 4, padded = record->name_size + padding;
    const size_t rest = sw_bam_bytes(record) - sizeof *record - record->name_size;
    if (padded + rest > to->m_data) {
        uint8_t *data = realloc(to->data, 2 * (padded + rest));
        if (!data) return false;
        to->data = data;
        to->m_data = (uint32_t)(2 * (padded + rest));
    }
    to->l_data = (int)(padded + rest);
    to->core = (bam1_core_t){.pos = record->position,
                             .tid = record->contig,
                             .bin = record->bin,
                             .qual = record->mapq,
                             .l_extranul = (uint8_t)padding,
                             .flag = record->flag,
                             .l_qname = (uint16_t)padded,
                             .n_cigar = record->cigar_length,
                             .l_qseq = (int32_t)record->length,
                             .mtid = record->mate_contig,
                             .mpos = record->mate_position,
                             .isize = record->template_length};
    memcpy(to->data, record->name, record->name_size);
    memset(to->data + record->name_size, 0, padding);
    memcpy(to->data + padded, record->name + record->name_size, rest);
    return true;
}
