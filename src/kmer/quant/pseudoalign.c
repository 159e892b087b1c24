/* Only a k-mer that does not go on along the unitig of the one before is looked up, yet every k-mer counts. */
#include "kmer/quant/pseudoalign.h"

#include "base/error.h"

#include <stdlib.h>

enum { BURST = 16 };
#define SPECIALISED static inline __attribute__((always_inline))

SPECIALISED void find_first_hits(const swathe_transcripts *t, const sw_dna *reads, size_t count, sw_kmer_hit *hits,
                                 unsigned k) {
    sw_lookup lookups[SW_FIRST_HITS];
    for (size_t i = 0; i < count; i++) lookups[i] = sw_lookup_begin(t, reads[i].bases, 0, k);
    for (size_t i = 0; i < count; i++) {
        const uint32_t likely = *lookups[i].search.slot & t->positions.number_mask;
        __builtin_prefetch(t->bases.at + likely / 4);
        __builtin_prefetch(t->cuts + likely / 32);
    }
    for (size_t i = 0; i < count; i++) {
        hits[i] = sw_lookup_end(t, lookups + i, k);
        if (hits[i].position != SW_NONE) __builtin_prefetch(sw_stretch_at(t, hits[i].position));
    }
    for (size_t i = 0; i < count; i++)
        if (hits[i].position != SW_NONE) __builtin_prefetch(t->visits + sw_stretch_at(t, hits[i].position)->visits);
}

void sw_find_first_hits(const swathe_transcripts *t, const sw_dna *reads, size_t count, sw_kmer_hit *hits) {
    if (t->k == SWATHE_USUAL_K) find_first_hits(t, reads, count, hits, SWATHE_USUAL_K);
    else find_first_hits(t, reads, count, hits, t->k);
}

/* Moves *at to the next k-mer before `end` that the graph has. After an error many are absent, so they go in bursts. */
SPECIALISED sw_kmer_hit seek(const swathe_transcripts *t, const uint8_t *bases, uint32_t *at, uint32_t end,
                             unsigned k) {
    sw_lookup lookups[BURST];
    for (uint32_t burst = 1; *at < end; burst = BURST) {
        const uint32_t count = SW_MIN(burst, end - *at);
        for (uint32_t i = 0; i < count; i++) lookups[i] = sw_lookup_begin(t, bases, *at + i, k);
        for (uint32_t i = 0; i < count; i++, ++*at) {
            const sw_kmer_hit hit = sw_lookup_end(t, lookups + i, k);
            if (hit.position != SW_NONE) return hit;
        }
    }
    return (sw_kmer_hit){SW_NONE, false};
}

typedef struct {
    const swathe_transcripts *transcripts;
    sw_pseudoalignment *out;
    int mate;
    unsigned kinds[2]; /* the visits that the library allows, for a hit on either strand */
} narrowing;

static inline void place(const narrowing *n, sw_origin_guess *guess, sw_visit visit, sw_kmer_hit hit, uint32_t at) {
    const bool turned = visit.kinds & SW_VISIT_REVERSE, reverse = turned != hit.reverse;
    const uint32_t offset = turned ? visit.shift - hit.position : visit.shift + hit.position;
    guess->edges[n->mate] = reverse ? offset + n->transcripts->k + at : offset - at;
    guess->reverse[n->mate] = reverse;
    n->out->doubtful |= (visit.kinds & SW_VISIT_REPEATED) != 0;
}

/* Keeps the guesses that pass through a stretch. The hit's own stretch must come first. */
static inline bool narrow(const narrowing *n, const sw_stretch *stretch, sw_kmer_hit hit, uint32_t at) {
    sw_pseudoalignment *out = n->out;
    const sw_visit *visit = n->transcripts->visits + stretch->visits, *end = n->transcripts->visits + stretch[1].visits;
    const unsigned kinds = n->kinds[hit.reverse];
    size_t kept = 0;
    if (!out->placed[0] && !out->placed[1]) {
        if (!sw_reserve(&out->guesses, end - visit)) return false;
        for (; visit < end; kept += (visit++->kinds & kinds) != 0) {
            out->guesses.at[kept].transcript = visit->transcript;
            place(n, out->guesses.at + kept, *visit, hit, at);
        }
    } else {
        const bool is_placed = out->placed[n->mate];
        sw_origin_guess *guesses = out->guesses.at;
        for (const sw_origin_guess *guess = guesses, *last = guesses + out->guesses.count;
             guess < last && visit < end;) {
            const uint32_t own = guess->transcript, other = visit->transcript;
            guesses[kept] = *guess;
            if (!is_placed && own == other) place(n, guesses + kept, *visit, hit, at);
            kept += (own == other) & ((visit->kinds & kinds) != 0);
            guess += own <= other, visit += other <= own;
        }
    }
    out->guesses.count = kept;
    return out->placed[n->mate] = true;
}

