#include "base/array.h"
#include "base/error.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/manual.h"

#include <htslib/hts_log.h>
#include <stdlib.h>

static void print_overview(FILE *to) {
    fputs("swathe, a SIMD sequence aligner\n\nUsage: swathe COMMAND [options] ...\n\nCommands:\n", to);
    for (const cli_command *const *command = cli_commands; *command; command++)
        fprintf(to, "  %-10s%s\n", (*command)->name, (*command)->summary);
    fputs("\n`swathe COMMAND --help` lists a command's options; `swathe --version` prints the version.\n"
          "`swathe --manual` prints the man page, and `swathe --completions bash|zsh|fish` a shell's completions.\n",
          to);
}

static const cli_command *find_command(const char *name) {
    for (const cli_command *const *command = cli_commands; *command; command++)
        if (strcmp(name, (*command)->name) == 0 || ((*command)->alias && strcmp(name, (*command)->alias) == 0))
            return *command;
    return NULL;
}

static swathe_status run(const cli_command *command, int argc, char **argv, swathe_error *err) {
    sw_text line = {0};
    void *settings = calloc(1, command->settings_size);
    bool ready = settings, help = false;
    for (int i = 0; i < argc; i++) ready = ready && sw_appendf(&line, i ? " %s" : "%s", argv[i]);
    if (ready && command->set_defaults) command->set_defaults(settings);
    cli_arguments arguments = {.command_line = line.at};
    swathe_status status =
        ready ? cli_parse(command, argc - 1, argv + 1, settings, &arguments, &help, err) : sw_fail_memory(err);
    if (help) cli_print_help(command, stdout);
    else if (status == SWATHE_OK) status = command->run(settings, &arguments, err);
    free(line.at);
    free(settings);
    return status;
}

int main(int argc, char **argv) {
    if (argc < 2) {
        print_overview(stderr);
        return CLI_EXIT_USAGE;
    }
    hts_set_log_level(HTS_LOG_OFF); /* its failures reach the user as our one line */
    cli_console_open();
    swathe_error err;
    swathe_status status = SWATHE_OK;
    const cli_command *command = find_command(argv[1]);
    if (command) status = run(command, argc, argv, &err);
    else if (strcmp(argv[1], "--version") == 0) printf("swathe %s\n", swathe_version());
    else if (strcmp(argv[1], "--manual") == 0) cli_print_manual(stdout);
    else if (strcmp(argv[1], "--completions") == 0)
        status = cli_print_completions(argc > 2 ? argv[2] : "", stdout, &err);
    else if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0) print_overview(stdout);
    else status = sw_fail(&err, SWATHE_ERR_ARGUMENT, "%s is not a command; see swathe --help", argv[1]);
    if (status == SWATHE_OK && (fflush(stdout) != 0 || ferror(stdout))) status = sw_fail_errno(&err, "standard output");
    if (status != SWATHE_OK) cli_say(CLI_ERROR, "%s", err.message);
    cli_console_close();
    return status == SWATHE_OK ? EXIT_SUCCESS : status == SWATHE_ERR_ARGUMENT ? CLI_EXIT_USAGE : CLI_EXIT_FAILURE;
}
