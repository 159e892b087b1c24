#include "base/array.h"
#include "cli/console.h"
#include "cli/hmm.h"

#include <limits.h>
#include <swathe/hmm.h>

typedef struct {
    swathe_hmm_build_options build;
    int alphabet, components;
    bool no_weights;
    const char *output;
} settings;

/* Each command has the run that ends or starts with the options that they share. */
enum { BUILD_ONLY = 3, PRIOR_ONLY = 1 };

static const cli_option OPTIONS[] = {
    {'n', "name", "NAME", CLI_TEXT, FIELD(build.name), .help = "the model's name (the alignment's, or its file's)"},
    {0, "prior", "NAME|FILE", CLI_TEXT, FIELD(build.prior),
     .help = "mixture, laplace, blosum62, none, or a file from hmm prior (mixture)"},
    {0, "information", "X", CLI_REAL, FIELD(build.bits), 0, 10,
     "blur match states to this many bits each; 0 for not at all (0.59; DNA: 0.62)"},
    {0, "type", "auto|protein|dna", CLI_CHOICE, FIELD(alphabet), .help = "the alphabet (auto)"},
    {0, "occupancy", "X", CLI_REAL, FIELD(build.occupancy), 0, 1,
     "a match column has letters in this share of the rows (0.5)"},
    {0, "hand", NULL, CLI_FLAG, FIELD(build.by_reference),
     .help = "the match columns are those of Stockholm's RF line"},
    {0, "no-weights", NULL, CLI_FLAG, FIELD(no_weights), .help = "count near-duplicate rows in full"},
    CLI_OUTPUT(FIELD(output)),
    CLI_THREADS(FIELD(build.threads)),
    {0, "components", "N", CLI_INTEGER, FIELD(components), 1, SWATHE_HMM_MOST_COMPONENTS,
     "Dirichlet distributions in the mixture (9)"},
};

static void set_defaults(void *context) {
    *(settings *)context = (settings){swathe_hmm_build_defaults(), .components = 9};
}

static const swathe_hmm_build_options *options_of(settings *s) {
    s->build.alphabet = (swathe_hmm_alphabet)s->alphabet, s->build.weigh_rows = !s->no_weights;
    s->build.observer = cli_observer();
    return &s->build;
}

static swathe_status build(void *context, const cli_arguments *arguments, swathe_error *err) {
    settings *s = context;
    return swathe_hmm_build_files((const char *const *)arguments->operands, (size_t)arguments->operand_count,
                                  options_of(s), s->output, err);
}

static swathe_status fit(void *context, const cli_arguments *arguments, swathe_error *err) {
    settings *s = context;
    return swathe_hmm_fit_prior((const char *const *)arguments->operands, (size_t)arguments->operand_count,
                                s->components, options_of(s), s->output, err);
}

const cli_command cli_hmm_build = {
    .name = "hmm build",
    .summary = "Make a profile HMM of each alignment, in HMMER 3's format",
    .operands = "ALIGNMENT...",
    .example = "swathe hmm build -o family.hmm family.afa",
    .least_operands = 1,
    .most_operands = INT_MAX,
    .options = OPTIONS,
    .option_count = SW_COUNT_OF(OPTIONS) - PRIOR_ONLY,
    .settings_size = sizeof(settings),
    .set_defaults = set_defaults,
    .run = build,
};

const cli_command cli_hmm_prior = {
    .name = "hmm prior",
    .summary = "Fit a Dirichlet mixture to alignments, for hmm build --prior",
    .operands = "ALIGNMENT...",
    .example = "swathe hmm prior --components 3 -o mine.mix family.afa",
    .least_operands = 1,
    .most_operands = INT_MAX,
    .options = OPTIONS + BUILD_ONLY,
    .option_count = SW_COUNT_OF(OPTIONS) - BUILD_ONLY,
    .settings_size = sizeof(settings),
    .set_defaults = set_defaults,
    .run = fit,
};
