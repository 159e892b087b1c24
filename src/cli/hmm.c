#include "cli/hmm.h"

#include "cli/commands.h"

static const cli_command *const MEMBERS[] = {
    &cli_hmm_build, &cli_hmm_search, &cli_hmm_align,  &cli_hmm_compare,
    &cli_hmm_prior, &cli_hmm_train,  &cli_hmm_decode, NULL,
};

const cli_command cli_hmm = {
    .name = "hmm",
    .summary = "Build, search with, train and decode hidden Markov models",
    .members = MEMBERS,
};
