#include "cli/commands.h"

const cli_command *const cli_commands[] = {
    &cli_index, &cli_map, &cli_merge, &cli_align, &cli_search, &cli_matrix, &cli_bench, NULL,
};
