#include "job/format/tags.h"

static inline char *put_field(char *to, uint64_t value) { return sw_put_number(SW_PUT_TEXT(to, "\t"), value); }

static char *put_alignment(char *to, const sw_record_style *style, const sw_line *l) {
    const sw_read_part part = sw_aligned_part(l);
    swathe_placement unclipped = *l->own;
    unclipped.cigar_length -= sw_clip_of(unclipped.cigar[unclipped.cigar_length - 1]) > 0;
    if (sw_clip_of(unclipped.cigar[0])) unclipped.cigar++, unclipped.cigar_length--;
    uint64_t columns = 0;
    for (uint32_t i = 0; i < unclipped.cigar_length; i++) columns += swathe_cigar_length(unclipped.cigar[i]);
    to = put_field(put_field(to, part.begin), part.begin + part.length);
    to = sw_put_contig(sw_put_bytes(to, unclipped.reverse ? "\t-\t" : "\t+\t", 3), style, unclipped.contig);
    to = put_field(to, style->reference->contigs[unclipped.contig].length);
    to = put_field(put_field(to, unclipped.begin), unclipped.end);
    to = put_field(put_field(put_field(to, columns - unclipped.edits), columns), unclipped.mapq);
    to = sw_begin_tag(to, "tp", 'A', false);
    *to++ = l->is_alternative ? 'S' : 'P';
    return sw_put_cigar(sw_begin_tag(to, "cg", 'Z', false), &unclipped, false);
}

static bool write_line(sw_text *out, const sw_record_style *style, const sw_line *l) {
    if (!sw_reserve_more(out, sw_line_room(style, l))) return false;
    char *to = sw_put_bytes(out->at + out->count, l->read->name, l->read->name_length);
    if (l->flag & BAM_FPAIRED) to = sw_put_bytes(to, l->flag & BAM_FREAD1 ? "/1" : "/2", 2);
    to = put_field(to, l->read->length);
    to = l->own ? put_alignment(to, style, l) : SW_PUT_TEXT(to, "\t0\t0\t*\t*\t0\t0\t0\t0\t0\t0");
    return sw_end_line(out, sw_put_tags(to, style, l, false), l);
}

bool sw_format_paf(sw_text *out, const sw_record_style *style, const sw_mapped_reads *mapped) {
    return sw_write_lines(out, style, mapped, write_line);
}
