#include "map/ladder.h"

#include "base/error.h"
#include "map/contend.h"
#include "map/encode.h"
#include "map/extend.h"
#include "map/haplotypes.h"
#include "map/locate.h"
#include "map/place.h"
#include "map/proof.h"
#include "map/record.h"
#include "map/rescue.h"
#include "map/seed.h"
#include "map/weigh.h"
#include "simd/burst.h"

enum { BLOCK_BASES = 1 << 21, MOST_FINAL_ROUNDS = 4 };

typedef struct {
    sw_seeding seeding;
    size_t windows, extensions; /* the most for a read, in each round */
    int32_t enough;             /* the margin that ends a search after this rung, though it proves no MAPQ of 60 */
} rung;

static const rung LADDER[SW_RUNGS] = {
    [SW_RUNG_GLANCE] = {{.glance = true, .growth = 3, .rare = 2, .followed = 4, .sampled = 2}, 2, 2, SW_MOST_MAPQ},
    [SW_RUNG_TILE] = {{.rare = 4, .followed = 16, .sampled = 2}, 4, 4, 45},
    [SW_RUNG_SHIFT] = {{.backwards = true, .rare = 24, .followed = 48, .sampled = 4}, 12, 6, 26},
    [SW_RUNG_DEEP] = {{.rare = 150, .followed = UINT32_MAX, .sampled = 32}, 32, 8, 10},
    [SW_RUNG_DENSE] = {{.through_junk = true, .stride = 5, .growth = 12, .rare = 8, .followed = 32, .sampled = 2},
                       8,
                       4,
                       0},
};

/* Weighs the templates that have changed, and drops the settled ones from the active list. */
static bool weigh_active(swathe_mapper *mapper) {
    size_t kept = 0;
    for (size_t i = 0; i < mapper->active.count; i++) {
        sw_template *t = mapper->active.at[i];
        for (sw_burst ahead = sw_burst_at(i, mapper->active.count); ahead.next < ahead.end; ahead.next++)
            sw_prefetch_phrases(&mapper->setup, mapper->active.at[ahead.next]);
        if (t->changed && !sw_weigh(mapper, t)) return false;
        mapper->active.at[kept] = t;
        kept += !t->settled;
    }
    mapper->active.count = kept;
    sw_profile_lap(&mapper->profile, SW_STAGE_WEIGH);
    return true;
}

/* A read is beyond doubt while its own margin covers all that its template has to explain. */
static bool is_in_doubt(const sw_setup *setup, const sw_template *t, const sw_read *read) {
    int32_t beyond_best = t->total - sw_best_cost(read) - (t->count == 2 ? sw_best_cost(sw_mate_of(t, read)) : 0);
    return read->chosen < 0 || (read->open_end && !read->searches) ||
           read->margin < sw_wanted_margin(setup, t) + beyond_best;
}

static bool start_search(swathe_mapper *mapper, const sw_seeding *plan, sw_rung_number number, sw_template *t,
                         int mate) {
    const sw_read *read = t->reads + mate;
    const bool is_rare = read->searches && read->family <= LADDER[SW_RUNG_SHIFT].seeding.rare;
    if (read->exhausted || (number == SW_RUNG_DEEP && (is_rare || read->swept)) ||
        (number == SW_RUNG_DENSE && read->swept && !is_rare))
        return true;
    const bool whole = is_in_doubt(&mapper->setup, t, read);
    if (!whole && !read->open_end) return true;
    t->changed = true;
    if (!whole) return sw_seed_read(mapper, plan, t, mate, read->open_begin, read->open_end);
    /* Pieces that run over a known breakpoint prove nothing about either side. */
    if (number == SW_RUNG_DEEP && read->other >= 0 && !read->open_end &&
        read->places[read->other].score >= mapper->setup.options.least_score) {
        const sw_place *best = read->places + read->best;
        return sw_seed_read(mapper, plan, t, mate, sw_read_begin(read, best), sw_read_end(read, best));
    }
    return sw_seed_read(mapper, plan, t, mate, 0, read->length);
}

