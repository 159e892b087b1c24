#include "cli/manual.h"

#include "base/array.h"
#include "base/error.h"
#include "cli/commands.h"

#define FOR_EACH_COMMAND(command, list)                                                                                \
    for (const cli_command *const *each_##command = (list), *(command);                                                \
         each_##command && ((command) = *each_##command); each_##command++)

#define FOR_EACH_OPTION(option, command)                                                                               \
    for (size_t each_##option = 0; cli_option_at(command, each_##option); each_##option++)                             \
        for (const cli_option *(option) = cli_option_at(command, each_##option); (option) && cli_is_listed(option);    \
             (option) = NULL)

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

/* A case for the words that follow "swathe", with a space after them. */
static void print_case(FILE *to, const cli_command *command) {
    fprintf(to, "  '%s '*", command->name);
    if (command->alias) fprintf(to, " | '%s '*", command->alias);
    fputs(")\n", to);
}

static void print_bash_command(FILE *to, const cli_command *command) {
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

/* With no words to offer, bash falls back on file names. */
static void print_bash(FILE *to) {
    fputs("_swathe() {\n  local word=$2 words=\n  case \"${COMP_WORDS[*]:1:COMP_CWORD-1} \" in\n  ' ') words='--help "
          "--version",
          to);
    FOR_EACH_COMMAND(command, cli_commands) fprintf(to, " %s", command->name);
    fputs("' ;;\n", to);
    FOR_EACH_COMMAND(group, cli_commands) {
        if (!group->members) continue;
        fprintf(to, "  '%s ') words='--help", group->name);
        FOR_EACH_COMMAND(member, group->members) fprintf(to, " %s", cli_word(member));
        fputs("' ;;\n", to);
    }
    cli_visit_commands(print_bash_command, to);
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

static void print_zsh_list(FILE *to, const char *group, const cli_command *const *commands) {
    fprintf(to, "  '%s ')\n    local -a choices=(\n", group);
    FOR_EACH_COMMAND(command, commands) {
        fprintf(to, "      '%s:", cli_word(command));
        print_quoted(to, command->summary, "");
        fputs("'\n", to);
    }
    fputs("    )\n    _describe command choices\n    ;;\n", to);
}

static void print_zsh_command(FILE *to, const cli_command *command) {
    const int depth = cli_word(command) == command->name ? 1 : 2;
    print_case(to, command);
    fprintf(to, "    shift %d words\n    ((CURRENT -= %d))\n", depth, depth);
    fputs("    _arguments -s \\\n", to);
    FOR_EACH_OPTION(option, command) {
        if (option->letter) print_zsh_option(to, option, "-", (char[]){option->letter, '\0'});
        if (option->name) print_zsh_option(to, option, "--", option->name);
    }
    fputs("      '*:file:_files'\n    ;;\n", to);
}

static void print_zsh(FILE *to) {
    fputs("#compdef swathe\ncase \"${words[2,CURRENT-1]} \" in\n", to);
    print_zsh_list(to, "", cli_commands);
    FOR_EACH_COMMAND(group, cli_commands) {
        if (group->members) print_zsh_list(to, group->name, group->members);
    }
    cli_visit_commands(print_zsh_command, to);
    fputs("esac\n", to);
}

static void print_fish_list(FILE *to, const char *group, const cli_command *const *commands) {
    FOR_EACH_COMMAND(command, commands) {
        fprintf(to, "complete -c swathe -f -n '__swathe_after \"%s\"' -a %s -d '", group, cli_word(command));
        print_quoted(to, command->summary, "\\");
        fputs("'\n", to);
    }
}

static void print_fish_command(FILE *to, const cli_command *command) {
    FOR_EACH_OPTION(option, command) {
        fprintf(to, "complete -c swathe -n '__swathe_after \"(%s|%s)( .*)?\"'", command->name,
                command->alias ? command->alias : command->name);
        if (option->letter) fprintf(to, " -s %c", option->letter);
        if (option->name) fprintf(to, " -l %s", option->name);
        if (option->value) fputs(option->kind == CLI_CHOICE ? " -x -a '" : takes_path(option) ? " -r" : " -x", to);
        if (option->value && option->kind == CLI_CHOICE) print_choices(to, option), fputc('\'', to);
        fputs(" -d '", to);
        print_quoted(to, option->help, "\\");
        fputs("'\n", to);
    }
}

static void print_fish(FILE *to) {
    fputs("function __swathe_after\n  set -l words (commandline -opc)\n  string match -qr \"^$argv\\$\" -- "
          "\"$words[2..]\"\nend\n",
          to);
    print_fish_list(to, "", cli_commands);
    FOR_EACH_COMMAND(group, cli_commands) print_fish_list(to, group->name, group->members);
    cli_visit_commands(print_fish_command, to);
}

swathe_status cli_print_completions(const char *shell, FILE *to, swathe_error *err) {
    if (strcmp(shell, "bash") == 0) print_bash(to);
    else if (strcmp(shell, "zsh") == 0) print_zsh(to);
    else if (strcmp(shell, "fish") == 0) print_fish(to);
    else return sw_fail(err, SWATHE_ERR_ARGUMENT, "--completions %s: expected bash, zsh or fish", shell);
    return SWATHE_OK;
}
