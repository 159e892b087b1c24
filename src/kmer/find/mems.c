/* Maximal exact matches. Seeds stand close enough that every long enough match holds one whole; each of their hits is
 * extended both ways, and kept if its seed is the first in it. */
#include "kmer/find/finder.h"

#include <stdlib.h>

enum { LEAST_CROWD = 256, BASES_PER_MISS = 512 };

/* A seed of at least two thirds of the match has fewer hits in repeats than the shortest rare one would. */
static uint32_t seed_length(const sw_finder *f) {
    const uint32_t least = (uint32_t)f->options.min_length;
    return SW_MIN(least, SW_MAX(f->prober.telling_length + 1, least - least / 3));
}

static uint32_t seed_spacing(const sw_finder *f) { return (uint32_t)f->options.min_length - seed_length(f) + 1; }

static int compare_matches(const void *first, const void *second) {
    const swathe_occurrence *a = first, *b = second;
    if (a->query_begin != b->query_begin) return a->query_begin < b->query_begin ? -1 : 1;
    if (a->contig != b->contig) return a->contig < b->contig ? -1 : 1;
    if (a->begin != b->begin) return a->begin < b->begin ? -1 : 1;
    return a->reverse != b->reverse ? a->reverse - b->reverse : (a->end > b->end) - (a->end < b->end);
}

/* A place at the edge of a clear stretch may have come twice. */
static bool tell_matches(sw_finder *f) {
    swathe_occurrence *matches = f->occurrences.at;
    const size_t count = f->occurrences.count;
    f->occurrences.count = 0;
    if (count > 1) qsort(matches, count, sizeof *matches, compare_matches);
    size_t kept = 1;
    for (size_t i = 1; i < count; i++)
        if (compare_matches(matches + i, matches + kept - 1)) matches[kept++] = matches[i];
    return !count || sw_finder_tell(f, matches, kept);
}

/* How many of the `most` letters from a boundary, in one direction, come before an ambiguous one. */
static uint64_t known_letters(const sw_dna *query, uint32_t from, bool backward, uint64_t most) {
    uint64_t count = query->unknown ? 0 : most;
    while (!backward && count + SW_WORD_BASES <= most && !sw_bases_at(query->unknown, (int64_t)(from + count)))
        count += SW_WORD_BASES;
    while (count < most && !sw_base_at(query->unknown, backward ? from - 1 - count : from + count)) count++;
    return count;
}

static bool extend(sw_finder *f, const sw_candidate *c) {
    const sw_reference *reference = &f->prober.index->reference;
    const sw_dna *query = f->queries + c->probe.query;
    const uint32_t begin = c->probe.begin, spacing = seed_spacing(f);
    const sw_cursor own = {query->bases, begin, false}, place = c->place;
    const uint64_t at = (uint64_t)place.at, first = at - place.reverse;
    if (first >= reference->length) return true;
    const sw_clear_stretch clear = sw_clear_stretch_at(reference, first);
    if (clear.end <= first) return true;
    const uint64_t behind = place.reverse ? clear.end - at : at - clear.begin, ahead = clear.end - clear.begin - behind;
    uint64_t left = SW_MIN(SW_MIN(begin, spacing), behind);
    left = known_letters(query, begin, true, sw_cursors_agree(sw_cursor_turned(own), sw_cursor_turned(place), left));
    if (left == spacing) return true;
    const uint64_t right =
        known_letters(query, begin, false, sw_cursors_agree(own, place, SW_MIN(query->length - begin, ahead)));
    f->prober.effort += right / BASES_PER_MISS;
    if (left + right < (uint64_t)f->options.min_length) return true;
    swathe_occurrence match =
        sw_occurrence_at(reference, at - (place.reverse ? right : left), left + right, place.reverse);
    match.query_begin = begin - (uint32_t)left;
    return sw_push(&f->occurrences, match);
}

static bool visit(void *context, const sw_candidate *candidates, size_t count) {
    sw_finder *f = context;
    for (size_t i = 0; i < count; i++) __builtin_prefetch(candidates[i].place.bases + candidates[i].place.at / 4);
    for (const sw_candidate *c = candidates; c < candidates + count; c++) {
        if ((c->probe.query != f->current.query || c->probe.begin != f->current.begin) && !tell_matches(f))
            return false;
        f->current = c->probe;
        if (!extend(f, c)) return false;
    }
    return true;
}

/* In a tandem repeat, nearly all of a seed's hits go on from the seed before, and the index can tell which. It does not
 * know of joins and ambiguous letters, though, so the places just after those are all tried. */
static bool skip_continued(void *context, sw_probe probe, sw_row_range *skipped) {
    sw_finder *f = context;
    const sw_reference *reference = &f->prober.index->reference;
    const sw_dna *query = f->queries + probe.query;
    const uint32_t length = seed_length(f), spacing = seed_spacing(f);
    if (probe.begin < spacing || known_letters(query, probe.begin, true, spacing) < spacing) return true;
    const sw_row_range rows = sw_rows_of(&f->prober, query->bases, probe.begin - spacing, probe.begin + length);
    if (rows.high - rows.low <= f->prober.crowd) return true;
    *skipped = rows, f->prober.effort += f->prober.crowd;
    for (uint64_t at = 0, end; at < reference->length; at = SW_MAX(end, at + 1)) {
        end = sw_clear_stretch_at(reference, at).end;
        for (uint64_t in = 0; in < spacing && at + in + length <= end; in++) {
            const sw_candidate edges[] = {{probe, 0, {reference->bases, (int64_t)(at + in), false}},
                                          {probe, 0, {reference->bases, (int64_t)(end - in), true}}};
            if (!visit(f, edges, SW_COUNT_OF(edges))) return false;
        }
    }
    return true;
}

bool sw_seek_mems(sw_finder *f, size_t count) {
    const uint32_t length = seed_length(f), spacing = seed_spacing(f);
    const sw_reference *reference = &f->prober.index->reference;
    f->prober.visit = visit, f->prober.thin_out = skip_continued;
    f->prober.crowd = SW_MAX((reference->segment_count + reference->ambiguity_count) * spacing, LEAST_CROWD);
    for (size_t query = 0; query < count; query++)
        for (sw_clean_run run = {0}; sw_dna_next_run(f->queries + query, (uint32_t)f->options.min_length, &run);)
            for (uint32_t begin = run.begin + spacing - 1; begin + length <= run.end; begin += spacing)
                if (!sw_probe_piece(&f->prober, (sw_probe){query, begin}, f->queries[query].bases, length))
                    return false;
    return sw_probes_flush(&f->prober) && tell_matches(f);
}
