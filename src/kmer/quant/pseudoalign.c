#include "kmer/quant/pseudoalign.h"

#include "base/error.h"

#include <stdlib.h>

static void mark_steps(const swathe_transcripts *t, sw_pseudoaligner *p, uint32_t first, unsigned wanted,
                       uint64_t start) {
    const unsigned both = SW_VISIT_FORWARD | SW_VISIT_REVERSE;
    uint64_t *marks = p->marks, mark = p->mark;
    for (const sw_step *step; first != SW_NONE; first = step->next, mark++) {
        step = p->traces.steps.at + first;
        const unsigned kinds = !wanted ? both : step->reverse ? both ^ wanted : wanted;
        const uint64_t least = mark == start ? 0 : mark;
        for (const sw_visit *visit = t->visits + step->visits, *end = t->visits + step->visits_end; visit < end;
             visit++)
            marks[visit->transcript] =
                (mark + 1) & -(uint64_t)((marks[visit->transcript] >= least) & ((visit->kinds & kinds) != 0));
    }
    p->mark = mark;
}

/* The transcripts that kept up are among the visits of each read's first step, in the same order. */
static bool place(const swathe_transcripts *t, sw_pseudoaligner *p, const sw_trace *trace, int mate) {
    const sw_step step = p->traces.steps.at[trace->first];
    if (!sw_reserve(&p->guesses, step.visits_end - step.visits + 1)) return false;
    sw_origin_guess *guess = p->guesses.at;
    const uint64_t *marks = p->marks, mark = p->mark;
    const uint32_t position = trace->position, at = trace->at, k = t->k;
    unsigned kinds = 0;
    for (const sw_visit *visit = t->visits + step.visits; visit < t->visits + step.visits_end; visit++) {
        const uint32_t turned = (visit->kinds & SW_VISIT_REVERSE) != 0, reverse = turned ^ step.reverse;
        const uint32_t offset = visit->shift + position - (-turned & 2 * position),
                       kept = marks[visit->transcript] == mark;
        guess->transcript = visit->transcript;
        guess->edges[mate] = offset - at + (-reverse & (2 * at + k));
        guess->reverse[mate] = reverse;
        kinds |= visit->kinds & -kept;
        guess += kept;
    }
    p->guesses.count = (size_t)(guess - p->guesses.at);
    p->doubtful |= (kinds & SW_VISIT_REPEATED) != 0;
    return true;
}

bool sw_pseudoalign(const swathe_transcripts *t, sw_pseudoaligner *p, size_t first, int count,
                    swathe_strandedness strand) {
    if (!p->marks && !(p->marks = calloc(t->lengths.count, sizeof *p->marks))) return false;
    const sw_trace *traces = p->traces.reads + first;
    const uint64_t start = p->mark;
    p->guesses.count = p->placed[1] = p->doubtful = 0;
    for (int mate = 0; mate < count; mate++) {
        const unsigned wanted = (strand == SWATHE_STRAND_REVERSE) == mate ? SW_VISIT_FORWARD : SW_VISIT_REVERSE;
        mark_steps(t, p, traces[mate].first, strand ? wanted : 0, start);
    }
    for (int mate = 0; mate < count; mate++)
        if ((p->placed[mate] = traces[mate].first != SW_NONE) && !place(t, p, traces + mate, mate)) return false;
    return true;
}

void sw_pseudoaligner_free(sw_pseudoaligner *p) {
    free(p->traces.steps.at);
    free(p->marks);
    free(p->guesses.at);
}

typedef struct {
    const swathe_transcripts *transcripts;
    int mates;
    swathe_strandedness strand;
    swathe_pseudoaligned *found;
    void *user;
    sw_pseudoaligner aligner;
    sw_arena memory;
    SW_ARRAY(uint32_t) numbers;
} caller;

static swathe_status serve(caller *c, const swathe_sequence *reads, size_t first, size_t count, swathe_error *err) {
    const swathe_transcripts *t = c->transcripts;
    sw_pseudoaligner *p = &c->aligner;
    sw_dna packed[SW_TRACED_READS];
    sw_arena_reset(&c->memory);
    const swathe_status status = sw_dna_pack_foreign(t->kernels, &c->memory, reads, first, count, packed, err);
    if (status != SWATHE_OK) return status;
    if (!sw_trace_reads(t, packed, count, &p->traces)) return sw_fail_memory(err);
    for (size_t read = 0; read < count; read += (size_t)c->mates) {
        if (!sw_pseudoalign(t, p, read, c->mates, c->strand) || !sw_reserve(&c->numbers, p->guesses.count))
            return sw_fail_memory(err);
        for (size_t i = 0; i < p->guesses.count; i++) c->numbers.at[i] = p->guesses.at[i].transcript;
        if (!c->found(c->user, (first + read) / (size_t)c->mates, c->numbers.at, p->guesses.count))
            return sw_fail(err, SWATHE_ERR_CANCELLED, "cancelled");
    }
    return SWATHE_OK;
}

swathe_status swathe_pseudoalign(const swathe_transcripts *transcripts, const swathe_sequence *reads, size_t count,
                                 bool paired, swathe_strandedness strand, swathe_pseudoaligned *found, void *user,
                                 swathe_error *err) {
    if (paired && count % 2) return sw_fail(err, SWATHE_ERR_ARGUMENT, "the last read has no mate");
    caller c = {transcripts, 1 + paired, strand, found, .user = user};
    swathe_status status = SWATHE_OK;
    for (size_t first = 0; first < count && status == SWATHE_OK; first += SW_TRACED_READS)
        status = serve(&c, reads, first, SW_MIN(count - first, SW_TRACED_READS), err);
    sw_pseudoaligner_free(&c.aligner);
    sw_arena_free(&c.memory);
    free(c.numbers.at);
    return status;
}
