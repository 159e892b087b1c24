#include "map/mapper.h"

#include "base/error.h"
#include "map/ladder.h"
#include "map/learn.h"

#include <limits.h>
#include <stdlib.h>

/* When the user asks for alternatives, a search goes on until unseen places are about this many mismatches worse. */
enum { MARGIN_FOR_ALTERNATIVES = 16 * 30, AMBIGUOUS_PENALTY = 1 };

swathe_map_options swathe_map_defaults(void) {
    return (swathe_map_options){.match = 1,
                                .mismatch = 4,
                                .gap_open = {6, 6},
                                .gap_extend = {1, 1},
                                .clip = {5, 5},
                                .unpaired = 17,
                                .least_score = 30,
                                .least_mate_score = 19,
                                .most_hits = 500,
                                .longest_gap = 100,
                                .most_alternatives = {5, 200},
                                .alternative_share = 0.8};
}

swathe_status sw_check_map_options(const swathe_map_options *o, swathe_error *err) {
    const struct {
        const char *name;
        double value, least, most;
    } ranges[] = {
        {"-A", o->match, 1, SW_HIGHEST_MATCH},
        {"-B", o->mismatch, 0, SW_HIGHEST_PENALTY},
        {"-O", o->gap_open[0], 0, SW_HIGHEST_PENALTY},
        {"-O", o->gap_open[1], 0, SW_HIGHEST_PENALTY},
        {"-E", o->gap_extend[0], 1, SW_HIGHEST_PENALTY},
        {"-E", o->gap_extend[1], 1, SW_HIGHEST_PENALTY},
        {"-L", o->clip[0], 0, SW_HIGHEST_PENALTY},
        {"-L", o->clip[1], 0, SW_HIGHEST_PENALTY},
        {"-U", o->unpaired, 0, SW_HIGHEST_PENALTY},
        {"-T", o->least_score, 0, INT_MAX},
        {"the least mate score", o->least_mate_score, 0, INT_MAX},
        {"-k", o->seed_length, o->seed_length ? SW_SHORTEST_SEED : 0, SWATHE_LONGEST_READ},
        {"-c", o->most_hits, 1, INT_MAX},
        {"-w", o->longest_gap, 0, SW_LONGEST_GAP},
        {"-h", o->most_alternatives[0], 0, INT_MAX},
        {"-h", o->most_alternatives[1], 0, INT_MAX},
        {"-z", o->alternative_share, 0, 1},
        {"-I mean", o->insert.mean, 0, SW_LONGEST_INSERT},
        {"-I deviation", o->insert.deviation, 0, SW_LONGEST_INSERT},
        {"-I maximum", o->insert.most, 0, SW_LONGEST_INSERT},
        {"-I minimum", o->insert.least, 0, o->insert.most ? o->insert.most : SW_LONGEST_INSERT},
    };
    for (size_t i = 0; i < SW_COUNT_OF(ranges); i++)
        if (!(ranges[i].value >= ranges[i].least && ranges[i].value <= ranges[i].most))
            return sw_fail(err, SWATHE_ERR_ARGUMENT, "%s %g: expected a value from %.0f to %.0f", ranges[i].name,
                           ranges[i].value, ranges[i].least, ranges[i].most);
    swathe_tier tier;
    return swathe_tier_resolve(o->tier, &tier, err);
}

static void set_up(sw_setup *setup, const swathe_index *index, const swathe_map_options *o) {
    const swathe_map_options usual = swathe_map_defaults();
    const bool wants_alternatives = o->all_alignments || o->most_alternatives[0] > usual.most_alternatives[0] ||
                                    o->alternative_share < usual.alternative_share;
    const uint32_t match = (uint32_t)o->match;
    setup->reference = &index->reference;
    setup->fm = &index->fm;
    setup->fm_kernels = sw_fm_kernels_for(o->tier);
    setup->read_kernels = sw_read_kernels_for(o->tier);
    setup->options = *o;
    setup->options.least_mate_score = SW_MIN(o->least_mate_score, o->least_score);
    setup->losses = (sw_band_losses){.unaligned_base = match,
                                     .mismatch = match + (uint32_t)o->mismatch,
                                     .ambiguous = match + AMBIGUOUS_PENALTY,
                                     .deletion_first = (uint32_t)(o->gap_open[0] + o->gap_extend[0]),
                                     .deletion_next = (uint32_t)o->gap_extend[0],
                                     .insertion_first = match + (uint32_t)(o->gap_open[1] + o->gap_extend[1]),
                                     .insertion_next = match + (uint32_t)o->gap_extend[1]};
    setup->seed_length = o->seed_length ? o->seed_length : (int32_t)sw_telling_length(index->reference.length);
    setup->chance_score = (int32_t)sw_telling_length(index->reference.length) + 1;
    setup->unpaired_cost = o->unpaired * SW_COST_PER_LOSS / o->match;
    setup->surveys = o->mismatch >= 3 * o->match && SW_MAX(o->clip[0], o->clip[1]) <= 8 * o->match;
    setup->wanted_margin = wants_alternatives ? MARGIN_FOR_ALTERNATIVES : SW_MOST_MAPQ;
    sw_error_model_fit(&setup->errors, NULL);
    sw_insert_model_assume(&setup->insert, o);
}