static bool start_searches(swathe_mapper *mapper, const sw_seeding *plan, sw_rung_number number) {
    for (size_t i = 0; i < mapper->active.count; i++) {
        sw_template *t = mapper->active.at[i];
        mapper->profile.rung_reads[number] += t->count;
        if (plan->glance && !sw_seed_glance(mapper, plan, t)) return false;
        for (int mate = 0; mate < t->count && !plan->glance; mate++)
            if (!start_search(mapper, plan, number, t, mate)) return false;
    }
    return true;
}

static bool extend_active(swathe_mapper *mapper, size_t most) {
    for (size_t i = 0; i < mapper->active.count; i++)
        if (mapper->active.at[i]->needs_extension && !sw_queue_contenders(mapper, mapper->active.at[i], most))
            return false;
    return sw_extend_queued(mapper) && weigh_active(mapper);
}

static bool rescue_active(swathe_mapper *mapper, size_t most) {
    return sw_rescue(mapper, most) && sw_place_hits(mapper) && weigh_active(mapper);
}

static bool climb_rung(swathe_mapper *mapper, sw_rung_number number) {
    const rung *step = &LADDER[number];
    sw_seeding plan = step->seeding;
    const uint32_t most_hits = (uint32_t)mapper->setup.options.most_hits;
    plan.rare = SW_MIN(plan.rare, most_hits);
    plan.followed = SW_MIN(plan.followed, most_hits);
    plan.sampled = SW_MIN(plan.sampled, most_hits);
    if (!start_searches(mapper, &plan, number) || !sw_find_hits(mapper, &plan) || !sw_locate_hits(mapper, &plan) ||
        !sw_place_hits(mapper))
        return false;
    if (plan.glance && !(sw_rescue_quickly(mapper) && sw_place_hits(mapper))) return false;
    /* A rescued mate can be an anchor in its turn, so there are two rounds of that. */
    if (!weigh_active(mapper) || !rescue_active(mapper, step->windows) || !extend_active(mapper, step->extensions) ||
        !rescue_active(mapper, step->windows) || !extend_active(mapper, step->extensions))
        return false;
    for (size_t i = 0; i < mapper->active.count; i++)
        sw_end_searches(&mapper->setup, mapper->active.at[i], step->enough);
    return weigh_active(mapper);
}

static bool climb(swathe_mapper *mapper, sw_rung_number first) {
    for (sw_rung_number number = first; number < SW_RUNGS && mapper->active.count; number++) {
        double began = mapper->profile.lap_began;
        if (!climb_rung(mapper, number)) return false;
        mapper->profile.rung_seconds[number] += mapper->profile.lap_began - began;
    }
    for (size_t i = 0; i < mapper->active.count; i++) {
        sw_template *t = mapper->active.at[i];
        for (int mate = 0; mate < t->count; mate++) t->reads[mate].exhausted = t->changed = true;
    }
    return weigh_active(mapper) && extend_active(mapper, LADDER[SW_RUNG_DEEP].extensions);
}

/* Extends what is to be written. That can change what is to be written, or even raise new doubt. */
static bool extend_written(swathe_mapper *mapper, sw_block block) {
    sw_template **pending = sw_arena_take(&mapper->block_memory, block.count * sizeof(sw_template *));
    if (!pending) return false;
    for (size_t i = 0; i < block.count; i++) pending[i] = block.at + i;
    for (size_t round = 0, count = block.count; round < MOST_FINAL_ROUNDS && count; round++) {
        size_t kept = 0;
        for (size_t i = 0; i < count; i++) {
            if (!sw_queue_written(mapper, pending[i])) return false;
            pending[kept] = pending[i];
            kept += pending[i]->changed;
        }
        memcpy(mapper->active.at, pending, kept * sizeof(sw_template *));
        mapper->active.count = count = kept;
        if (!sw_extend_queued(mapper) || !weigh_active(mapper) || !climb(mapper, SW_RUNG_TILE)) return false;
    }
    return true;
}

size_t sw_block_size(const swathe_read *reads, size_t count) {
    size_t size = 0;
    for (size_t bases = 0; size < count && size < SW_BLOCK_READS && bases < BLOCK_BASES;) {
        bases += (size_t)reads[size].length << reads[size].pairs_with_next;
        size += 1 + reads[size].pairs_with_next;
    }
    return size;
}

