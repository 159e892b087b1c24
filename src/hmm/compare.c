/* Model against model: the best local alignment of their nodes (Soding 2005), and their coemission. */
#include "base/error.h"
#include "base/machine.h"
#include "hmm/coemission.h"
#include "io/output.h"
#include "io/table.h"

#include <math.h>
#include <stdlib.h>

/* Taken from each aligned pair of nodes, so that an alignment does not drift through columns that say nothing. */
static const float COLUMN_SHIFT = 0.03F;

/* The best path into a pair of states, and the nodes at which it began. */
typedef struct {
    float bits;
    uint16_t begin[2];
} path;

/* Both in match states, or one alone moving on: through its match state while the other inserts, or by deleting. */
typedef struct {
    path paired, matched[2], deleted[2];
} paths;

static path better(path a, float a_bits, path b, float b_bits) {
    a.bits += a_bits, b.bits += b_bits;
    return b.bits > a.bits ? b : a;
}

/* Model `side` moves on from `from`. `own` and `others` are the transitions, in bits, of the nodes there. */
static void move_alone(int side, const paths *from, const float *own, const float *others, paths *to) {
    to->matched[side] =
        better(from->paired, own[SW_MM] + others[SW_MI], from->matched[side], own[SW_MM] + others[SW_II]);
    to->deleted[side] = better(from->paired, own[SW_MD], from->deleted[side], own[SW_DD]);
}

static path enter_pair(const paths *from, const float *one, const float *other, path fresh) {
    path best = better(fresh, 0, from->paired, one[SW_MM] + other[SW_MM]);
    best = better(best, 0, from->matched[0], one[SW_MM] + other[SW_IM]);
    best = better(best, 0, from->matched[1], one[SW_IM] + other[SW_MM]);
    best = better(best, 0, from->deleted[0], one[SW_DM] + other[SW_MM]);
    return better(best, 0, from->deleted[1], one[SW_MM] + other[SW_DM]);
}

static void transition_bits(const sw_hmm_node *node, float *bits) {
    for (int t = 0; t < SW_TRANSITIONS; t++) bits[t] = log2f(node->to[t]);
}

static bool align_nodes(const swathe_hmm *one, const swathe_hmm *other, swathe_hmm_comparison *out) {
    const sw_alphabet *alphabet = sw_hmm_alphabet(one->nucleotide);
    const path none = {-INFINITY, {0}};
    struct {
        paths paths;
        float to[SW_TRANSITIONS];
    } *row = calloc(other->length + 1, sizeof *row);
    if (!row) return false;
    for (size_t j = 0; j <= other->length; j++)
        row[j].paths = (paths){none, {none, none}, {none, none}}, transition_bits(other->nodes + j, row[j].to);
    for (size_t i = 1; i <= one->length; i++) {
        float odds[SW_AMINO_ACIDS] = {0}, before[SW_TRANSITIONS], here[SW_TRANSITIONS];
        for (int a = 0; a < alphabet->standard; a++)
            odds[a] = (float)(one->nodes[i].match[a] / alphabet->background[a]);
        transition_bits(one->nodes + i - 1, before), transition_bits(one->nodes + i, here);
        paths corner = row[0].paths;
        for (size_t j = 1; j <= other->length; j++) {
            const paths above = row[j].paths;
            paths *c = &row[j].paths;
            c->paired = enter_pair(&corner, before, row[j - 1].to, (path){0, {(uint16_t)(i - 1), (uint16_t)(j - 1)}});
            c->paired.bits += log2f(sw_dot(odds, other->nodes[j].match)) - COLUMN_SHIFT;
            move_alone(0, &above, before, row[j].to, c);
            move_alone(1, &row[j - 1].paths, row[j - 1].to, here, c);
            if (c->paired.bits > out->score)
                *out = (swathe_hmm_comparison){c->paired.bits, {c->paired.begin[0], c->paired.begin[1]}, .end = {i, j}};
            corner = above;
        }
    }
    free(row);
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

/* `own_bits` is the sum of each one's coemission with itself. */
static bool compare(const swathe_hmm *one, const swathe_hmm *other, double own_bits, swathe_hmm_comparison *out) {
    *out = (swathe_hmm_comparison){0};
    if (!align_nodes(one, other, out) || !sw_coemission_bits(one, other, &out->coemission)) return false;
    out->distance = fmax(0, own_bits / 2 - out->coemission);
    return true;
}

swathe_status swathe_hmm_compare(const swathe_hmm *one, const swathe_hmm *other, swathe_hmm_comparison *out,
                                 swathe_error *err) {
    swathe_status status = check_pair(one, one, err);
    if (status == SWATHE_OK) status = check_pair(one, other, err);
    if (status != SWATHE_OK) return status;
    double own[2];
    return sw_coemission_bits(one, one, own) && sw_coemission_bits(other, other, own + 1) &&
                   compare(one, other, own[0] + own[1], out)
               ? SWATHE_OK
               : sw_fail_memory(err);
}

/* The targets follow the models in one list. */
typedef struct {
    sw_hmm_list all;
    size_t first_target, targets;
    double *own_bits;
} comparison;

static bool put_pair(void *context, size_t part, sw_text *text) {
    const comparison *c = context;
    const size_t i = part / c->targets, j = c->first_target + part % c->targets;
    const swathe_hmm *one = c->all.at[i], *other = c->all.at[j];
    swathe_hmm_comparison r;
    return j <= i || (compare(one, other, c->own_bits[i] + c->own_bits[j], &r) &&
                      sw_appendf(text, "%s\t%s\t%.1f\t%zu\t%zu\t%zu\t%zu\t%zu\t%zu\t%.3f\t%.3f\n", one->name,
                                 other->name, r.score, SW_MIN(r.begin[0] + 1, r.end[0]), r.end[0], one->length,
                                 SW_MIN(r.begin[1] + 1, r.end[1]), r.end[1], other->length, r.coemission, r.distance));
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

swathe_status swathe_hmm_compare_files(const char *models, const char *targets, const char *output, int threads,
                                       const swathe_observer *observer, swathe_error *err) {
    static const char header[] = "#model\ttarget\tscore\tmodel_from\tmodel_to\tmodel_length\ttarget_from\ttarget_to\t"
                                 "target_length\tcoemission\tdistance\n";
    enum { PAIR_WORK = 1 << 14 }; /* as bytes of a part, so that threads take a few pairs at a time */
    comparison c = {0};
    swathe_status status = add_file(models, output, &c.all, err);
    const size_t count = c.all.count;
    if (status == SWATHE_OK && targets) c.first_target = count, status = add_file(targets, output, &c.all, err);
    if (status == SWATHE_OK && c.all.count < 2)
        status = sw_blame_file(
            models, sw_fail(err, SWATHE_ERR_FORMAT, "there is just one model, and none to compare it with"), err);
    c.targets = c.all.count - c.first_target;
    if (status == SWATHE_OK) {
        bool ready = (c.own_bits = malloc(c.all.count * sizeof *c.own_bits));
#pragma omp parallel for schedule(dynamic) reduction(&& : ready) num_threads(sw_thread_count(threads))
        for (size_t i = 0; i < c.all.count; i++)
            ready = c.own_bits && sw_coemission_bits(c.all.at[i], c.all.at[i], c.own_bits + i) && ready;
        status = ready ? sw_table_write(&(sw_table){output, header, count * c.targets, PAIR_WORK, put_pair, &c, threads,
                                                    observer ? observer : &(swathe_observer){0}},
                                        err)
                       : sw_fail_memory(err);
    }
    sw_hmm_list_clear(&c.all), free(c.all.at), free(c.own_bits);
    return status;
}
