/* Every occurrence of whole patterns. With k mismatches a pattern is cut into pieces whose allowances, each plus one,
 * add up to k + 1, so that every occurrence keeps within the allowance of some piece. Each such spelling of each piece
 * is looked up, and the pattern is compared at its hits. */
#include "index/sort.h"
#include "kmer/find/finder.h"

#include <math.h>
#include <stdlib.h>

enum { TOLD_AT_A_TIME = 256, LONGEST_SORT_KEY = 33, SHORT_PATTERN = 16 };

typedef struct {
    uint32_t begin, length, allowance;
} piece;

static piece piece_of(uint32_t length, uint32_t mismatches, uint32_t pieces, uint32_t number) {
    const uint32_t size = length / pieces, longer = length % pieces;
    piece p = {number * size + SW_MIN(number, longer), size + (number < longer),
               (mismatches + 1) / pieces - 1 + (number < (mismatches + 1) % pieces)};
    if (p.allowance) p.length = SW_MIN(p.length, SW_WORD_BASES);
    return p;
}

/* Fewer pieces have more spellings, and more pieces have more chance hits. Costs are in cache misses. */
static uint32_t cheapest_cut(const sw_fm *fm, uint32_t length, uint32_t mismatches) {
    const double search_cost = 3, hit_cost = 1 + (1 << fm->sample_shift);
    uint32_t best = 1;
    double least = INFINITY;
    for (uint32_t pieces = 1; pieces <= SW_MIN(mismatches + 1, length); pieces++) {
        double cost = 0;
        for (uint32_t i = 0; i < pieces; i++) {
            const piece p = piece_of(length, mismatches, pieces, i);
            const double each = search_cost + hit_cost * ldexp((double)fm->rows, -2 * (int)SW_MIN(p.length, 64));
            double spellings = 1;
            for (uint32_t changed = 0; changed <= SW_MIN(p.allowance, p.length); changed++) {
                cost += spellings * each;
                spellings *= 3.0 * (p.length - changed) / (changed + 1);
            }
        }
        if (cost < least) least = cost, best = pieces;
    }
    return best;
}

static bool probe_spellings(sw_prober *prober, sw_probe probe, uint64_t word, uint32_t length, uint32_t from,
                            uint32_t allowance) {
    if (!sw_probe_word(prober, probe, word, length)) return false;
    for (uint32_t at = from; allowance && at < length; at++)
        for (uint64_t change = 1; change < 4; change++)
            if (!probe_spellings(prober, probe, word ^ change << 2 * at, length, at + 1, allowance - 1)) return false;
    return true;
}

/* Of positions, and one for the strand. */
static unsigned key_bits(const sw_finder *f) { return f->prober.index->fm.samples.bits; }

/* Several pieces may have found the same place. */
static bool sort_hits(sw_finder *f) {
    const size_t count = f->hits.count;
    if (count < 2) return true;
    if (!sw_reserve(&f->hits, 2 * count)) return false;
    uint64_t *hits = f->hits.at;
    if (key_bits(f) <= LONGEST_SORT_KEY) sw_sort_by_key(hits, count, key_bits(f), hits + count);
    else qsort(hits, count, sizeof *hits, sw_compare_words);
    size_t kept = 1;
    for (size_t i = 1; i < count; i++)
        if (hits[i] != hits[kept - 1]) hits[kept++] = hits[i];
    f->hit_count = f->hits.count = kept;
    return true;
}

static bool tell_hits(sw_finder *f) {
    const uint32_t length = f->queries[f->current.query].length;
    swathe_occurrence told[TOLD_AT_A_TIME];
    for (size_t first = 0; first < f->hits.count; first += TOLD_AT_A_TIME) {
        const size_t count = SW_MIN(f->hits.count - first, TOLD_AT_A_TIME);
        for (size_t i = 0; i < count; i++) {
            const uint64_t hit = f->hits.at[first + i], key = hit >> (64 - key_bits(f));
            told[i] = sw_occurrence_at(&f->prober.index->reference, key >> 1, length, key & 1);
            told[i].mismatches = (uint8_t)hit;
        }
        if (!sw_finder_tell(f, told, count)) return false;
    }
    return true;
}

static bool is_crowded(const sw_finder *f) { return f->options.max_hits && f->hit_count > (size_t)f->options.max_hits; }

/* Reports the patterns before `query`. */
static bool move_on_to(sw_finder *f, size_t query) {
    for (; f->current.query < query; f->current.query++) {
        if ((f->options.mismatches || !is_crowded(f)) && !sort_hits(f)) return false;
        if (is_crowded(f)) f->crowded++;
        else if (!(f->options.mode == SWATHE_FIND_COUNT ? sw_finder_tell(f, NULL, f->hit_count) : tell_hits(f)))
            return false;
        f->hit_count = f->hits.count = 0;
    }
    return true;
}

/* Stops counting once past `most`. */
static inline uint32_t count_mismatches(const sw_dna *pattern, sw_cursor place, uint32_t most) {
    uint32_t count = 0;
    for (uint32_t at = 0; at < pattern->length; at += SW_WORD_BASES) {
        uint64_t differing = sw_differing_bases(sw_bases_at(pattern->bases, at), sw_cursor_word(place, at));
        if (pattern->unknown) differing |= sw_bases_at(pattern->unknown, at);
        for (differing &= sw_first_bases(pattern->length - at); differing; differing &= differing - 1)
            if (++count > most) return count;
    }
    return count;
}

