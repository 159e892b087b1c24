#include "cli/commands.h"

static const cli_command MOTIF = {.name = "motif",
                                  .summary = "Discover motifs, and scan sequences for them",
                                  .members = (const cli_command *const[]){&cli_motif_find, &cli_motif_scan, NULL}};

const cli_command *const cli_commands[] = {
    &cli_index, &cli_map,     &cli_merge,    &cli_align, &cli_search, &cli_matrix, &cli_msa,
    &cli_hmm,   &cli_columns, &cli_distance, &cli_tree,  &cli_dnds,   &MOTIF,      &cli_find,
    &cli_bwt,   &cli_repeats, &cli_graph,    &cli_quant, &cli_bench,  NULL,
};

void cli_visit_commands(void (*visit)(FILE *to, const cli_command *command), FILE *to) {
    for (const cli_command *const *command = cli_commands; *command; command++) {
        if (!(*command)->members) visit(to, *command);
        for (const cli_command *const *member = (*command)->members; member && *member; member++) visit(to, *member);
    }
}
