/* Every command of the program. */
#ifndef SW_CLI_COMMANDS_H
#define SW_CLI_COMMANDS_H

#include "cli/command.h"

/* In the order that --help lists them, ending with NULL. */
extern const cli_command *const cli_commands[];

/* Visits each command that can be run: of a group, the members. */
void cli_visit_commands(void (*visit)(FILE *to, const cli_command *command), FILE *to);

extern const cli_command cli_index;
extern const cli_command cli_map;
extern const cli_command cli_merge;
extern const cli_command cli_align;
extern const cli_command cli_search;
extern const cli_command cli_matrix;
extern const cli_command cli_hmm;
extern const cli_command cli_columns;
extern const cli_command cli_distance;
extern const cli_command cli_tree;
extern const cli_command cli_dnds;
extern const cli_command cli_find;
extern const cli_command cli_bwt;
extern const cli_command cli_repeats;
extern const cli_command cli_graph;
extern const cli_command cli_quant;
extern const cli_command cli_motif_find, cli_motif_scan;
extern const cli_command cli_msa;
extern const cli_command cli_bench;

#endif
