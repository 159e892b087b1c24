#include "map/record.h"

#include "base/digits.h"
#include "map/compare.h"
#include "map/extend.h"
#include "map/pair.h"
#include "map/quality.h"
#include "map/select.h"

enum { SURE_MAPQ = 30 };

bool sw_queue_written(swathe_mapper *mapper, sw_template *t) {
    for (uint8_t mate = 0; mate < t->count; mate++) {
        const sw_read *read = t->reads + mate;
        int32_t pieces[SW_MOST_PIECES], runner_up;
        for (size_t i = 0, count = sw_select_pieces(&mapper->setup, read, pieces); i < count; i++) {
            if (!read->places[pieces[i]].extended && !sw_queue_extension(mapper, (sw_place_ref){t, pieces[i], mate}))
                return false;
            if (read->place_count == 1) break;
            if (!sw_select_alternatives(mapper, read, pieces[i], &runner_up)) return false;
            for (const int32_t *other = mapper->order.at; other < mapper->order.at + mapper->order.count; other++)
                if (read->places[*other].hope < read->places[*other].cost && !read->places[*other].extended &&
                    !sw_queue_extension(mapper, (sw_place_ref){t, *other, mate}))
                    return false;
        }
    }
    return true;
}

/* Writes MD, counts the edits, and returns the end of the text. */
static char *describe_edits(swathe_mapper *mapper, const sw_read *read, const sw_place *place, char *md,
                            uint32_t *edits) {
    const sw_reference *reference = mapper->setup.reference;
    int32_t matched = 0;
    sw_run run = sw_first_run(place);
    for (uint32_t gap = 1;; gap += 2) {
        const size_t count = place->loss ? sw_list_differences(mapper, read, place->reverse, run) : 0;
        int32_t from = run.begin;
        for (size_t i = 0; i < count; i++) {
            const int32_t offset = sw_difference_offset(mapper->differences.at[i]);
            md = sw_put_number(md, (uint64_t)(matched + offset - from));
            *md++ = sw_letter_at(reference, (uint64_t)(run.diagonal + offset));
            matched = 0;
            from = offset + 1;
        }
        matched += run.end - from;
        *edits += (uint32_t)count;
        if (gap >= place->cigar_length) return sw_put_number(md, (uint64_t)matched);
        const sw_run next = sw_next_run(place, run, gap);
        *edits += swathe_cigar_length(place->cigar[gap]);
        if (next.diagonal > run.diagonal) {
            md = sw_put_number(md, (uint64_t)matched);
            *md++ = '^';
            for (int64_t at = run.diagonal; at < next.diagonal; at++)
                *md++ = sw_letter_at(reference, (uint64_t)(at + run.end));
            matched = 0;
        }
        run = next;
    }
}

/* An edit takes at most two bytes besides the digits of the matches before it, which are no more than those. */
static size_t longest_md(const sw_place *place) {
    size_t length = 2 * (size_t)(place->end - place->begin) + 8;
    for (uint32_t gap = 1; gap < place->cigar_length; gap += 2) length += swathe_cigar_length(place->cigar[gap]) + 2;
    return length;
}

static bool describe(swathe_mapper *mapper, const sw_read *read, const sw_place *place, swathe_placement *out) {
    const size_t inner = SW_MAX(place->cigar_length, 1), cigar_bytes = (inner + 2) * sizeof(uint32_t);
    const size_t room = cigar_bytes + longest_md(place);
    uint32_t *cigar = sw_arena_take(&mapper->result_memory, room), length = 0;
    if (!cigar) return false;
    const uint32_t left = (uint32_t)(place->begin + (place->reverse ? read->trimmed : 0));
    const uint32_t right = (uint32_t)(read->length - place->end + (place->reverse ? 0 : read->trimmed));
    if (left) cigar[length++] = swathe_cigar_make(SWATHE_CIGAR_SOFT_CLIP, left);
    if (place->cigar_length) memcpy(cigar + length, place->cigar, inner * sizeof *cigar);
    else cigar[length] = swathe_cigar_make(SWATHE_CIGAR_MATCH, (uint32_t)(place->end - place->begin));
    length += (uint32_t)inner;
    if (right) cigar[length++] = swathe_cigar_make(SWATHE_CIGAR_SOFT_CLIP, right);
    const uint64_t to_contig = place->segment->offset - place->segment->begin;
    char *md = (char *)(cigar + length);
    *out = (swathe_placement){.contig = place->segment->contig,
                              .begin = (uint64_t)(place->diagonal + place->begin) + to_contig,
                              .end = (uint64_t)(place->last_diagonal + place->end) + to_contig,
                              .cigar = cigar,
                              .md = md,
                              .cigar_length = length,
                              .score = place->score,
                              .reverse = place->reverse};
    char *end = describe_edits(mapper, read, place, md, &out->edits);
    *end = '\0';
    out->md_length = (uint32_t)(end - md);
    sw_arena_shrink(&mapper->result_memory, cigar, (size_t)(end + 1 - (char *)cigar));
    return true;
}

