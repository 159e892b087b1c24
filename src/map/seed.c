#include "map/seed.h"

#include "map/compare.h"
#include "map/encode.h"
#include "map/phred.h"

enum { GLANCE_ATTEMPTS = 5, TOO_MANY_TO_LIST = 7 };

static inline bool is_brief(const sw_seeding *plan, sw_seed seed) {
    return plan->growth && seed.attempt + 1 < GLANCE_ATTEMPTS;
}

/* Offsets here count along the strand that is searched. */
static inline int32_t break_cost(const sw_setup *setup, const sw_read *read, bool backwards, int32_t begin,
                                 int32_t end) {
    return backwards ? sw_break_cost(setup, read, read->length - end, read->length - begin)
                     : sw_break_cost(setup, read, begin, end);
}

static inline int32_t sound_offset(const sw_setup *setup, const sw_read *read, bool backwards, int32_t from,
                                   int32_t span) {
    for (; from + span <= read->length; from += SW_FLOOR_SPAN / 2)
        if (break_cost(setup, read, backwards, from, from + span)) return from;
    return -1;
}

static inline int32_t unambiguous_offset(const sw_read *read, int32_t from, int32_t span) {
    while (from + span <= read->length && !(read->floors[from] && read->floors[from + span - SW_FLOOR_SPAN])) from++;
    return from;
}

int32_t sw_first_sound_offset(const sw_setup *setup, const sw_read *read, int32_t span) {
    return sound_offset(setup, read, false, 0, span);
}

/* Queues the read's next piece, if there is room for one from `from` on. */
static inline bool queue_piece(swathe_mapper *mapper, const sw_seeding *plan, sw_seed seed, int32_t from) {
    const sw_setup *setup = &mapper->setup;
    const sw_read *read = seed.owner->reads + seed.mate;
    seed.begin = plan->through_junk ? unambiguous_offset(read, from, setup->seed_length)
                                    : sound_offset(setup, read, plan->backwards, from, setup->seed_length);
    return seed.begin < 0 || seed.begin + setup->seed_length > read->search.end || sw_push(&mapper->next_seeds, seed);
}

bool sw_seed_read(swathe_mapper *mapper, const sw_seeding *plan, sw_template *t, int mate, int32_t begin, int32_t end) {
    sw_read *read = t->reads + mate;
    read->search.plain_bases = 0;
    read->search.miss = 1;
    read->searches++;
    read->search.end = plan->backwards ? read->length - begin : end;
    return queue_piece(mapper, plan, (sw_seed){t, .mate = (uint8_t)mate}, plan->backwards ? read->length - end : begin);
}

/* A glance tries the start of each mate, and then further in. Looking elsewhere is cheaper than growing a piece through
 * a repeat, so only the last attempt does that. */
static bool queue_attempt(swathe_mapper *mapper, const sw_seeding *plan, sw_template *t, uint8_t attempt) {
    for (const size_t before = mapper->next_seeds.count;
         attempt < GLANCE_ATTEMPTS && mapper->next_seeds.count == before; attempt++) {
        const uint8_t mate = attempt % t->count;
        sw_read *read = t->reads + mate;
        const int32_t from =
            attempt + 1 == GLANCE_ATTEMPTS
                ? 0
                : attempt / t->count * t->count * (read->length - mapper->setup.seed_length) / (GLANCE_ATTEMPTS - 1);
        read->search.end = read->length;
        if (!read->exhausted && !queue_piece(mapper, plan, (sw_seed){t, 0, mate, attempt}, from)) return false;
    }
    return true;
}

bool sw_seed_glance(swathe_mapper *mapper, const sw_seeding *plan, sw_template *t) {
    return queue_attempt(mapper, plan, t, 0);
}

/* Adds the queued pieces to those that are being searched. */
static bool start_queued(swathe_mapper *mapper, const sw_seeding *plan) {
    const sw_setup *setup = &mapper->setup;
    const size_t going = mapper->seeds.count, count = mapper->next_seeds.count;
    if (!sw_reserve(&mapper->seeds, going + count) || !sw_reserve(&mapper->searches, going + count)) return false;
    sw_fm_search *searches = mapper->searches.at + going;
    for (size_t i = 0; i < count; i++) {
        const sw_seed seed = mapper->seeds.at[going + i] = mapper->next_seeds.at[i];
        const sw_read *read = seed.owner->reads + seed.mate;

        searches[i] = (sw_fm_search){
            .bases = (const uint8_t *)read->bases[plan->backwards],
            .high = setup->fm->rows,
            .end = (uint32_t)seed.begin,
            .enough = (uint32_t)(seed.begin + setup->seed_length),
            .rare = plan->rare,
            .limit = (uint32_t)(is_brief(plan, seed)
                                    ? SW_MIN(seed.begin + setup->seed_length + plan->growth, read->search.end)
                                    : read->search.end)};
    }
    mapper->seeds.count += count;
    mapper->next_seeds.count = 0;
    if (setup->seed_length >= (int32_t)setup->fm->k)
        mapper->profile.index_steps += setup->fm_kernels->start(setup->fm, searches, count);
    return true;
}

/* Whether the read's best place matches the piece, and so is one of its hits. */
static bool best_place_matches(const sw_setup *setup, const sw_read *read, bool backwards, int32_t begin, int32_t end) {
    if (read->best < 0 || end - begin > SW_WORD_BASES) return false;
    const sw_place *place = read->places + read->best;
    int32_t offset = place->reverse == backwards ? begin : read->length - end;
    if (offset < place->begin || offset + end - begin > place->end) return false;
    uint64_t piece = sw_bases_at((const uint8_t *)read->bases[place->reverse], offset);
    uint64_t first = piece ^ sw_bases_at(setup->reference->bases, place->diagonal + offset);
    uint64_t last = piece ^ sw_bases_at(setup->reference->bases, place->last_diagonal + offset);
    unsigned unused = 2 * (unsigned)(SW_WORD_BASES - (end - begin));
    return !(first << unused) || !(last << unused);
}

