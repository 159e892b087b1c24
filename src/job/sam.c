#include "job/sam.h"

#include "base/digits.h"

#include <htslib/sam.h>

enum { FIXED_BYTES = 320, BYTES_PER_OPERATION = 7, BYTES_PER_LISTED = 64 };

/* One line of SAM. */
typedef struct {
    const swathe_read *read;
    const swathe_mapping *mapping;
    const swathe_alignment *own;  /* NULL if unmapped */
    const swathe_alignment *mate; /* its primary; NULL if there is no mate or it is unmapped */
    unsigned flag;
    bool hard_clipped, is_alternative;
} line;

#define PUT_TEXT(to, literal) ((char *)memcpy(to, literal, sizeof(literal) - 1) + sizeof(literal) - 1)

static inline char *put_bytes(char *to, const char *bytes, size_t size) {
    return (char *)memcpy(to, bytes, size) + size;
}

static inline char *put_contig(char *to, const sw_sam_style *style, uint64_t contig) {
    for (const char *name = sw_contig_name(style->reference, contig); *name;) *to++ = *name++;
    return to;
}

static inline char *put_cigar(char *to, const swathe_alignment *alignment, bool hard_clipped) {
    for (uint32_t i = 0; i < alignment->cigar_length; i++) {
        char letter = swathe_cigar_letter(alignment->cigar[i]);
        to = sw_put_short_number(to, swathe_cigar_length(alignment->cigar[i]));
        *to++ = letter == 'S' && hard_clipped ? 'H' : letter;
    }
    return to;
}

static inline int64_t five_prime(const swathe_alignment *alignment) {
    return (int64_t)(alignment->reverse ? alignment->end : alignment->begin);
}

/* From RNAME to TLEN, with a tab after each. An unmapped read sits where its mate does. */
static inline char *put_placement(char *to, const sw_sam_style *style, const line *l) {
    const swathe_alignment *here = l->own ? l->own : l->mate;
    if (!here) return PUT_TEXT(to, "*\t0\t0\t*\t*\t0\t0\t");
    to = put_contig(to, style, here->contig);
    *to++ = '\t';
    to = sw_put_number(to, here->begin + 1);
    *to++ = '\t';
    to = sw_put_short_number(to, l->own ? l->own->mapq : 0);
    *to++ = '\t';
    to = l->own ? put_cigar(to, l->own, l->hard_clipped) : PUT_TEXT(to, "*");
    if (!(l->flag & BAM_FPAIRED)) return PUT_TEXT(to, "\t*\t0\t0\t");
    const swathe_alignment *there = l->mate ? l->mate : l->mapping->pieces;
    const bool same_contig = there->contig == here->contig;
    *to++ = '\t';
    to = same_contig ? PUT_TEXT(to, "=") : put_contig(to, style, there->contig);
    *to++ = '\t';
    to = sw_put_number(to, there->begin + 1);
    *to++ = '\t';
    to = sw_put_signed(to, l->own && l->mate && same_contig ? five_prime(l->mate) - five_prime(l->own) : 0);
    return PUT_TEXT(to, "\t");
}

static inline uint32_t clip_of(uint32_t operation) {
    return swathe_cigar_kind_of(operation) == SWATHE_CIGAR_SOFT_CLIP ? swathe_cigar_length(operation) : 0;
}

static void reverse_complement_any(const char *from, size_t length, char *to) {
    static const char COMPLEMENTS[] = "TVGHEFCDIJMLKNOPQYSAABWXRZ";
    for (size_t i = 0; i < length; i++) to[i] = COMPLEMENTS[from[length - 1 - i] - 'A'];
}

static inline char *put_bases(char *to, const sw_sam_style *style, const line *l) {
    size_t length = l->read->length, skipped = 0;
    if (!length || l->is_alternative) return PUT_TEXT(to, "*\t*");
    const bool reverse = l->flag & BAM_FREVERSE;
    if (l->hard_clipped) {
        const uint32_t left = clip_of(l->own->cigar[0]), right = clip_of(l->own->cigar[l->own->cigar_length - 1]);
        skipped = reverse ? right : left;
        length -= left + right;
    }
    const char *letters = l->mapping->letters + skipped;
    if (!reverse) memcpy(to, letters, length);
    else if (l->mapping->letters == l->read->letters)
        style->kernels->reverse_complement(letters, length, to); /* all ACGT */
    else reverse_complement_any(letters, length, to);
    to = PUT_TEXT(to + length, "\t");
    if (!l->read->qualities) return PUT_TEXT(to, "*");
    if (reverse) style->kernels->reverse(l->read->qualities + skipped, length, to);
    else memcpy(to, l->read->qualities + skipped, length);
    return to + length;
}

static char *put_other_pieces(char *to, const sw_sam_style *style, const line *l) {
    to = PUT_TEXT(to, "\tSA:Z:");
    for (const swathe_alignment *piece = l->mapping->pieces; piece < l->mapping->pieces + l->mapping->piece_count;
         piece++) {
        if (piece == l->own) continue;
        to = PUT_TEXT(put_contig(to, style, piece->contig), ",");
        to = put_bytes(sw_put_number(to, piece->begin + 1), piece->reverse ? ",-," : ",+,", 3);
        to = PUT_TEXT(put_cigar(to, piece, false), ",");
        to = PUT_TEXT(sw_put_number(to, piece->mapq), ",");
        to = PUT_TEXT(sw_put_number(to, piece->edits), ";");
    }
    return to;
}

