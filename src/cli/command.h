/* A command and the table of its options, from which its parsing and its --help both come. */
#ifndef SW_CLI_COMMAND_H
#define SW_CLI_COMMAND_H

#include "base/array.h"
#include "base/machine.h"

#include <swathe/core.h>

#include <stdio.h>
#include <string.h>

enum { CLI_EXIT_FAILURE = 1, CLI_EXIT_USAGE = 2, CLI_MOST_REPEATS = 256 };

typedef enum {
    CLI_FLAG,    /* bool */
    CLI_INTEGER, /* int, from `least` to `most` */
    CLI_PAIR,    /* int[2], as "N" for both or "N,N" */
    CLI_REAL,    /* double, from `least` to `most` */
    CLI_SIZE,    /* uint64_t bytes, as "500M" or "1.5G" */
    CLI_CHOICE,  /* int: which of the words in `value`, "a|b|c" */
    CLI_TEXT,    /* const char * */
    CLI_TEXTS,   /* cli_texts: may be repeated */
    CLI_LEVEL,   /* none: it sets the console's level */
    CLI_REFUSED, /* another program's, which cannot be obeyed; `help` says why */
    CLI_IGNORED  /* accepted for another program's sake, with a notice */
} cli_kind;

typedef struct {
    const char *at[CLI_MOST_REPEATS];
    size_t count;
} cli_texts;

typedef struct {
    char letter;       /* or 0 */
    const char *name;  /* the long form, or NULL */
    const char *value; /* what --help calls its value; NULL if it takes none */
    cli_kind kind;
    size_t offset; /* in the command's settings */
    int least, most;
    const char *help; /* NULL hides it from --help */
} cli_option;

/* For a command's file, which calls its struct `settings`. */
#define FIELD(name) .offset = offsetof(settings, name)
#define CLI_TAKES(table) .options = (table), .option_count = SW_COUNT_OF(table), .settings_size = sizeof(settings)
#define CLI_THREADS(field)                                                                                             \
    { 't', "threads", "N", CLI_INTEGER, field, 1, SW_MOST_THREADS, "threads (default: all that it may use)" }
#define CLI_OUTPUT(field)                                                                                              \
    { 'o', "output", "FILE", CLI_TEXT, field, .help = "write here, not to standard output" }

static inline bool cli_is_listed(const cli_option *option) { return option->help && option->kind != CLI_REFUSED; }

typedef struct {
    char **operands;
    int operand_count;
    const char *command_line; /* the whole of it, for headers */
} cli_arguments;

/* A group, such as "hmm", has just a name, a summary and members. Their names are written in full: "hmm build". */
typedef struct cli_command {
    const char *name, *alias;
    const struct cli_command *const *members; /* ending with NULL */
    const char *summary, *operands, *example;
    int least_operands, most_operands;
    const cli_option *options;
    size_t option_count, settings_size;
    void (*set_defaults)(void *settings); /* on zeroed settings; may be NULL */
    swathe_status (*run)(void *settings, const cli_arguments *arguments, swathe_error *err);
} cli_command;

/* The command's own options, then those that all commands have, then NULL. */
const cli_option *cli_option_at(const cli_command *command, size_t i);

/* The last word of its name. */
static inline const char *cli_word(const cli_command *command) {
    const char *space = strchr(command->name, ' ');
    return space ? space + 1 : command->name;
}

/* argv[0] is the command's name. Sets *help, and stops there, if --help is given. */
swathe_status cli_parse(const cli_command *command, int argc, char **argv, void *settings, cli_arguments *arguments,
                        bool *help, swathe_error *err);
void cli_print_help(const cli_command *command, FILE *to);

#endif