/* Queues `wanted` of the search's rows, evenly spread, to be located. */
static bool queue_rows(swathe_mapper *mapper, sw_seed seed, const sw_fm_search *search, uint64_t wanted) {
    const uint64_t count = search->high - search->low, step = wanted == count ? 1 : count / wanted;
    if (!sw_reserve_more(&mapper->rows, wanted) || !sw_reserve_more(&mapper->hits, wanted)) return false;
    uint64_t offset = wanted == count ? 0 : (sw_template_hash(seed.owner) >> 8) % count;
    for (uint64_t i = 0; i < wanted; i++, offset += step) {
        mapper->rows.at[mapper->rows.count++] = search->low + (offset < count ? offset : offset - count);
        mapper->hits.at[mapper->hits.count++] =
            (sw_seed_hit){.owner = seed.owner, .begin = seed.begin, .end = (int32_t)search->end, .mate = seed.mate};
    }
    return true;
}

static bool add_piece(swathe_mapper *mapper, sw_read *read, sw_read_piece piece) {
    if (read->piece_count == read->piece_capacity) {
        read->piece_capacity = read->piece_count ? 2 * read->piece_count + 16 : 1;
        read->pieces = sw_arena_move(&mapper->block_memory, read->pieces, (size_t)read->piece_count * sizeof piece,
                                     (size_t)read->piece_capacity * sizeof piece);
        if (!read->pieces) return false;
    }
    int32_t at = read->piece_count++;
    for (; at && read->pieces[at - 1].end > piece.end; at--) read->pieces[at] = read->pieces[at - 1];
    read->pieces[at] = piece;
    return true;
}

static bool take_piece(swathe_mapper *mapper, const sw_seeding *plan, sw_seed seed, const sw_fm_search *search) {
    const sw_setup *setup = &mapper->setup;
    sw_read *read = seed.owner->reads + seed.mate;
    const int32_t end = (int32_t)search->end, next = end + search->absent;
    const uint64_t count = end - seed.begin >= setup->seed_length ? search->high - search->low : 0;
    const bool followed = count <= plan->followed;
    const bool gave_up = is_brief(plan, seed) && end < read->search.end;
    const bool whole = end - seed.begin > read->length - setup->seed_length;
    uint64_t wanted = followed  ? count
                      : gave_up ? 0
                                : SW_MIN(count, whole ? SW_MAX(plan->sampled, TOO_MANY_TO_LIST) : plan->sampled);
    if (count == 1 && best_place_matches(setup, read, plan->backwards, seed.begin, end)) wanted = 0;
    if (wanted && !queue_rows(mapper, seed, search, wanted)) return false;

    read->family = SW_MAX(read->family, search->family);
    if (plan->glance) return wanted || queue_attempt(mapper, plan, seed.owner, seed.attempt + 1);
    if (search->family <= SW_SMALL_FAMILY) read->search.plain_bases += plan->stride ? plan->stride : next - seed.begin;
    read->plain_bases = SW_MAX(read->plain_bases, read->search.plain_bases);
    /* A piece that occurs is the shorter claim, and so the stronger. */
    const int32_t claimed = followed && count ? end : next;
    const int32_t cost = followed || search->absent ? break_cost(setup, read, plan->backwards, seed.begin, claimed) : 0;
    const sw_read_piece piece = {plan->backwards ? read->length - claimed : seed.begin,
                                 plan->backwards ? read->length - seed.begin : claimed, cost, 0};
    if (cost && !add_piece(mapper, read, piece)) return false;
    if (plan->stride) {
        /* Where a piece had to grow, the next would only repeat it. */
        int32_t step = SW_MAX(plan->stride, (end - seed.begin - setup->seed_length) / 2);
        return end == read->search.end || queue_piece(mapper, plan, seed, seed.begin + step);
    }
    if (cost) {
        const double expected =
            setup->errors.rate * (claimed - seed.begin) + 3 * sw_chance(cost); /* differences in it */
        read->search.miss *= expected / (1 + expected);
        read->miss = SW_MIN(read->miss, read->search.miss);
    }
    return queue_piece(mapper, plan, seed, claimed);
}

bool sw_find_hits(swathe_mapper *mapper, const sw_seeding *plan) {
    const sw_setup *setup = &mapper->setup;
    mapper->hits.count = mapper->rows.count = 0;
    for (mapper->seeds.count = 0; mapper->seeds.count + mapper->next_seeds.count;) {
        if (!start_queued(mapper, plan)) return false;
        const size_t count = mapper->seeds.count;
        sw_fm_search *searches = mapper->searches.at;
        mapper->profile.index_steps += setup->fm_kernels->extend(setup->fm, searches, count, count / 2);
        mapper->seeds.count = 0;
        for (size_t i = 0; i < count; i++) {
            if (sw_fm_goes_on(searches + i)) {
                searches[mapper->seeds.count] = searches[i];
                mapper->seeds.at[mapper->seeds.count++] = mapper->seeds.at[i];
            } else if (!take_piece(mapper, plan, mapper->seeds.at[i], searches + i)) {
                return false;
            }
        }
    }
    sw_profile_lap(&mapper->profile, SW_STAGE_SEED);
    return true;
}
