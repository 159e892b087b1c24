/* The tags of a record, as text or, if `binary`, as BAM has them. Each function returns the end of what it wrote. */
#ifndef SW_JOB_FORMAT_TAGS_H
#define SW_JOB_FORMAT_TAGS_H

#include "base/digits.h"
#include "job/format/lines.h"

static inline char *sw_put_bytes(char *to, const void *bytes, size_t size) {
    return (char *)memcpy(to, bytes, size) + size;
}

#define SW_PUT_TEXT(to, literal) sw_put_bytes(to, literal, sizeof(literal) - 1)

static inline char *sw_put_contig(char *to, const sw_record_style *style, uint64_t contig) {
    for (const char *name = sw_contig_name(style->reference, contig); *name;) *to++ = *name++;
    return to;
}

static inline char *sw_put_cigar(char *to, const swathe_placement *alignment, bool hard_clipped) {
    for (uint32_t i = 0; i < alignment->cigar_length; i++) {
        char letter = swathe_cigar_letter(alignment->cigar[i]);
        to = sw_put_short_number(to, swathe_cigar_length(alignment->cigar[i]));
        *to++ = letter == 'S' && hard_clipped ? 'H' : letter;
    }
    return to;
}

SPECIALISED char *sw_begin_tag(char *to, const char *name, char type, bool binary) {
    if (binary) return sw_put_bytes(to, (char[]){name[0], name[1], type}, 3);
    return sw_put_bytes(to, (char[]){'\t', name[0], name[1], ':', type, ':'}, 6);
}

SPECIALISED char *sw_end_text_tag(char *to, bool binary) {
    *to = '\0';
    return to + binary;
}

/* In BAM it takes the smallest type that holds it, as htslib would give it. */
SPECIALISED char *sw_put_number_tag(char *to, const char *name, uint32_t value, bool binary) {
    if (!binary) return sw_put_short_number(sw_begin_tag(to, name, 'i', false), value);
    const unsigned width = (value > UINT8_MAX) + (value > UINT16_MAX);
    to = sw_begin_tag(to, name, "CSI"[width], true);
    memcpy(to, &value, sizeof value);
    return to + (1 << width);
}

static inline char *sw_put_other_pieces(char *to, const sw_record_style *style, const sw_line *l) {
    for (const swathe_placement *piece = l->mapping->pieces; piece < l->mapping->pieces + l->mapping->piece_count;
         piece++) {
        if (piece == l->own) continue;
        to = SW_PUT_TEXT(sw_put_contig(to, style, piece->contig), ",");
        to = sw_put_bytes(sw_put_number(to, piece->begin + 1), piece->reverse ? ",-," : ",+,", 3);
        to = SW_PUT_TEXT(sw_put_cigar(to, piece, false), ",");
        to = SW_PUT_TEXT(sw_put_number(to, piece->mapq), ",");
        to = SW_PUT_TEXT(sw_put_number(to, piece->edits), ";");
    }
    return to;
}

static inline char *sw_put_alternatives(char *to, const sw_record_style *style, const swathe_placement *own) {
    for (const swathe_placement *other = own->alternatives; other < own->alternatives + own->alternative_count;
         other++) {
        to = sw_put_bytes(sw_put_contig(to, style, other->contig), other->reverse ? ",-" : ",+", 2);
        to = SW_PUT_TEXT(sw_put_number(to, other->begin + 1), ",");
        to = SW_PUT_TEXT(sw_put_cigar(to, other, false), ",");
        to = sw_put_number(to, other->edits);
        if (style->job->scored_alternatives)
            to = sw_put_number(SW_PUT_TEXT(sw_put_signed(SW_PUT_TEXT(to, ","), other->score), ","), other->mapq);
        *to++ = ';';
    }
    return to;
}

/* All but the extras. */
SPECIALISED char *sw_put_tags(char *to, const sw_record_style *style, const sw_line *l, bool binary) {
    const swathe_placement *own = l->own;
    if (own) {
        to = sw_put_number_tag(to, "NM", own->edits, binary);
        to = sw_end_text_tag(sw_put_bytes(sw_begin_tag(to, "MD", 'Z', binary), own->md, own->md_length), binary);
    }
    if (l->mate) {
        to = sw_end_text_tag(sw_put_cigar(sw_begin_tag(to, "MC", 'Z', binary), l->mate, false), binary);
        to = sw_put_number_tag(to, "MQ", l->mate->mapq, binary);
    }
    to = sw_put_number_tag(to, "AS", own ? (uint32_t)own->score : 0, binary);
    if (!l->is_alternative) to = sw_put_number_tag(to, "XS", own ? (uint32_t)own->runner_up : 0, binary);
    if (style->read_group) {
        to = sw_put_bytes(sw_begin_tag(to, "RG", 'Z', binary), style->read_group, style->read_group_length);
        to = sw_end_text_tag(to, binary);
    }
    if (l->mapping->piece_count > 1 && !l->is_alternative)
        to = sw_end_text_tag(sw_put_other_pieces(sw_begin_tag(to, "SA", 'Z', binary), style, l), binary);
    if (own && own->alternative_count && !style->all_alignments) {
        to = sw_begin_tag(to, style->job->scored_alternatives ? "XB" : "XA", 'Z', binary);
        to = sw_end_text_tag(sw_put_alternatives(to, style, own), binary);
    }
    return to;
}

/* Appends the extras and the line's end to text that ends at `to`. False when out of memory. */
static inline bool sw_end_line(sw_text *out, const char *to, const sw_line *l) {
    out->count = (size_t)(to - out->at);
    return (!l->extras.size || sw_extras_as_text(out, l->extras)) && sw_push(out, '\n');
}

#endif
