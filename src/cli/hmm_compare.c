#include "cli/console.h"
#include "cli/hmm.h"

#include <swathe/hmm.h>

typedef swathe_hmm_compare_options settings;

static const cli_option OPTIONS[] = {
    {0, "no-coemission", NULL, CLI_FLAG, FIELD(only_aligning), .help = "just align them, in under half of the time"},
    CLI_OUTPUT(FIELD(output)),
    CLI_THREADS(FIELD(threads)),
};

static swathe_status run(void *context, const cli_arguments *arguments, swathe_error *err) {
    settings *s = context;
    s->observer = cli_observer();
    return swathe_hmm_compare_files(arguments->operands[0],
                                    arguments->operand_count > 1 ? arguments->operands[1] : NULL, s, err);
}

const cli_command cli_hmm_compare = {
    .name = "hmm compare",
    .summary = "Compare profile HMMs with each other, or with those of a second file",
    .operands = "MODELS [TARGETS]",
    .example = "swathe hmm compare family.hmm family.hmm",
    .least_operands = 1,
    .most_operands = 2,
    CLI_TAKES(OPTIONS),
    .run = run,
};
