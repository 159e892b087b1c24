#include "job/format/tags.h"

/* From RNAME to TLEN, with a tab after each. */
static inline char *put_placement(char *to, const sw_record_style *style, const sw_line *l) {
    const swathe_placement *here = sw_line_place(l), *there = sw_line_mate_place(l);
    if (!here) return SW_PUT_TEXT(to, "*\t0\t0\t*\t*\t0\t0\t");
    to = SW_PUT_TEXT(sw_put_contig(to, style, here->contig), "\t");
    to = SW_PUT_TEXT(sw_put_number(to, here->begin + 1), "\t");
    to = SW_PUT_TEXT(sw_put_short_number(to, l->own ? l->own->mapq : 0), "\t");
    to = l->own ? sw_put_cigar(to, l->own, l->hard_clipped) : SW_PUT_TEXT(to, "*");
    if (!there) return SW_PUT_TEXT(to, "\t*\t0\t0\t");
    *to++ = '\t';
    to = there->contig == here->contig ? SW_PUT_TEXT(to, "=") : sw_put_contig(to, style, there->contig);
    to = sw_put_number(SW_PUT_TEXT(to, "\t"), there->begin + 1);
    to = sw_put_signed(SW_PUT_TEXT(to, "\t"), sw_line_template_length(l));
    return SW_PUT_TEXT(to, "\t");
}

static inline char *put_bases(char *to, const sw_record_style *style, const sw_line *l) {
    const sw_read_part part = sw_shown_part(l);
    if (!part.length) return SW_PUT_TEXT(to, "*\t*");
    sw_put_letters(to, style, l, part);
    to = SW_PUT_TEXT(to + part.length, "\t");
    if (!l->read->qualities) return SW_PUT_TEXT(to, "*");
    sw_put_qualities(to, style, l, part);
    return to + part.length;
}

static bool write_line(sw_text *out, const sw_record_style *style, const sw_line *l) {
    if (!sw_reserve_more(out, sw_line_room(style, l))) return false;
    char *to = SW_PUT_TEXT(sw_put_bytes(out->at + out->count, l->read->name, l->read->name_length), "\t");
    to = SW_PUT_TEXT(sw_put_short_number(to, l->flag), "\t");
    return sw_end_line(out, sw_put_tags(put_bases(put_placement(to, style, l), style, l), style, l, false), l);
}

bool sw_format_sam(sw_text *out, const sw_record_style *style, const sw_mapped_reads *mapped) {
    return sw_write_lines(out, style, mapped, write_line);
}
