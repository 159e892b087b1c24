/* Model against model: the best local alignment of their nodes, and their coemission. */
#include "base/error.h"
#include "base/machine.h"
#include "base/pipeline.h"
#include "hmm/model.h"
#include "io/output.h"
#include "io/table.h"
#include "simd/node_pairs.h"

#include <math.h>
#include <stdlib.h>

/* Taken from each aligned pair of nodes, so that an alignment does not drift through columns that say nothing. */
static const float COLUMN_SHIFT = 0.03F;

/* Its memory is NULL when there is none. */
static sw_node_pairs pairs_of(const swathe_hmm *one, const swathe_hmm *other) {
    return (sw_node_pairs){{one->nodes, other->nodes},
                           {one->length, other->length},
                           (size_t)sw_hmm_alphabet(one->nucleotide)->standard,
                           aligned_alloc(SW_WIDEST_VECTOR, sw_node_pair_floats(other->length) * sizeof(float))};
}

static double coemission_bits(const sw_node_pair_kernels *kernels, const sw_node_pairs *pairs) {
    const sw_tiny_chance chance = kernels->coemission(pairs);
    return log2((double)chance.fraction) + chance.exponent;
}

/* Its coemission with itself. False when out of memory, as is the next. */
static bool own_bits_of(const sw_node_pair_kernels *kernels, const swathe_hmm *model, double *bits) {
    const sw_node_pairs pairs = pairs_of(model, model);
    if (!pairs.memory) return false;
    *bits = coemission_bits(kernels, &pairs);
    free(pairs.memory);
    return true;
}

static double distance_of(double coemission, double own_bits, double others_bits) {
    return fmax(0, (own_bits + others_bits) / 2 - coemission);
}

/* All but the distance. */
static bool compare(const sw_node_pair_kernels *kernels, const swathe_hmm *one, const swathe_hmm *other,
                    bool coemitting, swathe_hmm_comparison *out) {
    const sw_node_pairs pairs = pairs_of(one, other);
    if (!pairs.memory) return false;
    const sw_node_alignment best = kernels->align(&pairs, sw_hmm_alphabet(one->nucleotide)->background, COLUMN_SHIFT);
    *out = (swathe_hmm_comparison){best.bits,
                                   {best.begin[0], best.begin[1]},
                                   {best.end[0], best.end[1]},
                                   .coemission = coemitting ? coemission_bits(kernels, &pairs) : NAN};
    free(pairs.memory);
    return true;
}

static swathe_status check_pair(const swathe_hmm *first, const swathe_hmm *model, swathe_error *err) {
    if (model->length > SWATHE_HMM_MOST_COMPARED)
        return sw_fail(err, SWATHE_ERR_LIMIT, "%.80s is past the limit of %d nodes for comparing", model->name,
                       SWATHE_HMM_MOST_COMPARED);
    if (model->nucleotide == first->nucleotide) return SWATHE_OK;
    return sw_fail(err, SWATHE_ERR_FORMAT, "%.80s is for %s, and %.80s is not", model->name,
                   model->nucleotide ? "DNA" : "proteins", first->name);
}

swathe_status swathe_hmm_compare(const swathe_hmm *one, const swathe_hmm *other, swathe_hmm_comparison *out,
                                 swathe_error *err) {
    swathe_tier tier;
    swathe_status status = swathe_tier_resolve(SWATHE_TIER_AUTO, &tier, err);
    if (status == SWATHE_OK) status = check_pair(one, one, err);
    if (status == SWATHE_OK) status = check_pair(one, other, err);
    if (status != SWATHE_OK) return status;
    const sw_node_pair_kernels *kernels = sw_node_pair_kernels_for(tier);
    double own[2];
    if (!own_bits_of(kernels, one, own) || !own_bits_of(kernels, other, own + 1) ||
        !compare(kernels, one, other, true, out))
        return sw_fail_memory(err);
    out->distance = distance_of(out->coemission, own[0], own[1]);
    return SWATHE_OK;
}

/* A model of the files, with what was worked out while the rest were read. */
typedef struct {
    swathe_hmm *model;
    double own_bits;
    swathe_hmm_comparison with_first; /* of a target */
} entry;

/* The targets follow the models in one list. */
typedef struct {
    const swathe_hmm_compare_options *options;
    const sw_node_pair_kernels *kernels;
    SW_ARRAY(entry) all;
    size_t first_target, targets;
    const swathe_hmm *first;
    const char *path; /* of the file that is being read */
    swathe_hmm_reader *reader;
    bool reading_targets;
} comparison;

typedef struct {
    sw_hmm_list models;
    SW_ARRAY(entry) entries;
} block;

static swathe_status read_block(void *context, void *memory, bool *more, swathe_error *err) {
    enum { BLOCK_NODES = 1000 };
    comparison *c = context;
    block *b = memory;
    swathe_status status = sw_hmm_read_many(c->reader, BLOCK_NODES, &b->models, err);
    if ((*more = b->models.count) && !c->first) c->first = b->models.at[0];
    for (size_t i = 0; status == SWATHE_OK && i < b->models.count; i++)
        status = sw_blame_file(c->path, check_pair(c->first, b->models.at[i], err), err);
    return status;
}

