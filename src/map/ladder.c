#include "map/ladder.h"

#include "base/error.h"
#include "map/encode.h"
#include "map/extend.h"
#include "map/place.h"
#include "map/record.h"
#include "map/rescue.h"
#include "map/seed.h"
#include "map/weigh.h"

enum { BLOCK_BASES = 1 << 20, MOST_FINAL_ROUNDS = 4 };

typedef struct {
    sw_seeding seeding;
    size_t windows, extensions; /* the most for a read, in each round */
} rung;

static const rung LADDER[SW_RUNGS] = {
    [SW_RUNG_GLANCE] = {{.one_piece = true, .rare = 2, .followed = 4}, 2, 2},
    [SW_RUNG_TILE] = {{.rare = 4, .followed = 16, .sampled = 2}, 4, 4},
    [SW_RUNG_SHIFT] = {{.backwards = true, .rare = 24, .followed = 48, .sampled = 4}, 12, 8},
    [SW_RUNG_DEEP] = {{.rare = 150, .followed = UINT32_MAX, .sampled = 32}, 32, 16},
    [SW_RUNG_DENSE] = {{.through_junk = true, .stride = 5, .rare = 8, .followed = 32, .sampled = 2}, 8, 8},
};

/* Weighs the templates that have changed, and drops the settled ones from the active list. */
static bool weigh_active(swathe_mapper *mapper) {
    size_t kept = 0;
    for (size_t i = 0; i < mapper->active.count; i++) {
        sw_template *t = mapper->active.at[i];
        if (t->changed && !sw_weigh(mapper, t)) return false;
        mapper->active.at[kept] = t;
        kept += !t->settled;
    }
    mapper->active.count = kept;
    sw_profile_lap(&mapper->profile, SW_STAGE_WEIGH);
    return true;
}

/* A read needs no search while its own margin covers all that its template has to explain. */
static bool wants_search(const sw_setup *setup, const sw_template *t, const sw_read *read, sw_rung_number number) {
    if (read->exhausted || (number == SW_RUNG_DEEP && read->searches && !read->met_repeat)) return false;
    int32_t beyond_best = t->total - sw_best_cost(read) - (t->count == 2 ? sw_best_cost(sw_mate_of(t, read)) : 0);
    return read->has_open_end || read->chosen < 0 || read->margin < setup->wanted_margin + beyond_best;
}

static bool start_searches(swathe_mapper *mapper, const sw_seeding *plan, sw_rung_number number) {
    const sw_setup *setup = &mapper->setup;
    for (size_t i = 0; i < mapper->active.count; i++) {
        sw_template *t = mapper->active.at[i];
        mapper->profile.rung_reads[number] += t->count;
        for (int mate = 0; mate < t->count; mate++) {
            const size_t before = mapper->next_seeds.count;
            if (plan->one_piece ? t->reads[mate].exhausted : !wants_search(setup, t, t->reads + mate, number)) continue;
            if (!sw_seed_read(mapper, plan, t, mate)) return false;
            t->changed = true;
            if (plan->one_piece && mapper->next_seeds.count > before && !setup->options.no_rescue) break;
        }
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
    if (!start_searches(mapper, &plan, number) || !sw_find_hits(mapper, &plan) || !sw_place_hits(mapper)) return false;
    if (plan.one_piece && !(sw_rescue_quickly(mapper) && sw_place_hits(mapper))) return false;
    /* A rescued mate can be an anchor in its turn, so there are two rounds of that. */
    return weigh_active(mapper) && rescue_active(mapper, step->windows) && extend_active(mapper, step->extensions) &&
           rescue_active(mapper, step->windows);
}

static bool climb(swathe_mapper *mapper) {
    for (sw_rung_number number = 0; number < SW_RUNGS && mapper->active.count; number++) {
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

/* Extends what is to be written. That can change what is to be written, so it takes a few rounds. */
static bool extend_written(swathe_mapper *mapper, sw_block block) {
    sw_templates *pending = &mapper->active;
    for (pending->count = 0; pending->count < block.count; pending->count++)
        pending->at[pending->count] = block.at + pending->count;
    for (int round = 0; round < MOST_FINAL_ROUNDS && pending->count; round++) {
        size_t kept = 0;
        for (size_t i = 0; i < pending->count; i++) {
            if (!sw_queue_written(mapper, pending->at[i])) return false;
            pending->at[kept] = pending->at[i];
            kept += pending->at[i]->changed;
        }
        pending->count = kept;
        if (!sw_extend_queued(mapper)) return false;
        for (size_t i = 0; i < kept; i++)
            if (!sw_weigh(mapper, pending->at[i])) return false;
        sw_profile_lap(&mapper->profile, SW_STAGE_WEIGH);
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
    return climb(mapper) && extend_written(mapper, *block) ? SWATHE_OK : sw_fail_memory(reason);
}

swathe_status sw_map_reads(swathe_mapper *mapper, const swathe_read *reads, size_t count, swathe_mapping *mappings,
                           size_t *bad, swathe_error *reason) {
    for (size_t done = 0; done < count;) {
        sw_block block;
        swathe_status status =
            sw_climb(mapper, reads + done, sw_block_size(reads + done, count - done), &block, bad, reason);
        *bad += done;
        if (status != SWATHE_OK) return status;
        for (sw_template *t = block.at; t < block.at + block.count; done += t++->count)
            if (!sw_record_template(mapper, t, mappings + done)) return sw_fail_memory(reason);
        sw_profile_lap(&mapper->profile, SW_STAGE_RECORD);
    }
    return SWATHE_OK;
}
