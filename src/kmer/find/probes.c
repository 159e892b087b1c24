#include "kmer/find/probes.h"

enum { EFFORT_PER_PULSE = 1 << 17 };

sw_row_range sw_rows_of(const sw_prober *p, const uint8_t *bases, uint32_t begin, uint32_t end) {
    sw_fm_search search = {bases, 0, p->index->fm.rows, begin, .limit = end};
    p->kernels->extend(&p->index->fm, &search, 1, 0);
    return search.absent ? (sw_row_range){0} : (sw_row_range){search.low, search.high};
}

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
    p->effort += p->row_count, p->row_count = 0;
    return p->visit(p->context, candidates, kept);
}

static bool pulse_if_due(sw_prober *p, size_t probe) {
    if (p->effort < EFFORT_PER_PULSE) return true;
    p->effort = 0;
    return p->pulse(p->context, p->probes[probe]);
}

static inline bool list_rows(sw_prober *p, size_t probe, uint64_t low, uint64_t high) {
    for (uint64_t row = low; row < high; row++) {
        p->rows[p->row_count] = row;
        p->owners[p->row_count++] = (uint16_t)probe;
        if (p->row_count < SW_CANDIDATES) continue;
        if (!visit_rows(p) || !pulse_if_due(p, probe)) return false;
        if (p->probes[probe].query == p->abandoned) break;
    }
    return true;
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
        if (search->absent) continue;
        uint64_t low = search->low;
        if (p->thin_out && search->high - low > p->crowd) {
            sw_row_range skipped = {0};
            if (!visit_rows(p) || !p->thin_out(p->context, p->probes[i], &skipped) || !pulse_if_due(p, i) ||
                !list_rows(p, i, low, skipped.low))
                return false;
            low = SW_MAX(low, skipped.high);
        }
        if (!list_rows(p, i, low, search->high)) return false;
    }
    p->effort += count;
    return !count || (visit_rows(p) && pulse_if_due(p, count - 1));
}