/* Follows a hit along its unitig, and returns how many k-mers that settles; 0 when out of memory. */
static inline uint32_t follow(const narrowing *n, const uint8_t *bases, sw_kmer_hit hit, uint32_t at, uint32_t end) {
    const swathe_transcripts *t = n->transcripts;
    const uint32_t agreeing = sw_hit_extent(t, hit, bases, at, end - at);
    for (const sw_stretch *stretch = sw_stretch_at(t, hit.position);;) {
        if (!narrow(n, stretch, hit, at)) return 0;
        const uint32_t reach = hit.reverse ? hit.position - stretch->first + 1 : stretch[1].first - hit.position;
        if (reach >= agreeing) return agreeing;
        stretch += hit.reverse ? -1 : 1;
        if (stretch->visits == stretch[1].visits) return reach;
    }
}

SPECIALISED bool take_read(const narrowing *n, const sw_dna *read, sw_kmer_hit first_hit, unsigned k) {
    for (sw_run run = {0}; sw_dna_next_run(read, k, &run);)
        for (uint32_t at = run.begin, end = run.end - k + 1, settled; at < end; at += settled) {
            sw_kmer_hit hit = first_hit;
            if (at || hit.position == SW_NONE) {
                at += !at;
                hit = seek(n->transcripts, read->bases, &at, end, k);
            }
            if (hit.position == SW_NONE) break;
            if (!(settled = follow(n, read->bases, hit, at, end))) return false;
            if (!n->out->guesses.count) return true;
        }
    return true;
}

bool sw_pseudoalign(const swathe_transcripts *t, const sw_dna *reads, const sw_kmer_hit *first_hits, int count,
                    swathe_strandedness strand, sw_pseudoalignment *out) {
    out->guesses.count = out->placed[0] = out->placed[1] = out->doubtful = 0;
    for (int mate = 0; mate < count && (out->guesses.count || !out->placed[0]); mate++) {
        const unsigned both = SW_VISIT_FORWARD | SW_VISIT_REVERSE;
        const unsigned wanted = (strand == SWATHE_STRAND_REVERSE) == mate ? SW_VISIT_FORWARD : SW_VISIT_REVERSE;
        const narrowing n = {t, out, mate, {strand ? wanted : both, strand ? both ^ wanted : both}};
        if (!(t->k == SWATHE_USUAL_K ? take_read(&n, reads + mate, first_hits[mate], SWATHE_USUAL_K)
                                     : take_read(&n, reads + mate, first_hits[mate], t->k)))
            return false;
    }
    return true;
}

swathe_status swathe_pseudoalign(const swathe_transcripts *t, const swathe_sequence *reads, int read_count,
                                 swathe_strandedness strand, uint32_t *found, uint32_t *found_count,
                                 swathe_error *err) {
    *found_count = 0;
    if (read_count < 1 || read_count > 2) return sw_fail(err, SWATHE_ERR_ARGUMENT, "a fragment has one read or two");
    sw_arena memory = {0};
    sw_dna packed[2];
    sw_kmer_hit hits[2];
    sw_pseudoalignment result = {0};
    swathe_status status = SWATHE_OK;
    for (int i = 0; i < read_count && status == SWATHE_OK; i++)
        status = sw_dna_pack_foreign(t->kernels, &memory, reads[i].letters, reads[i].length, packed + i, err);
    if (status == SWATHE_OK) sw_find_first_hits(t, packed, (size_t)read_count, hits);
    if (status == SWATHE_OK && !sw_pseudoalign(t, packed, hits, read_count, strand, &result))
        status = sw_fail_memory(err);
    for (size_t i = 0; status == SWATHE_OK && i < result.guesses.count; i++)
        found[(*found_count)++] = result.guesses.at[i].transcript;
    free(result.guesses.at);
    sw_arena_free(&memory);
    return status;
}