static swathe_status work_on_block(void *context, void *memory, int worker, swathe_error *err) {
    const comparison *c = context;
    const bool coemitting = !c->options->only_aligning;
    block *b = memory;
    bool done = sw_reserve(&b->entries, b->models.count);
    (void)worker;
    for (size_t i = 0; done && i < b->models.count; i++) {
        entry *e = &b->entries.at[i];
        *e = (entry){.model = b->models.at[i]};
        done = (!coemitting || own_bits_of(c->kernels, e->model, &e->own_bits)) &&
               (!c->reading_targets || e->model == c->first ||
                compare(c->kernels, c->first, e->model, coemitting, &e->with_first));
    }
    return done ? SWATHE_OK : sw_fail_memory(err);
}

static swathe_status keep_block(void *context, void *memory, swathe_error *err) {
    comparison *c = context;
    block *b = memory;
    if (!sw_reserve_more(&c->all, b->models.count)) return sw_fail_memory(err);
    for (size_t i = 0; i < b->models.count; i++) c->all.at[c->all.count++] = b->entries.at[i];
    b->models.count = 0;
    return sw_report(&c->options->observer, (swathe_progress){"reading", "models", c->all.count, -1}, err);
}

static void release_block(void *memory) {
    block *b = memory;
    sw_hmm_list_clear(&b->models), free(b->models.at), free(b->entries.at);
}

static swathe_status add_file(comparison *c, const char *path, bool are_targets, swathe_error *err) {
    c->path = path, c->reader = NULL, c->reading_targets = are_targets, c->first_target = c->all.count;
    swathe_status status = swathe_hmm_open(path, &c->reader, err);
    if (status == SWATHE_OK)
        status = sw_pipeline_run(&(sw_pipeline){c, sw_thread_count(c->options->threads), sizeof(block), read_block,
                                                work_on_block, keep_block, release_block},
                                 err);
    swathe_hmm_close(c->reader);
    c->targets = c->all.count - c->first_target;
    return status;
}

static bool put_pair(void *context, size_t part, sw_text *text) {
    const comparison *c = context;
    const entry *one = &c->all.at[part / c->targets], *other = &c->all.at[c->first_target + part % c->targets];
    const bool coemitting = !c->options->only_aligning;
    swathe_hmm_comparison r = other->with_first;
    if (other <= one) return true;
    return (one == c->all.at || compare(c->kernels, one->model, other->model, coemitting, &r)) &&
           sw_appendf(text, "%s\t%s\t%.1f\t%zu\t%zu\t%zu\t%zu\t%zu\t%zu", one->model->name, other->model->name, r.score,
                      SW_MIN(r.begin[0] + 1, r.end[0]), r.end[0], one->model->length, SW_MIN(r.begin[1] + 1, r.end[1]),
                      r.end[1], other->model->length) &&
           sw_appendf(text, coemitting ? "\t%.3f\t%.3f\n" : "\n", r.coemission,
                      distance_of(r.coemission, one->own_bits, other->own_bits));
}

#define ALIGNMENT_COLUMNS                                                                                              \
    "#model\ttarget\tscore\tmodel_from\tmodel_to\tmodel_length\ttarget_from\ttarget_to\ttarget_length"

swathe_status swathe_hmm_compare_files(const char *models, const char *targets, const swathe_hmm_compare_options *o,
                                       swathe_error *err) {
    enum { PAIR_WORK = 1 << 14 }; /* as bytes of a part, so that threads take a few pairs at a time */
    const char *header = o->only_aligning ? ALIGNMENT_COLUMNS "\n" : ALIGNMENT_COLUMNS "\tcoemission\tdistance\n";
    swathe_tier tier;
    swathe_status status = swathe_tier_resolve(SWATHE_TIER_AUTO, &tier, err);
    if (status == SWATHE_OK) status = sw_output_check_distinct(o->output, models, err);
    if (status == SWATHE_OK) status = sw_output_check_distinct(o->output, targets, err);
    if (status != SWATHE_OK) return status;
    comparison c = {o, .kernels = sw_node_pair_kernels_for(tier)};
    status = add_file(&c, models, !targets, err);
    const size_t count = c.all.count;
    if (status == SWATHE_OK && targets) status = add_file(&c, targets, true, err);
    if (status == SWATHE_OK && c.all.count < 2)
        status = sw_blame_file(
            models, sw_fail(err, SWATHE_ERR_FORMAT, "there is just one model, and none to compare it with"), err);
    if (status == SWATHE_OK)
        status = sw_table_write(
            &(sw_table){o->output, header, count * c.targets, PAIR_WORK, put_pair, &c, o->threads, &o->observer}, err);
    for (size_t i = 0; i < c.all.count; i++) swathe_hmm_free(c.all.at[i].model);
    free(c.all.at);
    return status;
}