static void start_fitter(swathe_mapper *mapper) {
    mapper->fitter = (sw_fitter){.tier = mapper->setup.options.tier, .losses = mapper->setup.losses};
}

swathe_status swathe_mapper_new(const swathe_index *index, const swathe_map_options *options, swathe_mapper **out,
                                swathe_error *err) {
    *out = NULL;
    swathe_map_options chosen = options ? *options : swathe_map_defaults();
    swathe_status status = sw_check_map_options(&chosen, err);
    if (status == SWATHE_OK) status = swathe_tier_resolve(chosen.tier, &chosen.tier, err);
    if (status != SWATHE_OK) return status;
    *out = calloc(1, sizeof **out);
    if (!*out) return sw_fail_memory(err);
    set_up(&(*out)->setup, index, &chosen);
    start_fitter(*out);
    return SWATHE_OK;
}

swathe_status swathe_mapper_copy(const swathe_mapper *mapper, swathe_mapper **out, swathe_error *err) {
    *out = calloc(1, sizeof **out);
    if (!*out) return sw_fail_memory(err);
    (*out)->setup = mapper->setup;
    start_fitter(*out);
    return SWATHE_OK;
}

void swathe_mapper_free(swathe_mapper *m) {
    if (!m) return;
    void *arrays[] = {m->active.at,      m->seeds.at,   m->next_seeds.at, m->searches.at,   m->rows.at,
                      m->hits.at,        m->anchors.at, m->tallies.at,    m->extensions.at, m->fits.at,
                      m->differences.at, m->order.at,   m->chain.at,      m->table.slots.at};
    for (size_t i = 0; i < SW_COUNT_OF(arrays); i++) free(arrays[i]);
    sw_arena_free(&m->block_memory);
    sw_arena_free(&m->result_memory);
    sw_arena_free(&m->codes);
    sw_fitter_free(&m->fitter);
    free(m);
}

static swathe_status fail_for_read(swathe_error *err, swathe_status status, const swathe_read *reads, size_t bad,
                                   const char *reason) {
    if (status == SWATHE_ERR_MEMORY) return sw_fail_memory(err);
    return sw_fail(err, status, "read %zu (%.*s): %s", bad + 1, (int)SW_MIN(reads[bad].name_length, 80),
                   reads[bad].name_length ? reads[bad].name : "", reason);
}

/* The kernels read whole vectors, so the caller's reads are copied to where that is safe. */
static swathe_status copy_reads(swathe_mapper *mapper, const swathe_read *reads, size_t count, swathe_read **out,
                                swathe_error *err) {
    sw_arena_reset(&mapper->result_memory);
    swathe_read *copies = *out = sw_arena_take(&mapper->result_memory, count * sizeof *copies);
    if (!copies) return sw_fail_memory(err);
    for (size_t i = 0; i < count; i++) {
        const size_t length = reads[i].length;
        if (length > SWATHE_LONGEST_READ)
            return fail_for_read(err, SWATHE_ERR_LIMIT, reads, i, "it is longer than the limit of 100000 bases");
        if (reads[i].pairs_with_next && (i + 1 == count || reads[i + 1].pairs_with_next))
            return fail_for_read(err, SWATHE_ERR_ARGUMENT, reads, i, "its mate does not follow it");
        char *text = sw_arena_take(&mapper->result_memory, 2 * length);
        if (!text) return sw_fail_memory(err);
        copies[i] = reads[i];
        copies[i].letters = length ? memcpy(text, reads[i].letters, length) : text;
        if (reads[i].qualities) copies[i].qualities = memcpy(text + length, reads[i].qualities, length);
    }
    return SWATHE_OK;
}

swathe_status swathe_mapper_learn(swathe_mapper *mapper, const swathe_read *reads, size_t count, swathe_error *err) {
    swathe_read *copies;
    swathe_error reason;
    size_t bad = 0;
    swathe_status status = copy_reads(mapper, reads, count, &copies, err);
    if (status != SWATHE_OK) return status;
    status = sw_learn(&mapper, 1, copies, count, &bad, &reason);
    return status == SWATHE_OK ? SWATHE_OK : fail_for_read(err, status, reads, bad, reason.message);
}

swathe_status swathe_mapper_map(swathe_mapper *mapper, const swathe_read *reads, size_t count,
                                const swathe_mapping **out, swathe_error *err) {
    *out = NULL;
    swathe_read *copies;
    swathe_error reason;
    size_t bad = 0;
    swathe_status status = copy_reads(mapper, reads, count, &copies, err);
    if (status != SWATHE_OK) return status;
    swathe_mapping *mappings = sw_arena_take(&mapper->result_memory, count * sizeof *mappings);
    if (!mappings) return sw_fail_memory(err);
    status = sw_map_reads(mapper, copies, count, mappings, &bad, &reason);
    if (status != SWATHE_OK) return fail_for_read(err, status, reads, bad, reason.message);
    *out = mappings;
    return SWATHE_OK;
}
