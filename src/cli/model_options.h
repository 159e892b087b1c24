/* The options that `distance` and `tree` share. */
#ifndef SW_CLI_MODEL_OPTIONS_H
#define SW_CLI_MODEL_OPTIONS_H

#include "base/machine.h"
#include "cli/console.h"

#include <swathe/distance.h>

typedef struct {
    swathe_distance_options options;
    int model;
} cli_model;

/* For settings with a cli_model named `model`, and FIELD as in every command. */
/* clang-format off */
#define CLI_MODEL_OPTIONS \
    {0, "model", "auto|p|jc|f81|k2p|hky|tn93|gtr|poisson|kimura", CLI_CHOICE, FIELD(model.model), \
     .help = "k2p to gtr are for DNA, and the last two for proteins (k2p; proteins: poisson)"}, \
    {0, "gamma", "SHAPE", CLI_REAL, FIELD(model.options.gamma), 0, 1000000, "rates vary among sites (0: they do not)"}, \
    {0, "invariant", "SHARE", CLI_REAL, FIELD(model.options.invariant), 0, 1, "sites that never change (0)"}, \
    {0, "complete-deletion", NULL, CLI_FLAG, FIELD(model.options.complete_deletion), \
     .help = "drop columns with a gap in any row, not just in the pair"}, \
    CLI_THREADS(FIELD(model.options.threads))
/* clang-format on */

static inline swathe_distance_options cli_model_options(const cli_model *given) {
    swathe_distance_options options = given->options;
    options.model = (swathe_model)given->model, options.observer = cli_observer();
    return options;
}

#endif