static bool visit(void *context, const sw_candidate *candidates, size_t count) {
    sw_finder *f = context;
    const sw_reference *reference = &f->prober.index->reference;
    const uint32_t most = (uint32_t)f->options.mismatches;
    const bool keeps_hits = most || f->options.mode == SWATHE_FIND_LOCATE;
    for (const sw_candidate *c = candidates; c < candidates + count; c++)
        if (most || c->matched < f->queries[c->probe.query].length)
            __builtin_prefetch(reference->bases + c->place.at / 4);
    for (const sw_candidate *c = candidates; c < candidates + count; c++) {
        const sw_dna *pattern = f->queries + c->probe.query;
        const sw_cursor place = sw_cursor_moved(c->place, -(int64_t)c->probe.begin);
        const int64_t begin = place.at - (place.reverse ? pattern->length : 0);
        const uint64_t end = (uint64_t)begin + pattern->length;
        if (begin < 0 || end > reference->length) continue;
        const uint32_t mismatches = most || c->matched < pattern->length ? count_mismatches(pattern, place, most) : 0;
        if (mismatches > most || sw_clear_stretch_at(reference, (uint64_t)begin).end < end) continue;
        if (c->probe.query != f->current.query && !move_on_to(f, c->probe.query)) return false;
        f->hit_count++;
        if (keeps_hits && !sw_push(&f->hits, (2 * (uint64_t)begin + place.reverse) << (64 - key_bits(f)) | mismatches))
            return false;
    }
    if (!most && is_crowded(f)) f->prober.abandoned = f->current.query;
    return true;
}

/* Whether a pattern should have more rows than there are places that are not to be counted. */
static bool is_common(const swathe_index *index, uint32_t length) {
    const sw_reference *r = &index->reference;
    return length <= SHORT_PATTERN && r->length >= SHORT_PATTERN &&
           index->fm.rows >> 2 * length > (r->segment_count + r->ambiguity_count) * length;
}

/* Counts without locating: the rows, less the matches across joins and ambiguous letters. */
static uint64_t count_common(const sw_prober *prober, const sw_dna *pattern) {
    const sw_reference *reference = &prober->index->reference;
    const int64_t length = pattern->length, total = (int64_t)reference->length;
    const sw_row_range rows = sw_rows_of(prober, pattern->bases, 0, pattern->length);
    uint64_t count = rows.high - rows.low;
    if (!count) return 0;
    for (int64_t at = 0; at + length <= total; at++) {
        const int64_t clear = (int64_t)sw_clear_stretch_at(reference, (uint64_t)at).end;
        if (at + length <= clear) at = clear - length;
        else
            count -= !count_mismatches(pattern, (sw_cursor){reference->bases, at, false}, 0) +
                     !count_mismatches(pattern, (sw_cursor){reference->bases, at + length, true}, 0);
    }
    const uint64_t strands_join[3] = {(uint32_t)sw_bases_at(reference->bases, total - SHORT_PATTERN) |
                                      sw_cursor_word((sw_cursor){reference->bases, total, true}, 0) << 32};
    for (int64_t at = SHORT_PATTERN - length + 1; at < SHORT_PATTERN; at++)
        count -= !count_mismatches(pattern, (sw_cursor){(const uint8_t *)strands_join, at, false}, 0);
    return count;
}

static bool seek_exactly(sw_finder *f, size_t query) {
    const sw_dna *pattern = f->queries + query;
    if (!sw_dna_next_run(pattern, pattern->length, &(sw_clean_run){0})) return true;
    if (f->options.mode != SWATHE_FIND_COUNT || !is_common(f->prober.index, pattern->length))
        return sw_probe_piece(&f->prober, (sw_probe){query, 0}, pattern->bases, pattern->length);
    if (!sw_probes_flush(&f->prober) || !move_on_to(f, query)) return false;
    f->hit_count = count_common(&f->prober, pattern);
    return true;
}

static bool seek_in_pieces(sw_finder *f, size_t query, uint32_t pieces) {
    const sw_dna *pattern = f->queries + query;
    for (uint32_t i = 0; i < pieces; i++) {
        const piece p = piece_of(pattern->length, (uint32_t)f->options.mismatches, pieces, i);
        const sw_probe probe = {query, p.begin};
        if (!(p.allowance
                  ? probe_spellings(&f->prober, probe, sw_bases_at(pattern->bases, p.begin), p.length, 0, p.allowance)
                  : sw_probe_piece(&f->prober, probe, pattern->bases, p.length)))
            return false;
    }
    return true;
}

bool sw_seek_patterns(sw_finder *f, size_t count) {
    const uint32_t mismatches = (uint32_t)f->options.mismatches;
    uint32_t cut_length = 0, pieces = 0;
    f->prober.visit = visit;
    for (size_t query = 0; query < count; query++) {
        const uint32_t length = f->queries[query].length;
        if (!length) continue;
        if (mismatches && length != cut_length)
            cut_length = length, pieces = cheapest_cut(&f->prober.index->fm, length, mismatches);
        if (!(mismatches ? seek_in_pieces(f, query, pieces) : seek_exactly(f, query))) return false;
    }
    return sw_probes_flush(&f->prober) && move_on_to(f, count);
}
