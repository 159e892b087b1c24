#include "map/extend.h"

#include "map/bands.h"
#include "map/compare.h"

enum { MOST_ROUNDS = 8 };

bool sw_queue_extension(swathe_mapper *mapper, sw_place_ref at) {
    sw_read *read = at.owner->reads + at.mate;
    sw_place *place = read->places + at.place;
    sw_extension band = {.at = at};
    place->extended = true;
    read->extensions++;
    place->hope = place->cost;
    at.owner->changed = true;
    return sw_plan_band(mapper, read, place, &band) && sw_push(&mapper->extensions, band);
}

/* Spreads packed bases to a byte each, XORed with `flip`. Writes up to 7 more than `count`. */
static void unpack(const uint8_t *bases, int64_t from, size_t count, uint64_t flip, uint8_t *codes) {
    for (size_t at = 0; at < count; at += SW_WORD_BASES) {
        uint64_t word = sw_bases_at(bases, from + (int64_t)at) ^ flip;
        for (size_t part = at; part < SW_MIN(at + SW_WORD_BASES, count); part += 8, word >>= 16) {
            uint64_t spread = ((word & 0xff) | (word & 0xff00) << 24);
            spread = (spread | spread << 12) & 0x000f000f000f000f;
            spread = (spread | spread << 6) & 0x0303030303030303;
            memcpy(codes + part, &spread, sizeof spread);
        }
    }
}

static void write_query(const sw_read *read, bool reverse, uint8_t *codes) {
    unpack((const uint8_t *)read->bases[reverse], 0, (size_t)read->length, UINT64_MAX, codes);
    for (int32_t i = 0; read->ambiguous[0] && i < read->length; i++)
        if (sw_base_at((const uint8_t *)read->ambiguous[reverse], (uint64_t)i)) codes[i] = SW_BAND_AMBIGUOUS;
}

static void write_target(const sw_reference *reference, const sw_segment *segment, int64_t from, int64_t to,
                         uint8_t *codes) {
    const int64_t begin = SW_MAX(from, (int64_t)segment[0].begin), end = SW_MIN(to, (int64_t)segment[1].begin);
    unpack(reference->bases, begin, (size_t)(end - begin), 0, codes + (begin - from));
    if (begin > from) memset(codes, SW_BAND_OUTSIDE, (size_t)(begin - from));
    if (end < to) memset(codes + (end - from), SW_BAND_OUTSIDE, (size_t)(to - end));
    for (const sw_ambiguity *run = sw_ambiguity_after(reference, (uint64_t)begin); (int64_t)run->begin < end; run++)
        for (int64_t at = SW_MAX((int64_t)run->begin, begin); at < SW_MIN((int64_t)(run->begin + run->length), end);
             at++)
            codes[at - from] = SW_BAND_AMBIGUOUS;
}

static bool prepare_fit(swathe_mapper *mapper, const sw_extension *band, sw_fit *fit) {
    const sw_setup *setup = &mapper->setup;
    const sw_read *read = band->at.owner->reads + band->at.mate;
    const sw_place *place = read->places + band->at.place;
    const uint32_t length = (uint32_t)read->length, width = (uint32_t)(band->highest - band->lowest + 1);
    uint8_t *query = sw_arena_take(&mapper->codes, 2 * length + 2 * width + 8 + sw_fit_overread(length));
    if (!query) return false;
    uint8_t *target = query + length + 8;
    sw_arena_shrink(&mapper->codes, query, 2 * length + width + 16); /* the rest need only be readable */
    write_query(read, place->reverse, query);
    write_target(setup->reference, place->segment, band->lowest, band->lowest + length + width - 1, target);
    *fit = (sw_fit){query,
                    target,
                    length,
                    width,
                    (uint32_t)setup->options.clip[place->reverse],
                    (uint32_t)setup->options.clip[!place->reverse],
                    .loss_to_beat = (uint32_t)place->loss};
    return true;
}

