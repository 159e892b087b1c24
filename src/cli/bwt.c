#include "base/error.h"
#include "cli/commands.h"
#include "cli/console.h"

#include <swathe/bwt.h>

typedef struct {
    const char *output;
    int sentinel;
    bool inverse, suffix_array, binary;
} settings;

static const cli_option OPTIONS[] = {
    {0, "inverse", NULL, CLI_FLAG, FIELD(inverse), .help = "from a transform back to its text"},
    {0, "suffix-array", NULL, CLI_FLAG, FIELD(suffix_array), .help = "the sorted suffixes' offsets, one a line"},
    {0, "sentinel", "first|last", CLI_CHOICE, FIELD(sentinel), .help = "where $ sorts (first)"},
    {0, "binary", NULL, CLI_FLAG, FIELD(binary),
     .help = "every byte is text, even $ and the last line end; a transform starts with the row of its sentinel"},
    CLI_OUTPUT(FIELD(output)),
};

static swathe_status run(void *context, const cli_arguments *arguments, swathe_error *err) {
    const settings *s = context;
    if (s->inverse && s->suffix_array)
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "--inverse and --suffix-array exclude each other");
    swathe_bwt_options options = {
        .sentinel = (swathe_sentinel)s->sentinel, .binary = s->binary, .observer = cli_observer()};
    if (s->inverse) options.task = SWATHE_BWT_INVERSE;
    if (s->suffix_array) options.task = SWATHE_BWT_SUFFIX_ARRAY;
    return swathe_bwt_file(arguments->operand_count ? arguments->operands[0] : "-", s->output, &options, err);
}

const cli_command cli_bwt = {
    .name = "bwt",
    .summary = "The Burrows-Wheeler transform of any text, its inverse, or its suffix array",
    .operands = "[TEXT]",
    .example = "echo BANANA | swathe bwt | swathe bwt --inverse",
    .most_operands = 1,
    CLI_TAKES(OPTIONS),
    .run = run,
};
