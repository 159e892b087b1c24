/* Standard error: messages, the progress line, and stopping on a signal. */
#ifndef SW_CLI_CONSOLE_H
#define SW_CLI_CONSOLE_H

#include <swathe/core.h>

/* The levels of bwa's -v. */
typedef enum { CLI_ERROR = 1, CLI_WARNING, CLI_INFO } cli_level;

/* The highest level that is shown. */
int *cli_verbosity(void);
__attribute__((format(printf, 2, 3))) void cli_say(cli_level level, const char *format, ...);

/* Shows notices and, on a terminal, progress. It cancels the work once SIGINT, SIGTERM or SIGHUP has come. */
swathe_observer cli_observer(void);

void cli_console_open(void);

/* Clears the progress line. If a signal came, the process now ends by it. */
void cli_console_close(void);

#endif
