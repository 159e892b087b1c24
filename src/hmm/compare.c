/* Model against model: the best local alignment of their nodes, and their coemission. */
#include "base/error.h"
#include "base/machine.h"
#include "base/progress.h"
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

/* `own_bits` is the sum of the two models', or NAN to leave out their coemission. */
static bool compare(const sw_node_pair_kernels *kernels, const swathe_hmm *one, const swathe_hmm *other,
                    double own_bits, swathe_hmm_comparison *out) {
    const sw_node_pairs pairs = pairs_of(one, other);
    if (!pairs.memory) return false;
    const sw_node_alignment best = kernels->align(&pairs, sw_hmm_alphabet(one->nucleotide)->background, COLUMN_SHIFT);
    const double bits = isnan(own_bits) ? NAN : coemission_bits(kernels, &pairs);
    *out = (swathe_hmm_comparison){
        best.bits, {best.begin[0], best.begin[1]}, {best.end[0], best.end[1]}, bits, fmax(0, own_bits / 2 - bits)};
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
    return own_bits_of(kernels, one, own) && own_bits_of(kernels, other, own + 1) &&
                   compare(kernels, one, other, own[0] + own[1], out)
               ? SWATHE_OK
               : sw_fail_memory(err);
}

/* The targets follow the models in one list. */
typedef struct {
    const sw_node_pair_kernels *kernels;
    sw_hmm_list all;
    size_t first_target, targets;
    double *own_bits; /* NULL if they are only aligned */
} comparison;

static bool put_pair(void *context, size_t part, sw_text *text) {
    const comparison *c = context;
    const size_t i = part / c->targets, j = c->first_target + part % c->targets;
    const swathe_hmm *one = c->all.at[i], *other = c->all.at[j];
    swathe_hmm_comparison r;
    return j <= i || (compare(c->kernels, one, other, c->own_bits ? c->own_bits[i] + c->own_bits[j] : NAN, &r) &&
                      sw_appendf(text, "%s\t%s\t%.1f\t%zu\t%zu\t%zu\t%zu\t%zu\t%zu", one->name, other->name, r.score,
                                 SW_MIN(r.begin[0] + 1, r.end[0]), r.end[0], one->length,
                                 SW_MIN(r.begin[1] + 1, r.end[1]), r.end[1], other->length) &&
                      sw_appendf(text, c->own_bits ? "\t%.3f\t%.3f\n" : "\n", r.coemission, r.distance));
}

static swathe_status add_file(const char *file, const char *output, sw_hmm_list *all, swathe_error *err) {
    swathe_hmm_reader *reader = NULL;
    swathe_status status = sw_output_check_distinct(output, file, err);
    if (status == SWATHE_OK) status = swathe_hmm_open(file, &reader, err);
    if (status == SWATHE_OK) status = sw_hmm_read_many(reader, SIZE_MAX, all, err);
    for (size_t i = 0; status == SWATHE_OK && i < all->count; i++)
        status = sw_blame_file(file, check_pair(all->at[0], all->at[i], err), err);
    swathe_hmm_close(reader);
    return status;
}

static swathe_status fill_own_bits(comparison *c, int threads, const swathe_observer *observer, swathe_error *err) {
    enum { MODELS_WORTH_A_THREAD = 16 };
    const size_t count = c->all.count;
    sw_shared_progress progress = {observer, "preparing", "models", .total = count};
    bool going = (c->own_bits = malloc(count * sizeof *c->own_bits));
    if (!going) return sw_fail_memory(err);
#pragma omp parallel for schedule(dynamic) reduction(&& : going) num_threads(sw_threads_for(threads, count / MODELS_WORTH_A_THREAD))
    for (size_t i = 0; i < count; i++)
        going = going && own_bits_of(c->kernels, c->all.at[i], c->own_bits + i) &&
                sw_progress_add(&progress, 1, NULL) == SWATHE_OK;
    return going ? SWATHE_OK : progress.cancelled ? sw_progress_add(&progress, 0, err) : sw_fail_memory(err);
}

#define ALIGNMENT_COLUMNS                                                                                              \
    "#model\ttarget\tscore\tmodel_from\tmodel_to\tmodel_length\ttarget_from\ttarget_to\ttarget_length"

swathe_status swathe_hmm_compare_files(const char *models, const char *targets, const swathe_hmm_compare_options *o,
                                       swathe_error *err) {
    const char *header = o->only_aligning ? ALIGNMENT_COLUMNS "\n" : ALIGNMENT_COLUMNS "\tcoemission\tdistance\n";
    enum { PAIR_WORK = 1 << 14 }; /* as bytes of a part, so that threads take a few pairs at a time */
    swathe_tier tier;
    swathe_status status = swathe_tier_resolve(SWATHE_TIER_AUTO, &tier, err);
    if (status != SWATHE_OK) return status;
    comparison c = {.kernels = sw_node_pair_kernels_for(tier)};
    status = add_file(models, o->output, &c.all, err);
    const size_t count = c.all.count;
    if (status == SWATHE_OK && targets) c.first_target = count, status = add_file(targets, o->output, &c.all, err);
    if (status == SWATHE_OK && c.all.count < 2)
        status = sw_blame_file(
            models, sw_fail(err, SWATHE_ERR_FORMAT, "there is just one model, and none to compare it with"), err);
    c.targets = c.all.count - c.first_target;
    if (status == SWATHE_OK && !o->only_aligning) status = fill_own_bits(&c, o->threads, &o->observer, err);
    if (status == SWATHE_OK)
        status = sw_table_write(
            &(sw_table){o->output, header, count * c.targets, PAIR_WORK, put_pair, &c, o->threads, &o->observer}, err);
    sw_hmm_list_clear(&c.all), free(c.all.at), free(c.own_bits);
    return status;
}
