/* Alignment records as a BAM file holds them, end to end and unaligned in memory. htslib's own type needs an
 * allocation and a copy for each, so blocks of records are sorted, marked and packed in this form. */
#ifndef SW_IO_BAM_H
#define SW_IO_BAM_H

#include "base/array.h"

#include <htslib/sam.h>
#include <swathe/cigar.h>

typedef struct __attribute__((packed, may_alias)) {
    uint32_t size; /* of all that follows this field */
    int32_t contig, position;
    uint8_t name_size, mapq; /* the name's size counts its NUL */
    uint16_t bin, cigar_length, flag;
    uint32_t length;
    int32_t mate_contig, mate_position, template_length;
    char name[]; /* then the CIGAR, bases, qualities and tags */
} sw_bam;

/* The bins of a BAI, by which every record is numbered. */
enum { SW_BAI_SHIFT = 14, SW_BAI_LEVELS = 5 };

enum { SW_NO_QUALITY = 0xff, SW_TAG_HEAD = 3 /* a tag's name and type */ };

static inline size_t sw_bam_bytes(const sw_bam *record) { return sizeof record->size + record->size; }
static inline const uint8_t *sw_bam_end(const sw_bam *record) { return (const uint8_t *)record + sw_bam_bytes(record); }
static inline const sw_bam *sw_bam_next(const sw_bam *record) { return (const sw_bam *)sw_bam_end(record); }

#define SW_FOR_EACH_BAM(record, bytes, size)                                                                           \
    for (const sw_bam *(record) = (const sw_bam *)(bytes); (size_t)((const char *)(record) - (bytes)) < (size);        \
         (record) = sw_bam_next(record))

static inline uint32_t sw_bam_operation(const sw_bam *record, size_t i) {
    return le_to_u32((const uint8_t *)record->name + record->name_size + 4 * i);
}

static inline const uint8_t *sw_bam_bases(const sw_bam *record) {
    return (const uint8_t *)record->name + record->name_size + 4 * (size_t)record->cigar_length;
}

static inline const uint8_t *sw_bam_qualities(const sw_bam *record) {
    return sw_bam_bases(record) + ((size_t)record->length + 1) / 2;
}

static inline const uint8_t *sw_bam_tags(const sw_bam *record) { return sw_bam_qualities(record) + record->length; }

static inline bool sw_bam_is_primary(const sw_bam *record) {
    return !(record->flag & (BAM_FSECONDARY | BAM_FSUPPLEMENTARY));
}

/* The reference bases that it covers. */
static inline int64_t sw_bam_span(const sw_bam *record) {
    int64_t span = 0;
    for (size_t i = 0; i < record->cigar_length; i++) {
        const uint32_t operation = sw_bam_operation(record, i);
        if (bam_cigar_type(bam_cigar_op(operation)) & 2) span += bam_cigar_oplen(operation);
    }
    return span;
}

/* The bytes of the tag; 0 if it is malformed or runs past `end`. */
size_t sw_tag_size(const uint8_t *tag, const uint8_t *end);

/* Whether a record from outside, all of whose bytes are at hand, is safe to give to the other functions. */
bool sw_bam_is_sound(const sw_bam *record);

/* A tag, or NULL; and the value of one of type Z, or NULL. */
const uint8_t *sw_bam_tag(const sw_bam *record, const char name[2]);
const char *sw_bam_text_tag(const sw_bam *record, const char name[2]);

/* From and to htslib's type. False when out of memory, or for more than 65,535 CIGAR operations. */
bool sw_bam_append(sw_text *records, const bam1_t *from);
bool sw_bam_unpack(const sw_bam *record, bam1_t *to);

#endif
