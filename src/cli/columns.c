#include "profile/columns.h"
#include "base/array.h"
#include "base/error.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "io/output.h"

#include <limits.h>
#include <stdlib.h>

enum { UNSET = -1 };

typedef struct {
    swathe_columns_options columns;
    int report, range[2], least_block;
    const char *other, *logo, *output;
} settings;

static const cli_option OPTIONS[] = {
    {0, "format", "table|consensus|blocks|covariation", CLI_CHOICE, FIELD(report),
     .help = "a row per column, FASTA, ungapped blocks, or pairs of columns (table)"},
    {0, "compare", "ALIGNMENT", CLI_TEXT, FIELD(other), .help = "instead, each column's distance from that of another"},
    {0, "logo", "FILE", CLI_TEXT, FIELD(logo), .help = "also draw a sequence logo, in SVG"},
    {0, "range", "FIRST,LAST", CLI_PAIR, FIELD(range), 1, INT_MAX, "just these columns"},
    {0, "background", "NAME|LIST", CLI_TEXT, FIELD(columns.background),
     .help = "uniform, natural, input, or frequencies such as 0.3,0.2,0.2,0.3 (uniform)"},
    {0, "weights", NULL, CLI_FLAG, FIELD(columns.weigh_rows), .help = "discount rows that are alike"},
    {0, "pseudocounts", "N", CLI_REAL, FIELD(columns.pseudocounts), 0, 1000000,
     "add N rows' worth of the background to the frequencies (0; --compare: 1)"},
    {0, "min-block", "N", CLI_INTEGER, FIELD(least_block), 1, INT_MAX, "the fewest columns of a block (1)"},
    CLI_OUTPUT(FIELD(output)),
    CLI_THREADS(FIELD(columns.threads)),
};

static void set_defaults(void *context) { ((settings *)context)->columns.pseudocounts = UNSET; }

static swathe_status draw_logo(const settings *s, const swathe_alignment *alignment, swathe_error *err) {
    size_t columns;
    swathe_column_profile *profile = NULL;
    swathe_status status = sw_count_chosen(alignment, &s->columns, &columns, err);
    if (status == SWATHE_OK) status = sw_check_logo(columns, err); /* before the profile takes its memory */
    if (status == SWATHE_OK) status = swathe_columns_profile(alignment, &s->columns, &profile, err);
    if (status == SWATHE_OK) status = swathe_columns_logo(profile, s->logo, err);
    free(profile);
    return status;
}

static swathe_status compare(const settings *s, const char *path, const swathe_alignment *alignment,
                             swathe_error *err) {
    swathe_alignment *second;
    swathe_column_profile *profile = NULL, *other = NULL;
    swathe_status status = swathe_alignment_read(s->other, &second, err);
    if (status == SWATHE_OK)
        status = sw_blame_file(path, swathe_columns_profile(alignment, &s->columns, &profile, err), err);
    if (status == SWATHE_OK)
        status = sw_blame_file(s->other, swathe_columns_profile(second, &s->columns, &other, err), err);
    if (status == SWATHE_OK)
        status = sw_blame_file(s->other, swathe_columns_compare(profile, other, s->output, err), err);
    swathe_alignment_free(second), free(profile), free(other);
    return status;
}

static swathe_status run(void *context, const cli_arguments *arguments, swathe_error *err) {
    settings *s = context;
    swathe_columns_options *options = &s->columns;
    options->first = (size_t)s->range[0], options->last = (size_t)s->range[1];
    options->least_block = (size_t)s->least_block, options->observer = cli_observer();
    if (options->pseudocounts == UNSET) options->pseudocounts = s->other != NULL;
    if (s->other && s->report) return sw_fail(err, SWATHE_ERR_ARGUMENT, "give --compare or --format, not both");
    const char *path = arguments->operands[0], *outputs[] = {s->output ? s->output : "-", s->logo};
    swathe_alignment *alignment = NULL;
    swathe_status status = sw_outputs_check(outputs, SW_COUNT_OF(outputs), path, err);
    if (status == SWATHE_OK) status = sw_outputs_check(outputs, SW_COUNT_OF(outputs), s->other, err);
    if (status == SWATHE_OK) status = swathe_alignment_read(path, &alignment, err);
    if (status == SWATHE_OK && s->logo) status = sw_blame_file(path, draw_logo(s, alignment, err), err);
    if (status == SWATHE_OK && s->other) status = compare(s, path, alignment, err);
    else if (status == SWATHE_OK)
        status = sw_blame_file(
            path, swathe_columns_write(alignment, options, (swathe_columns_report)s->report, s->output, err), err);
    swathe_alignment_free(alignment);
    return status;
}

const cli_command cli_columns = {
    .name = "columns",
    .summary = "Measure an alignment's conservation and covariation, and draw its logo",
    .operands = "ALIGNMENT",
    .example = "swathe columns --logo logo.svg family.afa > columns.tsv",
    .least_operands = 1,
    .most_operands = 1,
    CLI_TAKES(OPTIONS),
    .set_defaults = set_defaults,
    .run = run,
};
