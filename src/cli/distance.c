#include "base/error.h"
#include "cli/commands.h"
#include "cli/model_options.h"
#include "io/output.h"

typedef struct {
    cli_model model;
    bool variance;
    const char *output;
} settings;

static const cli_option OPTIONS[] = {
    CLI_MODEL_OPTIONS,
    {0, "variance", NULL, CLI_FLAG, FIELD(variance), .help = "write the distances' variances instead"},
    CLI_OUTPUT(FIELD(output)),
};

static swathe_status run(void *context, const cli_arguments *arguments, swathe_error *err) {
    const settings *s = context;
    const char *path = arguments->operands[0];
    const swathe_distance_options options = cli_model_options(&s->model);
    swathe_alignment *alignment = NULL;
    swathe_status status = sw_output_check_distinct(s->output, path, err);
    if (status == SWATHE_OK) status = swathe_alignment_read(path, &alignment, err);
    if (status == SWATHE_OK)
        status = sw_blame_file(path, swathe_distances_write(alignment, &options, s->variance, s->output, err), err);
    swathe_alignment_free(alignment);
    return status;
}

const cli_command cli_distance = {
    .name = "distance",
    .summary = "Write the evolutionary distances between aligned sequences",
    .operands = "ALIGNMENT",
    .example = "swathe distance --model tn93 --gamma 0.5 genes.afa > distances.phy",
    .least_operands = 1,
    .most_operands = 1,
    CLI_TAKES(OPTIONS),
    .run = run,
};
