#include "kmer/quant/pseudoalign.h"

#include "base/error.h"

#include <stdlib.h>

enum { SEARCH_COST = 4 }; /* of finding a transcript, against scanning past one */

/* A stretch of low complexity may be in thousands of transcripts. Such a wide step is searched, not scanned, for those
 * of the fragment's narrowest. */
typedef struct {
    const swathe_transcripts *transcripts;
    sw_pseudoaligner *aligner;
    const sw_visit *narrowest, *narrowest_end;
    uint32_t wide; /* a step with more visits is */
} fragment;

static inline uint32_t width_of(const sw_step *step) { return step->visits_end - step->visits; }

/* The transcript's visit, or else some other. */
static inline const sw_visit *visit_of(const swathe_transcripts *t, const sw_step *step, uint32_t transcript) {
    const sw_visit *visit = t->visits + step->visits;
    for (uint32_t count = width_of(step); count > 1; count -= count / 2)
        visit += visit[count / 2].transcript <= transcript ? count / 2 : 0;
    return visit;
}

static inline unsigned kinds_allowed(const sw_step *step, swathe_strandedness strand, int mate) {
    if (strand == SWATHE_UNSTRANDED) return SW_VISIT_FORWARD | SW_VISIT_REVERSE;
    return ((strand == SWATHE_STRAND_REVERSE) ^ mate) == step->reverse ? SW_VISIT_FORWARD : SW_VISIT_REVERSE;
}

static inline void scan(const fragment *f, const sw_step *step, unsigned kinds, bool is_first) {
    uint64_t *marks = f->aligner->marks;
    const uint64_t next = ++f->aligner->mark, least = is_first ? 0 : next - 1;
    const sw_visit *visit = f->transcripts->visits + step->visits;
    for (const sw_visit *end = visit + width_of(step); visit < end; visit++)
        marks[visit->transcript] =
            next & -(uint64_t)((marks[visit->transcript] >= least) & ((visit->kinds & kinds) != 0));
}

static void search(const fragment *f, const sw_step *step, unsigned kinds) {
    for (const sw_visit *own = f->narrowest; own < f->narrowest_end; own++) {
        uint64_t *mark = f->aligner->marks + own->transcript;
        if (*mark != f->aligner->mark) continue;
        const sw_visit *visit = visit_of(f->transcripts, step, own->transcript);
        if (visit->transcript != own->transcript || !(visit->kinds & kinds)) *mark = 0;
    }
}

/* Lists the transcripts that kept up, with the read's place in each. */
static inline void place(const fragment *f, const sw_read_trace *trace, int mate) {
    const swathe_transcripts *t = f->transcripts;
    sw_pseudoaligner *p = f->aligner;
    const sw_step step = p->traces.steps.at[trace->first];
    const bool is_wide = width_of(&step) > f->wide;
    const sw_visit *end = is_wide ? f->narrowest_end : t->visits + step.visits_end;
    sw_origin_guess *guess = p->guesses.at;
    const uint64_t *marks = p->marks, mark = p->mark;
    const uint32_t position = trace->position, at = trace->at, k = t->k;
    unsigned kinds = 0;
    for (const sw_visit *own = is_wide ? f->narrowest : t->visits + step.visits; own < end; own++) {
        const sw_visit visit = is_wide ? *visit_of(t, &step, own->transcript) : *own;
        const uint32_t turned = (visit.kinds & SW_VISIT_REVERSE) != 0, reverse = turned ^ step.reverse;
        const uint32_t offset = visit.shift + position - (-turned & 2 * position),
                       kept = marks[own->transcript] == mark;
        guess->transcript = own->transcript;
        guess->edges[mate] = offset - at + (-reverse & (2 * at + k));
        guess->reverse[mate] = reverse;
        kinds |= visit.kinds & -kept;
        guess += kept;
    }
    p->guesses.count = (size_t)(guess - p->guesses.at);
    p->doubtful |= (kinds & SW_VISIT_REPEATED) != 0;
}

bool sw_pseudoalign(const swathe_transcripts *t, sw_pseudoaligner *p, size_t first, int count,
                    swathe_strandedness strand) {
    const sw_read_trace *traces = p->traces.reads + first;
    const sw_step *steps = p->traces.steps.at;
    p->placed[0] = traces[0].first != SW_NONE, p->placed[1] = count == 2 && traces[1].first != SW_NONE;
    p->guesses.count = p->least_width = p->doubtful = 0;
    if (!p->placed[0] && !p->placed[1]) return true;
    const int leader = !p->placed[0] || (p->placed[1] && traces[1].least_width < traces[0].least_width);
    const sw_step *narrowest = steps + traces[leader].narrowest;
    const fragment f = {t, p, t->visits + narrowest->visits, t->visits + narrowest->visits_end,
                        SEARCH_COST * (width_of(narrowest) + 2)};
    p->least_width = width_of(narrowest);
    if (!p->marks && !(p->marks = calloc(t->lengths.count, sizeof *p->marks))) return false;
    if (!sw_reserve(&p->guesses, width_of(narrowest) + 1)) return false;
    scan(&f, narrowest, kinds_allowed(narrowest, strand, leader), true);
    for (int mate = 0; mate < count; mate++)
        for (uint32_t at = traces[mate].first; at != SW_NONE; at = steps[at].next) {
            const sw_step *step = steps + at;
            if (width_of(step) > f.wide) search(&f, step, kinds_allowed(step, strand, mate));
            else if (step != narrowest) scan(&f, step, kinds_allowed(step, strand, mate), false);
        }
    for (int mate = 0; mate < count; mate++)
        if (p->placed[mate]) place(&f, traces + mate, mate);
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
