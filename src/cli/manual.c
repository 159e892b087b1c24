#include "cli/manual.h"

#include "cli/commands.h"

static const char INTRODUCTION[] =
    ".SH NAME\nswathe \\- SIMD sequence aligner and short\\-read mapper\n"
    ".SH SYNOPSIS\n\\fBswathe\\fR \\fICOMMAND\\fR [\\fIoptions\\fR] ...\n.br\n"
    "\\fBswathe\\fR \\fB\\-\\-version\\fR | \\fB\\-\\-manual\\fR | \\fB\\-\\-completions\\fR bash|zsh|fish\n"
    ".SH DESCRIPTION\nResults go to standard output or to the file given with \\fB\\-o\\fR, and messages to standard "
    "error.\nA file appears only once it is complete.\nOptions may be bundled, and may follow the file names.\n"
    ".SH COMMANDS\n";

static const char ENDING[] =
    ".SH ENVIRONMENT\n.TP\n.B SWATHE_SIMD\nscalar, sse41, avx2, avx512 or neon, in place of the best that the CPU "
    "has.\n"
    "Results do not depend on it.\n.TP\n.B TMPDIR\nWhere sorting keeps what does not fit in memory.\n"
    ".SH EXIT STATUS\n0 if all input was read and all output written; 2 for a wrong command line; 1 for any other "
    "failure.\n.SH SEE ALSO\n.BR samtools (1),\n.BR bwa (1)\n";

static void print_text(FILE *to, const char *before, const char *text, const char *after) {
    fprintf(to, "%s\\&", before); /* so that a leading full stop is no request */
    for (; *text; text++) {
        if (*text == '\\' || *text == '-' || *text == '\'')
            fputs(*text == '\\' ? "\\e" : *text == '-' ? "\\-" : "\\(aq", to);
        else fputc(*text, to);
    }
    fputs(after, to);
}

static void print_option(FILE *to, const cli_option *option) {
    fputs(".TP\n", to);
    if (option->letter) fprintf(to, "\\fB\\-%c\\fR%s", option->letter, option->name ? ", " : "");
    if (option->name) print_text(to, "\\fB\\-\\-", option->name, "\\fR");
    if (option->value) print_text(to, " \\fI", option->value, "\\fR");
    print_text(to, "\n", option->help, "\n");
}

static void print_command(FILE *to, const cli_command *command) {
    fprintf(to, ".SS swathe %s [options] ", command->name);
    print_text(to, "", command->operands, "\n");
    print_text(to, "", command->summary, ".\n");
    if (command->alias) fprintf(to, "\\fBswathe %s\\fR is the same.\n", command->alias);
    const cli_option *option;
    for (size_t i = 0; (option = cli_option_at(command, i)); i++)
        if (cli_is_listed(option)) print_option(to, option);
    print_text(to, ".PP\nExample:\n.RS\n", command->example, "\n.RE\n");
}

void cli_print_manual(FILE *to) {
    fprintf(to, ".TH SWATHE 1 \"\" \"swathe %s\"\n.nh\n.ad l\n%s", swathe_version(), INTRODUCTION);
    cli_visit_commands(print_command, to);
    fputs(ENDING, to);
}
