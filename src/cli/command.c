#include "cli/command.h"

#include "base/array.h"
#include "base/error.h"
#include "cli/console.h"

#include <ctype.h>
#include <getopt.h>
#include <stdlib.h>

enum { MOST_OPTIONS = 96, HELP_CODE = 256, FIRST_LONG_CODE, HELP_COLUMN = 28 };

const cli_option *cli_option_at(const cli_command *command, size_t i) {
    static const cli_option verbosity = {
        'v', "verbosity", "N", CLI_LEVEL,
        0,   0,           9,   "1 errors, 2 warnings, 3 progress and notes, 4 the mapper's timings (3)"};
    return i < command->option_count ? &command->options[i] : i == command->option_count ? &verbosity : NULL;
}

static bool parse_integer(const cli_option *option, const char *text, const char **rest, int *out) {
    char *end;
    long long value = strtoll(text, &end, 10);
    *rest = end;
    *out = (int)value;
    return end != text && value >= option->least && value <= option->most;
}

static bool parse_size(const char *text, uint64_t *out) {
    static const char units[] = "KMGT";
    char *end;
    double value = strtod(text, &end);
    const char *unit = *end ? strchr(units, toupper((unsigned char)*end)) : NULL;
    if (unit) {
        value *= (double)((uint64_t)1 << 10 * (unit - units + 1));
        end += 1 + (end[1] == 'i');
    }
    end += toupper((unsigned char)*end) == 'B';
    if (*end || !(value >= 1 && value < 1e18)) return false;
    *out = (uint64_t)value;
    return true;
}

static bool parse_choice(const char *choices, const char *text, int *out) {
    for (*out = 0; *choices; ++*out) {
        size_t length = strcspn(choices, "|");
        if (length == strlen(text) && strncasecmp(choices, text, length) == 0) return true;
        choices += length + (choices[length] == '|');
    }
    return false;
}

static void spell(const cli_option *option, char *name, size_t size) {
    if (option->letter) snprintf(name, size, "-%c", option->letter);
    else snprintf(name, size, "--%s", option->name);
}

static swathe_status store(const cli_option *option, const char *text, void *settings, swathe_error *err) {
    void *field = option->kind == CLI_LEVEL ? (void *)cli_verbosity() : (char *)settings + option->offset;
    int *integers = field;
    const char *rest;
    char name[64], *end;
    spell(option, name, sizeof name);
    switch (option->kind) {
    case CLI_FLAG: *(bool *)field = true; break;
    case CLI_TEXT: *(const char **)field = text; break;
    case CLI_REFUSED: return sw_fail(err, SWATHE_ERR_ARGUMENT, "%s is not supported: %s", name, option->help);
    case CLI_IGNORED: cli_say(CLI_INFO, "%s has no effect in swathe", name); break;
    case CLI_LEVEL:
    case CLI_INTEGER:
        if (parse_integer(option, text, &rest, integers) && !*rest) break;
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "%s %s: expected a whole number from %d to %d", name, text,
                       option->least, option->most);
    case CLI_PAIR:
        if (parse_integer(option, text, &rest, integers)) {
            integers[1] = integers[0];
            if (!*rest || (*rest == ',' && parse_integer(option, rest + 1, &rest, integers + 1) && !*rest)) break;
        }
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "%s %s: expected N or N,N, from %d to %d", name, text, option->least,
                       option->most);
    case CLI_REAL:
        *(double *)field = strtod(text, &end);
        if (end != text && !*end && *(double *)field >= option->least && *(double *)field <= option->most) break;
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "%s %s: expected a number from %d to %d", name, text, option->least,
                       option->most);
    case CLI_SIZE:
        if (parse_size(text, field)) break;
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "%s %s: expected a size such as 500M or 12G", name, text);
    case CLI_CHOICE:
        if (parse_choice(option->value, text, integers)) break;
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "%s %s: expected one of %s", name, text, option->value);
    case CLI_TEXTS: {
        cli_texts *texts = field;
        if (texts->count == CLI_MOST_REPEATS)
            return sw_fail(err, SWATHE_ERR_ARGUMENT, "%s may be given at most %d times", name, CLI_MOST_REPEATS);
        texts->at[texts->count++] = text;
    }
    }
    return SWATHE_OK;
}

static int code_of(const cli_option *option, size_t i) {
    return option->letter ? option->letter : FIRST_LONG_CODE + (int)i;
}

static void describe_to_getopt(const cli_command *command, char *letters, struct option *names) {
    *letters++ = ':';
    *names++ = (struct option){"help", no_argument, NULL, HELP_CODE};
    const cli_option *option;
    for (size_t i = 0; (option = cli_option_at(command, i)) && i < MOST_OPTIONS; i++) {
        if (option->letter) *letters++ = option->letter;
        if (option->letter && option->value) *letters++ = ':';
        if (option->name)
            *names++ = (struct option){option->name, option->value ? required_argument : no_argument, NULL,
                                       code_of(option, i)};
    }
}

swathe_status cli_parse(const cli_command *command, int argc, char **argv, void *settings, cli_arguments *arguments,
                        bool *help, swathe_error *err) {
    char letters[2 * MOST_OPTIONS + 2] = "";
    struct option names[MOST_OPTIONS + 2] = {{0}};
    describe_to_getopt(command, letters, names);
    for (int code; (code = getopt_long(argc, argv, letters, names, NULL)) != -1;) {
        *help = code == HELP_CODE || (optopt == 'h' && (code == '?' || code == ':'));
        if (*help) return SWATHE_OK;
        if (code == ':') return sw_fail(err, SWATHE_ERR_ARGUMENT, "%s needs a value", argv[optind - 1]);
        const cli_option *option;
        for (size_t i = 0; (option = cli_option_at(command, i)) && code_of(option, i) != code;) i++;
        if (!option) {
            const char letter[] = {'-', (char)optopt, '\0'};
            return sw_fail(err, SWATHE_ERR_ARGUMENT, "%s is not an option of swathe %s; see swathe %s --help",
                           optopt > 0 && optopt < HELP_CODE ? letter : argv[optind - 1], command->name, command->name);
        }
        swathe_status status = store(option, optarg, settings, err);
        if (status != SWATHE_OK) return status;
    }
    arguments->operands = argv + optind;
    arguments->operand_count = argc - optind;
    if (argc - optind >= command->least_operands && argc - optind <= command->most_operands) return SWATHE_OK;
    return sw_fail(err, SWATHE_ERR_ARGUMENT, "usage: swathe %s [options] %s; see swathe %s --help", command->name,
                   command->operands, command->name);
}

void cli_print_help(const cli_command *command, FILE *to) {
    fprintf(to, "%s\n\nUsage: swathe %s [options] %s\n\nOptions:\n", command->summary, command->name,
            command->operands);
    const cli_option *option;
    for (size_t i = 0; (option = cli_option_at(command, i)); i++) {
        if (!cli_is_listed(option)) continue;
        int width =
            option->letter ? fprintf(to, "  -%c%s", option->letter, option->name ? ", " : "") : fprintf(to, "      ");
        if (option->name) width += fprintf(to, "--%s", option->name);
        if (option->value) width += fprintf(to, " %s", option->value);
        if (width >= HELP_COLUMN) fputc('\n', to), width = 0;
        fprintf(to, "%*s%s\n", HELP_COLUMN - width, "", option->help);
    }
    fprintf(to, "\nExample:\n  %s\n", command->example);
}