static bool add_alternatives(swathe_mapper *mapper, const sw_read *read, int32_t piece, swathe_placement *out) {
    if (!sw_select_alternatives(mapper, read, piece, &out->runner_up)) return false;
    swathe_placement *others = sw_arena_take(&mapper->result_memory, mapper->order.count * sizeof *others);
    if (!others) return false;
    for (size_t i = 0; i < mapper->order.count; i++)
        if (!describe(mapper, read, read->places + mapper->order.at[i], others + i)) return false;
    out->alternatives = others;
    out->alternative_count = (uint32_t)mapper->order.count;
    return true;
}

/* Which piece is primary: the chosen one, unless it is a guess and another is not, or the user wants the 5' one. */
static size_t primary_of(const sw_setup *setup, const sw_read *read, const int32_t *pieces, const int *mapqs,
                         size_t count) {
    size_t primary = 0;
    for (size_t i = 1; i < count; i++) {
        const sw_place *piece = read->places + pieces[i], *lead = read->places + pieces[primary];
        if (setup->options.five_prime_primary
                ? sw_read_begin(read, piece) < sw_read_begin(read, lead)
                : piece->score >= lead->score && mapqs[i] > mapqs[primary] && mapqs[primary] < SURE_MAPQ)
            primary = i;
    }
    return primary;
}

/* Sets *primary to the place that comes first. */
static bool record_read(swathe_mapper *mapper, const sw_read *read, int chosen_mapq, swathe_mapping *mapping,
                        const sw_place **primary) {
    const swathe_map_options *options = &mapper->setup.options;
    int32_t pieces[SW_MOST_PIECES];
    int mapqs[SW_MOST_PIECES];
    const size_t count = sw_select_pieces(&mapper->setup, read, pieces);
    *mapping = (swathe_mapping){.letters = read->letters, .piece_count = (uint32_t)count};
    if (!count) return true;
    swathe_placement *out = sw_arena_take(&mapper->result_memory, count * sizeof *out);
    if (!out) return false;
    mapping->pieces = out;
    mapqs[0] = chosen_mapq;
    for (size_t i = 1; i < count; i++)
        mapqs[i] = read->places[pieces[i]].wraps && read->places[pieces[0]].wraps
                       ? chosen_mapq
                       : sw_piece_mapq(mapper, read, read->places + pieces[i]);
    const size_t first = primary_of(&mapper->setup, read, pieces, mapqs, count);
    const int cap = options->keep_piece_mapq || options->five_prime_primary ? SW_MOST_MAPQ : mapqs[first];
    *primary = read->places + pieces[first];
    for (size_t i = 0; i < count; i++) {
        swathe_placement *own = out + (i == first ? 0 : i + (i < first));
        if (!describe(mapper, read, read->places + pieces[i], own)) return false;
        if (read->place_count > 1 && !add_alternatives(mapper, read, pieces[i], own)) return false;
        own->mapq = (uint8_t)SW_MIN(mapqs[i], cap);
    }
    return true;
}

static bool are_proper(const sw_setup *setup, const sw_template *t, const sw_place *const *primaries,
                       const swathe_mapping *mappings) {
    int64_t distance;
    if (setup->options.no_pairing || !sw_distance_between(setup, t, primaries[0], primaries[1], &distance) ||
        !sw_is_proper(&setup->insert, distance))
        return false;
    /* Clipped 5' ends can leave the aligned parts of an inward pair facing outward, which other tools call improper. */
    const bool first_is_reverse = primaries[0]->reverse;
    return distance <= 0 || sw_contig_is(setup, primaries[0]->segment->contig, SWATHE_CONTIG_CIRCULAR) ||
           mappings[first_is_reverse].pieces->begin < mappings[!first_is_reverse].pieces->end;
}

bool sw_record_template(swathe_mapper *mapper, sw_template *t, swathe_mapping *mappings) {
    const sw_setup *setup = &mapper->setup;
    int mapqs[2] = {0, 0};
    const sw_place *primaries[2] = {NULL, NULL};
    for (int mate = 0; mate < t->count; mate++)
        if (t->reads[mate].chosen >= 0) mapqs[mate] = sw_chosen_mapq(setup, t, t->reads + mate);
    for (int mate = 0; mate < t->count; mate++) {
        const sw_read *read = t->reads + mate;
        /* A mate that only its anchor vouches for is no more certain than that. */
        bool leans = t->paired && read->places[read->chosen].rescued && read->margin < mapqs[mate];
        int mapq = leans ? SW_MIN(mapqs[mate], SW_MAX(mapqs[!mate], read->margin)) : mapqs[mate];
        if (!record_read(mapper, read, mapq, mappings + mate, primaries + mate)) return false;
    }
    if (primaries[0] && primaries[1])
        mappings[0].proper = mappings[1].proper = are_proper(setup, t, primaries, mappings);
    return true;
}
