/* The man page and the shells' completions, made from the commands' tables. */
#ifndef SW_CLI_MANUAL_H
#define SW_CLI_MANUAL_H

#include <swathe/core.h>

#include <stdio.h>

void cli_print_manual(FILE *to);

/* `shell` is "bash", "zsh" or "fish". */
swathe_status cli_print_completions(const char *shell, FILE *to, swathe_error *err);

#endif
