#include "base/error.h"
#include "cli/console.h"
#include "cli/hmm.h"

#include <limits.h>
#include <swathe/markov.h>

typedef struct {
    swathe_markov_decode_options decode;
    swathe_markov_train_options train;
    int method, format, shortest, cooling, seed;
} settings;

static const cli_option DECODE_OPTIONS[] = {
    {0, "format", "bed|likelihood|posteriors", CLI_CHOICE, FIELD(format),
     .help = "segments, Forward and Viterbi likelihoods, or a row a letter (bed)"},
    {0, "method", "viterbi|posterior", CLI_CHOICE, FIELD(method),
     .help = "bed: the best path, or each letter's likeliest label (viterbi)"},
    {0, "label", "NAME", CLI_TEXT, FIELD(decode.label), .help = "write only this label"},
    {0, "min-length", "N", CLI_INTEGER, FIELD(shortest), 1, INT_MAX, "bed: write no shorter segment (1)"},
    CLI_OUTPUT(FIELD(decode.output)),
};

static const cli_option TRAIN_OPTIONS[] = {
    {0, "method", "baum-welch|viterbi", CLI_CHOICE, FIELD(method),
     .help = "count all paths, or only the best (baum-welch)"},
    {0, "states", "N", CLI_INTEGER, FIELD(train.states), 1, SWATHE_MARKOV_MOST_STATES,
     "in place of MODEL: start from this many random states"},
    {0, "rounds", "N", CLI_INTEGER, FIELD(train.rounds), 0, 1000000, "at most this many (200)"},
    {0, "tolerance", "X", CLI_REAL, FIELD(train.tolerance), 0, INT_MAX,
     "stop when the log likelihood gains no more than this (0.001)"},
    {0, "restarts", "N", CLI_INTEGER, FIELD(train.restarts), 0, 1000000,
     "further runs from random probabilities; the best is kept (0)"},
    {0, "noise", "X", CLI_REAL, FIELD(train.noise), 0, 1,
     "shake the probabilities by up to 1, fading over half the rounds (0)"},
    {0, "cooling", "exponential|linear", CLI_CHOICE, FIELD(cooling), .help = "how it fades (exponential)"},
    {0, "pseudocounts", "N", CLI_REAL, FIELD(train.pseudocount), 0, INT_MAX, "added to each count (0)"},
    {0, "seed", "N", CLI_INTEGER, FIELD(seed), 0, INT_MAX, "for its random numbers (1)"},
    {0, "history", "FILE", CLI_TEXT, FIELD(train.history), .help = "write the likelihood at each round"},
    CLI_OUTPUT(FIELD(train.output)),
    CLI_THREADS(FIELD(train.threads)),
};

static void set_defaults(void *context) {
    settings *s = context;
    s->train = swathe_markov_train_defaults(), s->seed = (int)s->train.seed;
}

static swathe_status decode(void *context, const cli_arguments *arguments, swathe_error *err) {
    settings *s = context;
    if (s->format != SWATHE_MARKOV_BED && s->shortest)
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "--min-length applies only to --format bed");
    if (s->format == SWATHE_MARKOV_LIKELIHOOD && s->decode.label)
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "--label does not apply to --format likelihood");
    s->decode.method = (swathe_markov_method)s->method, s->decode.format = (swathe_markov_format)s->format;
    s->decode.shortest = (size_t)s->shortest, s->decode.observer = cli_observer();
    return swathe_markov_decode_files(arguments->operands[0], arguments->operands[1], &s->decode, err);
}

static swathe_status train(void *context, const cli_arguments *arguments, swathe_error *err) {
    settings *s = context;
    const bool has_model = arguments->operand_count > 1;
    s->train.method = s->method ? SWATHE_MARKOV_BEST_PATH : SWATHE_MARKOV_ALL_PATHS;
    s->train.linear_cooling = s->cooling, s->train.seed = (uint64_t)s->seed, s->train.observer = cli_observer();
    return swathe_markov_train_files(has_model ? arguments->operands[0] : NULL, arguments->operands[has_model],
                                     &s->train, err);
}

const cli_command cli_hmm_decode = {
    .name = "hmm decode",
    .summary = "Label sequences by a general HMM, given as JSON",
    .operands = "MODEL SEQUENCES",
    .example = "swathe hmm decode --label island --min-length 200 cpg.json ref.fa > islands.bed",
    .least_operands = 2,
    .most_operands = 2,
    CLI_TAKES(DECODE_OPTIONS),
    .run = decode,
};

const cli_command cli_hmm_train = {
    .name = "hmm train",
    .summary = "Fit a general HMM, given as JSON, to sequences",
    .operands = "[MODEL] SEQUENCES",
    .example = "swathe hmm train --restarts 2 -o trained.json cpg.json a.fa",
    .least_operands = 1,
    .most_operands = 2,
    CLI_TAKES(TRAIN_OPTIONS),
    .set_defaults = set_defaults,
    .run = train,
};
