#include "cli/console.h"

#include "base/machine.h"

#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

enum { BAR_WIDTH = 20, SECONDS_TO_CLEAN_UP = 5 };
static const double SECONDS_BETWEEN_DRAWS = 0.2;

static volatile sig_atomic_t signal_received;
static struct {
    int level;
    bool is_terminal, line_shown;
    const char *stage;
    double stage_began, last_drawn;
} console = {.level = CLI_INFO};

static void clear_line(void) {
    if (console.line_shown) fputs("\r\033[K", stderr);
    console.line_shown = false;
}

int *cli_verbosity(void) { return &console.level; }

void cli_say(cli_level level, const char *format, ...) {
    if (level != CLI_ERROR && (int)level > console.level) return;
    char line[2048];
    va_list values;
    va_start(values, format);
    vsnprintf(line, sizeof line, format, values);
    va_end(values);
    clear_line();
    fprintf(stderr, "swathe: %s%s\n", level == CLI_ERROR ? "error: " : level == CLI_WARNING ? "warning: " : "", line);
}

static void print_amount(double amount) {
    if (amount >= 1e9) fprintf(stderr, "%.2fG", amount / 1e9);
    else if (amount >= 1e6) fprintf(stderr, "%.1fM", amount / 1e6);
    else if (amount >= 1e4) fprintf(stderr, "%.0fk", amount / 1e3);
    else fprintf(stderr, "%.0f", amount);
}

static void draw(const swathe_progress *progress, double elapsed) {
    fprintf(stderr, "\r%s ", progress->stage);
    if (progress->fraction >= 0) {
        fputc('[', stderr);
        for (int i = 0; i < BAR_WIDTH; i++) fputc(i < progress->fraction * BAR_WIDTH ? '#' : '.', stderr);
        fputs("] ", stderr);
    }
    print_amount((double)progress->done);
    fprintf(stderr, " %s, ", progress->unit);
    print_amount((double)progress->done / elapsed);
    fputs("/s", stderr);
    if (progress->fraction > 0 && progress->fraction <= 1) {
        long left = (long)(elapsed * (1 - progress->fraction) / progress->fraction + 0.5);
        fprintf(stderr, ", %ld:%02ld left", left / 60, left % 60);
    }
    fputs("\033[K", stderr);
    console.line_shown = true;
}

static bool show_progress(void *user, const swathe_progress *progress) {
    (void)user;
    if (console.is_terminal && console.level >= CLI_INFO) {
        double now = sw_seconds();
        if (progress->stage != console.stage) {
            console.stage = progress->stage;
            console.stage_began = console.last_drawn = now;
        } else if (now - console.last_drawn >= SECONDS_BETWEEN_DRAWS) {
            console.last_drawn = now;
            draw(progress, now - console.stage_began);
        }
    }
    return !signal_received;
}

static void show_notice(void *user, swathe_notice kind, const char *line) {
    (void)user;
    cli_say(kind == SWATHE_NOTICE_WARNING ? CLI_WARNING : CLI_INFO, "%s", line);
}

swathe_observer cli_observer(void) { return (swathe_observer){.progress = show_progress, .notice = show_notice}; }

/* The work stops at its next report and removes its partial files. The alarm ends work that waits on a pipe. */
static void note_signal(int number) {
    signal_received = number;
    alarm(SECONDS_TO_CLEAN_UP);
}

void cli_console_open(void) {
    static const int stopping[] = {SIGINT, SIGTERM, SIGHUP};
    console.is_terminal = isatty(STDERR_FILENO);
    for (size_t i = 0; i < sizeof stopping / sizeof *stopping; i++) {
        struct sigaction action = {.sa_handler = note_signal, .sa_flags = (int)SA_RESETHAND | SA_RESTART}, before;
        if (sigaction(stopping[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN) /* as under nohup */
            sigaction(stopping[i], &action, NULL);
    }
    /* A reader that has gone, or a file size limit, is then a failed write like any other. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

void cli_console_close(void) {
    clear_line();
    if (signal_received) raise(signal_received);
}