static char *put_alternatives(char *to, const sw_sam_style *style, const swathe_alignment *own) {
    const bool scored = style->job->scored_alternatives;
    to = put_bytes(to, scored ? "\tXB:Z:" : "\tXA:Z:", 6);
    for (const swathe_alignment *other = own->alternatives; other < own->alternatives + own->alternative_count;
         other++) {
        to = put_bytes(put_contig(to, style, other->contig), other->reverse ? ",-" : ",+", 2);
        to = PUT_TEXT(sw_put_number(to, other->begin + 1), ",");
        to = PUT_TEXT(put_cigar(to, other, false), ",");
        to = sw_put_number(to, other->edits);
        if (scored) to = sw_put_number(PUT_TEXT(sw_put_signed(PUT_TEXT(to, ","), other->score), ","), other->mapq);
        *to++ = ';';
    }
    return to;
}

static inline char *put_tags(char *to, const sw_sam_style *style, const line *l) {
    const swathe_alignment *own = l->own;
    if (own) {
        to = sw_put_short_number(PUT_TEXT(to, "\tNM:i:"), own->edits);
        to = put_bytes(PUT_TEXT(to, "\tMD:Z:"), own->md, own->md_length);
    }
    if (l->mate) {
        to = put_cigar(PUT_TEXT(to, "\tMC:Z:"), l->mate, false);
        to = sw_put_short_number(PUT_TEXT(to, "\tMQ:i:"), l->mate->mapq);
    }
    to = sw_put_short_number(PUT_TEXT(to, "\tAS:i:"), own ? (uint64_t)own->score : 0);
    if (!l->is_alternative) to = sw_put_short_number(PUT_TEXT(to, "\tXS:i:"), own ? (uint64_t)own->runner_up : 0);
    if (style->read_group_tag->count) to = put_bytes(to, style->read_group_tag->at, style->read_group_tag->count);
    if (l->mapping->piece_count > 1 && !l->is_alternative) to = put_other_pieces(to, style, l);
    if (own && own->alternative_count && !style->all_alignments) to = put_alternatives(to, style, own);
    return to;
}

static inline size_t room_to_list(const sw_sam_style *style, const swathe_alignment *alignments, size_t count) {
    size_t room = 0;
    for (size_t i = 0; i < count; i++)
        room +=
            style->longest_contig_name + BYTES_PER_LISTED + BYTES_PER_OPERATION * (size_t)alignments[i].cigar_length;
    return room;
}

static bool write_line(sw_text *sam, const sw_sam_style *style, const line *l) {
    size_t room = FIXED_BYTES + l->read->name_length + 2 * (size_t)l->read->length + style->read_group_tag->count +
                  2 * style->longest_contig_name + room_to_list(style, l->mate, l->mate != NULL);
    if (l->own)
        room += l->own->md_length + room_to_list(style, l->own, 1) +
                room_to_list(style, l->mapping->pieces + 1, l->mapping->piece_count - 1) +
                room_to_list(style, l->mapping->pieces, l->own != l->mapping->pieces) +
                room_to_list(style, l->own->alternatives, l->own->alternative_count);
    if (!sw_reserve_more(sam, room)) return false;
    char *to = PUT_TEXT(put_bytes(sam->at + sam->count, l->read->name, l->read->name_length), "\t");
    to = PUT_TEXT(sw_put_short_number(to, l->flag), "\t");
    to = put_tags(put_bases(put_placement(to, style, l), style, l), style, l);
    *to++ = '\n';
    sam->count = (size_t)(to - sam->at);
    return true;
}

/* `flag` has the bits that all the read's lines share. */
static bool write_read(sw_text *sam, const sw_sam_style *style, const swathe_read *read, const swathe_mapping *mapping,
                       const swathe_alignment *mate, unsigned flag) {
    if (!mapping->piece_count)
        return write_line(sam, style, &(line){read, mapping, NULL, mate, .flag = flag | BAM_FUNMAP});
    const swathe_map_job *job = style->job;
    const unsigned piece_flag = job->pieces_as_secondary ? BAM_FSECONDARY : BAM_FSUPPLEMENTARY;
    for (uint32_t i = 0; i < mapping->piece_count; i++) {
        const swathe_alignment *piece = mapping->pieces + i;
        const line l = {read,
                        mapping,
                        piece,
                        mate,
                        flag | (piece->reverse ? BAM_FREVERSE : 0) | (i ? piece_flag : 0),
                        .hard_clipped = i && !job->soft_clip_pieces};
        if (!write_line(sam, style, &l)) return false;
    }
    for (uint32_t i = 0; style->all_alignments && i < mapping->piece_count; i++) {
        for (uint32_t j = 0; j < mapping->pieces[i].alternative_count; j++) {
            const swathe_alignment *other = mapping->pieces[i].alternatives + j;
            const unsigned own_flag =
                (flag & ~(unsigned)BAM_FPROPER_PAIR) | BAM_FSECONDARY | (other->reverse ? BAM_FREVERSE : 0);
            if (!write_line(sam, style, &(line){read, mapping, other, mate, own_flag, !job->soft_clip_pieces, true}))
                return false;
        }
    }
    return true;
}

bool sw_write_sam(sw_text *sam, const sw_sam_style *style, const swathe_read *reads, const swathe_mapping *mappings,
                  size_t count) {
    for (size_t i = 0; i < count; i++) {
        const bool first = reads[i].pairs_with_next, paired = first || (i && reads[i - 1].pairs_with_next);
        const swathe_alignment *mate = paired ? mappings[first ? i + 1 : i - 1].pieces : NULL;
        unsigned flag = 0;
        if (paired)
            flag = BAM_FPAIRED | (first ? BAM_FREAD1 : BAM_FREAD2) | (mappings[i].proper ? BAM_FPROPER_PAIR : 0) |
                   (!mate           ? BAM_FMUNMAP
                    : mate->reverse ? BAM_FMREVERSE
                                    : 0);
        if (!write_read(sam, style, reads + i, mappings + i, mate, flag)) return false;
    }
    return true;
}
