#include "base/array.h"
#include "base/error.h"
#include "cli/commands.h"
#include "cli/model_options.h"
#include "io/output.h"

#include <limits.h>
#include <swathe/tree.h>

typedef struct {
    swathe_tree_options tree;
    cli_model model;
    int method, seed;
    cli_texts outgroup, calibration;
    const char *output, *svg, *ages;
} settings;

static const cli_option OPTIONS[] = {
    {0, "method", "nj|upgma", CLI_CHOICE, FIELD(method), .help = "neighbour joining, or UPGMA (nj)"},
    CLI_MODEL_OPTIONS,
    {0, "estimate-saturated", NULL, CLI_FLAG, FIELD(tree.estimate_saturated),
     .help = "go on even if over 1% of the pairs are saturated"},
    {0, "no-negative", NULL, CLI_FLAG, FIELD(tree.no_negative), .help = "set negative branches to 0"},
    {0, "bootstrap", "N", CLI_INTEGER, FIELD(tree.bootstrap), 0, 1000000,
     "label branches with their % of N replicates"},
    {0, "seed", "N", CLI_INTEGER, FIELD(seed), 0, INT_MAX, "for the replicates (1)"},
    {0, "midpoint", NULL, CLI_FLAG, FIELD(tree.midpoint), .help = "root halfway along the longest path"},
    {0, "outgroup", "NAME,...", CLI_TEXTS, FIELD(outgroup), .help = "root between these and the rest; may be repeated"},
    {0, "calibrate", "NAME,NAME", CLI_TEXTS, FIELD(calibration),
     .help = "date the tree by a strict clock, from the ancestor of these"},
    {0, "age", "TIME", CLI_REAL, FIELD(tree.age), 0, INT_MAX, "of that ancestor"},
    {0, "ages", "FILE", CLI_TEXT, FIELD(ages), .help = "also write every ancestor's age, as a table"},
    {0, "svg", "FILE", CLI_TEXT, FIELD(svg), .help = "also draw the tree"},
    {'o', "output", "FILE", CLI_TEXT, FIELD(output), .help = "write the Newick here, not to standard output"},
};

static void set_defaults(void *context) { ((settings *)context)->seed = 1; }

static swathe_status run(void *context, const cli_arguments *arguments, swathe_error *err) {
    const settings *s = context;
    swathe_tree_options options = s->tree;
    options.method = (swathe_tree_method)s->method, options.seed = (uint64_t)s->seed;
    options.distance = cli_model_options(&s->model);
    options.outgroup = (swathe_taxa){s->outgroup.at, s->outgroup.count};
    options.calibration = (swathe_taxa){s->calibration.at, s->calibration.count};
    if (s->ages && !s->calibration.count) return sw_fail(err, SWATHE_ERR_ARGUMENT, "--ages needs --calibrate");
    const char *path = arguments->operands[0], *outputs[] = {s->output ? s->output : "-", s->svg, s->ages};
    swathe_tree *tree = NULL;
    swathe_status status = sw_outputs_check(outputs, SW_COUNT_OF(outputs), path, err);
    if (status == SWATHE_OK) status = swathe_tree_of_file(path, &options, &tree, err);
    if (status == SWATHE_OK && s->svg) status = swathe_tree_draw(tree, s->svg, err);
    if (status == SWATHE_OK && s->ages) status = swathe_tree_write_ages(tree, s->ages, err);
    if (status == SWATHE_OK) status = swathe_tree_write(tree, s->output, err);
    swathe_tree_free(tree);
    return status;
}

const cli_command cli_tree = {
    .name = "tree",
    .summary = "Build a tree from an alignment or a matrix of distances",
    .operands = "ALIGNMENT|MATRIX",
    .example = "swathe tree --bootstrap 100 --midpoint --svg tree.svg family.afa > tree.nwk",
    .least_operands = 1,
    .most_operands = 1,
    CLI_TAKES(OPTIONS),
    .set_defaults = set_defaults,
    .run = run,
};
