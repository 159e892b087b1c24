/* The steps from taxa to a finished tree. */
#include "base/error.h"
#include "phylo/branches.h"
#include "profile/alignment.h"

#include <math.h>
#include <stdlib.h>

/* Fragments that barely overlap saturate by chance, so most real families have a few such pairs. */
enum { PAIRS_PER_SATURATED = 100 };

static swathe_status check_options(const swathe_tree_options *o, bool aligned, swathe_error *err) {
    const swathe_distance_options *d = &o->distance;
    const char *fault = NULL;
    if ((unsigned)o->method > SWATHE_TREE_UPGMA || o->bootstrap < 0)
        fault = "the method or the bootstrap is out of range";
    else if (o->midpoint && o->outgroup.count) fault = "root at the midpoint or by an outgroup, not both";
    else if (o->method == SWATHE_TREE_UPGMA && (o->midpoint || o->outgroup.count)) fault = "UPGMA finds its own root";
    else if (o->calibration.count ? !(o->age > 0 && isfinite(o->age)) : o->age != 0)
        fault = "a calibration needs both its taxa and an age above 0";
    else if (!aligned && o->bootstrap) fault = "a bootstrap needs an alignment, not a matrix";
    else if (!aligned && (d->model || d->gamma || d->invariant || d->complete_deletion))
        fault = "a model and its options need an alignment, not a matrix";
    return fault ? sw_fail(err, SWATHE_ERR_ARGUMENT, "%s", fault) : SWATHE_OK;
}

static swathe_status settle_holes(sw_taxa *taxa, const swathe_tree_options *options, swathe_error *err) {
    sw_holes holes;
    if (!sw_fill_holes(&taxa->distances, &holes)) return sw_fail_memory(err);
    const size_t pairs = sw_triangle_size(taxa->distances.count) / sizeof(float);
    if (holes.saturated > pairs / PAIRS_PER_SATURATED && !options->estimate_saturated)
        return sw_fail(err, SWATHE_ERR_FORMAT,
                       "%zu of the %zu pairs are saturated, and so have no distance, such as %.200s and %.200s; try "
                       "model p, or --estimate-saturated",
                       holes.saturated, pairs, taxa->rows[holes.first_saturated[0]].name,
                       taxa->rows[holes.first_saturated[1]].name);
    if (holes.unknown + holes.saturated == pairs) return sw_fail(err, SWATHE_ERR_FORMAT, "no pair has a distance");
    if (holes.unknown + holes.saturated)
        sw_notify(&options->distance.observer, SWATHE_NOTICE_WARNING,
                  "of the %zu pairs, %zu are saturated and %zu do not overlap; their neighbours stand in for them",
                  pairs, holes.saturated, holes.unknown);
    return SWATHE_OK;
}

/* Releases the distances, so that replicates have their memory. */
static swathe_status join_taxa(sw_taxa *taxa, const swathe_tree_options *options, sw_branches *tree,
                               swathe_error *err) {
    const bool upgma = options->method == SWATHE_TREE_UPGMA;
    sw_join *joins = calloc(taxa->distances.count, sizeof *joins);
    swathe_status status =
        joins ? sw_join_all(&taxa->distances, !upgma, &options->distance.observer, joins, err) : sw_fail_memory(err);
    if (status == SWATHE_OK && !sw_branches_of(joins, taxa->distances.count, upgma, tree)) status = sw_fail_memory(err);
    for (size_t i = 0; status == SWATHE_OK && (upgma || options->no_negative) && i < tree->count; i++)
        tree->at[i].length = fmax(tree->at[i].length, 0);
    free(joins), sw_triangle_free(&taxa->distances);
    return status;
}

static swathe_status place_root(const swathe_tree_options *options, const bool *outgroup, sw_branches *tree,
                                swathe_error *err) {
    if (tree->count == 2 * tree->leaves - 1) return SWATHE_OK;
    if (options->outgroup.count) return sw_root_at_outgroup(tree, outgroup, options->calibration.count, err);
    return options->midpoint || options->calibration.count ? sw_root_at_midpoint(tree, err) : SWATHE_OK;
}

static swathe_status publish(const sw_branches *tree, sw_taxa *taxa, const bool *calibration, double age,
                             swathe_tree **out, swathe_error *err) {
    size_t *places = calloc(tree->leaves, sizeof *places), first = SIZE_MAX, last = 0;
    swathe_status status = places && (*out = sw_tree_of_branches(tree, taxa, places)) ? SWATHE_OK : sw_fail_memory(err);
    for (size_t i = 0; status == SWATHE_OK && i < tree->leaves; i++)
        if (calibration[i]) first = SW_MIN(first, places[i]), last = SW_MAX(last, places[i]);
    if (status == SWATHE_OK && first == last)
        status = sw_fail(err, SWATHE_ERR_ARGUMENT, "a calibration needs at least two taxa");
    if (status == SWATHE_OK && first < last) status = sw_date_tree(*out, first, last, age, err);
    if (status != SWATHE_OK) swathe_tree_free(*out), *out = NULL;
    free(places);
    return status;
}

