#include "cli/manual.h"

#include "base/array.h"
#include "base/error.h"
#include "cli/commands.h"

#define FOR_EACH_COMMAND(command)                                                                                      \
    for (const cli_command *const *each = cli_commands, *(command); ((command) = *each); each++)

#define FOR_EACH_OPTION(option, command)                                                                               \
    for (const cli_option *(option) = (command)->options; (option) < (command)->options + (command)->option_count;     \
         (option)++)                                                                                                   \
        if (cli_is_listed(option))

/* For use between single quotes. A backslash goes before each of the `special` characters. */
static void print_quoted(FILE *to, const char *text, const char *special) {
    for (; *text; text++) {
        if (strchr(special, *text)) fputc('\\', to);
        if (*text == '\'') fputs("'\\''", to);
        else fputc(*text, to);
    }
}

static void print_choices(FILE *to, const cli_option *option) {
    for (const char *c = option->value; c && *c; c++) fputc(*c == '|' ? ' ' : *c, to);
}

static bool takes_path(const cli_option *option) { return option->kind == CLI_TEXT || option->kind == CLI_TEXTS; }

static void print_case(FILE *to, const cli_command *command) {
    fprintf(to, "  %s%s%s)\n", command->name, command->alias ? " | " : "", command->alias ? command->alias : "");
}

/* With no words to offer, bash falls back on file names. */
static void print_bash(FILE *to) {
    fputs("_swathe() {\n  local word=$2 words=\n  case $COMP_CWORD:${COMP_WORDS[1]} in 1:*) words='--help --version",
          to);
    FOR_EACH_COMMAND(command) fprintf(to, " %s", command->name);
    fputs("' ;; esac\n  ((COMP_CWORD > 1)) && case ${COMP_WORDS[1]} in\n", to);
    FOR_EACH_COMMAND(command) {
        print_case(to, command);
        fputs("    [[ $word == -* ]] && words='--help", to);
        FOR_EACH_OPTION(option, command) {
            if (option->letter) fprintf(to, " -%c", option->letter);
            if (option->name) fprintf(to, " --%s", option->name);
        }
        fputs("'\n", to);
        FOR_EACH_OPTION(option, command) {
            if (option->kind != CLI_CHOICE || !option->name) continue;
            fprintf(to, "    [[ $3 == --%s ]] && words='", option->name);
            print_choices(to, option);
            fputs("'\n", to);
        }
        fputs("    ;;\n", to);
    }
    fputs("  esac\n  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n}\n"
          "complete -o default -F _swathe swathe\n",
          to);
}

static void print_zsh_option(FILE *to, const cli_option *option, const char *dashes, const char *name) {
    fprintf(to, "      '%s%s%s%s[", option->kind == CLI_TEXTS ? "*" : "", dashes, name,
            !option->value ? ""
            : dashes[1]    ? "="
                           : "+");
    print_quoted(to, option->help, "\\[]:");
    fputs(!option->value               ? "]"
          : option->kind == CLI_CHOICE ? "]:value:("
          : takes_path(option)         ? "]:value:_files"
                                       : "]:value: ",
          to);
    if (option->kind == CLI_CHOICE) print_choices(to, option);
    fputs(option->kind == CLI_CHOICE ? ")' \\\n" : "' \\\n", to);
}

static void print_zsh(FILE *to) {
    fputs("#compdef swathe\nif ((CURRENT == 2)); then\n  local -a choices=(\n", to);
    FOR_EACH_COMMAND(command) {
        fprintf(to, "    '%s:", command->name);
        print_quoted(to, command->summary, "");
        fputs("'\n", to);
    }
    fputs("  )\n  _describe command choices\n  return\nfi\nshift words\n((CURRENT--))\ncase $words[1] in\n", to);
    FOR_EACH_COMMAND(command) {
        print_case(to, command);
        fputs("    _arguments -s \\\n", to);
        FOR_EACH_OPTION(option, command) {
            if (option->letter) print_zsh_option(to, option, "-", (char[]){option->letter, '\0'});
            if (option->name) print_zsh_option(to, option, "--", option->name);
        }
        fputs("      '*:file:_files'\n    ;;\n", to);
    }
    fputs("esac\n", to);
}

static void print_fish(FILE *to) {
    FOR_EACH_COMMAND(command) {
        fprintf(to, "complete -c swathe -f -n __fish_use_subcommand -a %s -d '", command->name);
        print_quoted(to, command->summary, "\\");
        fputs("'\n", to);
        FOR_EACH_OPTION(option, command) {
            fprintf(to, "complete -c swathe -n '__fish_seen_subcommand_from %s %s'", command->name,
                    command->alias ? command->alias : "");
            if (option->letter) fprintf(to, " -s %c", option->letter);
            if (option->name) fprintf(to, " -l %s", option->name);
            if (option->value) fputs(option->kind == CLI_CHOICE ? " -x -a '" : takes_path(option) ? " -r" : " -x", to);
            if (option->value && option->kind == CLI_CHOICE) print_choices(to, option), fputc('\'', to);
            fputs(" -d '", to);
            print_quoted(to, option->help, "\\");
            fputs("'\n", to);
        }
    }
}

swathe_status cli_print_completions(const char *shell, FILE *to, swathe_error *err) {
    if (strcmp(shell, "bash") == 0) print_bash(to);
    else if (strcmp(shell, "zsh") == 0) print_zsh(to);
    else if (strcmp(shell, "fish") == 0) print_fish(to);
    else return sw_fail(err, SWATHE_ERR_ARGUMENT, "--completions %s: expected bash, zsh or fish", shell);
    return SWATHE_OK;
}
