#include "base/error.h"
#include "cli/commands.h"
#include "cli/console.h"

#include <swathe/repeats.h>

typedef struct {
    swathe_repeats_options repeats;
    int kind;
    bool common, unique, dot;
} settings;

static const cli_option OPTIONS[] = {
    {0, "common", NULL, CLI_FLAG, FIELD(common),
     .help = "the longest common substring of two files, or of all the sequences in one"},
    {0, "unique", NULL, CLI_FLAG, FIELD(unique),
     .help = "maximal unique matches (MUMs) with the first file, or the first sequence"},
    {0, "dot", NULL, CLI_FLAG, FIELD(dot), .help = "draw the suffix tree, for Graphviz"},
    {0, "min-length", "N", CLI_INTEGER, FIELD(repeats.min_length), 1, INT32_MAX, "of repeats and unique matches (20)"},
    {0, "both-strands", NULL, CLI_FLAG, FIELD(repeats.both_strands), .help = "also match reverse complements"},
    {0, "type", "auto|dna|text", CLI_CHOICE, FIELD(kind), .help = "in DNA, N matches nothing (auto)"},
    CLI_OUTPUT(FIELD(repeats.output)),
    CLI_THREADS(FIELD(repeats.threads)),
};

static swathe_status run(void *context, const cli_arguments *arguments, swathe_error *err) {
    settings *s = context;
    if (s->common + s->unique + s->dot > 1)
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "--common, --unique and --dot exclude each other");
    if (s->common) s->repeats.task = SWATHE_REPEATS_COMMON;
    if (s->unique) s->repeats.task = SWATHE_REPEATS_UNIQUE;
    if (s->dot) s->repeats.task = SWATHE_REPEATS_DOT;
    s->repeats.kind = (swathe_repeats_kind)s->kind, s->repeats.observer = cli_observer();
    return swathe_repeats_files(arguments->operands[0], arguments->operand_count > 1 ? arguments->operands[1] : NULL,
                                &s->repeats, err);
}

const cli_command cli_repeats = {
    .name = "repeats",
    .summary = "Find maximal repeats, common substrings and unique matches with a suffix tree",
    .operands = "SEQUENCES [OTHERS]",
    .example = "swathe repeats --unique --both-strands a.fa b.fa > mums.tsv",
    .least_operands = 1,
    .most_operands = 2,
    CLI_TAKES(OPTIONS),
    .run = run,
};