/* `packed` is NULL if the taxa have their distances already. */
static swathe_status build(sw_taxa *taxa, const sw_packed_alignment *packed, const swathe_tree_options *options,
                           swathe_tree **out, swathe_error *err) {
    const size_t count = taxa->distances.count;
    bool *outgroup = calloc(2 * count, sizeof *outgroup);
    if (!outgroup) return sw_fail_memory(err);
    bool *calibration = outgroup + count;
    sw_branches tree = {0};
    swathe_status status = sw_taxa_check_names(taxa, err);
    if (status == SWATHE_OK) status = sw_taxa_choose(taxa, options->outgroup, outgroup, err);
    if (status == SWATHE_OK) status = sw_taxa_choose(taxa, options->calibration, calibration, err);
    if (status == SWATHE_OK && packed)
        status =
            sw_fill_distances(packed, options->distance.threads, &options->distance.observer, &taxa->distances, err);
    if (status == SWATHE_OK) status = settle_holes(taxa, options, err);
    if (status == SWATHE_OK) status = join_taxa(taxa, options, &tree, err);
    if (status == SWATHE_OK && options->bootstrap) status = sw_bootstrap(packed, options, &tree, err);
    if (status == SWATHE_OK) status = place_root(options, outgroup, &tree, err);
    if (status == SWATHE_OK) status = publish(&tree, taxa, calibration, options->age, out, err);
    free(outgroup), free(tree.at);
    return status;
}

swathe_status swathe_tree_of_alignment(const swathe_alignment *alignment, const swathe_tree_options *options,
                                       swathe_tree **out, swathe_error *err) {
    sw_taxa taxa = {0};
    sw_packed_alignment packed = {0};
    *out = NULL;
    swathe_status status = check_options(options, true, err);
    if (status == SWATHE_OK) status = sw_taxa_init(&taxa, alignment->count, err);
    for (size_t i = 0; status == SWATHE_OK && i < alignment->count; i++)
        status = sw_taxa_name(&taxa, i, alignment->rows[i].name, SIZE_MAX, err);
    if (status == SWATHE_OK) status = sw_packed_init(alignment, &options->distance, false, &packed, err);
    if (status == SWATHE_OK) status = build(&taxa, &packed, options, out, err);
    sw_packed_free(&packed), sw_taxa_free(&taxa);
    return status;
}

swathe_status swathe_tree_of_matrix(const double *distances, const char *const *names, size_t count,
                                    const swathe_tree_options *options, swathe_tree **out, swathe_error *err) {
    sw_taxa taxa = {0};
    *out = NULL;
    swathe_status status = check_options(options, false, err);
    if (status == SWATHE_OK) status = sw_taxa_init(&taxa, count, err);
    for (size_t i = 0; status == SWATHE_OK && i < count; i++) {
        status = sw_taxa_name(&taxa, i, names[i], SIZE_MAX, err);
        if (status == SWATHE_OK) status = sw_taxa_set_row(&taxa, i, distances + i * count, count, true, err);
    }
    if (status == SWATHE_OK) status = build(&taxa, NULL, options, out, err);
    sw_taxa_free(&taxa);
    return status;
}

static swathe_status tree_of_matrix_file(sw_source *source, const swathe_tree_options *options, swathe_tree **out,
                                         swathe_error *err) {
    sw_taxa taxa = {0};
    swathe_status status = check_options(options, false, err);
    if (status == SWATHE_OK) status = sw_taxa_read(source, &options->distance.observer, &taxa, err);
    if (status == SWATHE_OK) status = build(&taxa, NULL, options, out, err);
    sw_taxa_free(&taxa);
    return status;
}

swathe_status swathe_tree_of_file(const char *path, const swathe_tree_options *options, swathe_tree **out,
                                  swathe_error *err) {
    sw_source *source;
    bool is_matrix;
    *out = NULL;
    swathe_status status = sw_source_open(path, &source, err);
    if (status != SWATHE_OK) return status;
    status = sw_is_matrix(source, &is_matrix, err);
    if (status != SWATHE_OK || is_matrix) {
        if (status == SWATHE_OK) status = tree_of_matrix_file(source, options, out, err);
        sw_source_close(source);
        return sw_blame_file(path, status, err);
    }
    swathe_alignment *alignment;
    status = sw_alignment_read_source(source, &alignment, err);
    if (status == SWATHE_OK) status = sw_blame_file(path, swathe_tree_of_alignment(alignment, options, out, err), err);
    swathe_alignment_free(alignment);
    return status;
}
