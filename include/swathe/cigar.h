/* CIGARs, held as BAM holds them: each operation is a uint32_t, its length shifted left by 4 over its kind. */
#ifndef SWATHE_CIGAR_H
#define SWATHE_CIGAR_H

#include <stdint.h>

/** An insertion is a letter of the query alone; a deletion, of the target alone. */
typedef enum {
    SWATHE_CIGAR_MATCH = 0, /**< An aligned pair, equal or not. */
    SWATHE_CIGAR_INSERTION = 1,
    SWATHE_CIGAR_DELETION = 2,
    SWATHE_CIGAR_SOFT_CLIP = 4,
    SWATHE_CIGAR_HARD_CLIP = 5
} swathe_cigar_kind;

static inline uint32_t swathe_cigar_make(swathe_cigar_kind kind, uint32_t length) { return length << 4 | kind; }
static inline uint32_t swathe_cigar_length(uint32_t operation) { return operation >> 4; }
static inline swathe_cigar_kind swathe_cigar_kind_of(uint32_t operation) { return (swathe_cigar_kind)(operation & 15); }
static inline char swathe_cigar_letter(uint32_t operation) { return "MIDNSHP=X???????"[operation & 15]; }

#endif