swathe_status sw_climb(swathe_mapper *mapper, const swathe_read *reads, size_t count, sw_block *block, size_t *bad,
                       swathe_error *reason) {
    sw_profile_resume(&mapper->profile);
    sw_arena_reset(&mapper->block_memory);
    mapper->next_seeds.count = mapper->anchors.count = mapper->extensions.count = 0; /* in case the last block failed */
    sw_read *encoded = sw_arena_take(&mapper->block_memory, count * sizeof *encoded);
    *block = (sw_block){sw_arena_take(&mapper->block_memory, count * sizeof *block->at), 0};
    if (!encoded || !block->at || !sw_reserve(&mapper->active, count)) return sw_fail_memory(reason);
    for (size_t i = 0; i < count; i++) {
        swathe_status status = sw_encode_read(mapper, reads + i, encoded + i, reason);
        *bad = i;
        if (status != SWATHE_OK) return status;
    }
    for (size_t i = 0; i < count; i += block->at[block->count++].count) {
        block->at[block->count] =
            (sw_template){.reads = encoded + i, .count = 1 + reads[i].pairs_with_next, .changed = true};
        mapper->active.at[block->count] = block->at + block->count;
    }
    mapper->active.count = block->count;
    sw_profile_lap(&mapper->profile, SW_STAGE_ENCODE);
    return climb(mapper, SW_RUNG_GLANCE) && extend_written(mapper, *block) ? SWATHE_OK : sw_fail_memory(reason);
}

static swathe_status map_block(swathe_mapper *mapper, const swathe_read *reads, size_t count, swathe_mapping *mappings,
                               sw_block *block, size_t *bad, swathe_error *reason) {
    swathe_status status = sw_climb(mapper, reads, count, block, bad, reason);
    if (status != SWATHE_OK) return status;
    for (sw_template *t = block->at; t < block->at + block->count; mappings += t++->count)
        if (!sw_record_template(mapper, t, mappings)) return sw_fail_memory(reason);
    sw_profile_lap(&mapper->profile, SW_STAGE_RECORD);
    return SWATHE_OK;
}

/* Maps again, with the ALT contigs, the templates of a block that hit one. */
static swathe_status add_haplotypes(swathe_mapper *mapper, sw_block block, const swathe_read *reads,
                                    swathe_mapping *mappings, swathe_error *reason) {
    size_t count = 0, bad;
    for (size_t i = 0; i < block.count; i++) count += block.at[i].hit_alt ? block.at[i].count : 0;
    if (!count) return SWATHE_OK;
    swathe_read *again = sw_arena_take(&mapper->result_memory, count * sizeof *again);
    swathe_mapping *all = sw_arena_take(&mapper->result_memory, count * sizeof *all);
    size_t *origins = sw_arena_take(&mapper->result_memory, count * sizeof *origins);
    if (!again || !all || !origins) return sw_fail_memory(reason);
    for (size_t i = 0, taken = 0; i < block.count; i++) {
        for (int mate = 0; block.at[i].hit_alt && mate < block.at[i].count; mate++, taken++) {
            again[taken] = *block.at[i].reads[mate].input;
            origins[taken] = (size_t)(block.at[i].reads[mate].input - reads);
        }
    }
    mapper->with_alts = true;
    swathe_status status = map_block(mapper, again, count, all, &block, &bad, reason);
    mapper->with_alts = false;
    for (size_t i = 0; i < count && status == SWATHE_OK; i += 1 + again[i].pairs_with_next)
        if (!sw_merge_haplotypes(mapper, mappings + origins[i], all + i, 1 + again[i].pairs_with_next))
            status = sw_fail_memory(reason);
    return status;
}

swathe_status sw_map_reads(swathe_mapper *mapper, const swathe_read *reads, size_t count, swathe_mapping *mappings,
                           size_t *bad, swathe_error *reason) {
    swathe_status status = SWATHE_OK;
    for (size_t done = 0, size; done < count && status == SWATHE_OK; done += size) {
        sw_block block;
        size = sw_block_size(reads + done, count - done);
        status = map_block(mapper, reads + done, size, mappings + done, &block, bad, reason);
        *bad += done;
        if (status == SWATHE_OK) status = add_haplotypes(mapper, block, reads + done, mappings + done, reason);
    }
    return status;
}
