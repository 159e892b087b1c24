#include "job/finish/statistics.h"

#include <ctype.h>
#include <stdlib.h>

/* A mapped read, as its CIGAR and MD are walked. Offsets count along SEQ. */
typedef struct {
    const sw_bam *record;
    sw_cycle_counts *cycles;
    const char *md;
    uint64_t matches; /* before the letter at `md` */
} walk;

/* Later cycles share the last slot, which is not shown. */
static size_t slot_of(uint64_t cycle) { return SW_MIN(cycle, SW_COUNTED_CYCLES); }

static size_t slot_at(const walk *w, uint64_t offset) {
    return slot_of(w->record->flag & BAM_FREVERSE ? w->record->length - 1 - offset : offset);
}

static void count_span(const walk *w, uint64_t *changes, uint64_t offset, uint64_t length) {
    const uint64_t first = w->record->flag & BAM_FREVERSE ? w->record->length - offset - length : offset;
    changes[slot_of(first)]++;
    changes[slot_of(first + length)]--;
}

/* Moves to MD's next mismatch, past any deletions. */
static void seek_mismatch(walk *w) {
    for (w->matches = 0;;) {
        uint64_t number = 0;
        for (; isdigit((unsigned char)*w->md); w->md++) number = number * 10 + (uint64_t)(*w->md - '0');
        w->matches += number;
        if (*w->md != '^') return;
        do w->md++;
        while (isalpha((unsigned char)*w->md));
    }
}

static uint64_t count_mismatches(walk *w, uint64_t offset, uint64_t length) {
    uint64_t count = 0;
    for (; *w->md && w->matches < length; count++) {
        w->cycles->mismatches[slot_at(w, offset + w->matches)]++;
        offset += w->matches + 1;
        length -= w->matches + 1;
        w->md++;
        seek_mismatch(w);
    }
    w->matches -= length;
    return count;
}

static void add_alignment(sw_statistics *s, const sw_bam *record) {
    const char *md = sw_bam_text_tag(record, "MD");
    walk w = {record, s->cycles + !!(record->flag & BAM_FREAD2), .md = md ? md : ""};
    seek_mismatch(&w);
    count_span(&w, w.cycles->reads, 0, record->length);
    uint64_t offset = 0, clipped = 0;
    for (size_t i = 0; i < record->cigar_length; i++) {
        const uint32_t operation = sw_bam_operation(record, i), length = swathe_cigar_length(operation);
        const swathe_cigar_kind kind = swathe_cigar_kind_of(operation);
        if (kind == SWATHE_CIGAR_MATCH) {
            s->mismatches += count_mismatches(&w, offset, length);
        } else if (kind == SWATHE_CIGAR_SOFT_CLIP) {
            count_span(&w, w.cycles->clipped, offset, length);
            clipped += length;
        } else {
            w.cycles->gaps[slot_at(&w, offset)]++;
            s->gaps++;
        }
        if (kind != SWATHE_CIGAR_DELETION) offset += length;
    }
    s->bases += record->length;
    s->clipped_bases += clipped;
    s->clipped_reads += clipped > 0;
}

void sw_statistics_add(sw_statistics *s, const sw_bam *record) {
    if (!sw_bam_is_primary(record)) return;
    s->reads++;
    s->paired += !!(record->flag & BAM_FPAIRED);
    if (record->flag & BAM_FUNMAP) return;
    s->mapped++;
    s->proper += !!(record->flag & BAM_FPROPER_PAIR);
    s->mapqs[SW_MIN(record->mapq, SW_COUNTED_MAPQS - 1)]++;
    const int64_t insert = llabs(record->template_length);
    if (record->flag & BAM_FPROPER_PAIR && record->flag & BAM_FREAD1 && insert < SW_COUNTED_INSERTS)
        s->inserts[insert]++;
    s->split += record->cigar_length > 1 && sw_bam_text_tag(record, "SA");
    add_alignment(s, record);
}

void sw_statistics_total(sw_statistics *parts, size_t count) {
    uint64_t *total = (uint64_t *)parts;
    for (size_t part = 1; part < count; part++)
        for (size_t i = 0; i < sizeof *parts / sizeof *total; i++) total[i] += ((const uint64_t *)(parts + part))[i];
    for (sw_cycle_counts *mate = parts->cycles; mate < parts->cycles + 2; mate++) {
        for (size_t cycle = 1; cycle < SW_COUNTED_CYCLES; cycle++) {
            mate->reads[cycle] += mate->reads[cycle - 1];
            mate->clipped[cycle] += mate->clipped[cycle - 1];
        }
    }
}