static bool adopt_fit(swathe_mapper *mapper, const sw_extension *band, const sw_fit *fit) {
    sw_read *read = band->at.owner->reads + band->at.mate;
    sw_place *place = read->places + band->at.place;
    const sw_place before = *place;
    const int64_t diagonal = band->lowest + fit->target_begin - fit->query_begin;
    for (const sw_place *known = read->places; known < read->places + read->place_count; known++)
        if (known->diagonal == diagonal && known->reverse == place->reverse && known->segment == place->segment &&
            known->loss <= (int32_t)fit->loss)
            return true;
    place->diagonal = diagonal;
    place->cigar = NULL;
    place->cigar_length = 0;
    if (fit->cigar_length == 1) {
        sw_measure_diagonal(mapper, read, place, sw_survey_diagonal(&mapper->setup, read, place));
        if (place->end <= place->begin || place->loss >= before.loss)
            *place = before; /* the fit held nothing that matches */
    } else {
        uint32_t *cigar = sw_arena_take(&mapper->block_memory, fit->cigar_length * sizeof *cigar);
        if (!cigar) return false;
        place->cigar = memcpy(cigar, mapper->fitter.cigars.at + fit->cigar, fit->cigar_length * sizeof *cigar);
        place->cigar_length = (uint32_t)fit->cigar_length;
        place->begin = (int32_t)fit->query_begin;
        place->end = (int32_t)fit->query_end;
        place->loss = (int32_t)fit->loss;
        sw_measure_gapped(mapper, read, place);
    }
    /* The place is as likely as its likeliest reading, though bwa's scores may prefer to write another. */
    place->hope = place->cost = SW_MIN(place->cost, before.cost);
    sw_rank_place(read, band->at.place);
    if (read->best != band->at.place || place->cost == before.cost) return true;
    if (!before.cigar) {
        read->gapless.begin = sw_read_begin(read, &before);
        read->gapless.end = sw_read_end(read, &before);
        read->gapless.cost = before.cost;
    }
    read->gain = SW_MAX(read->gapless.cost - place->cost, 0);
    for (int32_t i = 0; i < read->place_count; i++) sw_share_gain(read, read->places + i);
    return true;
}

/* Runs the queue once. A place that gained, and whose ends now point outside its band, stays queued with a wider one.
 */
static bool run_round(swathe_mapper *mapper) {
    const size_t count = mapper->extensions.count;
    sw_arena_reset(&mapper->codes);
    if (!sw_reserve(&mapper->fits, count)) return false;
    for (size_t i = 0; i < count; i++)
        if (!prepare_fit(mapper, &mapper->extensions.at[i], &mapper->fits.at[i])) return false;
    if (!sw_fit_all(&mapper->fitter, mapper->fits.at, count)) return false;
    mapper->profile.extensions += count;
    mapper->extensions.count = 0;
    for (size_t i = 0; i < count; i++) {
        const sw_extension band = mapper->extensions.at[i];
        const sw_read *read = band.at.owner->reads + band.at.mate;
        const sw_place *place = read->places + band.at.place;
        const sw_fit *fit = &mapper->fits.at[i];
        if (!fit->found) continue;
        if (!adopt_fit(mapper, &band, fit)) return false;
        sw_extension *wider = mapper->extensions.at + mapper->extensions.count;
        bool is_wider = false;
        *wider = band;
        if (place->loss == (int32_t)fit->loss && !sw_widen_band(mapper, read, place, wider, &is_wider)) return false;
        mapper->extensions.count += is_wider;
    }
    return true;
}

bool sw_extend_queued(swathe_mapper *mapper) {
    for (int round = 0; round < MOST_ROUNDS && mapper->extensions.count; round++)
        if (!run_round(mapper)) return false;
    mapper->extensions.count = 0;
    mapper->profile.cells += mapper->fitter.cells_filled;
    mapper->fitter.cells_filled = 0;
    sw_profile_lap(&mapper->profile, SW_STAGE_EXTEND);
    return true;
}
