#include "base/array.h"
#include "base/error.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/manual.h"

#include <htslib/hts_log.h>
#include <stdlib.h>

static void print_list(const cli_command *const *commands, FILE *to) {
    for (; *commands; commands++) fprintf(to, "  %-10s%s\n", cli_word(*commands), (*commands)->summary);
}

static void print_overview(FILE *to) {
    fputs("swathe, a SIMD sequence aligner\n\nUsage: swathe COMMAND [options] ...\n\nCommands:\n", to);
    print_list(cli_commands, to);
    fputs("\n`swathe COMMAND --help` lists a command's options; `swathe --version` prints the version.\n"
          "`swathe --manual` prints the man page, and `swathe --completions bash|zsh|fish` a shell's completions.\n",
          to);
}

static const cli_command *find_command(const cli_command *const *commands, const char *word) {
    for (; *commands; commands++)
        if (strcmp(word, cli_word(*commands)) == 0 || ((*commands)->alias && strcmp(word, (*commands)->alias) == 0))
            return *commands;
    return NULL;
}

static bool asks_for_help(const char *word) { return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0; }

/* The last word of the command's name is argv[depth]. */
static swathe_status run(const cli_command *command, int depth, int argc, char **argv, swathe_error *err) {
    sw_text line = {0};
    void *settings = calloc(1, command->settings_size);
    bool ready = settings, help = false;
    for (int i = 0; i < argc; i++) ready = ready && sw_appendf(&line, i ? " %s" : "%s", argv[i]);
    if (ready && command->set_defaults) command->set_defaults(settings);
    cli_arguments arguments = {.command_line = line.at};
    swathe_status status =
        ready ? cli_parse(command, argc - depth, argv + depth, settings, &arguments, &help, err) : sw_fail_memory(err);
    if (help) cli_print_help(command, stdout);
    else if (status == SWATHE_OK) status = command->run(settings, &arguments, err);
    free(line.at);
    free(settings);
    return status;
}

static swathe_status run_member(const cli_command *group, int argc, char **argv, swathe_error *err) {
    const char *name = group->name;
    if (argc < 3)
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "usage: swathe %s COMMAND ...; see swathe %s --help", name, name);
    const cli_command *member = find_command(group->members, argv[2]);
    if (member) return run(member, 2, argc, argv, err);
    if (!asks_for_help(argv[2]))
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "%s %s is not a command; see swathe %s --help", name, argv[2], name);
    printf("%s\n\nUsage: swathe %s COMMAND [options] ...\n\nCommands:\n", group->summary, name);
    print_list(group->members, stdout);
    printf("\n`swathe %s COMMAND --help` lists a command's options.\n\nExample:\n  %s\n", name,
           group->members[0]->example);
    return SWATHE_OK;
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
    const cli_command *command = find_command(cli_commands, argv[1]);
    if (command) status = command->members ? run_member(command, argc, argv, &err) : run(command, 1, argc, argv, &err);
    else if (strcmp(argv[1], "--version") == 0) printf("swathe %s\n", swathe_version());
    else if (strcmp(argv[1], "--manual") == 0) cli_print_manual(stdout);
    else if (strcmp(argv[1], "--completions") == 0)
        status = cli_print_completions(argc > 2 ? argv[2] : "", stdout, &err);
    else if (asks_for_help(argv[1])) print_overview(stdout);
    else status = sw_fail(&err, SWATHE_ERR_ARGUMENT, "%s is not a command; see swathe --help", argv[1]);
    if (status == SWATHE_OK && (fflush(stdout) != 0 || ferror(stdout))) status = sw_fail_errno(&err, "standard output");
    if (status != SWATHE_OK) cli_say(CLI_ERROR, "%s", err.message);
    cli_console_close();
    return status == SWATHE_OK ? EXIT_SUCCESS : status == SWATHE_ERR_ARGUMENT ? CLI_EXIT_USAGE : CLI_EXIT_FAILURE;
}
