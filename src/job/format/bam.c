#include "job/format/tags.h"

enum { STRIDE = 32 };

static inline char *put_operations(char *to, const sw_line *l) {
    for (uint32_t i = 0; i < l->own->cigar_length; i++) {
        uint32_t operation = l->own->cigar[i];
        if (l->hard_clipped && sw_clip_of(operation))
            operation = swathe_cigar_make(SWATHE_CIGAR_HARD_CLIP, sw_clip_of(operation));
        to = sw_put_bytes(to, &operation, sizeof operation);
    }
    return to;
}

static inline uint8_t code_of(uint8_t letter) {
    return (uint8_t)((letter == 'A' ? 1 : 0) | (letter == 'C' ? 2 : 0) | (letter == 'G' ? 4 : 0) |
                     (letter == 'T' ? 8 : 0));
}

/* This and the qualities go in whole strides, without a table, so that the compiler uses vectors. */
static inline void pack_acgt(uint8_t *restrict to, const uint8_t *restrict letters, size_t bytes) {
    for (size_t at = 0; at < bytes; at += STRIDE / 2)
        for (size_t i = at; i < at + STRIDE / 2; i++)
            to[i] = code_of(letters[2 * i]) << 4 | code_of(letters[2 * i + 1]);
}

static inline char *put_bases(char *to, const sw_record_style *style, const sw_line *l, sw_read_part part) {
    const size_t bytes = (part.length + 1) / 2;
    uint8_t *packed = (uint8_t *)to, *letters = packed + bytes + STRIDE; /* laid out first where the qualities go */
    sw_put_letters((char *)letters, style, l, part);
    letters[part.length] = '=';
    if (l->mapping->letters == l->read->letters) pack_acgt(packed, letters, bytes);
    else
        for (size_t i = 0; i < bytes; i++)
            packed[i] = seq_nt16_table[letters[2 * i]] << 4 | seq_nt16_table[letters[2 * i + 1]];
    to += bytes;
    if (!l->read->qualities) return (char *)memset(to, SW_NO_QUALITY, part.length) + part.length;
    sw_put_qualities(to, style, l, part);
    for (size_t at = 0; at < part.length; at += STRIDE)
        for (size_t i = 0; i < STRIDE; i++) to[at + i] -= SW_LOWEST_QUALITY;
    return to + part.length;
}

static bool write_line(sw_text *out, const sw_record_style *style, const sw_line *l) {
    if (!sw_reserve_more(out, sw_line_room(style, l) + l->extras.size)) return false;
    if (l->own && l->own->cigar_length > UINT16_MAX) return false;
    const swathe_placement *here = sw_line_place(l), *there = sw_line_mate_place(l);
    const sw_read_part part = sw_shown_part(l);
    const int64_t position = here ? (int64_t)here->begin : -1, end = l->own ? (int64_t)l->own->end : position + 1;
    sw_bam *record = (sw_bam *)(out->at + out->count);
    *record = (sw_bam){.contig = here ? (int32_t)here->contig : -1,
                       .position = (int32_t)position,
                       .name_size = (uint8_t)(l->read->name_length + 1),
                       .mapq = l->own ? l->own->mapq : 0,
                       .bin = (uint16_t)hts_reg2bin(position, end, SW_BAI_SHIFT, SW_BAI_LEVELS),
                       .cigar_length = l->own ? (uint16_t)l->own->cigar_length : 0,
                       .flag = (uint16_t)l->flag,
                       .length = (uint32_t)part.length,
                       .mate_contig = there ? (int32_t)there->contig : -1,
                       .mate_position = there ? (int32_t)there->begin : -1,
                       .template_length = (int32_t)sw_line_template_length(l)};
    char *to = sw_put_bytes(record->name, l->read->name, l->read->name_length);
    *to++ = '\0';
    if (l->own) to = put_operations(to, l);
    to = sw_put_tags(put_bases(to, style, l, part), style, l, true);
    if (l->extras.size) to = sw_put_bytes(to, l->extras.tags, l->extras.size);
    record->size = (uint32_t)((size_t)(to - (char *)record) - sizeof record->size);
    out->count += sw_bam_bytes(record);
    return true;
}

bool sw_format_bam(sw_text *out, const sw_record_style *style, const sw_mapped_reads *mapped) {
    return sw_write_lines(out, style, mapped, write_line);
}
