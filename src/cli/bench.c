#include "base/error.h"
#include "base/machine.h"
#include "cli/commands.h"
#include "cli/console.h"

#include <limits.h>
#include <swathe/bench.h>

typedef struct {
    swathe_bench_options bench;
    bool compare;
    const char *chart;
} settings;

static const cli_option OPTIONS[] = {
    {0, "json", "FILE", CLI_TEXT, FIELD(bench.json), .help = "also save the results, for --compare"},
    {0, "seconds", "S", CLI_REAL, FIELD(bench.seconds), 0, 86400, "time to share among all the cases (20)"},
    {0, "only", "TEXT", CLI_TEXT, FIELD(bench.only), .help = "run just the cases with this in their names"},
    {'t', "threads", "N", CLI_INTEGER, FIELD(bench.threads), 1, SW_MOST_THREADS,
     "the most threads to try (default: all that it may use)"},
    {0, "compare", NULL, CLI_FLAG, FIELD(compare), .help = "measure nothing, but compare the saved results"},
    {0, "svg", "FILE", CLI_TEXT, FIELD(chart), .help = "where --compare draws its chart (swathe-bench.svg)"},
    {'o', "output", "FILE", CLI_TEXT, FIELD(bench.table), .help = "write the table here, not to standard output"},
};

static swathe_status run(void *context, const cli_arguments *arguments, swathe_error *err) {
    settings *s = context;
    s->bench.observer = cli_observer();
    if (!s->compare && (arguments->operand_count || s->chart))
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "%s needs --compare", s->chart ? "--svg" : arguments->operands[0]);
    if (!s->compare) return swathe_bench_run(&s->bench, err);
    if (s->bench.json || s->bench.only)
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "--compare takes neither --json nor --only");
    const char *chart = s->chart ? s->chart : "swathe-bench.svg";
    swathe_status status = swathe_bench_compare((const char *const *)arguments->operands,
                                                (size_t)arguments->operand_count, s->bench.table, chart, err);
    if (status == SWATHE_OK) cli_say(CLI_INFO, "drew %s", chart);
    return status;
}

const cli_command cli_bench = {
    .name = "bench",
    .summary = "Measure this CPU with the kernels, or compare machines",
    .operands = "[--compare A.json B.json ...]",
    .example = "swathe bench --json this.json && swathe bench --compare this.json other.json",
    .most_operands = INT_MAX,
    CLI_TAKES(OPTIONS),
    .run = run,
};
