#include "base/error.h"
#include "cli/commands.h"
#include "cli/console.h"

#include <swathe/find.h>

typedef struct {
    swathe_find_options find;
    const char *output;
    bool count, mems, load;
} settings;

static const cli_option OPTIONS[] = {
    {0, "mismatches", "N", CLI_INTEGER, FIELD(find.mismatches), 0, SWATHE_FIND_MOST_MISMATCHES,
     "allow up to so many (0)"},
    {0, "count", NULL, CLI_FLAG, FIELD(count), .help = "only count each pattern's occurrences"},
    {'m', "max-hits", "N", CLI_INTEGER, FIELD(find.max_hits), 1, INT32_MAX,
     "leave out patterns with more occurrences (default: none is left out)"},
    {0, "mems", NULL, CLI_FLAG, FIELD(mems), .help = "the maximal exact matches of each sequence"},
    {0, "min-length", "N", CLI_INTEGER, FIELD(find.min_length), 1, 1000000, "of those matches (20)"},
    {0, "load", NULL, CLI_FLAG, FIELD(load),
     .help = "copy the index into huge pages: slower to start, faster to search"},
    CLI_OUTPUT(FIELD(output)),
    CLI_THREADS(FIELD(find.threads)),
};

static swathe_status run(void *context, const cli_arguments *arguments, swathe_error *err) {
    settings *s = context;
    if (s->count && s->mems) return sw_fail(err, SWATHE_ERR_ARGUMENT, "--count and --mems exclude each other");
    s->find.mode = s->count ? SWATHE_FIND_COUNT : s->mems ? SWATHE_FIND_MEMS : SWATHE_FIND_LOCATE;
    s->find.observer = cli_observer();
    const swathe_index_options opening = {.threads = s->find.threads, .mmap = !s->load, .observer = cli_observer()};
    swathe_index *index;
    swathe_status status = swathe_index_open_or_build(arguments->operands[0], &opening, &index, err);
    if (status == SWATHE_OK) status = swathe_find_files(index, arguments->operands[1], s->output, &s->find, err);
    swathe_index_close(index);
    return status;
}

const cli_command cli_find = {
    .name = "find",
    .summary = "Find every occurrence of patterns, or maximal exact matches, in an indexed genome",
    .operands = "PREFIX PATTERNS",
    .example = "swathe find --mismatches 2 ref.fa patterns.fa > sites.bed",
    .least_operands = 2,
    .most_operands = 2,
    CLI_TAKES(OPTIONS),
    .run = run,
};
