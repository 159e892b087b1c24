/* Every k-mer counts, but few are looked up. Those that go on along a unitig are compared there, 32 bases at a time.
 * After an error, one absent fragment of a k-mer rules out all that have it. The reads advance together, in stages that
 * each prefetch for the next. */
#include "kmer/quant/trace.h"

#include "simd/inline.h"

typedef struct {
    const sw_dna *read;
    sw_read_trace *trace;
    sw_clean_run run;
    uint32_t at; /* the next k-mer to settle */
    bool lost;   /* it is likely to be absent */
    uint64_t sieve_bit;
    sw_lookup lookup;
    sw_kmer_hit hit;
    uint32_t agreeing;
    const sw_stretch *stretch;
} walker;

/* False if the read has no more k-mers. */
SPECIALISED bool aim(const swathe_transcripts *t, walker *w, unsigned k) {
    if (w->at + k > w->run.end) {
        if (!sw_dna_next_run(w->read, k, &w->run)) return false;
        w->at = w->run.begin;
    }
    w->lookup = sw_lookup_begin(t, w->read->bases, w->at, k);
    if (w->lost) w->sieve_bit = sw_sieve_bit(t, w->read->bases, w->at + k - sw_sieve_length(k), k);
    return true;
}

/* False if the k-mer is surely absent. */
SPECIALISED bool glimpse(const swathe_transcripts *t, walker *w, unsigned k) {
    sw_slot_search search = w->lookup.search;
    const bool ruled_out = w->lost && !(t->sieve[w->sieve_bit / 8] >> w->sieve_bit % 8 & 1);
    const uint32_t likely = ruled_out ? SW_NONE : sw_slots_next(&t->positions, &search);
    if (likely == SW_NONE) {
        w->at += ruled_out ? k - sw_sieve_length(k) + 1 : 1;
        w->lost = true;
        return false;
    }
    __builtin_prefetch(t->bases.at + likely / 4 - 8);
    __builtin_prefetch(t->bases.at + likely / 4 + 16);
    __builtin_prefetch(t->cuts + likely / 32);
    return true;
}

SPECIALISED bool compare(const swathe_transcripts *t, walker *w, unsigned k) {
    const sw_kmer_hit hit = w->hit = sw_lookup_end(t, &w->lookup, k);
    w->lost = true;
    if (hit.position == SW_NONE) return w->at++, false;
    w->stretch = sw_stretch_at(t, hit.position);
    __builtin_prefetch(w->stretch);
    const sw_cursor graph = {t->bases.at, hit.position + (hit.reverse ? 0 : k), hit.reverse};
    const uint32_t room = hit.reverse ? hit.position : sw_position_count(t) - hit.position - k;
    const uint32_t most = SW_MIN(w->run.end - w->at - k, room);
    w->agreeing = 1 + (uint32_t)sw_cursors_agree((sw_cursor){w->read->bases, w->at + k, false}, graph, most);
    return true;
}

/* Lists the stretches that the agreeing k-mers pass through, as far as the unitig goes. */
static inline bool follow(const swathe_transcripts *t, walker *w, sw_traces *out) {
    const sw_kmer_hit hit = w->hit;
    sw_read_trace *trace = w->trace;
    if (!sw_reserve_more(&out->steps, w->agreeing)) return false;
    uint32_t count = (uint32_t)out->steps.count, reach;
    if (trace->first == SW_NONE) *trace = (sw_read_trace){count, count, w->at, hit.position, count, UINT32_MAX};
    else out->steps.at[trace->last].next = count;
    const sw_stretch *stretch = w->stretch;
    do {
        __builtin_prefetch(t->visits + stretch->visits);
        out->steps.at[count] = (sw_step){stretch->visits, stretch[1].visits, count + 1, hit.reverse};
        const uint32_t width = stretch[1].visits - stretch->visits;
        trace->narrowest = width < trace->least_width ? count : trace->narrowest;
        trace->least_width = SW_MIN(trace->least_width, width);
        count++;
        reach = hit.reverse ? hit.position - stretch->first + 1 : stretch[1].first - hit.position;
        stretch += hit.reverse ? -1 : 1;
    } while (reach < w->agreeing && stretch->visits != stretch[1].visits);
    out->steps.at[trace->last = count - 1].next = SW_NONE;
    out->steps.count = count;
    w->at += SW_MIN(reach, w->agreeing);
    w->lost = reach > w->agreeing;
    return true;
}

SPECIALISED bool trace(const swathe_transcripts *t, const sw_dna *reads, size_t count, sw_traces *out, unsigned k) {
    walker walkers[SW_TRACED_READS], *going[SW_TRACED_READS], *hopeful[SW_TRACED_READS];
    out->steps.count = 0;
    for (size_t i = 0; i < count; i++) {
        walker *w = going[i] = walkers + i;
        w->read = reads + i, w->trace = out->reads + i, w->run = (sw_clean_run){0}, w->at = 0, w->lost = false;
        w->trace->first = SW_NONE;
    }
    while (count) {
        size_t kept = 0, glimpsed = 0, found = 0;
        for (size_t i = 0; i < count; i++) going[kept] = going[i], kept += aim(t, going[i], k);
        count = kept;
        for (size_t i = 0; i < count; i++) hopeful[glimpsed] = going[i], glimpsed += glimpse(t, going[i], k);
        for (size_t i = 0; i < glimpsed; i++) hopeful[found] = hopeful[i], found += compare(t, hopeful[i], k);
        for (size_t i = 0; i < found; i++)
            if (!follow(t, hopeful[i], out)) return false;
    }
    return true;
}

bool sw_trace_reads(const swathe_transcripts *t, const sw_dna *reads, size_t count, sw_traces *out) {
    return t->k == SWATHE_USUAL_K ? trace(t, reads, count, out, SWATHE_USUAL_K) : trace(t, reads, count, out, t->k);
}
