#include "base/error.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "io/output.h"

#include <limits.h>
#include <swathe/dnds.h>

typedef struct {
    swathe_dnds_options dnds;
    int window, step, stops;
    const char *output;
} settings;

static const cli_option OPTIONS[] = {
    {0, "window", "N", CLI_INTEGER, FIELD(window), 1, INT_MAX, "a row for each window of N codons"},
    {0, "step", "N", CLI_INTEGER, FIELD(step), 1, INT_MAX, "codons from one window to the next (the window)"},
    {0, "genetic-code", "N", CLI_INTEGER, FIELD(dnds.genetic_code), 1, 99, "NCBI's number (1)"},
    {0, "stops", "omit|nonsynonymous", CLI_CHOICE, FIELD(stops),
     .help = "how changes to a stop count among the sites (omit, as PAML)"},
    {0, "complete-deletion", NULL, CLI_FLAG, FIELD(dnds.complete_deletion),
     .help = "drop codons with a gap in any row, not just in the pair"},
    CLI_OUTPUT(FIELD(output)),
    CLI_THREADS(FIELD(dnds.threads)),
};

static swathe_status run(void *context, const cli_arguments *arguments, swathe_error *err) {
    const settings *s = context;
    const char *path = arguments->operands[0];
    swathe_dnds_options options = s->dnds;
    options.window = (size_t)s->window, options.step = (size_t)s->step;
    options.stops_are_nonsynonymous = s->stops, options.observer = cli_observer();
    swathe_alignment *alignment = NULL;
    swathe_status status = sw_output_check_distinct(s->output, path, err);
    if (status == SWATHE_OK) status = swathe_alignment_read(path, &alignment, err);
    if (status == SWATHE_OK) status = sw_blame_file(path, swathe_dnds_write(alignment, &options, s->output, err), err);
    swathe_alignment_free(alignment);
    return status;
}

const cli_command cli_dnds = {
    .name = "dnds",
    .summary = "Compare synonymous and nonsynonymous changes between aligned genes",
    .operands = "ALIGNMENT",
    .example = "swathe dnds --window 50 --step 10 genes.afa > dnds.tsv",
    .least_operands = 1,
    .most_operands = 1,
    CLI_TAKES(OPTIONS),
    .run = run,
};
