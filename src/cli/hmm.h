/* The members of swathe hmm. */
#ifndef SW_CLI_HMM_H
#define SW_CLI_HMM_H

#include "cli/command.h"

extern const cli_command cli_hmm_build, cli_hmm_prior, cli_hmm_search, cli_hmm_align, cli_hmm_compare, cli_hmm_train,
    cli_hmm_decode;

#endif
