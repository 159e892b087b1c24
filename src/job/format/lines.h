/* Which records a mapping gets and what their fields are, whatever the format. It is all inline, so that each format's
 * loop is compiled as one piece. */
#ifndef SW_JOB_FORMAT_LINES_H
#define SW_JOB_FORMAT_LINES_H

#include "io/bam.h"
#include "job/format/format.h"
#include "simd/inline.h"

/* One record. */
typedef struct {
    const swathe_read *read;
    const swathe_mapping *mapping;
    const swathe_placement *own;  /* NULL if unmapped */
    const swathe_placement *mate; /* its primary; NULL if there is no mate or it is unmapped */
    sw_extras extras;
    unsigned flag;
    bool hard_clipped, is_alternative;
} sw_line;

/* Where the record sits, and where it says that its mate does; NULL for nowhere. An unmapped read sits at its mate. */
static inline const swathe_placement *sw_line_place(const sw_line *l) { return l->own ? l->own : l->mate; }
static inline const swathe_placement *sw_line_mate_place(const sw_line *l) {
    return !(l->flag & BAM_FPAIRED) ? NULL : l->mate ? l->mate : l->own ? l->mapping->pieces : NULL;
}

static inline int64_t sw_placed_five_prime(const swathe_placement *alignment) {
    return (int64_t)(alignment->reverse ? alignment->end : alignment->begin);
}

static inline int64_t sw_line_template_length(const sw_line *l) {
    return l->own && l->mate && l->own->contig == l->mate->contig
               ? sw_placed_five_prime(l->mate) - sw_placed_five_prime(l->own)
               : 0;
}

static inline uint32_t sw_clip_of(uint32_t operation) {
    return swathe_cigar_kind_of(operation) == SWATHE_CIGAR_SOFT_CLIP ? swathe_cigar_length(operation) : 0;
}

/* Part of a read, as it was sequenced. */
typedef struct {
    size_t begin, length;
} sw_read_part;

static inline sw_read_part sw_aligned_part(const sw_line *l) {
    const uint32_t left = sw_clip_of(l->own->cigar[0]), right = sw_clip_of(l->own->cigar[l->own->cigar_length - 1]);
    return (sw_read_part){l->own->reverse ? right : left, l->read->length - left - right};
}

/* What SEQ and QUAL hold. */
static inline sw_read_part sw_shown_part(const sw_line *l) {
    if (l->is_alternative) return (sw_read_part){0, 0};
    return l->hard_clipped ? sw_aligned_part(l) : (sw_read_part){0, l->read->length};
}

static inline void sw_put_letters(char *to, const sw_record_style *style, const sw_line *l, sw_read_part part) {
    static const char COMPLEMENTS[] = "TVGHEFCDIJMLKNOPQYSAABWXRZ";
    const char *letters = l->mapping->letters + part.begin;
    const bool all_acgt = l->mapping->letters == l->read->letters;
    if (!(l->flag & BAM_FREVERSE)) memcpy(to, letters, part.length);
    else if (all_acgt) style->kernels->reverse_complement(letters, part.length, to);
    else
        for (size_t i = 0; i < part.length; i++) to[i] = COMPLEMENTS[letters[part.length - 1 - i] - 'A'];
}

static inline void sw_put_qualities(char *to, const sw_record_style *style, const sw_line *l, sw_read_part part) {
    if (l->flag & BAM_FREVERSE) style->kernels->reverse(l->read->qualities + part.begin, part.length, to);
    else memcpy(to, l->read->qualities + part.begin, part.length);
}

static inline size_t sw_room_to_list(const sw_record_style *style, const swathe_placement *alignments, size_t count) {
    enum { BYTES_PER_OPERATION = 7, BYTES_PER_LISTED = 64 };
    size_t room = 0;
    for (size_t i = 0; i < count; i++)
        room +=
            style->longest_contig_name + BYTES_PER_LISTED + BYTES_PER_OPERATION * (size_t)alignments[i].cigar_length;
    return room;
}

/* More than the record takes in any format, without its extras. */
static inline size_t sw_line_room(const sw_record_style *style, const sw_line *l) {
    enum { FIXED_BYTES = 320 };
    size_t room = FIXED_BYTES + l->read->name_length + 2 * (size_t)l->read->length + style->read_group_length +
                  2 * style->longest_contig_name + sw_room_to_list(style, l->mate, l->mate != NULL);
    if (l->own)
        room += l->own->md_length + sw_room_to_list(style, l->own, 1) +
                sw_room_to_list(style, l->mapping->pieces + 1, l->mapping->piece_count - 1) +
                sw_room_to_list(style, l->mapping->pieces, l->own != l->mapping->pieces) +
                sw_room_to_list(style, l->own->alternatives, l->own->alternative_count);
    return room;
}

typedef bool sw_line_writer(sw_text *out, const sw_record_style *style, const sw_line *l);

/* `l` has what all the read's records share. */
SPECIALISED bool sw_write_read(sw_text *out, const sw_record_style *style, sw_line l, sw_line_writer *write) {
    const swathe_mapping *mapping = l.mapping;
    const unsigned flag = l.flag, piece_flag = style->job->pieces_as_secondary ? BAM_FSECONDARY : BAM_FSUPPLEMENTARY;
    if (!mapping->piece_count) {
        l.flag |= BAM_FUNMAP;
        return write(out, style, &l);
    }
    for (uint32_t i = 0; i < mapping->piece_count; i++) {
        l.own = mapping->pieces + i;
        l.flag = flag | (l.own->reverse ? BAM_FREVERSE : 0) | (i ? piece_flag : 0);
        l.hard_clipped = i && !style->job->soft_clip_pieces;
        if (!write(out, style, &l)) return false;
    }
    l.is_alternative = true;
    l.hard_clipped = !style->job->soft_clip_pieces;
    for (uint32_t i = 0; style->all_alignments && i < mapping->piece_count; i++) {
        for (uint32_t j = 0; j < mapping->pieces[i].alternative_count; j++) {
            l.own = mapping->pieces[i].alternatives + j;
            l.flag = (flag & ~(unsigned)BAM_FPROPER_PAIR) | BAM_FSECONDARY | (l.own->reverse ? BAM_FREVERSE : 0);
            if (!write(out, style, &l)) return false;
        }
    }
    return true;
}

SPECIALISED bool sw_write_lines(sw_text *out, const sw_record_style *style, const sw_mapped_reads *mapped,
                                sw_line_writer *write) {
    const swathe_read *reads = mapped->reads;
    for (size_t i = 0; i < mapped->count; i++) {
        const bool first = reads[i].pairs_with_next, paired = first || (i && reads[i - 1].pairs_with_next);
        const swathe_mapping *mate = mapped->mappings + i + (first ? 1 : -paired);
        sw_line l = {reads + i, mapped->mappings + i, .mate = paired && mate->piece_count ? mate->pieces : NULL};
        if (mapped->extras) l.extras = mapped->extras[i];
        if (l.extras.failed_checks) l.flag = BAM_FQCFAIL;
        if (paired)
            l.flag |= BAM_FPAIRED | (first ? BAM_FREAD1 : BAM_FREAD2) | (l.mapping->proper ? BAM_FPROPER_PAIR : 0);
        if (paired) l.flag |= !l.mate ? BAM_FMUNMAP : l.mate->reverse ? BAM_FMREVERSE : 0;
        if (!sw_write_read(out, style, l, write)) return false;
    }
    return true;
}

#endif
