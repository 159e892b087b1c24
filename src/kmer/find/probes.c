#include "kmer/find/probes.h"

static bool add(sw_prober *p, sw_probe probe, const uint8_t *bases, uint32_t start, uint32_t length) {
    p->probes[p->count] = probe;
    p->starts[p->count] = start;
    p->searches[p->count] = (sw_fm_search){
        bases, 0, p->index->fm.rows, start, start + p->telling_length, .rare = 1, .limit = start + length};
    return ++p->count < SW_PROBES || sw_probes_flush(p);
}

bool sw_probe_piece(sw_prober *p, sw_probe probe, const uint8_t *bases, uint32_t length) {
    return add(p, probe, bases, probe.begin, length);
}

bool sw_probe_word(sw_prober *p, sw_probe probe, uint64_t word, uint32_t length) {
    p->words[p->count] = word;
    return add(p, probe, (const uint8_t *)(p->words + p->count), 0, length);
}

/* A row is of the piece's reverse complement, in the reference followed by its own. */
static bool visit_rows(sw_prober *p) {
    const sw_reference *reference = &p->index->reference;
    const int64_t half = (int64_t)reference->length;
    sw_candidate candidates[SW_CANDIDATES];
    size_t kept = 0;
    p->kernels->locate(&p->index->fm, p->rows, p->row_count);
    for (size_t i = 0; i < p->row_count; i++) {
        const size_t owner = p->owners[i];
        const uint32_t matched = p->searches[owner].end - p->starts[owner];
        const int64_t found = (int64_t)p->rows[i], end = found + matched, at = found < half ? end : 2 * half - end;
        candidates[kept] = (sw_candidate){p->probes[owner], matched, {reference->bases, at, found < half}};
        kept += at >= 0 && at <= half; /* else it runs off a strand's end */
    }
    p->row_count = 0;
    return p->visit(p->context, candidates, kept);
}

bool sw_probes_flush(sw_prober *p) {
    const sw_fm *fm = &p->index->fm;
    const size_t count = p->count;
    p->count = 0;
    for (size_t begin = 0, end; begin < count; begin = end + 1) { /* the table serves all but the shortest */
        for (end = begin; end < count && p->searches[end].limit - p->starts[end] >= fm->k;) end++;
        p->kernels->start(fm, p->searches + begin, end - begin);
    }
    p->kernels->extend(fm, p->searches, count, 0);
    for (size_t i = 0; i < count; i++) {
        const sw_fm_search *search = p->searches + i;
        for (uint64_t row = search->low; !search->absent && row < search->high; row++) {
            p->rows[p->row_count] = row;
            p->owners[p->row_count++] = (uint16_t)i;
            if (p->row_count < SW_CANDIDATES) continue;
            if (!visit_rows(p)) return false;
            if (p->probes[i].query == p->abandoned) break;
        }
    }
    return visit_rows(p);
}
